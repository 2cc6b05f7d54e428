"""A report that is typed outside every ladder's channel."""

import pytest

from tests.fake_slack import CHANNEL
from tests.harness import A, B, C

LONDON = "CLONDON"
ELSEWHERE = "CRANDOM"


@pytest.fixture(autouse=True)
def london(office):
    office.ask("ladder new London", "UADMIN", LONDON)


@pytest.mark.parametrize("report", ["won 10-4", f"beat {B} 10-4"])
def test_it_goes_where_its_game_waits(office, report):
    office.ask(f"play {A} vs {B}", "UAAA", LONDON)
    office.clock.advance(minutes=8)
    card = office.ask(f"/match {report}", "UAAA", ELSEWHERE)
    assert "alpha won 10-4 against bravo" in card.text
    assert card.channel == LONDON
    assert office.log() == []


def test_it_goes_where_its_cup_game_is_due(office):
    for line in ("cup new Jul league singles", f"cup add {A} {B} {C}", "cup start"):
        office.ask(line, "UAAA", LONDON)
    assert office.ask(f"/match beat {B} 10-4 cup", "UAAA", ELSEWHERE).channel == LONDON


def test_it_asks_if_no_game_waits_and_counts_once(office):
    question = office.ask(f"/match beat {B} 10-4", "UAAA", ELSEWHERE)
    assert list(question.buttons) == ["main", "London", "None"]
    assert "does not say which" in office.ask("yes", "UAAA", ELSEWHERE).text
    assert office.press(question, "London", "UAAA").channel == LONDON
    assert "already confirmed" in office.press(question, "main", "UAAA").text
    assert office.log() == []


def test_it_asks_if_a_game_waits_on_both(office):
    office.ask(f"play {A} vs {B}", "UAAA", LONDON)
    office.ask(f"play {A} vs {C}", "UAAA")
    assert "Which ladder" in office.ask("/match won 10-4", "UAAA", ELSEWHERE).text


def test_players_of_the_main_ladder_alone_are_not_asked(office):
    office.ask(f"/match beat {B} 10-4", "UAAA")
    assert office.ask(f"/match beat {C} 10-5", "UAAA", ELSEWHERE).channel == CHANNEL


def test_a_typed_yes_finds_the_other_ladders_question(office):
    office.ask(f"play {A} vs {B}", "UAAA", LONDON)
    office.clock.advance(minutes=8)
    assert "Was it a draw?" in office.ask(f"/match {A} vs {B} 5-5", "UAAA", ELSEWHERE).text
    assert office.ask("yes", "UAAA", ELSEWHERE).channel == LONDON


def test_home_names_its_ladders_channel(office):
    home = office.ask("home", "UAAA", LONDON)
    assert f"in <#{LONDON}>" in str(home.payload)
