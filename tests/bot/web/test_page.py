"""The page for a screen, over real HTTP."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from bot.cli.logs import redact
from tests import offices
from tests.harness import DATA, ROOT, A, B, C, D, foosking, free_port, link_in, slack_environment


@pytest.fixture
def bot(idle_bot):
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start()
    return idle_bot


def fetch(link, method="GET", **headers):
    url = urlsplit(link)
    with closing(HTTPConnection(url.netloc, timeout=5)) as connection:
        connection.request(method, url.path, headers=headers)
        answer = connection.getresponse()
        return answer.status, dict(answer.getheaders()) | {"Date": ""}, answer.read().decode()


def words(link):
    body = fetch(link)[2].partition("<main>")[2].partition("</main>")[0]
    return " ".join(re.sub("<[^>]*>", " ", body).split())


def test_the_page_follows_results_the_table_and_a_cup(bot, slack):
    answer = slack.ask("/foos tv")
    link = link_in(answer)
    assert answer.only_for == "UMMM"
    assert answer.buttons == {}
    assert "No matches yet" in words(link)
    for line, expected in {
        f"/match {A} vs {B} 10-9 2026-06-30": "1 alpha idle −100 916",
        f"/match {C} vs {D} 10-0": "charlie 10 delta 15:00 0",
        f"/foos play {A} vs {B}": "At the table since 15:00 alpha vs bravo",
        f"/foos play {C} vs {D}": "Next charlie vs delta",
        "/foos cup new Jul singles": "charlie +30.0",
        f"/foos cup add {A} {B}": "",
        "/foos cup start": "Jul Final G1 alpha vs bravo",
    }.items():
        slack.type(line)
        slack.wait_until(lambda expected=expected: expected in words(link))
    assert fetch(link)[2].count('aria-label="king"') == 1
    _, tagged, _ = fetch(link)
    repeat_status, _, repeat_body = fetch(link, **{"If-None-Match": tagged["ETag"]})
    assert repeat_status == 304
    assert repeat_body == ""


def test_the_page_shows_bookings_calls_and_spare_tables(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    for line, user, expected in [
        ("play 1v1 at 16:30", "UAAA", "16:30 alpha 1 seat left"),
        ("play 1v1 at 16:30", "UBBB", "alpha · bravo full"),
        ("play", "UCCC", "Join charlie 3 seats left 16:30"),
        ("ladder tables 4", "UADMIN", ""),
        ("play me vs guest:Ann", "UDDD", "delta vs Ann A table is free"),
        ("play me vs guest:Bo", "UEEE", "echo vs Bo A table is free"),
        ("play me vs guest:Cy", "UMMM", "and 1 more game A table is free"),
    ]:
        slack.type(f"/foos {line}", user)
        slack.wait_until(lambda expected=expected: expected in words(link))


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


def test_names_stay_text_under_a_strict_policy(idle_bot, slack):
    players = offices.crowded(slack)
    offices.fill(idle_bot, offices.invented_matches(players[:8], 50, idle_bot.clock(), days=9))
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start()
    _, headers, body = fetch(link_in(slack.ask("/foos tv")))
    assert "&lt;!channel&gt;" in body
    assert "<!channel" not in body
    assert re.fullmatch(r"default-src 'none'; (?!.*unsafe).*", headers["Content-Security-Policy"])
    assert headers["Referrer-Policy"] == "no-referrer"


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
