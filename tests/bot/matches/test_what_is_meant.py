"""A command acts on what its typist has in mind, or asks."""

import pytest

from tests.harness import A, B, C, D, foosking


def scores(office):
    return [match["score"] for match in office.log()]


def test_a_bare_undo_acts_at_once_for_an_hour(office):
    office.ask(f"/match {A} vs {B} 10-1")
    office.ask(f"/match {A} vs {C} 10-2")
    office.clock.advance(minutes=59)
    assert "undid match #2" in office.ask("undo").text
    office.clock.advance(minutes=2)
    assert "#1 alpha beat bravo 10-1" in office.ask("undo").text
    assert scores(office) == [[10, 1]]
    assert "undid match #1" in office.ask("yes").text


@pytest.mark.parametrize(
    ("line", "label", "left"),
    [("undo", "Undo #2", [[10, 1]]), ("edit 7-10", "Edit #2", [[10, 1], [7, 10]])],
)
def test_after_an_opponents_report_both_matches_are_offered(office, line, label, left):
    office.ask(f"/match {A} vs {B} 10-1", "UAAA")
    office.clock.advance(minutes=15)
    office.ask(f"/match {C} vs {A} 10-2", "UCCC")
    question = office.ask(line, "UAAA")
    assert len(question.buttons) == 3
    assert scores(office) == [[10, 1], [10, 2]]
    assert "does not say which" in office.ask("yes", "UAAA").text
    office.press(question, label, "UAAA")
    assert "already confirmed" in office.press(question, label[:-1] + "1", "UAAA").text
    assert scores(office) == left


def test_a_piped_undo_acts_at_once_at_any_age(time_machine):
    time_machine.move_to("2026-07-15")
    foosking("console", input="guest:a vs guest:b 10-1\n")
    time_machine.move_to("2026-09-15")
    assert "undid match #1" in foosking("console", input="undo\n").stdout


def test_in_a_cards_thread_a_command_means_that_card(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-1")
    slack.ask(f"/match {A} vs {C} 10-2")
    bot.restart()
    for line, answer in {
        "why": "Match #1",
        "edit 10-3": "edited match #1",
        "undo": "undid match #1",
        "restore": "restored match #1",
        "game cancel": "game is over",
    }.items():
        slack.mention(line, thread_ts=card.ts)
        slack.wait_until(lambda answer=answer: any(answer in s.text for s in slack.shown))
    assert scores(bot) == [[10, 3], [10, 2]]


def test_in_the_thread_of_a_game_a_call_or_a_cup(office):
    office.ask(f"/match {A} vs {D} 10-9", "UAAA")
    first, second = office.ask(f"play {A} vs {B}"), office.ask(f"play {A} vs {C}")
    assert "has no score" in office.ask("undo", "UAAA", under=first).text
    assert office.ask("won 10-4", "UAAA", under=first) is first
    assert office.ask("game cancel", "UAAA", under=second) is second
    timed, _ = office.ask("play at 17:00", "UAAA"), office.ask("play", "UAAA")
    assert office.ask("play", "UBBB", under=timed) is timed
    assert office.ask("leave", "UAAA", under=timed) is timed
    one, _ = office.ask("cup new One singles"), office.ask("cup new Two singles")
    assert office.ask("cup join", "UAAA", under=one) is one
    assert office.ask("leave", "UAAA", under=one) is one


@pytest.mark.parametrize(
    "words",
    ["unrated", "just for fun", "(friendly)", "doesn’t count", "no points", "not rated", "warm-up",
     "bare for sjov", "tæller ikke", "skal ikke tælle", "venskabskamp", "uden point"],
)  # fmt: skip
def test_no_match_is_unrated(office, words):
    for line in (f"/match {A} vs {B} 10-5 {words}", f"/match {words} {A} vs {B} 10-5"):
        answer = office.ask(line)
        assert "Every recorded match is rated" in answer.text
        assert answer.buttons == {}


def test_a_question_quotes_the_chatter_that_it_would_leave_out(office):
    assert "leave out “what a game”" in office.ask(f"/match {A} vs {B} 10-5 what a game!").text


def test_the_unclear_name_is_the_one_that_is_named(office):
    for id_, name in {"UMJ": "Mads Jensen", "UMH": "Mads Holm", "UTB": "Tom Baker"}.items():
        office.add_user(id_, name)
    for line in ("/match Mads vs Tom 10-3", "/match Tom vs Mads 10-3", "retire Mads"):
        assert "“Mads” could be Mads Holm or Mads Jensen" in office.ask(line).text
    assert "what “Zork” means" in office.ask("/match Tom vs Zork 10-3").text


@pytest.mark.parametrize(
    ("name", "line", "readings"),
    [
        ("Win", "win vs {B} 10-3", 2),
        ("Just", "just beat {B} 10-3", 2),
    ],
)
def test_a_name_that_is_also_a_keyword_is_asked_about(office, name, line, readings):
    office.add_user("UNAME", name)
    question = office.ask("/match " + line.format(B=B))
    assert len(question.buttons) == readings + 1
    assert office.log() == []
    office.press(question, next(iter(question.buttons)))
    assert office.log() == [{"a": ["UNAME"], "b": ["UBBB"], "score": [10, 3]}]


@pytest.mark.parametrize(
    "line", ["play tomorrow 12:00", "play 99", "stats alpha bravo", "undo 1-2"]
)
def test_advice_that_would_not_work_is_not_given(office, line):
    assert "Try " not in office.ask(line).text
    assert office.was_refused


def test_trying_advice_changes_nothing(office):
    office.ask(f"/match så {A} vs {B} 10-1")
    assert "Try /foos play" in office.ask("start").text
    assert scores(office) == [[10, 1]]
    assert office.new == []


@pytest.mark.parametrize("name", ["Liga", "Jan"])
def test_a_keyword_that_can_only_be_a_name_there_is_one(office, name):
    office.add_user("UNAME", name)
    office.ask(f"/match {name} vs bravo 10-3")
    assert office.log() == [{"a": ["UNAME"], "b": ["UBBB"], "score": [10, 3]}]
