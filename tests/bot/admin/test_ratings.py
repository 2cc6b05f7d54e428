"""Ratings without matches, and rules that were set too late."""

import shutil

import pytest

from bot.backups import contents

A, B = "<@UAAA>", "<@UBBB>"


@pytest.fixture
def boss(office):
    def ask(line):
        office.clock.advance(minutes=10)
        return office.ask(line, "UADMIN")

    return ask


def test_a_whiteboard_is_a_board_and_the_first_match_starts_from_it(office, boss):
    post = boss(f'rating set {A} to 1200, {B} and guest:"Maria del Carmen" = 1000')
    assert "alpha to 1200, bravo to 1000 and Maria del Carmen to 1000" in post.text
    board = boss("board").text
    assert "1200" in board
    assert "🌱" not in board
    for look in ("why", "stats"):
        assert "alpha was set to 1200 by boss" in boss(f"{look} {A}").text
    assert "alpha" in boss(f"chart {A}").text
    assert "Form" not in office.ask("home", "UAAA").text
    assert "No matches" in boss("king").text

    boss(f"match {B} vs {A} 10-9")
    assert office.ratings()["UBBB"] == pytest.approx(1024.3, abs=0.05)
    assert "alpha was set to 1200" in boss("why 1").text

    undone = office.press(post, "Undo", "UADMIN")
    assert office.ratings() == {"UAAA": 984, "UBBB": 1016}
    assert "already undone" in office.press(post, "Undo", "UADMIN").text
    office.press(undone, "Restore", "UADMIN")
    assert office.ratings()["guest:Maria del Carmen"] == 1000


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Name each player"),
        (f"{A} 1200 {B}", "Name each player"),
        (f"1200 {A}", "Whose rating is 1200?"),
        (f"{A} 1,200", "Whose rating is 200?"),
        (f"{A} 1200 {B} 99", "from 100 to 5000, not 99"),
        (f"{A} 1200 {A} 1100", "named twice"),
        (f"{A} 1200 from tomorrow", "in the future"),
        (f"{A} 1200 from start", "I expect only a date"),
        ("all 1000", "Nobody has a rating"),
    ],
)
def test_a_slip_sets_nothing(office, boss, words, cause):
    assert cause in boss(f"rating set {words}").text
    assert office.ratings() == {}


def test_only_admins_set_ratings(office):
    assert "Only admins" in office.ask("rating set me 2000").text


def test_a_new_season_asks_first_and_keeps_the_race(office, boss):
    boss(f"match {A} vs {B} 10-9")
    assert "not 10" in boss("rating set all 10").text
    question = boss("rating set all 1000")
    assert office.ratings() == {"UAAA": 1016, "UBBB": 984}
    office.press(question, "Start a new season", "UADMIN")
    assert office.ratings() == {"UAAA": 1000, "UBBB": 1000}
    assert "+16.0" in boss("king").text
    assert "Peak 1016" in boss(f"stats {A}").text
    assert "set to 1000" in boss(f"why {A}").text
    boss("undo 1")
    assert office.ratings() == {"UAAA": 1000, "UBBB": 1000}


def test_a_set_rating_follows_a_link_and_outlasts_forgetting(office, boss):
    boss("ratings set guest:Sam 1240 from yesterday")
    boss(f"link guest:Sam {A}")
    assert office.ratings() == {"UAAA": 1240}
    boss("unlink guest:Sam")
    boss(f"match guest:Sam vs {B} 10-9")
    before = office.ratings()
    boss("forget guest:Sam")
    boss("yes")
    assert office.ratings() == {
        "guest:Former player 1": before["guest:Sam"],
        "UBBB": before["UBBB"],
    }
    assert "Former player 1 was set to 1240" in boss("why 1").text


def test_an_older_copy_is_known_to_lack_a_set_rating(office, boss, tmp_path):
    older = shutil.copy(office.settings.database, tmp_path / "older.db")
    boss(f"rating set {A} 1240")
    assert contents.surplus(office.settings.database, over=older).set_ratings == 1


def test_a_change_without_a_date_spares_a_match_that_is_dated_ahead(office, boss):
    boss(f"match {A} vs {B} 10-9")
    office.clock.advance(minutes=-60)
    assert "No recorded match moves" in boss("rules set k=10").text
    assert "32 × " in boss("why 1").text


def test_a_past_rule_is_previewed_and_its_undo_is_exact(office, boss):
    boss(f"match {A} vs {B} 10-9")
    boss("rules set k=20")
    rules = boss("rules").text
    question = boss("rules set k=24 from start")
    assert "rates 1 match again" in question.text
    assert "now: 1. alpha 1016 · 2. bravo 984\nAfterwards: 1. alpha 1012" in question.text
    assert office.ratings()["UAAA"] == 1016
    assert boss("rules").text == rules

    post = office.press(question, "Rate them again", "UADMIN")
    assert office.ratings()["UAAA"] == 1012
    assert "Press Undo" in boss("undo rules").text
    office.press(post, "Undo", "UADMIN")
    assert office.ratings()["UAAA"] == 1016
    assert boss("rules").text == rules
    assert "already undone" in office.press(post, "Undo", "UADMIN").text


def test_the_preview_names_a_king_who_changes_and_a_yes_covers_no_more(office, boss):
    office.clock.set("2026-03-10 12:00")
    boss(f"match {A} vs {B} 10-0")
    boss("match guest:Cy vs guest:Di 10-9")
    office.clock.set("2026-04-10 12:00")
    question = boss("rules set egg=off from start")
    assert "March 2026: alpha → " in question.text
    boss(f"match {B} vs {A} 10-3")
    again = office.press(question, "Rate them again", "UADMIN")
    assert "rates 3 matches again" in again.text
    assert "king of March 2026 is now" in office.press(again, "Rate them again", "UADMIN").text


def test_a_new_starting_rating_warns_and_is_offered_from_the_start(office, boss):
    boss(f"match {A} vs {B} 10-9")
    question = boss("rules set start=1500")
    assert "number one even after losing" in question.text
    preview = office.press(question, "Apply from the start", "UADMIN")
    office.press(preview, "Rate them again", "UADMIN")
    assert office.ratings() == {"UAAA": 1516, "UBBB": 1484}
