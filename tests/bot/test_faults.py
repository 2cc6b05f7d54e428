import random
import re
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from rating.store import database
from tests import model
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL
from tests.harness import OFFICE_ZONE, A, B, C, at, board_json, foosking, process


def report(number):
    """Each has its own score, so that none is a repeat."""
    return f"/match {A} vs {B if number % 3 else C} {20 + number // 20}-{number % 20}"


def cards(shown):
    return [card for card in shown if card.only_for is None and "Undo" in card.buttons]


def announced_numbers(slack):
    return sorted(int(re.search(r"#(\d+)", card.text)[1]) for card in cards(slack.shown))


def assert_equals_a_replay(bot):
    when = at("2026-07-15 15:00")
    log = [(when, match["a"], match["b"], *match["score"]) for match in bot.log()]
    assert bot.ratings() == pytest.approx(model.replay(log, model.default_rule, OFFICE_ZONE)[0])


def test_200_reports_at_once_with_a_slow_slack(idle_bot, slack):
    slack.delay = dict.fromkeys(["chat.postMessage", "users.info", "users.list"], 0.5)
    with process(slack):
        envelopes = [slack.type(report(number), wait=False) for number in range(200)]
        slack.wait_until(lambda: len(cards(slack.shown)) >= 200, 60)
    assert all(envelope.acked for envelope in envelopes)  # the fake flags any that was late
    assert announced_numbers(slack) == list(range(1, 201))
    assert len({tuple(match["score"]) for match in idle_bot.log()}) == 200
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
def test_a_lost_socket_comes_back(bot, slack, how):
    if how == "disconnect":
        slack.socket.send({"type": "disconnect", "reason": "refresh_requested"})
    else:
        (slack.socket.cut if how == "cut" else slack.socket.go_silent)()
    slack.wait_until(lambda: slack.socket.hellos > 1, 20)
    assert "Match #1" in slack.ask(report(1)).text


@pytest.mark.parametrize("fault", [429, 500, "internal_error"])
def test_an_announcement_outlasts_slacks_trouble(bot, slack, fault):
    slack.fail("chat.postMessage", fault, times=2)
    told = slack.ask(report(1))
    assert (told.only_for, told.text[:8]) == ("UMMM", "Recorded")
    slack.type(report(2))
    slack.wait_until(lambda: len(cards(slack.shown)) == 2)
    slack.rest(1.2)
    assert announced_numbers(slack) == [1, 2]


def test_an_announcement_outlasts_a_restart_and_waits_for_an_invitation(bot, slack):
    slack.channels[CHANNEL]["is_member"] = False
    assert "/invite @Foosking" in slack.ask(report(1)).text
    bot.stop()
    slack.channels[CHANNEL]["is_member"] = True
    bot.start()
    assert cards([slack.next()])


def test_a_lost_answer_is_the_one_way_to_post_twice(bot, slack):
    slack.fail("chat.postMessage", "lost", times=1)
    slack.type(report(1))
    slack.wait_until(lambda: announced_numbers(slack) == [1, 1])
    assert len(bot.log()) == 1


def test_a_rejected_layout_still_tells_the_result(bot, slack):
    slack.fail("chat.postMessage", "invalid_blocks", times=1)
    assert slack.ask(report(1)).text == "#1 alpha beat bravo 20-1"


def test_a_private_answer_finds_another_way(bot, slack):
    slack.fail("respond", 429, times=1)
    assert slack.ask("/foos board").only_for == "UMMM"
    slack.fail("respond", 404)
    assert slack.ask("/foos board").only_for == "UMMM"
    assert slack.ask("/foos board", channel="CRANDOM").channel == "DUMMM"
    assert slack.ask(report(1), channel="CRANDOM").channel == CHANNEL


def test_a_bug_is_answered_without_a_traceback_and_writes_nothing(bot, slack, monkeypatch):
    monkeypatch.setattr("bot.replies.results.card", lambda *_: 1 / 0)
    answer = slack.ask(report(1)).text
    assert answer.startswith("Nothing was recorded. Something went wrong")
    assert "division" not in answer
    assert bot.log() == []


def test_a_locked_database_is_waited_for_but_not_for_ever(bot, slack):
    with closing(sqlite3.connect(bot.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        slack.type(report(1))
        assert "No matches yet" in slack.ask("/foos board").text
        time.sleep(6)  # longer than the five seconds that SQLite waits by default
        other.rollback()
        assert "Match #1" in slack.next().text
        slack.rest()

        other.execute("BEGIN IMMEDIATE")
        for number in (2, 3, 4):
            slack.type(report(number))
        for patience in (25, 5, 5):  # the three share one wait
            assert re.match("Nothing was recorded.*locked", slack.next(patience).text)
    assert len(bot.log()) == 1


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
    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", restricted)
        bot.start()
        lines = (f"guest:{'x' * 35}{n} vs guest:{'y' * 35}{n} 10-1" for n in range(20))
        assert re.match(
            f"Nothing was recorded.*{cause}", slack.ask("/match " + "\n".join(lines)).text
        )
        assert "No matches yet" in slack.ask("/foos board").text
    assert bot.log() == []


def test_sigkill_loses_no_announced_match_and_halves_no_report(idle_bot, slack):
    moments = random.Random(7)
    for round_ in range(4):
        with process(slack) as child:
            target = len(cards(slack.shown)) + moments.randint(1, 15)
            for number in range(30):
                scores = f"{round_ + 40}-{number} {number}-{round_ + 40}"
                slack.type(f"/match {A} vs {B} {scores}", wait=False)
            slack.wait_until(lambda target=target: len(cards(slack.shown)) >= target)
            child.send_signal(signal.SIGKILL)
        log = idle_bot.log()
        assert len(log) % 2 == 0
        assert max(announced_numbers(slack)) < len(log)
        assert_equals_a_replay(idle_bot)
    with process(slack):
        slack.wait_until(lambda: set(announced_numbers(slack)) == set(range(1, len(log), 2)))


def test_sigterm_finishes_what_was_acked(idle_bot, slack):
    with process(slack) as child:
        slack.next()
        slack.delay["chat.postMessage"] = 0.5
        for number in range(60):
            slack.type(report(number))
        child.terminate()
        assert child.wait(30) == 0
    assert announced_numbers(slack) == list(range(1, 61))


def test_a_second_bot_refuses_to_start_and_the_cli_works_meanwhile(bot, slack):
    with process(slack, connects=False) as second:
        assert second.wait(30) == 1
    assert "already running" in Path("bot.log").read_text()
    foosking("console", input=f"{A} vs {B} 10-9\n")
    assert "reported by the console" in slack.next().text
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
    with process(slack, connects=False, **environment) as child:
        assert child.wait(30) == 2
    (line,) = Path("bot.log").read_text().splitlines()
    assert sentence in line
    assert "secret" not in line
    assert not Path("foosking.db").exists()


def test_an_uninvited_bot_says_so_and_logs_no_secret(slack):
    slack.channels[CHANNEL]["is_member"] = False
    with process(slack):
        slack.fail("apps.connections.open", f"bad {APP_TOKEN} {BOT_TOKEN}", times=1)
        slack.socket.cut()
        slack.wait_until(lambda: slack.socket.hellos > 1)
    log = Path("bot.log").read_text()
    assert "I am not in the channel #foos (CFOOS): type /invite @Foosking there." in log
    assert "xapp-[hidden]" in log
    assert "secret" not in log
