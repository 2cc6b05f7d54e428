"""One game has one result, by whatever route it is reported."""

import pytest

from tests.harness import A, B, C, D, E, M

PAIRS = f"{A} {B} vs {C} {D}"
WON = "alpha & bravo won: 10-6"


def scores(office):
    return sorted(sorted(match["score"]) for match in office.log())


def waits(game):
    return any("won: " in label for label in game.buttons)


def pass_minutes(office, minutes):
    office.clock.advance(minutes=minutes)
    office.tick()


@pytest.fixture
def game(office):
    """It has had the table for ten minutes."""
    game = office.ask(f"play {PAIRS}", "UAAA")
    pass_minutes(office, 10)
    return game


def test_the_form_settles_its_late_game_with_a_stand_in(bot, slack):
    game = slack.ask(f"/foos play {PAIRS}")
    bot.clock.advance(minutes=30)
    slack.updated(game, "No score yet")
    slack.rest()
    form = slack.press(game, "alpha & bravo won: Other score", "UAAA")
    slack.submit(form, side_b=["UCCC", "UEEE"], goals_a="12", goals_b="10")
    slack.updated(game, "alpha & bravo won 12-10 against charlie & echo")


def test_a_thread_settles_its_game_with_a_stand_in(office, game):
    pass_minutes(office, 30)
    assert office.ask(f"{A} {B} vs {C} {E} 10-6", "UEEE", under=game) is game


@pytest.mark.parametrize("score", ["10-6", "10-7"])
def test_a_report_just_after_a_late_pick_is_asked_about(office, game, score):
    pass_minutes(office, 30)
    office.press(game, WON, "UAAA")
    assert "Was this another game?" in office.ask(f"/match {PAIRS} {score}", "UBBB").text
    assert scores(office) == [[6, 10]]


@pytest.mark.parametrize("next_game", ["Rotate", "Rematch"])
def test_a_partners_result_is_not_put_on_the_next_game(office, game, next_game):
    office.press(game, WON, "UAAA")
    office.press(game, next_game, "UAAA")
    pass_minutes(office, 2)
    question = office.ask("/match lost 7-10", "UCCC")
    assert "Already recorded as #1, by alpha: alpha & bravo beat charlie & delta" in question.text
    assert scores(office) == [[6, 10]]
    assert "#2" in office.press(question, "It was another game", "UCCC").text


def test_a_result_for_a_game_that_is_still_in_line_is_asked_about(office, game):
    office.ask(f"play {E} vs {M}")
    pass_minutes(office, 4)
    assert "Was it this game?\n> mike beat echo" in office.ask("/match won 10-2").text


def test_an_undo_reopens_its_game_and_a_restore_closes_it(office, game):
    office.press(game, WON, "UAAA")
    office.press(game, "Undo", "UAAA")
    (reopened,) = [post for post in office.new if waits(post)]
    office.press(game, "Restore", "UAAA")
    assert "was recorded as #1" in reopened.text

    office.press(game, "Undo", "UAAA")
    office.press(reopened, "charlie & delta won: 10-6", "UAAA")
    assert "charlie & delta won 10-6" in reopened.text
    assert scores(office) == [[6, 10]]


def test_yesterdays_game_stays_closed(office, game):
    office.press(game, WON, "UAAA")
    pass_minutes(office, 24 * 60)
    office.press(game, "Undo", "UAAA")
    assert not any(map(waits, office.new))


def test_a_game_that_was_scored_before_its_turn_gets_its_place_back(office, game):
    second = office.ask(f"play {E} vs {M}")
    office.ask("play guest:x vs guest:y")
    office.press(second, "mike won: 10-2")
    office.ask("undo")
    assert "Next · echo vs mike" in office.ask("queue").text


@pytest.mark.parametrize("retyped", [f"{PAIRS} 10-7", "won 10-7"])
def test_a_retyped_result_leaves_the_next_game_at_the_table(office, game, retyped):
    office.press(game, WON, "UAAA")
    rematch = office.press(game, "Rematch", "UAAA")
    pass_minutes(office, 5)
    office.ask("undo", "UAAA")
    office.press(office.ask(f"/match {retyped}", "UAAA"), "15:00 against charlie & delta", "UAAA")
    assert scores(office) == [[7, 10]]
    assert "Playing since" in rematch.text


def test_so_does_one_that_was_never_in_the_queue(office):
    office.ask(f"/match {PAIRS} 10-6", "UAAA")
    rematch = office.ask("rematch", "UAAA")
    office.ask("undo", "UAAA")
    office.press(office.ask(f"/match {PAIRS} 10-7", "UAAA"), "Another game", "UAAA")
    assert scores(office) == [[7, 10]]
    assert "Playing since" in rematch.text


def test_so_does_a_report_dated_before_its_turn(office, game):
    office.ask(f"/match {PAIRS} 10-6 at 14:30", "UAAA")
    assert "Playing since" in game.text


def test_a_report_that_fits_two_games_asks_which(office, game):
    pass_minutes(office, 6)
    second = office.ask(f"play {PAIRS}", "UAAA")
    pass_minutes(office, 8)
    office.press(
        office.ask(f"/match {PAIRS} 10-6", "UAAA"), "15:00 against charlie & delta", "UAAA"
    )
    assert not waits(game)
    assert waits(second)


def test_restoring_what_was_reported_again_asks(office, game):
    office.press(game, WON, "UAAA")
    office.press(game, "Undo", "UAAA")
    office.ask(f"/match {PAIRS} 10-7", "UBBB")
    question = office.press(game, "Restore", "UAAA")
    assert "reported again: #2" in question.text
    assert scores(office) == [[7, 10]]
    office.press(question, "Yes, restore it", "UAAA")
    assert scores(office) == [[6, 10], [7, 10]]


def test_a_lone_score_edits_a_pick_from_either_menu(office, game):
    office.press(game, "charlie & delta won: 10-6", "UAAA")
    assert "charlie & delta beat alpha & bravo 10-8" in office.ask("edit 10-8", "UAAA").text


def test_an_edit_form_does_not_take_back_a_later_edit(bot, slack):
    form = slack.press(slack.ask(f"/match {A} vs {B} 10-6"), "Edit")
    slack.ask("/foos edit 1 10-8", "UBBB")
    slack.submit(form, side_b=["UCCC"])
    assert "bravo has edited match #1 meanwhile" in slack.next().text
    assert scores(bot) == [[8, 10]]


def test_a_best_of_three_outlasts_its_turn_and_still_settles_its_cup_game(office):
    cup = office.ask("cup new Spring singles")
    office.ask(f"cup add {A} {B}")
    office.ask("cup start")
    office.ask("cup play", "UAAA")
    pass_minutes(office, 35)
    office.ask(f"/match {A} vs {B} 10-6 8-10 10-4", "UBBB")
    assert "won by alpha" in cup.text


def test_an_organiser_picks_a_score_in_their_own_cup(office):
    cup = office.ask("cup new Spring singles")
    office.ask(f"cup add {A} {B}")
    office.ask("cup start")
    (final,) = filter(waits, office.new)
    office.press(final, "bravo won: 10-3")
    assert "won by bravo" in cup.text
