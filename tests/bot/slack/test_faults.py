import re
import signal
import sqlite3
import ssl
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from bot.slack import jobs
from bot.slack.app import serving
from bot.slack.timing import Timing
from bot.store import outbox
from rating.errors import StoreError
from rating.store import database
from tests import model
from tests.fake_slack import APP_TOKEN, BOT, BOT_TOKEN, CHANNEL
from tests.harness import (
    OFFICE_ZONE,
    QUICK,
    A,
    B,
    Bot,
    C,
    D,
    E,
    at,
    board_json,
    foosking,
    process,
    slack_environment,
)


def report(number):
    """Each has its own score, so that none is a repeat, and none is far from the usual."""
    other = (B, C, D, E)[number % 4]
    return f"/match {A} vs {other} {10 + number // 40}-{number // 4 % 10}"


def cards(shown):
    return [card for card in shown if card.only_for is None and "Undo" in card.buttons]


def announced_numbers(slack):
    return sorted(int(re.search(r"#(\d+)", card.text)[1]) for card in cards(slack.shown))


def assert_equals_a_replay(bot):
    when = at("2026-07-15 15:00")
    log = [(when, match["a"], match["b"], *match["score"]) for match in bot.log()]
    assert bot.ratings() == pytest.approx(model.replay(log, model.default_rule, OFFICE_ZONE)[0])


def test_200_reports_at_once_with_a_slow_slack(idle_bot, slack):
    slack.delay = dict.fromkeys(["chat.postMessage", "users.info", "users.list"], 0.01)
    with process(slack):
        envelopes = [slack.type(report(number), wait=False) for number in range(200)]
        slack.wait_until(lambda: len(cards(slack.shown)) >= 200, 60)
    assert all(envelope.acked for envelope in envelopes)  # the fake flags any that was late
    assert announced_numbers(slack) == list(range(1, 201))
    assert len({(*match["b"], *match["score"]) for match in idle_bot.log()}) == 200
    assert_equals_a_replay(idle_bot)


def test_a_redelivery_counts_once_and_is_answered_once(bot, slack):
    form = slack.ask("/match")
    deliveries = [
        slack.type(report(1)),
        slack.mention(f"{A} vs {B} 10-2"),
        slack.submit(form, side_a=["UAAA"], side_b=["UBBB"], goals_a="10", goals_b="3"),
        slack.write_directly("board"),
        slack.type("/match nonsense"),
    ]
    for envelope in deliveries:
        slack.redeliver(envelope)
    assert len([slack.next() for _ in deliveries] + slack.rest()) == len(deliveries)
    bot.restart()
    for envelope in deliveries:
        slack.redeliver(envelope)
    assert slack.rest() == []
    assert len(bot.log()) == 3


@pytest.mark.parametrize("how", ["cut", "disconnect", "silence"])
def test_a_lost_socket_comes_back(idle_bot, slack, how):
    idle_bot.set_timing(ping=0.4)
    idle_bot.start()
    if how == "disconnect":
        slack.socket.send({"type": "disconnect", "reason": "refresh_requested"})
    else:
        (slack.socket.cut if how == "cut" else slack.socket.go_silent)()
    slack.wait_until(lambda: slack.socket.hellos > 1, 20)
    assert "#1 · " in slack.ask(report(1)).text


@pytest.mark.parametrize("fault", [429, 500, "service_unavailable"])
def test_an_announcement_outlasts_a_fault_at_slack(bot, slack, fault):
    slack.fail("chat.postMessage", fault)
    told = slack.ask(report(1))
    assert told.only_for == "UMMM"
    assert told.text[:8] == "Recorded"
    slack.type(report(2))
    slack.mend()
    slack.wait_until(lambda: len(cards(slack.shown)) == 2)
    bot.stop()
    assert announced_numbers(slack) == [1, 2]


def test_an_announcement_outlasts_a_restart_and_waits_for_an_invitation(bot, slack):
    slack.channels[CHANNEL]["is_member"] = False
    assert "/invite @Foosking" in slack.ask(report(1)).text
    bot.stop()
    slack.channels[CHANNEL]["is_member"] = True
    bot.start()
    assert cards([slack.next()])


@pytest.mark.parametrize("fault", ["lost", "fatal_error"])
def test_an_unconfirmed_post_appears_twice_at_most(idle_bot, slack, fault):
    bot = idle_bot
    bot.set_timing(ambiguity=0)
    bot.start()
    slack.fail("chat.postMessage", fault)
    slack.type(report(1))
    slack.wait_until(lambda: announced_numbers(slack) == [1, 1])
    bot.restart()
    slack.mend()
    slack.type(report(2))
    bot.stop()
    assert announced_numbers(slack) == [1, 1, 2]
    assert len(bot.log()) == 2


def test_the_last_copy_is_kept_until_slack_answers_again(idle_bot, slack):
    idle_bot.set_timing(ambiguity=0)
    idle_bot.start()
    slack.fail("chat.postMessage", "lost", times=1)
    slack.fail("auth.test", "lost")
    probes = slack.calls["auth.test"]
    slack.type(report(1))
    slack.wait_until(lambda: slack.calls["auth.test"] > probes + 2)
    assert announced_numbers(slack) == [1]
    slack.mend()
    slack.wait_until(lambda: announced_numbers(slack) == [1, 1])


def test_the_king_outlasts_an_outage_and_a_restart_in_it(bot, slack):
    slack.ask(report(1))
    slack.fail("chat.postMessage", "internal_error", about="king of July")
    slack.fail("files.getUploadURLExternal", "missing_scope")
    bot.configure(weekly_at=None)
    bot.restart()
    tries = slack.calls["chat.postMessage"]
    bot.clock.set("2026-08-01 09:00")
    slack.wait_until(lambda: slack.calls["chat.postMessage"] > tries)
    bot.restart()
    slack.rest(0.5)
    assert slack.calls["chat.postMessage"] == tries + 1

    slack.mend()
    slack.ask(report(2))
    assert "The king of July 2026" in slack.next().text


def test_a_post_is_not_repeated_while_the_database_cannot_note_it(idle_bot, slack, monkeypatch):
    idle_bot.start()
    failures = []

    def fill_the_disk(*_, **__):
        failures.append(1)
        if len(failures) < 4:
            raise StoreError("full", idle_bot.settings.database)
        mark_shown(*_, **__)

    idle_bot.restart()  # so that the welcome is noted
    mark_shown = outbox.mark_shown
    monkeypatch.setattr(outbox, "mark_shown", fill_the_disk)
    slack.type(report(1))
    slack.wait_until(lambda: len(failures) == 4)
    idle_bot.restart()
    assert announced_numbers(slack) == [1]


@pytest.mark.parametrize("fault", ["cannot_reply_to_message", "restricted_action_thread_locked"])
def test_a_reply_that_its_thread_refuses_goes_to_the_channel(bot, slack, fault):
    slack.fail("chat.postMessage", fault, about="thread_ts")
    slack.ask(f"/foos play {A} vs {B}")
    ping = slack.next()
    assert ping.pings == {"UAAA", "UBBB"}
    assert ping.thread is None


def test_a_clean_stop_hears_a_late_answer_and_doubles_nothing(bot, slack):
    slack.delay["chat.postMessage"] = 0.4
    slack.type(report(1))
    bot.restart()
    bot.stop()
    assert announced_numbers(slack) == [1]


def test_a_stop_ends_although_slack_hangs(idle_bot, slack):
    idle_bot.set_timing(answer=1, stop=0.1, ambiguity=0)
    idle_bot.start()
    for method in ("chat.postMessage", "respond", "chat.postEphemeral"):
        slack.fail(method, "hang")
    slack.type(report(1))
    slack.type("/foos board")
    idle_bot.stop()
    assert slack.calls["chat.postEphemeral"] == 0  # no further way was tried
    slack.mend()
    idle_bot.start()
    assert cards([slack.next()])


@pytest.mark.parametrize("fault", ["restricted_action", 500, b"<html>Blocked</html>"])
def test_a_message_that_slack_always_refuses_blocks_no_other(bot, slack, fault):
    slack.fail("chat.postMessage", fault, about="#1 ")  # first, or a try under way slips past it
    slack.channels[CHANNEL]["is_member"] = False
    for number in (1, 2, 3):
        slack.ask(report(number))
    slack.channels[CHANNEL]["is_member"] = True
    slack.wait_until(lambda: announced_numbers(slack) == [2, 3])


def test_only_the_request_that_needs_a_hanging_lookup_waits(idle_bot, slack):
    idle_bot.set_timing(ack=0.05, member=1.5, answer=1.5, stop=0)
    idle_bot.start()
    slack.add_user("UNEW", "newbie")
    slack.fail("users.info", "hang")
    slack.ask(f"/match {A} vs {C} 10-1")
    slack.type(f"/match <@UNEW|new> vs {A} 10-2")
    slack.type("/foos undo")
    assert "alpha won 10-3 against bravo" in slack.ask(f"/match {A} vs {B} 10-3", "UBBB").text
    slack.wait_until(lambda: any("undid match #3" in shown.text for shown in slack.shown))


def test_a_direct_message_that_arrives_as_two_events_counts_once(bot, slack):
    slack.ask(report(1))
    slack.ask(report(2))
    ts = slack.new_ts()
    slack.write_directly(f"<@{BOT}> undo", ts=ts)
    slack.mention("undo", channel="DUMMM", ts=ts)
    assert len(bot.log()) == 1


def test_a_late_event_was_played_when_it_was_written(bot, slack):
    slack.mention(f"{A} vs {B} 10-7", ts=f"{at('2026-07-15 11:05').timestamp():.6f}")
    assert "played 15 Jul 11:05" in slack.next().text


@pytest.mark.parametrize("moment", ["2026-07-15 14:00", "2036-07-15 15:00"])
def test_jobs_go_on_after_the_clock_jumps(time_machine, moment):
    runs = threading.Semaphore(0)
    time_machine.move_to(at("2026-07-15 15:00"))
    stop = jobs.start([(runs.release, 0.01)])
    try:
        assert runs.acquire(timeout=10)
        time_machine.move_to(at(moment))
        while runs.acquire(blocking=False):  # runs from before the jump prove nothing
            pass
        assert all(runs.acquire(timeout=10) for _ in range(20))
    finally:
        stop()


def test_a_blocked_socket_is_named_and_retried_with_growing_pauses(slack, caplog, tmp_path):
    slack.socket.is_blocked = True
    assert "let WebSockets through" in foosking("doctor", **slack_environment(slack)).stdout
    setup = foosking("setup", input="\n" * 4, **slack_environment(slack))
    assert setup.exit_code == 1
    assert "let WebSockets through" in setup.stderr
    with serving(Bot(slack, tmp_path / "foosking.db").settings, QUICK):
        slack.wait_until(lambda: slack.socket.attempts > 4)
        slack.socket.is_blocked = False
        slack.wait_until(lambda: slack.socket.hellos)
    assert "let WebSockets through" in caplog.text
    assert [Timing().backoff(failures) for failures in (1, 2, 3, 7, 5000)] == [0.5, 1, 2, 30, 30]


@pytest.mark.parametrize("page", [b"<html>Please log in</html>", "Adgang nægtet".encode("latin-1")])
def test_a_proxys_page_is_not_a_wrong_token(slack, page):
    slack.fail("auth.test", page)
    result = foosking("run", **slack_environment(slack))
    assert result.exit_code == 1
    assert "proxy's web page" in result.stderr


def test_an_untrusted_certificate_is_named(slack, monkeypatch):
    def distrust(*_, **__):
        raise ssl.SSLCertVerificationError("self-signed certificate")

    monkeypatch.setattr(ssl.SSLContext, "wrap_socket", distrust)
    secure = {"SLACK_API_URL": slack.api_url.replace("http:", "https:")}
    result = foosking("run", **slack_environment(slack) | secure)
    assert result.exit_code == 1
    assert "SSL_CERT_FILE" in result.stderr


@pytest.mark.parametrize("fault", ["invalid_blocks", "invalid_blocks_format"])
def test_a_rejected_layout_still_tells_the_result(bot, slack, fault):
    slack.fail("chat.postMessage", fault, about="blocks")
    assert slack.ask(report(1)).text == "#1 alpha beat charlie 10-0"


def test_a_private_answer_finds_another_way(bot, slack):
    slack.fail("respond", 500, times=1)
    assert slack.ask("/foos board").only_for == "UMMM"
    slack.fail("respond", 404)
    assert slack.ask("/foos board").only_for == "UMMM"
    assert slack.ask("/foos board", channel="CRANDOM").channel == "DUMMM"
    assert slack.ask(report(1), channel="CRANDOM").channel == CHANNEL


def test_a_bug_is_answered_without_a_traceback_and_writes_nothing(bot, slack, monkeypatch):
    monkeypatch.setattr("bot.matches.card._headline", lambda *_: 1 / 0)
    answer = slack.ask(report(1)).text
    assert answer.startswith("Nothing was recorded. Something went wrong")
    assert "division" not in answer
    assert bot.log() == []


def test_a_bug_before_the_command_runs_holds_up_nothing(bot, slack, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("bot.slack.worker.Worker._asker", lambda *_: 1 / 0)
        assert "Something went wrong" in slack.ask(report(1)).text
    assert "Nothing was changed" in slack.ask("/foos undo").text  # which waits for the one before


def test_a_locked_database_is_waited_for_but_not_for_ever(idle_bot, slack):
    idle_bot.set_timing(ack=0.05)
    idle_bot.start()
    with closing(sqlite3.connect(idle_bot.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        slack.type(report(1))
        assert "No matches yet" in slack.ask("/foos board").text
        other.rollback()
        assert "#1 · " in slack.next().text

        idle_bot.set_timing(lock=0.3)
        idle_bot.restart()
        other.execute("BEGIN IMMEDIATE")
        for number in (2, 3, 4):
            slack.type(report(number))
        for answer in slack.take(3):
            assert re.match("Nothing was recorded.*locked", answer.text)
        other.rollback()
    assert len(idle_bot.log()) == 1


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = ON", "read-only"), ("max_page_count = 1", "full")]
)
def test_a_database_that_cannot_be_written(bot, slack, monkeypatch, pragma, cause):
    """SQLite's own switches stand in for a disk, as tests may run as a user whom nothing stops."""
    connect = database.connect

    def restricted(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.execute(f"PRAGMA {pragma}")
        return db

    bot.stop()
    with closing(sqlite3.connect(bot.settings.database)) as db:
        db.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM")  # no room
    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", restricted)
        bot.start()
        lines = (f"guest:{'x' * 35}{n} vs guest:{'y' * 35}{n} 10-1" for n in range(20))
        assert re.match(
            f"Nothing was recorded.*{cause}", slack.ask("/match " + "\n".join(lines)).text
        )
        assert "No matches yet" in slack.ask("/foos board").text
    assert bot.log() == []


def test_sigkill_loses_no_acked_report_and_halves_none(idle_bot, slack):
    for goals, acks in ((10, 3), (11, 20)):
        with process(slack) as child:
            sent = [(f"U{'BCD'[n // 10] * 3}", [goals, n % 10]) for n in range(30)]
            lines = (f"/match {A} vs <@{other}> {a}-{b} {b}-{a}" for other, (a, b) in sent)
            burst = [slack.type(line, wait=False) for line in lines]
            slack.wait_until(lambda b=burst, acks=acks: sum(bool(e.acked) for e in b) >= acks)
            child.send_signal(signal.SIGKILL)
        # One that had to be acked at the end of its 1.5 s is not promised.
        acked = [
            game for game, e in zip(sent, burst, strict=True) if e.acked and e.acked - e.sent < 1.5
        ]
        scores = [(match["b"][0], match["score"]) for match in idle_bot.log()]
        assert [score for score in acked if score not in scores] == []
        assert len(scores) % 2 == 0
        assert_equals_a_replay(idle_bot)
    with process(slack):
        slack.wait_until(lambda: set(announced_numbers(slack)) == set(range(1, len(scores), 2)))
    assert max(Counter(announced_numbers(slack)).values()) <= 2


def run_with_sighup(handling):
    """A child would otherwise inherit it from whatever started the tests."""
    prelude = f"import signal, bot.cli; signal.signal(signal.SIGHUP, signal.{handling})"
    return "-c", f"{prelude}; bot.cli.main(['run'])"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_stop_finishes_what_was_acked(idle_bot, slack, stop):
    with process(slack, *run_with_sighup("SIG_DFL")) as child:
        slack.next()
        slack.delay["chat.postMessage"] = 0.5
        for number in range(15):
            slack.type(report(number))
        child.send_signal(stop)
        assert child.wait(30) == 0
    assert announced_numbers(slack) == list(range(1, 16))


def test_under_nohup_a_closed_terminal_stops_nothing(idle_bot, slack):
    with process(slack, *run_with_sighup("SIG_IGN")) as child:
        slack.next()
        slack.ask(report(1))
        child.send_signal(signal.SIGHUP)
        assert "#2 · " in slack.ask(report(2)).text
        assert child.poll() is None


def test_a_second_bot_refuses_to_start_and_the_cli_works_meanwhile(bot, slack):
    with process(slack, connects=False) as second:
        assert second.wait(30) == 1
    assert "already running" in Path("bot.log").read_text()
    foosking("console", input=f"{A} vs {B} 10-9\n")
    assert "by the console" in slack.next().text
    assert foosking("backup", "copy.db").exit_code == 0
    assert [row["rating"] for row in board_json(FOOSKING_DB="copy.db")] == [1016, 984]


@pytest.mark.parametrize(
    ("environment", "lost_scope", "sentence"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-wrong-secret"}, None, "Slack refused SLACK_BOT_TOKEN"),
        ({"SLACK_APP_TOKEN": "xapp-wrong-secret"}, None, "Slack refused SLACK_APP_TOKEN"),
        ({"SLACK_APP_TOKEN": BOT_TOKEN}, None, "SLACK_APP_TOKEN must be"),
        ({"FOOSKING_CHANNEL": ""}, None, "FOOSKING_CHANNEL must be set"),
        ({}, "chat:write", "lacks chat:write"),
    ],
)
def test_a_wrong_setting_is_one_sentence_and_no_database(slack, environment, lost_scope, sentence):
    slack.scopes.discard(lost_scope)
    result = foosking("run", **slack_environment(slack) | environment)
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert sentence in line
    assert "secret" not in line
    assert not Path("foosking.db").exists()


def test_an_uninvited_bot_says_so_and_logs_no_secret(slack):
    slack.channels[CHANNEL]["is_member"] = False
    with process(slack):
        slack.socket_url = f"{APP_TOKEN}.{BOT_TOKEN}://127.0.0.1"  # which its error quotes
        slack.socket.cut()
        slack.wait_until(lambda: "not connected" in Path("bot.log").read_text())
        slack.socket_url = slack.socket.url
        slack.wait_until(lambda: slack.socket.hellos > 1)
    log = Path("bot.log").read_text()
    assert "I am not in the channel #foos (CFOOS): type /invite @Foosking there." in log
    assert "xapp-[hidden]" in log
    assert "secret" not in log
