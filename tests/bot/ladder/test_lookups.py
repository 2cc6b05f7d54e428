import csv
import io
import re

import pytest

from tests.fake_slack import CHANNEL
from tests.harness import A, B, C, D, E

PNG = b"\x89PNG"


def test_a_look_up_is_private_and_shared_once(bot, slack):
    bot.seed(("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"))
    board = slack.ask("/foos board", channel="CRANDOM")
    assert board.only_for == "UMMM"
    slack.click(board, "Share")
    slack.click(board, "Share")
    shared = slack.next()
    assert shared.channel == "CRANDOM"
    assert shared.only_for is None
    assert shared.pings == set()
    assert "1. 1016 🥇 alpha 🌱 · 1W 0L" in shared.text
    assert "Shared by mike" in shared.text
    bot.restart()
    assert slack.removed == 1
    slack.click(board, "Share")
    assert slack.rest() == []


@pytest.mark.parametrize("line", ["why 0", "why #0", "why 0..1", "history before 0"])
def test_number_0_is_a_match_that_does_not_exist(office, line):
    office.ask(f"/match vs {A} 10-9")
    assert "no match #0" in office.ask(line).text


def test_why_gives_one_line_to_links_made_together(office):
    office.ask("/match guest:Ann guest:Bo vs guest:Cy guest:Di 10-9")
    linked = office.ask(f"link guest:Ann {A}; guest:Bo {B}; guest:Cy {C}; guest:Di {D}", "UADMIN")
    office.press(linked, "Undo", "UADMIN")
    office.ask(f"link guest:Ann {A}", "UADMIN")
    trail = [line for line in office.ask("why 1").text.splitlines() if "linked" in line]
    assert [line.split(" by ")[0] for line in trail] == [
        "4 guests linked",
        "4 guests unlinked",
        "Guest linked",
    ]
    assert "It was: Ann & Bo beat Cy & Di" in trail[0]
    assert "It was: alpha & bravo beat charlie & delta" in trail[1]


def test_the_board_shows_the_top_and_the_asker(office):
    office.seed(
        *((f"w{n}", f"l{n}", 10, 9, "2026-07-14 12:00") for n in range(10)),
        ("UAAA", "UMMM", 10, 9, "2026-07-01 12:00"),
        ("UCCC", "UDDD", 10, 9, "2026-01-01 12:00"),
    )
    lines = office.ask("/foos board").text.splitlines()
    assert [line.split(".")[0] for line in lines[1:16]] == ["1"] * 10 + ["11"] * 5
    assert lines[16:19] == [
        "⋮",
        "22. 884 mike 🌱 · 0W 1L ▼20 💤-100",
        "8 more: /foos board all",
    ]
    assert "24. – delta · inactive since January" in office.ask("/foos board all").text


def test_kings_go_by_the_offices_months(office):
    office.seed(
        ("UAAA UBBB", "UCCC UDDD", 10, 9, "2026-05-31 23:59"),
        ("UEEE", "UMMM", 10, 0, "2026-06-01 00:00"),
    )
    assert office.ask("/foos kings").text.splitlines()[1:3] == [
        "June 2026: echo with +20.0",
        "May 2026: alpha and bravo with +16.0",
    ]
    assert "🥇 +20.0 echo" in office.ask("/foos king last").text
    assert "3. -16.0 charlie" in office.ask("/foos king 2026-05").text
    assert "No matches in July 2026 yet" in office.ask("/foos king").text
    assert "“smarch”" in office.ask("/foos king smarch").text


def test_the_calculator(office):
    answer = office.ask("/foos elo 1200 1400 win k=20 k2=10").text
    for expected in (
        "expected 0.240",
        "+15.2 → 1215.2",
        "-7.6 → 1392.4",
        "without the house bonuses",
    ):
        assert expected in answer
    assert "Loss" not in answer
    office.seed(("UAAA", "UBBB", 10, 9, "2026-01-01 12:00"))
    answer = office.ask(f"/foos elo {A} vs 1016").text
    for expected in ("alpha  +16.0 → 1032.0", "alpha  +0.0 → 1016.0", "alpha  -16.0 → 1000.0"):
        assert expected in answer
    assert "two ratings" in office.ask("/foos elo 1200").text
    assert "runs from 0" in office.ask("/foos elo 1200 99999999").text


def test_history_why_and_unknown_words(office):
    office.seed(
        ("UAAA", "UMMM", 10, 9, "2026-07-14 12:00"), ("UCCC", "UBBB", 2, 10, "2026-07-13 12:00")
    )
    assert office.ask("/foos history").text.splitlines()[1:5] == [
        "Tue 14 Jul",
        "alpha beat mike 10-9 · #1",
        "Mon 13 Jul",
        "bravo beat charlie 10-2 · #2",
    ]
    assert "🔴 2-10 vs bravo · -24.0 · #2" in office.ask(f"/foos history {C}").text
    assert "\nMatch #1" in office.ask("/foos why").text
    assert "\nMatch #2" in office.ask("/foos why #2").text
    assert "no match #3. The latest is #2" in office.ask("/foos why 3").text
    assert "I took that to mean /foos history." in office.ask("/foos histroy").text


def test_stats_and_head_to_head_follow_corrections(office):
    office.seed(
        *(("UAAA UBBB", "UCCC UDDD", 10, n, f"2026-06-0{n + 1} 12:00") for n in range(5)),
        *(("UAAA", "UEEE", n, 10, f"2026-07-1{n} 12:00") for n in range(5)),
        ("UAAA", "UBBB", 10, 3, "2026-07-15 12:00"),
    )
    stats = office.ask(f"/foos stats {A}").text
    for expected in (
        "Record 6W 5L in 11 matches",
        "Form L L L L W",
        "Streak: 1 win · longest 5 won, 5 lost",
        "Eggs: 1 given, 1 taken",
        "Best partner: bravo (5W 0L together)",
        "Nemesis: echo (0W 5L against)",
        "on 5 Jun",
        "Crowns: June 2026",
    ):
        assert expected in stats
    duel = office.ask(f"/foos h2h {A}", user="UBBB").text
    assert "bravo 0-1 alpha · goals 3-10" in duel
    assert "As partners: 5W 0L" in duel

    office.ask("/foos undo 1 6")
    stats = office.ask(f"/foos stats {A}").text
    assert "Eggs: 0 given, 0 taken" in stats
    assert "Best partner:" not in stats
    assert "Nemesis:" not in stats
    assert "have not met" in office.ask(f"/foos h2h {C} {E}").text


def test_odds_use_real_ratings_and_every_bonus(office):
    assert office.ask(f"/foos odds {A} vs {B} {C}").text.splitlines()[:4] == [
        "alpha: 50% to win",
        "Win +24.0 to +45.0 · lose -24.0 to -45.0",
        "bravo & charlie: 50% to win",
        "Win +16.0 to +30.0 · lose -16.0 to -30.0",
    ]
    office.seed(("UAAA", "UBBB", 10, 9, "2026-01-01 12:00"))
    assert "alpha: 52% to win" in office.ask(f"/foos odds {A} vs {C}").text


def test_teams_are_fair_and_let_the_rested_go_first(office):
    office.seed(("UAAA UBBB", "UCCC UDDD", 10, 0, "2026-07-14 12:00"))
    assert (
        "alpha & charlie vs bravo & delta · 50%" in office.ask(f"/foos teams {A} {B} {C} {D}").text
    )
    office.seed(("UAAA", "UCCC", 10, 9, "2026-07-15 12:00"))
    answer = office.ask(f"/foos teams {A} {B} {C} {D} {E} me").text
    assert answer.count("Next up:") == 3
    assert answer.count("Next up: alpha and charlie") == 3
    assert "bravo & delta vs echo" in office.ask(f"/foos teams {B} {D} {E}").text.splitlines()[1]
    assert "3 to 16 players" in office.ask(f"/foos teams {A} {B}").text


def test_a_chart_is_private_until_it_is_shared(bot, slack):
    bot.seed(("UAAA", ["$\\frac$ 李雷"], 10, 9, "2026-07-14 12:00"))
    picture, note = slack.ask("/foos chart"), slack.next()
    assert picture.channel == "DUMMM"
    assert picture.content[:4] == PNG
    shared = slack.press(note, "Share")
    assert shared.channel == CHANNEL
    assert shared.content[:4] == PNG
    slack.mention("chart king", thread_ts="1.5")
    assert slack.next().thread == "1.5"
    assert "has no matches" in slack.ask(f"/foos chart {E}").text
    slack.fail("files.getUploadURLExternal", "missing_scope")
    assert "lacks a scope" in slack.ask("/foos chart").text


def test_the_export_goes_to_a_direct_message(bot, slack):
    bot.seed(("UAAA", "Zoë", 10, 9, "2026-07-14 12:00"))
    slack.mention("export")
    file, note = slack.next(), slack.next()
    assert file.channel == "DUMMM"
    assert note.only_for == "UMMM"
    assert note.buttons == {}
    (row,) = csv.DictReader(io.StringIO(file.content.decode("utf-8-sig")))
    assert row["match"] == "1"
    assert row["date"] == "2026-07-14 12:00:00"
    assert row["side_b_1"] == "Zoë"


def test_why_takes_a_player_and_shares_the_match_that_it_showed(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9")
    shown = slack.ask(f"/foos why {A}")
    slack.ask(f"/match {A} vs {C} 10-2")
    assert "Match #1: alpha beat bravo" in slack.press(shown, "Share").text


def test_the_board_tells_a_guest_from_an_account_of_the_same_name(office):
    office.ask(f"/match {A} vs guest:Alpha guest:Sam 10-9")
    board = office.ask("/foos board").text
    assert "Alpha (guest)" in board
    assert board.count("(guest)") == 1


def test_a_remembered_board_takes_each_penalty_on_the_second(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-08 15:30"))
    for when, shown in (("15 15:29:59", "1016"), ("15 15:30:01", "966"), ("22 15:30", "916")):
        office.clock.set(f"2026-07-{when}")
        assert shown in office.ask("/foos board").text


def test_why_leads_with_the_idle_penalty(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-06-08 12:00"))
    first = office.ask("why did I drop 250 points?", "UAAA").text.splitlines()[0]
    assert "250 lower" in first
    assert "One match clears it" in first
    assert office.ask("why 1", "UAAA").text.startswith("alpha was evenly matched")


@pytest.mark.parametrize(
    ("period", "numbers"),
    [
        ("today", "4"),
        ("this week", "43"),
        ("last week", "2"),
        ("i sidste uge", "2"),
        ("last year", "1"),
    ],
)
def test_history_of_a_day_or_a_week(office, period, numbers):
    days = "2025-07-05 23:59", "2026-07-12 23:59", "2026-07-13 00:00", "2026-07-15 09:00"
    office.seed(*(("UAAA", "UBBB", 10, 9, day) for day in days))
    assert "".join(re.findall(r"#(\d)", office.ask(f"history {period}").text)) == numbers


def test_an_old_logs_board_shows_its_ratings(office):
    office.seed(
        ("UAAA", "UBBB", 10, 9, "2016-01-01 12:00"), ("UCCC", "UDDD", 5, 5, "2017-01-01 12:00")
    )
    rows = office.ask("board").text.splitlines()[1:5]
    assert [row.split()[1] for row in rows] == ["1016", "1000", "1000", "984"]


@pytest.mark.parametrize(
    ("first", "best"), [("11-4", "11-10"), ("12-10", "11-10"), ("21-9", "21-20")]
)
def test_the_menus_follow_a_new_ladders_first_match(office, first, best):
    game = office.press(office.ask(f"/match {A} vs {B} {first}"), "Rematch", "UAAA")
    assert next(iter(game.buttons)).endswith(f": {best}")


def test_the_boards_arrows_follow_a_change_to_the_past(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-07 12:00"))
    office.ask(f"/match {B} vs {A} 10-0")
    assert "bravo 🌱 · 1W 1L ▲1" in office.ask("board").text
    office.ask(f"edit 1 {B} vs {A} 10-9")
    assert "▲" not in office.ask("board").text


@pytest.mark.parametrize(
    ("goals", "asker", "sentence"),
    [  # After a 10-0, alpha has 1030 and bravo 970, so alpha's chance is 0.5855.
        ((9, 10), "UBBB", "bravo was expected to lose, so this win was worth more: +18.7."),
        ((9, 10), "UCCC", "bravo was expected to lose, so this win was worth more: +18.7."),
        ((9, 10), "UAAA", "alpha was expected to win, so this loss cost more: -18.7."),
        ((10, 9), "UAAA", "alpha was expected to win, so this win was worth less: +13.3."),
        ((5, 5), "UBBB", "bravo was expected to lose, so this draw won points: +2.7."),
        ((10, 8), "UBBB", "so this loss cost less: -15.9 with the margin bonus."),
    ],
)
def test_why_opens_with_a_sentence(office, goals, asker, sentence):
    office.seed(
        ("UAAA", "UBBB", 10, 0, "2026-07-14 12:00"), ("UAAA", "UBBB", *goals, "2026-07-14 13:00")
    )
    first, *rest = office.ask("why 2", asker).text.splitlines()
    assert first.endswith(sentence)
    assert any("32 × " in line for line in rest)
