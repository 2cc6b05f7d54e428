from pathlib import Path

from tests.harness import A, B, C, D, at, foosking, sql


def notices(slack):
    return [shown.text for shown in slack.shown if shown.is_notice]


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


def test_one_start_with_an_old_clock_changes_no_match(office):
    for day in (16, 17, 20, 21, 22):
        office.tick(f"2026-07-{day} 12:00")
        office.ask(f"/match {A} vs {B} 10-{day - 15}")
    log = sql("SELECT * FROM matches")
    assert office.tick("2026-07-17 12:30") == []
    assert office.tick("2026-07-22 12:30") == []
    assert sql("SELECT * FROM matches") == log


def test_matches_ahead_of_the_clock_are_told_once_and_mended_as_told(idle_bot, slack):
    idle_bot.configure(admins=frozenset({"UEEE"}), weekly_at=None)
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-1")
    idle_bot.clock.set("2026-07-25 15:00")
    slack.ask(f"/match {A} vs {C} 10-2")
    slack.ask(f"/match {B} vs {D} 10-3")
    idle_bot.clock.set("2026-07-15 16:00")
    slack.wait_until(lambda: notices(slack))
    idle_bot.restart()
    slack.rest()
    (notice,) = notices(slack)
    assert "My clock says 15 July 2026" in notice
    assert "has #2 and #3 dated later" in notice
    assert "/foos edit 2 today" in notice

    slack.ask("/foos edit 2 today", "UEEE")
    slack.ask("/foos undo 3", "UEEE")
    slack.wait_until(lambda: not sql("SELECT * FROM told_alerts"))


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


def test_a_backup_from_next_year_keeps_its_name_and_is_not_the_latest(
    idle_bot, slack, time_machine
):
    idle_bot.configure(weekly_at=None, king_at=None)
    idle_bot.clock.set("2027-07-15 15:00")
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-9")
    idle_bot.stop()
    idle_bot.clock.set("2026-07-15 15:00")
    idle_bot.seed(("UCCC", "UDDD", 10, 2, "2026-07-15 12:00"))
    idle_bot.start(welcome=False)
    idle_bot.stop()
    assert len(list(Path("backups").glob("foosking-2027-07-15-*"))) == 1

    time_machine.move_to(at("2026-07-15 16:00"))
    assert "The latest backup was made on 2026-07-15" in foosking("doctor").stdout
    Path("foosking.db").unlink()
    restored = foosking("restore", "--yes").stdout
    assert "is dated after today" in restored
    assert "holds 2 matches" in restored


def test_a_cup_that_was_drawn_next_year_can_be_played_today(office):
    office.clock.set("2027-07-15 15:00")
    cup = office.ask("cup new Spring singles")
    office.ask(f"cup add {A} {B}")
    office.ask("cup start")
    office.tick("2026-07-15 15:10")
    office.ask(f"/match {A} vs {B} 10-9 cup", "UAAA")
    assert "won by alpha" in cup.text
