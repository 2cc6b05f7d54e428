"""A report that crosses a report, an undo or a line-up of another of its players' games."""

import pytest

from tests.harness import A, B, C


@pytest.fixture
def first(office):
    """Alpha against bravo has lost the table unscored, and against charlie may be over."""
    game = office.ask(f"play {A} vs {B}", "UAAA")
    office.tick("2026-07-15 15:16")
    office.ask(f"play {A} vs {C}", "UAAA")
    office.tick("2026-07-15 15:25")
    return game


def test_the_true_score_after_a_wrong_one_is_not_put_on_an_older_game(office, first):
    office.ask("lost 7-10", "UCCC")
    asked = office.ask("won 10-8", "UAAA")
    assert "Already recorded as #1, by charlie" in asked.text
    assert len(office.log()) == 1


def test_a_late_score_is_known_behind_a_newer_match(office, first):
    office.seed(("UAAA", "UDDD", 10, 2, "2026-07-15 15:10"))
    office.tick("2026-07-15 15:30")
    office.ask("lost 7-10", "UBBB")
    asked = office.ask("won 10-7", "UAAA")
    assert "Already recorded as #2, by bravo" in asked.text
    assert len(office.log()) == 2


def test_a_reopened_game_does_not_take_the_score_of_the_one_at_the_table(office, first):
    office.ask("lost 7-10", "UBBB")
    office.ask("undo", "UBBB")
    assert "Which game was that?" in office.ask("won 10-3", "UAAA").text
    assert office.log() == []


def test_an_undone_match_that_was_reported_again_raises_no_question(office, first):
    office.ask("lost 7-10", "UBBB")
    office.ask("undo", "UBBB")
    office.ask("won 10-7", "UAAA", under=first)
    assert "alpha won 10-3 against charlie" in office.ask("won 10-3", "UAAA").text


def test_ones_own_undo_does_not_hide_what_another_has_just_reported(office, first):
    office.ask("won 10-2", "UAAA", under=first)
    office.ask("undo", "UAAA")
    office.ask("lost 7-10", "UCCC")
    assert "Already recorded as #2, by charlie" in office.ask("won 10-7", "UAAA").text
    assert len(office.log()) == 1
