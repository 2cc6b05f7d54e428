"""The page's server: its links, its connections, and what it refuses."""

import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from bot.cli.logs import redact
from tests.bot.web.fetching import fetch, words
from tests.harness import DATA, ROOT, A, B, foosking, free_port, link_in, slack_environment


def test_without_the_secret_everything_is_the_same_404(bot, slack):
    old = link_in(slack.ask("/foos tv"))
    assert "Only admins" in slack.ask("/foos tv reset").text
    link = link_in(slack.ask("/foos tv reset", "UADMIN"))
    root = link.partition("/tv/")[0]
    others = [fetch(root + path) for path in ("/", "/tv/", "/favicon.ico", "/tv/%C3%A6")]
    others += [fetch(old), fetch(link[:-1]), fetch(old, "POST")]
    assert [other[0] for other in others if other == others[0]] == [404] * 7
    assert [fetch(link, method)[0] for method in ("GET", "HEAD", "POST", "PUT")] == [
        200,
        200,
        405,
        405,
    ]
    assert link.rpartition("/")[2] not in redact(f"GET {link}")


def test_each_ladder_has_its_own_link_and_outsiders_none(bot, slack):
    slack.add_user("UOTHER", "visitor", team_id="TELSEWHERE")
    assert "Only members" in slack.ask("/foos tv", "UOTHER").text
    slack.ask("/foos ladder new London", "UADMIN", "CLONDON")
    assert words(link_in(slack.ask("/foos tv", channel="CLONDON"))).startswith("London")


def test_with_the_page_off_tv_says_how_to_turn_it_on(office):
    assert "FOOSKING_WEB" in office.ask("tv").text


def test_stalled_connections_hold_up_nobody(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    with ExitStack() as stack:
        stalled = [
            stack.enter_context(socket.create_connection(bot.settings.web)) for _ in range(60)
        ]
        for connection in stalled[:20]:
            connection.sendall(b"GET " + urlsplit(link).path.encode())
        for connection in stalled[20:40]:
            connection.sendall(b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n")
        assert fetch(link)[0] == 200  # which gives up before the server would drop them
        assert "#1" in slack.ask(f"/match {A} vs {B} 10-9").text
        stalled[0].sendall(b" HTTP/1.1\r\nHost: x\r\n\r\n")
        assert stalled[0].recv(12) == b"HTTP/1.1 200"


def test_a_taken_port_is_named_and_doctor_tells_ours_from_anothers(bot, slack):
    ours = {"FOOSKING_WEB": str(bot.settings.web[1])}
    assert "The page is being served" in foosking("doctor", **ours).stdout
    bot.stop()
    assert "is free" in foosking("doctor", **ours).stdout
    taken = {"FOOSKING_WEB": str(urlsplit(slack.api_url).port)}
    assert "FAULT  FOOSKING_WEB" in foosking("doctor", **taken).stdout
    result = foosking("run", **slack_environment(slack) | taken)
    assert result.exit_code == 2
    assert "FOOSKING_WEB: I can't listen" in result.stderr


@pytest.mark.parametrize("value", ["on", "0", "70000", "localhost", "http://x:80"])
def test_a_bad_address_is_named(value):
    assert "FOOSKING_WEB must be" in foosking("web", FOOSKING_WEB=value).stderr


def test_the_page_alone_shows_the_practice_database(monkeypatch):
    assert "no database" in foosking("web").stderr
    shutil.copy(DATA / "version-1.db", "practice.db")
    port = free_port()
    monkeypatch.setenv("FOOSKING_WEB", str(port))
    monkeypatch.setenv("FOOSKING_WEB_URL", "https://foos.example.com/")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "web"], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            _ = child.stdout.readline()
            link = child.stdout.readline().strip()
            assert "alpha" in words(
                link.replace("https://foos.example.com", f"http://127.0.0.1:{port}")
            )
        finally:
            child.terminate()
