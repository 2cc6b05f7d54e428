from datetime import date
from pathlib import Path

import pytest

from bot.app.clock import has_leapt_back
from tests.harness import A, B, C, D, at, foosking, sql


@pytest.mark.parametrize(
    ("days_run", "expected"),
    [
        ("2026-07-15 2027-07-15", True),
        ("2026-07-01 2027-07-15 2027-07-16", True),
        ("2026-07-14 2026-07-15", False),
        ("2026-07-15 2026-07-16 2026-07-17", False),  # the clock is two days behind
        ("2027-07-15", False),  # it is set to a time before the ladder
        ("2026-07-01 " + " ".join(f"2026-08-{day}" for day in range(10, 18)), False),
    ],
)
def test_a_leap_is_told_from_a_clock_that_is_behind(days_run, expected):
    days = [date.fromisoformat(day) for day in days_run.split()]
    assert has_leapt_back(days, date(2026, 7, 15)) is expected


def test_a_game_from_next_year_gives_up_the_table(office):
    office.clock.set("2027-07-15 15:00")
    office.ask(f"/foos play {A} vs {B}")
    office.tick("2026-07-15 15:05")
    office.ask(f"/foos play {C} vs {D}")
    pings = [post.pings for post in office.tick("2026-07-15 15:21")]
    assert {"UCCC", "UDDD"} in pings


def test_next_years_posts_still_go_out(office):
    office.ask(f"/match {A} vs {B} 10-9")
    office.tick()
    office.tick("2027-07-15 15:00")
    office.tick("2026-07-15 15:10")

    office.seed(("UAAA", "UBBB", 10, 9, "2027-06-30 12:00"))
    assert any("The king of June 2027" in post.text for post in office.tick("2027-07-01 09:00"))
    assert any("The week at the table" in post.text for post in office.tick("2027-07-12 09:00"))


def test_a_king_who_was_crowned_early_is_crowned_on_the_day(office):
    office.ask(f"/match {A} vs {B} 10-9")
    office.tick()
    assert any("The king of July" in post.text for post in office.tick("2026-08-15 15:00"))
    office.tick("2026-07-15 15:10")
    assert any("The king of July" in post.text for post in office.tick("2026-08-01 09:00"))


def test_a_match_from_next_year_is_dated_today_and_can_be_undone(office):
    office.tick()
    office.tick("2027-07-15 15:00")
    card = office.ask(f"/match {A} vs {B} 10-9")
    (news,) = office.tick("2026-07-15 15:10")
    assert "I have dated #1 to today" in news.text
    assert "alpha" in office.ask("/foos king").text
    assert "undid match #1" in office.press(card, "Undo").text


def test_a_cup_that_was_drawn_next_year_can_be_played_today(office):
    office.tick()
    office.tick("2027-07-15 15:00")
    cup = office.ask("cup new Spring singles")
    office.ask(f"cup add {A} {B}")
    office.ask("cup start")
    office.tick("2026-07-15 15:10")
    office.clock.advance(minutes=10)
    office.ask(f"/match {A} vs {B} 10-9 cup", "UAAA")
    assert "won by alpha" in cup.text


def test_nothing_stays_dated_next_year(office, time_machine):
    office.tick()
    office.tick("2027-07-15 15:00")
    time_machine.move_to(at("2027-07-15 15:00"))
    Path("log.csv").write_text("Date,Red,Blue,Score\n2026-07-01,Orla,Piet,10-4\n")
    foosking("import", "log.csv", "--yes")
    office.press(office.ask("forget guest:Piet", "UADMIN"), "Forget for good", "UADMIN")
    office.tick("2026-07-15 15:10")

    stamped = sql("""SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'made_at'""")
    tomorrow = at("2026-07-16 00:00").timestamp() * 10**6
    later = [name for (name,) in stamped if sql(f"SELECT 1 FROM {name} WHERE made_at > {tomorrow}")]
    assert later == []


def test_a_clock_that_is_behind_moves_no_match_and_repeats_no_post(office):
    for day in range(15, 22):
        office.tick(f"2026-07-{day} 12:00")
        office.ask(f"/match {A} vs {B} 10-{day - 15}")
    log = sql("SELECT * FROM matches")
    for wrong in ("2026-07-16 12:00", "1970-01-05 12:00"):
        assert office.tick(wrong) == []
    assert office.tick("2026-07-21 12:10") == []
    assert sql("SELECT * FROM matches") == log


def test_a_first_connection_next_year_does_not_silence_this_one(idle_bot, slack):
    idle_bot.clock.set("2027-07-15 15:00")
    idle_bot.start()
    idle_bot.clock.set("2026-07-15 15:00")
    slack.ask(f"/match {A} vs {B} 10-9")
    idle_bot.restart()
    idle_bot.clock.set("2026-07-20 09:00")
    assert "The week at the table" in slack.next().text


def test_a_backup_from_next_year_does_not_stay_the_latest(bot, slack):
    def backups():
        return [path.name[9:19] for path in Path("backups").glob("foosking-*")]

    bot.restart()
    bot.clock.set("2027-07-15 15:00")
    slack.wait_until(lambda: len(sql("SELECT * FROM days_run")) == 2)
    slack.ask(f"/match {A} vs {B} 10-9")
    slack.wait_until(lambda: backups() == ["2027-07-15"])
    bot.stop()
    bot.clock.set("2026-07-15 15:10")
    bot.start()
    slack.wait_until(lambda: set(backups()) == {"2026-07-15"})
