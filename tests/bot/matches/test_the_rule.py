"""What a report is about goes by who played, who entered it, and what has happened since."""

import json

import pytest

from tests.harness import A, B, C, D, E, M

PAIRS = f"{A} {B} vs {C} {D}"
WON = "alpha & bravo won: 10-7"


def waits(game):
    return any("won: " in label for label in game.buttons)


def sides(office):
    return [(match["a"], match["b"], match["score"]) for match in office.log()]


@pytest.fixture
def game(office):
    office.tick("2026-07-15 12:00")
    return office.ask(f"play {PAIRS}", "UAAA")


@pytest.mark.parametrize("when", ["15:00", "15:04", "15:11", "23:59"])
def test_the_same_result_is_already_recorded_all_day(office, when):
    office.ask(f"/match {PAIRS} 10-5")
    office.clock.set(f"2026-07-15 {when}")
    answer = office.ask(f"/match {D} {C} vs {B} {A} 5-10")
    assert answer.text.startswith("Already recorded as #1, by mike: alpha & bravo beat charlie")
    assert list(answer.buttons) == ["It was another game"]
    assert "primary" not in json.dumps(answer.payload)
    assert "no such question" in office.ask("confirm 1", "UCCC").text
    assert "#2" in office.press(answer, "It was another game").text


def test_a_scorekeeper_is_not_asked_but_a_second_reporter_is(office):
    for score in ("10-5", "10-7", "10-5"):
        assert office.ask(f"/match {PAIRS} {score}", "UAAA").only_for is None
    assert "Edit" in office.ask(f"/match {A} {C} vs {B} {D} 10-1", "UBBB").buttons
    office.ask(f"/match {D} vs {E} 10-1")
    assert office.ask(f"/match {A} {C} vs {B} {D} 10-1", "UBBB").only_for is None


def test_that_day_is_the_one_that_the_report_gives(office):
    office.ask(f"/match {PAIRS} 10-5 yesterday", "UAAA")
    assert "Already recorded as #1" in office.ask(f"/match {PAIRS} 10-5 yesterday", "UBBB").text
    assert office.ask(f"/match {PAIRS} 10-5", "UBBB").only_for is None


def test_an_undone_match_is_not_already_recorded(office):
    office.ask(f"/match {PAIRS} 10-5")
    office.ask("undo")
    assert office.ask(f"/match {PAIRS} 10-5").only_for is None


def test_whoever_has_lined_up_a_game_since_knew_of_the_match(office, game):
    office.press(game, WON, "UAAA")
    rematch = office.press(game, "Rematch", "UBBB")
    assert "Already recorded" in office.ask("/match lost 7-10", "UCCC").text
    assert office.ask("/match won 10-7", "UBBB") is rematch


def test_a_forgotten_game_does_not_take_a_later_result(office, game):
    office.tick("2026-07-15 12:14")
    office.ask(f"/match {A} {B} vs {E} {M} 10-3", "UAAA")
    office.tick("2026-07-15 12:21")
    question = office.ask("/match won 10-8", "UAAA")
    assert list(question.buttons) == ["12:00 against charlie & delta", "Another game", "No"]
    office.press(question, "Another game", "UAAA")
    assert sides(office)[1] == (["UAAA", "UBBB"], ["UEEE", "UMMM"], [10, 8])
    assert waits(game)


@pytest.mark.parametrize("typed", [f"beat {C} {D} 10-2", f"I beat {D} and {C} 10-2"])
def test_a_report_that_names_the_opponents_borrows_the_partner(office, game, typed):
    assert office.ask(f"/match {typed}", "UBBB") is game
    assert sides(office) == [(["UAAA", "UBBB"], ["UCCC", "UDDD"], [10, 2])]


def test_one_opponent_of_two_may_be_a_game_of_its_own(office, game):
    question = office.ask(f"/match beat {C} 10-2", "UBBB")
    office.press(question, "Another game", "UBBB")
    assert sides(office) == [(["UBBB"], ["UCCC"], [10, 2])]
    assert waits(game)


def test_with_no_game_a_short_report_stands_as_typed(office):
    office.ask(f"/match beat {C} {D} 10-2", "UBBB")
    assert sides(office) == [(["UBBB"], ["UCCC", "UDDD"], [10, 2])]


def test_a_full_report_borrows_nobody(office, game):
    office.ask(f"/match {B} vs {C} {D} 10-2", "UBBB")
    assert sides(office) == [(["UBBB"], ["UCCC", "UDDD"], [10, 2])]


@pytest.mark.parametrize("typed", ["won 10-7", "won 10-5", f"beat {C} {D} 10-5", f"{PAIRS} 10-5"])
def test_a_late_pick_is_not_counted_again(office, game, typed):
    office.tick("2026-07-15 12:35")
    office.press(game, WON, "UAAA")
    answer = office.ask(f"/match {typed}", "UBBB")
    assert answer.text.startswith("Already recorded as #1, by alpha")
    assert ("Edit" in answer.buttons) == typed.endswith("10-5")
    assert len(office.log()) == 1


@pytest.mark.parametrize("is_lined_up", [True, False])
def test_two_teammates_who_each_say_it_was_another_game_record_it_once(office, game, is_lined_up):
    office.press(game, WON, "UAAA")
    if is_lined_up:
        office.press(game, "Rematch", "UAAA")
    questions = {user: office.ask(f"/match {PAIRS} 10-7", user) for user in ("UBBB", "UCCC")}
    *_, last = (office.press(one, "It was another game", user) for user, one in questions.items())
    assert "#2" in last.text
    assert last.only_for == "UCCC"
    assert len(office.log()) == 2


def test_a_stand_in_closes_no_game_until_the_reporter_says_so(office, game):
    offer = office.ask(f"/match {A} {B} vs {C} {E} 10-4", "UAAA")
    assert "Playing since 12:00" in game.text
    assert "Only its reporter" in office.press(offer, "It was that game", "UDDD").text

    office.press(offer, "It was that game", "UAAA")
    assert "was recorded as #1" in game.text
    assert [post.pings for post in office.new] == [{"UDDD"}]
    assert "That game is over" in office.press(offer, "It was that game", "UAAA").text


def test_an_undone_game_reopens_with_the_players_of_its_edit(office, game):
    office.press(game, WON, "UAAA")
    office.ask(f"edit 1 {A} {B} vs {C} {E} 10-7", "UAAA")
    office.ask("undo 1", "UAAA")
    office.ask("/match won 10-5", "UAAA")
    assert sides(office) == [(["UAAA", "UBBB"], ["UCCC", "UEEE"], [10, 5])]


def test_a_later_games_score_moves_the_table_on(office, game):
    second = office.ask(f"play {E} vs guest:Sam")
    third = office.ask(f"play {M} vs guest:Tove")
    office.press(second, "echo won: 10-2", "UEEE")
    assert "No score yet" in game.text
    assert "Playing since" in third.text
    assert {"UMMM"} in [post.pings for post in office.new]


def test_a_game_in_line_is_closed_although_partners_were_swapped(office):
    office.ask(f"play {E} vs {M}")
    queued = office.ask(f"play {PAIRS}", "UAAA")
    assert office.ask(f"/match {A} {C} vs {B} {D} 10-4", "UAAA") is queued


def test_undoing_a_mistaken_tap_gives_the_table_back(office, game):
    second = office.ask(f"play {E} vs {M}")
    office.press(game, WON, "UAAA")
    office.press(game, "Undo", "UAAA")
    assert any("not yet" in post.text and post.pings == {"UEEE", "UMMM"} for post in office.new)
    assert "Next" in second.text
    assert office.ask("queue").text.startswith("Playing since 12:00 · alpha & bravo")


def test_a_challenge_keeps_its_seat(office):
    call = office.ask(f"challenge {B}", "UAAA")
    assert "kept for bravo" in office.press(call, "I'm in", "UCCC").text
    assert office.ask("play 1v1", "UCCC") is not call
    office.ask("leave", "UCCC")
    assert "alpha vs bravo" in office.press(call, "I'm in", "UBBB").text


def test_a_lone_score_edits_a_match_whose_winners_the_form_has_reversed(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-6")
    slack.submit(slack.press(card, "Edit"), goals_a="6", goals_b="10")
    assert "bravo beat alpha 10-6" in slack.next().text
    assert "bravo beat alpha 10-4" in slack.ask("/foos edit 1 10-4").text


def test_the_same_opponents_again_may_be_with_the_same_partner(office):
    office.ask(f"/match {PAIRS} 10-5", "UBBB")
    question = office.ask(f"/match beat {C} {D} 10-2", "UBBB")
    assert "> alpha & bravo beat charlie & delta 10-2\nor\n> bravo beat" in question.text
    office.press(question, "Record the second", "UBBB")
    assert sides(office)[1] == (["UBBB"], ["UCCC", "UDDD"], [10, 2])
