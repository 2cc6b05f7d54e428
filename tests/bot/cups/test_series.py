"""A best of three that is played game by game."""

import pytest

from tests.bot.cups.test_cups import report, said, start
from tests.harness import A, B, C, D, E

ALPHA = "UAAA"


def tap(office, game, winner, score):
    office.clock.advance(minutes=6)
    label = next(b for b in game.buttons if winner in b and b.endswith(f"won: {score}"))
    office.press(game, label, ALPHA)
    return game


def new_game(office):
    return next(post for post in office.new if any("won: " in b for b in post.buttons))


def play_on(office, card):
    office.press(card, "Best of 3", ALPHA)
    return next(post for post in office.new if "play on" in post.text), new_game(office)


def rematch(office, card, winner, score):
    """The new card, and what its reporter is told."""
    office.press(card, "Rematch", ALPHA)
    game = new_game(office)
    office.clock.advance(minutes=6)
    label = next(b for b in game.buttons if winner in b and b.endswith(f"won: {score}"))
    return game, office.press(game, label, ALPHA)


@pytest.fixture
def semi_final(office):
    """Alpha has beaten delta 10-7 in match #1. Bravo and charlie have yet to play."""
    cup = start(office)
    return cup, report(office, f"{A} vs {D} 10-7 cup", ALPHA)


def test_the_pair_that_wins_by_the_button_goes_through(office):
    cup = office.ask("cup new Jul pairs")
    for pair in ("guest:Ann guest:Bo", f"{A} {B}", f"{C} {D}"):
        office.ask(f"cup add {pair}")
    office.ask("cup start")
    first = tap(office, new_game(office), "alpha", "10-7")
    _, second = play_on(office, first)
    assert "is off" in said(office)
    assert "is due" not in said(office)
    assert "🏆 Jul · semi-final" in first.text
    tap(office, second, "charlie", "10-8")
    assert "is due" not in said(office)
    third = new_game(office)
    assert "Rematch" not in second.buttons
    office.press(second, "Game 3", ALPHA)
    tap(office, third, "charlie", "10-5")
    assert "your game in the final of Jul is due" in said(office)
    assert "2-1 charlie & delta – alpha & bravo" in cup.text
    assert "Ann & Bo vs charlie & delta ⏳" in cup.text
    assert "Best of 3" not in third.buttons


def test_rematches_are_offered_counted_and_taken_back(office, semi_final):
    cup, first = semi_final
    second, offer = rematch(office, first, "delta", "10-8")
    assert "Count #2 for Jul" in offer.buttons
    third, offer = rematch(office, second, "delta", "10-5")
    counted = office.press(offer, "Count #2 and #3 for Jul", ALPHA)
    assert "Counting again" not in said(office)
    assert "2-1 delta – alpha" in cup.text
    assert all("🏆 Jul" in card.text for card in (first, second, third))
    taken_out = office.press(counted, "Undo", ALPHA)
    assert "10-7 alpha – delta" in cup.text
    assert "🏆" not in third.text
    office.press(taken_out, "Undo", ALPHA)
    assert "2-1 delta – alpha" in cup.text
    office.ask("cup uncount 2..3", ALPHA)
    office.ask("cup count 2", ALPHA)
    assert "alpha vs delta ⏳" in cup.text
    assert "counted match #3" in office.ask("cup count 1..3", ALPHA).text
    assert "2-1 delta – alpha" in cup.text


def test_no_offer_follows_two_wins(office, semi_final):
    second, _ = rematch(office, semi_final[1], "alpha", "10-8")
    rematch(office, second, "delta", "10-5")
    assert "best of three" not in said(office)


@pytest.mark.parametrize(("days", "between"), [(0, False), (1, False), (0, True)])
def test_only_a_rematch_is_offered(office, semi_final, days, between):
    if between:
        report(office, f"{D} vs {E} 10-1", ALPHA)
    office.clock.advance(days=days)
    answer = report(office, f"{D} vs {A} 10-2", ALPHA)
    is_offered = "best of three" in answer.text + said(office)
    assert is_offered == (not days and not between)


def test_a_final_gives_its_title_back_until_a_side_has_two_wins(office):
    cup = start(office, players=f"{A} {B}")
    first = tap(office, new_game(office), "alpha", "10-7")
    announcement, second = play_on(office, first)
    assert "title of alpha is taken back" in said(office)
    office.press(announcement, "Undo", ALPHA)
    assert "won by alpha" in cup.text
    assert not any("won: " in label for label in second.buttons)
    announcement, second = play_on(office, first)
    tap(office, second, "alpha", "10-3")
    assert "alpha wins Jul, 2-0 in the final" in said(office)
    assert "cup uncount #1 2" in office.press(announcement, "Undo", ALPHA).text
    assert "settled" in office.ask("cup extend 2", ALPHA).text
    office.ask("cup uncount 2", ALPHA)
    assert "alpha vs bravo ⏳" in cup.text
    office.press(announcement, "Undo", ALPHA)
    assert "won by alpha" in cup.text


def test_a_league_game_waits_for_its_series(office):
    cup = start(office, "league singles", f"{A} {B} {C}")
    _, second = play_on(office, report(office, f"{A} vs {B} 10-7 cup", ALPHA))
    tap(office, second, "bravo", "10-8")
    assert "0 of 3 played" in cup.text
    tap(office, office.press(second, "Game 3", ALPHA), "bravo", "10-5")
    assert "1W 0L bravo" in cup.text
    assert "0W 1L alpha" in cup.text


def test_a_series_follows_corrections(office, semi_final):
    cup, first = semi_final
    play_on(office, first)
    report(office, f"{D} vs {A} 10-8 cup", ALPHA)
    report(office, f"{D} vs {A} 10-5 cup", ALPHA)
    office.ask("undo 3", ALPHA)
    assert "alpha vs delta ⏳" in cup.text
    office.ask("undo 2", ALPHA)
    assert "alpha vs delta ⏳" in cup.text
    office.ask("restore 2..3", ALPHA)
    assert "2-1 delta – alpha" in cup.text
    office.ask(f"edit 3 {A} vs {D} 10-5", ALPHA)
    assert "2-1 alpha – delta" in cup.text


def test_an_open_series_can_be_given_up(office, semi_final):
    cup, first = semi_final
    play_on(office, first)
    walkover = office.ask(f"cup walkover {A}")
    assert "w/o delta – alpha" in cup.text
    assert "Game 2" not in first.buttons
    office.press(walkover, "Undo")
    assert "alpha vs delta ⏳" in cup.text
    assert "Game 2" in first.buttons


def test_playing_on_is_refused_with_its_reason(office, semi_final):
    assert "Only its reporter" in office.ask("cup extend 1", "UEEE").text
    assert "match's number" in office.ask("cup extend", ALPHA).text
    report(office, f"{A} vs {E} 10-1", ALPHA)
    assert "does not count" in office.ask("cup extend 2", ALPHA).text
    office.ask("cup extend 1", ALPHA)
    assert "already" in office.ask("cup extend 1", "UDDD").text


def test_a_player_withdraws_by_a_button(office):
    cup = start(office)
    question = office.press(cup, "Withdraw", ALPHA)
    assert "alpha vs delta ⏳" in cup.text
    office.press(question, "Withdraw", ALPHA)
    assert "w/o delta – alpha" in cup.text


def test_help_says_how(office):
    assert "Best of 3" in office.ask("help cups").text
