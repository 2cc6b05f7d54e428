"""A name is shown whole, as its first word may be a title, an initial or a surname."""

import re

import pytest

from bot.replies import text
from rating.match import guest
from tests.harness import A, B, C, D
from tests.offices import NOT_FIRST_NAME_FIRST


@pytest.fixture
def office(office):
    for user, name in zip(("UAAA", "UBBB", "UCCC", "UDDD"), NOT_FIRST_NAME_FIRST, strict=False):
        office.add_user(user, name)
    return office


@pytest.mark.parametrize("name", NOT_FIRST_NAME_FIRST)
def test_a_card_has_whole_names(office, name):
    office.add_user("UAAA", name)
    card = office.ask(f"/match {A} vs guest:Ivan 10-7", "UAAA").text
    assert re.search(rf"\+[\d.]+ +{name} \d{{4}}", card)
    assert f"by {name}" in card


def test_a_game_has_whole_names(office):
    office.seed(("UAAA", "UBBB", 10, 0, "2026-07-14 12:00"))
    game = office.ask(f"play {A} vs {B}", "UAAA")
    assert re.search(r"· Big Dave \d+% to win", game.text)
    assert {"Big Dave won: 10-0", "The Wall won: 10-0"} <= set(game.buttons)


def test_a_pair_too_long_for_a_menu_goes_by_one_whole_name(office):
    game = office.ask(f"play {A} {B} vs {C} {D}", "UAAA")
    assert {"Big Dave & co won: 10-0", "J. Smith & co won: 10-0"} <= set(game.buttons)


@pytest.mark.parametrize("kind", ["league", "knockout"])
def test_a_cup_has_whole_names(office, kind):
    office.ask(f"cup new Summer {kind} singles")
    office.ask(f"cup add {A} {B} {C} {D}")
    office.ask("cup start")
    shown = office.ask("cup").text
    assert [name for name in NOT_FIRST_NAME_FIRST[:4] if name not in shown] == []


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["Big Dave", "Christina Papadopoulos"], ["Big Dave", "Christina P…"]),
        (["Christina Papadopoulos", "Christina Petersen"], ["Christin…los", "Christin…sen"]),
    ],
)
def test_a_cut_shows_and_keeps_two_people_apart(names, shown):
    players = [guest(name) for name in names]
    assert [text.fitted(player, 12, players) for player in players] == shown


def test_names_that_no_cut_tells_apart_stay_whole():
    players = [guest(f"Christina Maria {middle} Papadopoulos") for middle in "AB"]
    assert text.fitted(players[0], 12, players) == "Christina Maria A Papadopoulos"
