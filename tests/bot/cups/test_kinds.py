"""Changing a cup's kind from its sign-up."""

from tests.harness import A, B, C


def test_the_organiser_changes_the_kind_until_the_draw(office):
    cup = office.ask("cup new")
    assert [label for label in cup.buttons if label.startswith("Change kind")] == [
        "Change kind: League",
        "Change kind: Singles",
        "Change kind: Chosen pairs",
    ]
    office.ask(f"cup add {A} {B} {C}")
    assert "Only its organiser" in office.press(cup, "Change kind: League", "UAAA").text
    office.press(cup, "Change kind: League")
    office.press(cup, "Change kind: Singles")
    assert "July Cup · a league: one against one\n3 players" in cup.text
    assert "Say knockout or league" in office.ask("cup kind fun").text
    office.press(cup, "Start")
    assert "0 of 3 played" in cup.text
    assert "has started" in office.ask("cup kind July knockout").text


def test_it_asks_before_it_splits_pairs_or_empties_the_sign_up(office):
    cup = office.ask("cup new Spring pairs")
    office.ask(f"cup add {A} {B}")
    question = office.press(cup, "Change kind: Singles")
    assert "1 pair" in cup.text
    office.press(question, "Change it")
    assert "2 players: alpha, bravo" in cup.text

    question = office.ask("cup kind pairs")
    assert "join again" in question.text
    assert "2 players" in cup.text
    office.press(question, "Change it")
    assert "Nobody has joined" in cup.text
    assert office.new[-1].pings == {"UAAA", "UBBB"}


def test_too_many_for_a_league_stay_a_knockout(office):
    cup = office.ask("cup new Spring singles")
    office.ask("cup add " + " ".join(f"guest:g{n}" for n in range(17)))
    assert "16 sides at most" in office.press(cup, "Change kind: League").text
    assert "a knockout" in cup.text
