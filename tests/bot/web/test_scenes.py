"""What the page shows, and for how long. Today is Wednesday 15 July 2026."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.app.installation import open_installation
from bot.web import page
from tests import offices
from tests.bot.web.fetching import words_in
from tests.harness import A, B, C, D, sql


def markup(office):
    with open_installation(office.settings) as installation:
        ladder = installation.ladder()
        with installation.store.reading() as db:
            return page.render(db, installation.context(db, ladder, office.clock()))


def sections(office):
    """The words of each, by its id."""
    found = re.findall(r'<section id="(.*?)".*?>(.*?)</section>', markup(office), re.DOTALL)
    return {id_: words_in(inside) for id_, inside in found}


@pytest.fixture
def office(office):
    office.add_user("UAAA", "Michael Vestergaard")
    office.add_user("UBBB", "Michael Okonkwo")
    office.add_user("UCCC", "Christina Papadopoulos")
    office.add_user("UDDD", "Jean-Baptiste Fernández")
    return office


@pytest.mark.parametrize("name", offices.NOT_FIRST_NAME_FIRST)
def test_a_name_is_whole_all_over_the_page(office, name):
    office.add_user("UAAA", name)
    office.seed(("UAAA", "UCCC", 10, 9, "2026-07-14 12:00"))
    office.ask(f"play {A} vs {D}")
    shown = sections(office)
    assert f"{name} vs Jean-Baptiste Fernández" in shown["table"]
    assert f"1 {name} 1016" in shown["board"]
    assert f"{name} 10–9 14 Jul Christina Papadopoulos" in shown["results-1"]
    assert f"1 {name} won 1 of 1" in shown["race-1"]


def test_the_time_for_the_banner_is_the_ladders(office):
    office.configure(zone=ZoneInfo("Asia/Tokyo"))
    office.clock.now = datetime(2026, 7, 15, 16, 5, tzinfo=UTC)
    assert 'data-now="Thu 01:05"' in markup(office)


def test_a_closed_ladder_invites_nobody(office):
    office.ask("cup new Summer singles")
    office.configure(channel="")
    sql("UPDATE ladders SET channel = NULL, connected_at = 1")
    shown = " ".join(sections(office).values())
    assert shown == "This ladder is closed Foosking No matches were played. Latest results"


def test_a_board_that_everyone_has_left_does_not_deny_their_matches(office):
    office.seed(("UAAA", "UCCC", 10, 9, "2026-07-14 12:00"))
    for user in ("UAAA", "UCCC"):
        office.ask("retire", user)
    assert sections(office)["board"] == "Foosking Everyone has retired."
    assert office.ask("board").text == "Everyone has retired."


def test_a_board_that_leaves_out_the_inactive_says_so(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-01-14 12:00"))
    office.seed(("UCCC", "UDDD", 10, 9, "2026-07-14 12:00"))
    board = sections(office)["board"]
    assert "Michael" not in board
    assert board.endswith("2 inactive players are left out")


def test_every_active_player_is_on_the_board_or_further_down(office):
    office.seed(*[(f"Won{n}", f"Lost{n}", 10, 9, "2026-07-14 12:00") for n in range(20)])
    shown = sections(office)
    listed = " ".join(shown[id_] for id_ in ("board", "places-1", "places-2"))
    assert len(set(re.findall(r"(?:Won|Lost)\d+", listed))) == 40


def test_the_race_gets_its_chart_on_the_third_day_of_matches(office):
    for day, has_chart in ((1, False), (2, False), (3, True)):
        office.seed(("UCCC", "UDDD", 10, 9, f"2026-07-0{day} 12:00"))
        assert f"1 Christina Papadopoulos won {day} of {day}" in sections(office)["race-1"]
        assert ("Points won this month" in markup(office)) == has_chart


def test_a_new_king_is_honoured_for_a_day(office):
    office.seed(("UCCC", "UDDD", 10, 9, "2026-07-14 12:00"))
    honours = []
    for moment in ("08-01 08:59", "08-01 09:00", "08-02 08:59", "08-02 09:00"):
        office.clock.set(f"2026-{moment}")
        honours.append(sections(office).get("king-1"))
    crowned = "King of July Christina Papadopoulos with +16.0 in the month"
    assert honours == [None, crowned, crowned, None]


def test_a_champion_and_the_bracket_stay_for_a_day(office):
    for line in ("new Summer singles", f"add {C} {D}", "start"):
        office.ask(f"cup {line}")
    office.ask(f"/match {C} vs {D} 10-7 cup", "UCCC")
    office.clock.advance(hours=23, minutes=59)
    shown = sections(office)
    assert list(shown)[2] == "champions-1-1"  # the first on the stage
    assert shown["champions-1-1"] == "Champion of Summer Christina Papadopoulos 10-7 in the final"
    assert "Christina Papadopoulos 10 Jean-Baptiste Fernández 7" in shown["cup-1-1"]
    office.clock.advance(minutes=2)
    assert "Summer" not in " ".join(sections(office).values())


def test_a_champion_goes_when_the_final_is_undone(office):
    for line in ("new Summer singles", f"add {C} {D}", "start"):
        office.ask(f"cup {line}")
    office.ask(f"/match {C} vs {D} 10-7 cup", "UCCC")
    office.ask("undo 1", "UADMIN")
    assert "champions-1-1" not in sections(office)


def test_every_running_cup_has_its_scene(office):
    for name, kind in (("Summer", "knockout"), ("Autumn", "league")):
        for line in (f"new {name} {kind} singles", f"add {name} {A} {B} {C}", f"start {name}"):
            office.ask(f"cup {line}")
    office.ask(f"cup withdraw Autumn {B}")
    shown = sections(office)
    assert shown["cup-1-1"].startswith("Summer Semi-finals Final")
    assert shown["cup-2-1"].endswith("Michael Okonkwo withdrew")


def test_a_knockout_too_big_to_draw_shows_its_due_games_first(office):
    office.ask("cup new Open singles")
    for number in range(20):
        office.ask(f"cup add guest:Player{number}")
    office.ask("cup start")
    shown = sections(office)
    assert [id_ for id_ in shown if "Open" in shown[id_]] == ["due-1-1", "cup-1-1"]
    assert "8 games to play now" in shown["due-1-1"]
    assert len(set(re.findall(r"Player\d+", shown["due-1-1"] + shown["cup-1-1"]))) == 20


def test_without_script_the_page_reloads_and_opens_on_each_scene_in_turn(office):
    office.seed(("UCCC", "UDDD", 10, 9, "2026-07-14 12:00"))
    opening = set()
    for _ in range(2):
        assert '<meta http-equiv="refresh" content="60">' in markup(office)
        opening.update(re.findall(r'class="scene .* (\w+) on"', markup(office)))
        office.clock.advance(minutes=1)
    assert opening == {"results", "race"}
