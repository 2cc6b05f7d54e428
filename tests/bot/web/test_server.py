"""The page's server: its links, its connections, and what it refuses."""

import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from bot.app.installation import open_installation
from bot.cli.logs import redact
from bot.slack.app import serving
from bot.slack.contact import Contact
from bot.slack.timing import Timing
from bot.store import screens
from bot.web import server
from tests.bot.web.fetching import fetch, words
from tests.fake_slack.transport import disconnect
from tests.harness import (
    DATA,
    ROOT,
    A,
    B,
    C,
    Clock,
    D,
    Installed,
    at,
    foosking,
    free_port,
    link_in,
    process,
    sql,
)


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
    assert "I keep the ladder" in slack.next().text
    assert "London No matches" in words(link_in(slack.ask("/foos tv", channel="CLONDON")))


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
        stalled[0].sendall(b" HTTP/1.1\r\nHost: x\r\n\r\n")
        assert stalled[0].recv(12) == b"HTTP/1.1 200"
        assert fetch(link)[0] == 200
        assert "#1" in slack.ask(f"/match {A} vs {B} 10-9").text


def test_a_taken_port_is_named_and_doctor_tells_ours_from_anothers(bot, slack):
    ours = {"FOOSKING_WEB": str(bot.settings.web[1])}
    assert "The page is being served" in foosking("doctor", **ours).stdout
    bot.stop()
    assert "is free" in foosking("doctor", **ours).stdout
    taken = {"FOOSKING_WEB": str(urlsplit(slack.api_url).port)}
    assert "FAULT  FOOSKING_WEB" in foosking("doctor", **taken).stdout
    assert "FOOSKING_WEB: I can't listen" in foosking("web", **taken).stderr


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


def test_a_new_link_is_short_and_forgives_a_remote(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    root, _, secret = link.partition("/tv/")
    assert re.fullmatch("[a-z0-9]{12}", secret)
    for path in (f"/tv/{secret}/", f"/TV/{secret.upper()}", f"/Tv/{secret.title()}/"):
        status, headers, _ = fetch(root + path)
        assert status == 200
        assert "X-Frame-Options" not in headers
        assert secret not in redact(f"GET {path}").lower()


def test_no_secret_has_a_character_that_looks_like_another(office):
    with office.database() as (db, ladder):
        made = {screens.secret_of(db, ladder, anew=True) for _ in range(100)}
    assert len(made) == 100
    assert set("".join(made)).isdisjoint("0o1li2z5s8bgquv")


def test_a_link_of_an_earlier_release_keeps_working(bot, slack):
    slack.ask("/foos tv")
    secret = "0123456789abcdef" * 2
    sql(f"UPDATE screens SET secret = '{secret}'")
    link = link_in(slack.ask("/foos tv"))
    assert link.endswith(secret)
    assert fetch(link)[0] == 200
    assert fetch(link.upper() + "/")[0] == 200


WITH_FEW_DESCRIPTORS = """
import resource
from bot.cli import main
resource.setrlimit(resource.RLIMIT_NOFILE, ({0}, {0}))
main(["run"])
"""


def connections(stack, port, count):
    """Silent ones, which are not waited for, as the system's backlog may be full."""
    opened = [stack.enter_context(socket.socket()) for _ in range(count)]
    for connection in opened:
        connection.setblocking(False)
        connection.connect_ex(("127.0.0.1", port))
    return opened


@pytest.fixture
def many_descriptors():
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_with_1000_idle_connections_the_bot_answers_and_the_page_recovers(slack, many_descriptors):
    port = free_port()
    log = Path("bot.log")
    with process(slack, "-c", WITH_FEW_DESCRIPTORS.format(128), FOOSKING_WEB=str(port)):
        slack.next()
        link = link_in(slack.ask("/foos tv"))
        with ExitStack() as stack:
            first, *_ = connections(stack, port, 1000)
            slack.wait_until(lambda: "can't take connections" in log.read_text())
            assert "#1" in slack.ask(f"/match {A} vs {B} 10-9").text
            first.settimeout(30)
            assert first.recv(1) == b""  # the server has hung up, to make way for the next
        assert "alpha" in words(link)
    assert log.read_text().count("can't take connections") == 1


def test_the_page_listens_on_its_host_alone_and_leaves_nothing_behind(database):
    alone = Installed(database, web=("127.0.0.1", free_port()))
    threads = set(threading.enumerate())
    with open_installation(alone.settings) as opened, server.serving_alone(opened, alone.clock):
        idle = socket.create_connection(alone.settings.web, 5)
        assert fetch(alone.settings.page_link("anything"))[0] == 404
        started = set(threading.enumerate()) - threads
        if sys.platform == "linux":  # where a port that is taken on every interface is taken here
            socket.create_server(("127.0.0.2", alone.settings.web[1])).close()
    with idle:
        assert idle.recv(1) == b""
    socket.create_server(alone.settings.web).close()
    for thread in started:
        thread.join(5)
        assert not thread.is_alive()


def test_a_fault_in_the_page_is_logged_without_the_link(bot, slack, monkeypatch, caplog):
    link = link_in(slack.ask("/foos tv"))
    monkeypatch.setattr(server.page, "render", lambda *_, **__: 1 / 0)
    caplog.clear()
    assert fetch(link)[0] == 500
    assert "ZeroDivisionError" in caplog.text
    assert link.rpartition("/")[2] not in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_with_no_descriptor_left_the_page_warns_once_and_recovers(slack):
    port = free_port()
    log = Path("bot.log")
    with process(slack, "-c", WITH_FEW_DESCRIPTORS.format(40), FOOSKING_WEB=str(port)):
        slack.next()
        link = link_in(slack.ask("/foos tv"))
        with ExitStack() as stack:
            connections(stack, port, 50)
            slack.wait_until(lambda: "can't take connections" in log.read_text())
        assert fetch(link)[0] == 200
    assert log.read_text().count("can't take connections") == 1


def test_a_database_that_is_gone_is_logged_once_for_all_polls(database, caplog):
    alone = Installed(database, web=("127.0.0.1", free_port()))
    link = alone.settings.page_link("anything")
    with open_installation(alone.settings) as opened, server.serving_alone(opened, alone.clock):
        database.unlink()
        assert [fetch(link)[0] for _ in range(3)] == [503] * 3
    assert caplog.text.count("The page was not shown") == 1


def test_the_page_alone_follows_a_restore(office, database):
    office.configure(web=("127.0.0.1", free_port()))
    office.ask(f"/match {A} vs {B} 10-9")
    with office.database() as (db, ladder):
        link = office.settings.page_link(screens.secret_of(db, ladder))
    shutil.copy(database, "earlier.db")
    office.ask(f"/match {C} vs {D} 10-9")
    with open_installation(office.settings) as opened, server.serving_alone(opened, office.clock):
        assert "charlie" in words(link)
        Path("earlier.db").replace(database)
        assert fetch(link)[0] == 200
        assert "alpha" in words(link)


HUNG_UP = b""
MALFORMED = {
    b"nonsense\r\n": HUNG_UP,
    b"\r\n\r\n": HUNG_UP,
    b"GET /\r\n\r\n": b"404",
    b"GET / HTTP/9.9\r\n\r\n": b"404",
    b"GET / HTTP/one\r\n\r\n": b"400",
    b"GET http://[ HTTP/1.1\r\n\r\n": HUNG_UP,
    b"GET //[x]/ HTTP/1.1\r\n\r\n": b"404",
    b"GET /\xff\xfe HTTP/1.1\r\n\r\n": b"400",
    b"GET / HTTP/1.1\nHost: x\n\n": HUNG_UP,
    b"GET / HTTP/1.1\r\nHost: x\n\n": HUNG_UP,
    b"GET / HTTP/1.1\r\n folded\r\n\r\n": b"400",
    b"GET / HTTP/1.1\r\nno colon\r\n\r\n": b"400",
    b"GET / HTTP/1.1\r\nH\xf8st: x\r\n\r\n": b"400",
    b"GET / HTTP/1.1\r\nContent-Length: many\r\n\r\n": b"400",
    b"GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n": b"400",
    b"\x16\x03\x01\x02\x00\x01": HUNG_UP,  # someone has typed https://
    b"GET / HTTP/1.1\r\nCookie: " + b"x" * 9000 + b"\r\n\r\n": b"431",
    b"GET /" + b"x" * 9000: b"431",
    b"POST / HTTP/1.1\r\nContent-Length: 9000\r\n\r\n": b"413",
}


def test_a_malformed_request_is_refused_quietly(bot, caplog, capfd):
    caplog.clear()
    statuses = {}
    with ExitStack() as stack:
        sent = {}
        for request in MALFORMED:
            sent[request] = stack.enter_context(socket.create_connection(bot.settings.web, 30))
            sent[request].sendall(request)
        for request, connection in sent.items():
            statuses[request] = connection.recv(12).partition(b" ")[2]
    bot.stop()
    assert statuses == MALFORMED
    assert [r for r in caplog.records if r.name.startswith(("bot.web", "waitress"))] == []
    assert capfd.readouterr().err == ""


def test_the_page_says_that_slack_is_lost_until_it_is_back(idle_bot, slack):
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.set_timing(blip=0, steady=0)
    idle_bot.start()
    link = link_in(slack.ask("/foos tv"))
    assert "lost Slack" not in words(link)
    slack.socket.is_blocked = True
    slack.socket.hang_up()
    slack.wait_until(lambda: "lost Slack" in words(link))
    slack.socket.is_blocked = False
    slack.wait_until(lambda: "lost Slack" not in words(link))


def test_a_blip_is_not_a_loss(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    slack.socket.is_blocked = True
    slack.socket.hang_up()
    slack.wait_until(lambda: slack.socket.attempts > 2)
    assert "lost Slack" not in words(link)


def test_a_bot_that_is_refused_from_its_start_has_lost_slack(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    bot.stop()
    bot.set_timing(blip=0, steady=60)
    slack.socket.greeting = ["hello", disconnect("too_many_websockets")]
    with serving(bot.settings, bot.timing, bot.clock):
        assert "lost Slack" in words(link)


@pytest.mark.parametrize(("steady", "since"), [(0, "15:10"), (60, "15:00")])
def test_the_loss_dates_from_the_last_connection_that_lasted(steady, since):
    clock = Clock()
    contact = Contact(Timing(blip=0, steady=steady), lambda: clock.now)
    contact.note_hello("connection")
    clock.advance(minutes=10)
    contact.note_end("connection")
    clock.advance(minutes=10)
    assert contact.lost_at() == at(f"2026-07-15 {since}")


@pytest.mark.parametrize(
    ("now", "still_there"),
    [
        ("15:14", ["alpha", "charlie", "echo"]),
        ("15:20", ["charlie", "echo"]),
        ("15:31", ["echo"]),
        ("16:35", ["echo"]),
        ("16:46", []),
    ],
)
def test_the_page_alone_moves_the_queue_on_and_writes_nothing(office, database, now, still_there):
    office.configure(web=("127.0.0.1", free_port()))
    office.ask(f"play {A} vs {B}", "UAAA")
    office.ask(f"play {C} vs {D}", "UCCC")
    office.ask("play 1v1 at 16:30", "UEEE")
    office.ask("play 1v1 at 16:30", "UMMM")
    with office.database() as (db, ladder):
        link = office.settings.page_link(screens.secret_of(db, ladder))
    office.clock.set(f"2026-07-15 {now}")
    before = database.read_bytes()
    with open_installation(office.settings) as opened, server.serving_alone(opened, office.clock):
        shown = words(link)
    assert [name for name in ("alpha", "charlie", "echo") if name in shown] == still_there
    assert "lost Slack" not in shown
    assert database.read_bytes() == before
