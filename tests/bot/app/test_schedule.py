import time
from datetime import time as clock
from zoneinfo import ZoneInfo

import pytest

from tests.fake_slack import CHANNEL
from tests.harness import at


def connect(bot, when, *matches):
    bot.clock.set(when)
    bot.seed(*matches)
    bot.start()


def posts_at(bot, when):
    bot.clock.set(when)
    return [shown for shown in bot.slack.rest() if shown.kind == "message"]


def post_at(bot, when):
    bot.clock.set(when)
    return bot.slack.next()


def test_the_weekly_post(idle_bot, slack):
    for id_ in ("UFRI", "USUN", "UGONE", "UOLD", "UMUTE"):
        slack.add_user(id_, id_[1:].lower())
    connect(
        idle_bot,
        "2026-07-19 12:00",
        ("UOLD", "old_guest", 10, 9, "2026-06-01 12:00"),
        ("UAAA", "UGONE", 10, 9, "2026-07-01 12:00"),
        ("UBBB", "UMUTE", 10, 9, "2026-07-10 12:00"),
        ("UCCC", "Zoë", 10, 9, "2026-07-14 12:00"),
        ("UFRI", "USUN", 10, 9, "2026-07-17 12:00"),
        ("USUN", "UEEE", 10, 0, "2026-07-19 11:00"),
    )
    slack.ask("/foos mute", "UMUTE")
    idle_bot.stop()
    slack.users["UGONE"]["deleted"] = True
    idle_bot.clock.set("2026-07-20 09:00")
    idle_bot.start()

    post = slack.next()
    assert post.channel == CHANNEL
    assert post.pings == {"UAAA", "UBBB", "UCCC"}
    lines = post.text.splitlines()
    assert lines[1].startswith("1. 1016 🥇 charlie")
    assert lines[2].startswith("1. 1016 🥇 fri")
    assert lines[7:10] == [
        "⚽ 3 matches in the last 7 days",
        "📈 Top mover: charlie and fri, +16.0",
        "The race for July",
    ]
    assert lines[13:] == [
        "Idle penalty: one match clears it",
        "💤 -50 for <@UBBB> and mute",
        "💤 -100 for <@UAAA>",
        "⏳ From Tuesday: <@UCCC> and Zoë",
        "On holiday? /foos away · No mentions: /foos mute",
    ]
    preview = slack.ask("/foos week")
    assert preview.pings == set()
    assert "-100 for alpha" in preview.text

    after_a_holiday = post_at(idle_bot, "2026-07-27 09:00")
    assert after_a_holiday.pings == set()
    assert "Idle penalty" in after_a_holiday.text


@pytest.mark.parametrize(
    ("saturday", "monday"),
    [("2026-03-28", "2026-03-30"), ("2026-10-24", "2026-10-26"), ("2024-12-28", "2024-12-30")],
    ids=["clocks go forward", "clocks go back", "a week that spans two years"],
)
def test_nine_is_nine_in_the_office_whatever_the_hosts_zone(
    idle_bot, time_machine, saturday, monday
):
    time_machine.move_to(at(f"{saturday} 12:00").astimezone(ZoneInfo("Pacific/Auckland")))
    assert time.localtime().tm_zone.startswith("NZ")
    connect(idle_bot, f"{saturday} 12:00", ("UAAA", "UBBB", 10, 9, f"{saturday} 11:00"))
    assert posts_at(idle_bot, f"{monday} 08:59:59") == []
    assert "The week at the table" in post_at(idle_bot, f"{monday} 09:00").text
    assert posts_at(idle_bot, f"{monday} 23:00") == []


@pytest.mark.parametrize(
    ("saturday", "sunday"), [("2026-03-28", "2026-03-29"), ("2026-10-24", "2026-10-25")]
)
def test_a_time_that_is_skipped_or_repeated_posts_once(idle_bot, slack, saturday, sunday):
    idle_bot.configure(weekly_at=(6, clock(2, 30)))
    connect(idle_bot, f"{saturday} 12:00", ("UAAA", "UBBB", 10, 9, f"{saturday} 11:00"))
    idle_bot.clock.set(f"{sunday} 01:45")
    for _ in range(4):
        idle_bot.clock.advance(minutes=30)
        time.sleep(0.1)
    assert "The week at the table" in slack.next().text
    assert slack.rest() == []


def test_the_king_of_december_is_crowned_in_january(idle_bot, slack):
    connect(
        idle_bot,
        "2027-01-01 08:00",
        ("UAAA", "UBBB", 10, 9, "2026-12-31 23:59"),
        ("UCCC", "UDDD", 10, 0, "2027-01-01 00:00"),
    )
    assert posts_at(idle_bot, "2027-01-01 08:59") == []
    idle_bot.clock.set("2027-01-01 09:00")
    post, *others = slack.take(3)
    chart, year = sorted(others, key=lambda shown: shown.kind)
    assert post.text.splitlines()[:4] == [
        "👑 The king of December 2026",
        "alpha is king with +16.0 in 1 match.",
        "That is the ladder's first crown.",
        "Ratings carry on, and a new race has begun.",
    ]
    assert year.thread is None
    assert year.text.splitlines()[:2] == ["2026 at the table", "🏅 alpha won the year with +16.0"]
    assert chart.channel == CHANNEL
    assert chart.thread is None
    assert chart.content[:4] == b"\x89PNG"


def test_downtime_sends_only_the_latest_and_a_restart_repeats_none(idle_bot, slack):
    slack.fail("files.getUploadURLExternal", "missing_scope")  # which must not cost the post
    connect(idle_bot, "2026-05-20 12:00", ("UAAA", "UBBB", 10, 9, "2026-05-19 12:00"))
    idle_bot.stop()
    idle_bot.seed(("UCCC", "UDDD", 10, 9, "2026-06-30 12:00"))
    idle_bot.clock.set("2026-07-08 12:00")
    idle_bot.start()
    assert "charlie is king with" in slack.next().text
    assert "The week at the table" in slack.next().text
    idle_bot.configure(weekly_at=(1, clock(10)))
    idle_bot.restart()
    assert slack.rest() == []


def test_a_refused_post_is_tried_again(idle_bot, slack):
    connect(idle_bot, "2026-07-19 12:00", ("UAAA", "UBBB", 10, 9, "2026-07-19 11:00"))
    slack.channels[CHANNEL]["is_member"] = False
    idle_bot.clock.set("2026-07-20 09:00")
    slack.wait_until(lambda: slack.calls["chat.postMessage"] > 1)
    assert slack.rest() == []
    slack.channels[CHANNEL]["is_member"] = True
    assert "The week at the table" in post_at(idle_bot, "2026-07-20 09:01").text
    assert slack.rest() == []


def test_nothing_from_before_the_first_connection(idle_bot, slack):
    connect(idle_bot, "2026-06-01 09:01", ("UAAA", "UBBB", 10, 9, "2026-05-31 11:00"))
    assert slack.rest() == []


def test_no_matches_no_posts_and_none_later_in_the_period(idle_bot, slack):
    connect(idle_bot, "2026-05-31 12:00", ("UAAA", "UBBB", 10, 9, "2026-04-01 11:00"))
    assert posts_at(idle_bot, "2026-06-01 09:00") == []
    slack.ask("/match vs @alpha 10-1 yesterday")
    assert slack.rest() == []


def test_posts_can_be_off(idle_bot):
    idle_bot.configure(weekly_at=None, king_at=None)
    connect(idle_bot, "2026-05-31 12:00", ("UAAA", "UBBB", 10, 9, "2026-05-31 11:00"))
    assert posts_at(idle_bot, "2026-06-01 09:00") == []


def test_each_ladder_keeps_its_own_time(idle_bot, slack):
    connect(idle_bot, "2026-07-19 12:00", ("UAAA", "UBBB", 10, 9, "2026-07-19 11:00"))
    slack.ask("/foos ladder new London Europe/London", "UADMIN", "CLONDON")
    slack.next()
    slack.ask("/match vs @alpha 10-1", channel="CLONDON")
    assert post_at(idle_bot, "2026-07-20 09:00").channel == CHANNEL
    assert slack.rest() == []
    assert post_at(idle_bot, "2026-07-20 10:00").channel == "CLONDON"
