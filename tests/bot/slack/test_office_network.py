"""An office's network: a blocked host, a proxy's certificate, and a port that is taken."""

import shutil
import socket
import ssl
import subprocess
from contextlib import closing

import pytest

from bot.slack import client
from tests.bot.slack.test_notices import MATCH, told, wait_for
from tests.bot.web.fetching import fetch
from tests.fake_slack import CHANNEL
from tests.harness import A, B, foosking, free_port, link_in, slack_environment, sql


@pytest.fixture
def owned(idle_bot):
    idle_bot.configure(admins=frozenset({"UEEE"}), weekly_at=None)
    return idle_bot


@pytest.mark.parametrize("fault", [403, 202, "hang"])
def test_a_chart_that_is_blocked_holds_up_only_itself(owned, slack, fault):
    owned.set_timing(answer=2)
    owned.start()
    owned.seed(MATCH)
    slack.upload_url = slack.upload_url.replace("127.0.0.1", "localhost")
    slack.fail("upload", fault)
    owned.clock.set("2026-08-01 09:00")
    assert wait_for(slack, "Files don't get through to localhost.") == ["DUEEE"]

    card = slack.ask(f"/match {A} vs {B} 10-7")
    assert card.only_for is None
    assert "Undo" in card.buttons
    assert told(slack, "") == ["DUEEE"]

    slack.mend()
    chart = slack.next()
    assert chart.kind == "file"
    assert chart.channel == CHANNEL
    owned.stop()
    assert sql("SELECT * FROM told_alerts") == []


def test_a_chart_that_is_rate_limited_holds_up_only_itself(owned, slack, caplog):
    owned.start()
    owned.seed(MATCH)
    slack.retry_after = "600"
    slack.fail("files.getUploadURLExternal", 429)
    owned.clock.set("2026-08-01 09:00")
    slack.wait_until(lambda: "has to wait" in caplog.text)
    slack.rest()
    assert slack.ask(f"/match {A} vs {B} 10-7").only_for is None


def test_whoever_asks_for_a_file_hears_which_host_is_blocked(bot, slack):
    slack.upload_url = slack.upload_url.replace("127.0.0.1", "localhost")
    slack.fail("upload", 403)
    answer = slack.ask("/foos backup", "UADMIN").text
    assert "localhost. A proxy or firewall must let that host through (Forbidden)" in answer


def test_a_blocked_download_names_the_host(bot, slack):
    slack.fail("download", 403)
    slack.write_directly("", "UADMIN", files=[slack.add_file("log.csv", b"Red,Blue,Score\n")])
    assert "files.slack.com" in slack.next().text


@pytest.fixture
def proxy(slack, tmp_path):
    """Its root certificate, root.pem, lacks the key usage that strict checks ask for."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificates")
    (tmp_path / "bare.cnf").write_text("[req]\ndistinguished_name = name\n[name]\n")
    new = "openssl req -config bare.cnf -newkey rsa:2048 -nodes"
    (tmp_path / "leaf.cnf").write_text("subjectAltName=IP:127.0.0.1\nauthorityKeyIdentifier=keyid")
    for line in (
        f"{new} -x509 -subj /CN=Proxy -keyout root.key -out root.pem"
        " -addext basicConstraints=critical,CA:TRUE -addext subjectKeyIdentifier=hash",
        f"{new} -subj /CN=Slack -keyout leaf.key -out leaf.csr",
        "openssl x509 -req -in leaf.csr -CA root.pem -CAkey root.key -set_serial 1"
        " -extfile leaf.cnf -out leaf.pem",
    ):
        subprocess.run(line.split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("leaf.pem", "leaf.key")
    with closing(slack.behind_a_proxy(tls)) as proxy:
        yield proxy


@pytest.mark.parametrize(
    ("root", "reason", "advice"),
    [
        (None, "unable to get local issuer certificate", "in SSL_CERT_FILE"),
        ("root.pem", "CA cert does not include key usage extension", "reissue the certificate"),
    ],
)
def test_a_refused_certificate_has_its_reason(slack, proxy, monkeypatch, root, reason, advice):
    strict = ssl.create_default_context(cafile=root)
    strict.verify_flags |= ssl.VERIFY_X509_STRICT  # as from Python 3.13
    monkeypatch.setattr(client, "tls", lambda: strict)
    result = foosking("run", **slack_environment(slack) | {"SLACK_API_URL": f"{proxy.url}/api/"})
    assert result.exit_code == 1
    assert f"({reason})" in result.stderr
    assert advice in result.stderr
    assert slack.calls["auth.test"] == 0


def test_with_its_port_taken_the_bot_runs_without_the_page(owned, slack):
    address = "127.0.0.1", free_port()
    owned.configure(web=address)
    with socket.create_server(address):
        owned.start()
        assert wait_for(slack, f"port {address[1]}") == ["DUEEE"]
        assert "Undo" in slack.ask(f"/match {A} vs {B} 10-7").buttons
        assert "page for a screen is off" in slack.ask("/foos tv").text
        owned.restart()
    owned.restart()
    assert fetch(link_in(slack.ask("/foos tv")))[0] == 200
    owned.stop()
    assert told(slack, "port") == ["DUEEE"]
    with socket.create_server(address):
        owned.start()
        assert wait_for(slack, "port", 2) == ["DUEEE", "DUEEE"]
