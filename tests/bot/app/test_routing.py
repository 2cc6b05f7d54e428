import pytest

from tests.harness import A, B, C


@pytest.mark.parametrize("name", ["Start", "Cancel Culture", "End of Year", "Leave"])
def test_a_cups_name_is_a_look_up_even_if_it_opens_with_a_verb(office, name):
    office.ask(f"/foos cup new {name} singles")
    office.ask(f"/foos cup add {A} {B} me")
    for typed in (name, name.split()[0]):
        shown = office.ask(f"/foos cup {typed}")
        assert shown.only_for == "UMMM"
        assert "3 players" in shown.text


def test_the_verb_still_works_on_a_cup_of_that_name(office):
    sign_up = office.ask("/foos cup new Start singles")
    office.ask(f"/foos cup add {A} {B}")
    office.ask("/foos cup start")
    assert "0 of 1 played" in sign_up.text


@pytest.mark.parametrize("line", ["edit 0 10-8", "undo 0", "restore 0", "rematch 0", "form edit 0"])
def test_match_0_is_no_match(office, line):
    office.ask(f"/match {A} vs {C} 10-2")
    assert "There is no match #0" in office.ask(f"/foos {line}").text
