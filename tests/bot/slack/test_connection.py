"""The Socket Mode connection: how it is renewed and ended, and what is said when Slack refuses."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.slack import socket
from bot.slack.app import serving
from bot.slack.timing import Timing
from tests.fake_slack.transport import disconnect
from tests.harness import A, B, foosking, process, slack_environment

SECOND_COPY = "second Foosking"
AFTER_A_CUT = "just after mine was cut"
REFUSALS = [("link_disabled", "switch it on"), ("too_many_websockets", "stop every other copy")]
JUNK = [b"<html>", b"", b"\xff\xfe\xff", [1], None, {"envelope_id": "bare"}]


def reconnect(slack, end=None):
    """Returns once the bot serves the next connection, and has closed the one that was renewed."""
    hellos = slack.socket.hellos
    if end:
        end()
    else:
        slack.socket.send(disconnect())
    slack.wait_until(lambda: slack.socket.hellos > hellos and len(slack.socket.connections) == 1)
    assert slack.ask("/foos board")


def endings(slack, count=1):
    slack.wait_until(lambda: len(slack.socket.endings) >= count)
    return slack.socket.endings


def test_a_renewal_opens_the_next_then_sends_held_acks_then_closes(idle_bot, slack, monkeypatch):
    monkeypatch.setattr("tests.fake_slack.workspace.ACK_DEADLINE_SECONDS", 60)
    idle_bot.set_timing(ack=60)
    idle_bot.start()
    with closing(sqlite3.connect(idle_bot.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        held = slack.type(f"/match {A} vs {B} 10-7", wait=False)
        slack.socket.send(disconnect())
        slack.wait_until(lambda: slack.socket.hellos == 2)
        assert "No matches yet" in slack.ask("/foos board").text
        assert held.acked is None
        assert slack.socket.endings == []
    assert endings(slack) == [True]
    assert held.acked


def test_the_old_connection_serves_until_there_is_a_next(bot, slack):
    slack.socket.is_blocked = True
    slack.socket.send(disconnect())
    slack.wait_until(lambda: slack.socket.attempts > 2)
    assert "No matches yet" in slack.ask("/foos board").text
    slack.socket.is_blocked = False
    assert endings(slack) == [True]


def test_doctor_and_a_stop_send_a_close_frame(bot, slack):
    foosking("doctor", **slack_environment(slack))
    bot.stop()
    assert endings(slack, 2) == [True, True]


def test_sigterm_before_the_hello_sends_a_close_frame(slack):
    slack.socket.greeting = []
    with process(slack, connects=False) as child:
        slack.wait_until(lambda: slack.socket.connections)
        child.terminate()
        assert endings(slack)[0]


def test_a_silent_connection_gets_a_close_frame(idle_bot, slack):
    idle_bot.set_timing(ping=0.3)
    idle_bot.start()
    resume = slack.socket.go_silent()
    slack.wait_until(lambda: slack.socket.hellos > 1)
    resume()
    assert endings(slack)[0]


def test_a_connection_without_a_hello_gets_a_close_frame(idle_bot, slack, caplog):
    slack.socket.greeting = []
    idle_bot.set_timing(ping=0.2, answer=2)
    with serving(idle_bot.settings, idle_bot.timing):
        assert endings(slack)[0]
        slack.wait_until(lambda: "no hello" in caplog.text)


def test_a_bug_costs_one_connection_which_gets_a_close_frame(bot, slack, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(socket, "BoltRequest", lambda **_: 1 / 0)
        slack.type("/foos board", wait=False)
        assert endings(slack) == [True]
    slack.wait_until(lambda: slack.socket.hellos > 1)
    assert "ZeroDivisionError" in caplog.text
    assert slack.ask("/foos board")


def test_twenty_seconds_of_silence_are_allowed():
    class Silent:
        connected = True
        waited = 0

        def recv_data(self, control_frame):
            self.waited += Timing().ping
            raise socket.WebSocketTimeoutException

        def ping(self):
            pass

    connection = Silent()
    assert list(socket._frames(connection)) == []
    assert connection.waited == 20


def test_frames_that_make_no_sense_are_skipped(idle_bot, slack):
    slack.socket.greeting = [*JUNK, "hello", *JUNK, {"envelope_id": "odd", "payload": "text"}]
    idle_bot.start()
    assert slack.ask("/foos board")
    assert slack.socket.attempts == 1


def test_a_second_copy_is_noticed_at_the_start(idle_bot, slack, caplog):
    slack.socket.others = 1
    idle_bot.start(welcome=False)  # which the notice may overtake
    slack.wait_until(lambda: SECOND_COPY in caplog.text)


@pytest.mark.parametrize("how", ["renewal", "hang_up", "cut", "cut, but counted"])
def test_a_second_copy_is_told_from_our_own_connections(bot, slack, caplog, how):
    slack.socket.counts_lost = "counted" in how
    end = {"renewal": None, "hang_up": slack.socket.hang_up}.get(how, slack.socket.cut)
    for step in (end, end, None):
        reconnect(slack, step)
    assert SECOND_COPY not in caplog.text
    slack.socket.others += 1
    for _ in range(2):  # at the first, the answer to our last close frame may still be unread
        reconnect(slack)
    assert SECOND_COPY in caplog.text


@pytest.mark.parametrize("others", [0, 1, 2])
def test_slacks_count_just_after_a_cut_is_logged_and_blames_nobody(bot, slack, caplog, others):
    slack.socket.others = others
    reconnect(slack, slack.socket.cut)
    bot.stop()
    assert (f"counts {others + 1} connections, {AFTER_A_CUT}" in caplog.text) == (others > 0)
    assert SECOND_COPY not in caplog.text
    assert not any(shown.is_notice for shown in slack.shown)


def test_a_connection_that_is_cut_before_its_hello_is_ours_too(bot, slack, caplog):
    slack.socket.counts_lost = True
    slack.socket.greeting = []
    slack.socket.hang_up()
    slack.wait_until(lambda: slack.socket.connections)
    slack.rest()
    slack.socket.greeting = ["hello"]
    reconnect(slack, slack.socket.cut)
    reconnect(slack)
    assert caplog.text.count(AFTER_A_CUT) == 1
    assert SECOND_COPY not in caplog.text


def test_a_cut_connection_is_no_excuse_for_ever(idle_bot, slack, caplog):
    idle_bot.set_timing(counted=0)
    idle_bot.start()
    slack.socket.others = 1
    reconnect(slack, slack.socket.cut)
    assert SECOND_COPY in caplog.text


@pytest.mark.parametrize("before", [[], ["hello"]])
@pytest.mark.parametrize(("reason", "remedy"), REFUSALS)
def test_a_refusal_comes_with_its_remedy(idle_bot, slack, caplog, before, reason, remedy):
    slack.socket.greeting = [*before, disconnect(reason)]
    result = foosking("doctor", **slack_environment(slack))
    assert result.exit_code == 1
    assert remedy in result.stdout
    with serving(idle_bot.settings, idle_bot.timing):
        slack.wait_until(lambda: remedy in caplog.text)
        assert all(endings(slack, 2))


def test_socket_mode_that_is_off_is_named_until_it_is_on(idle_bot, slack, caplog):
    slack.has_socket_mode = False
    doctor = foosking("doctor", **slack_environment(slack))
    assert doctor.exit_code == 1
    assert "FAULT  Socket Mode is off" in doctor.stdout
    setup = foosking("setup", input="\n" * 4, **slack_environment(slack))
    assert setup.exit_code == 1
    assert "Socket Mode is off" in setup.stderr
    with serving(idle_bot.settings, idle_bot.timing):
        slack.wait_until(lambda: "Socket Mode is off" in caplog.text)
        slack.has_socket_mode = True
        slack.wait_until(lambda: slack.socket.hellos)


def test_oauth_settings_in_the_environment_change_nothing(idle_bot, slack, monkeypatch, tmp_path):
    monkeypatch.setenv("SLACK_CLIENT_ID", "123.456")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "another-apps")
    monkeypatch.setenv("HOME", str(tmp_path))  # where Bolt would keep its installations
    idle_bot.start()
    assert "No matches yet" in slack.ask("/foos board").text
    assert [path for path in Path().iterdir() if "foosking.db" not in path.name] == []
