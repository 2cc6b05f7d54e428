"""Which links are offered, and the games that a link makes count twice."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.importing.twins.same_game import is_same_game
from rating.match import Match, Player, guest
from tests import offices
from tests.harness import A

UNDO = "Undo imported copies"


@pytest.mark.parametrize(
    ("imported", "reported", "expected"),
    [
        ("01 12:00", "01 23:59", True),
        ("01 12:00", "02 00:01", False),
        ("01 13:00", "01 16:00", True),
        ("01 13:00", "01 16:01", False),
        ("01 23:30", "02 00:30", False),
    ],
)
def test_the_times_of_one_game(imported, reported, expected):
    times = [datetime.fromisoformat(f"2026-07-{at}+02:00") for at in (imported, reported)]
    assert is_same_game(*times, ZoneInfo("Europe/Copenhagen")) == expected


def standing(office):
    return len(office.log())


def import_wins(office, times):
    sides = (Player("UAAA", "alpha"),), (guest("Mikkel"),)
    moments = [datetime.fromisoformat(f"2026-07-{at}+02:00") for at in times]
    offices.fill(office, [Match(*sides, 4, 10, moment) for moment in moments])


def link_with_copies(office, *times):
    office.clock.set("2026-07-10 17:00")
    office.ask(f"/match me vs {A} 10-4")
    office.clock.set("2026-07-15 09:00")
    import_wins(office, times)
    return office.ask("link guest:Mikkel <@UMMM>", "UADMIN")


def test_a_twin_is_undone_and_restored_and_a_rematch_stays(office):
    linked = link_with_copies(office, "10 12:00", "10 12:00", "10 09:00", "09 12:00")
    assert "1 game seems to count twice" in linked.text
    assert "Only admins" in office.press(linked, UNDO).text
    undone = office.press(linked, UNDO, "UADMIN")
    assert standing(office) == 4
    assert "No game counts twice" in office.press(linked, UNDO, "UADMIN").text
    office.press(undone, "Restore", "UADMIN")
    assert standing(office) == 5


def test_a_twin_that_was_undone_by_hand_leaves_its_rematch_alone(office):
    link_with_copies(office, "10 12:00", "10 12:00")
    office.ask("undo 3", "UADMIN")
    assert UNDO not in office.ask("link", "UADMIN").buttons


def test_an_unlink_brings_back_the_guests_game(office):
    linked = link_with_copies(office, "10 16:00")
    office.press(linked, UNDO, "UADMIN")
    assert "1 imported match counts again" in office.press(linked, "Undo", "UADMIN").text
    assert standing(office) == 2
    assert "guest:Mikkel" in office.ratings()


def test_hundreds_of_twins_take_one_button_and_one_post(office):
    office.clock.set("2026-07-10 17:00")
    office.seed(*[("Mikkel", "UAAA", 10, 4, "2026-07-10 16:00")] * 300)
    import_wins(office, ["10 12:00"] * 300)
    linked = office.ask("link guest:Mikkel <@UMMM>", "UADMIN")
    undone = office.press(linked, UNDO, "UADMIN")
    assert len(office.new) == 1
    assert standing(office) == 300
    office.press(undone, "Restore", "UADMIN")
    assert standing(office) == 600


def test_link_all_takes_only_sure_names_and_a_link_taken_back_is_not_offered(office):
    for number, name in enumerate(["Jonna Berg", "Ida Holm", "Mads Li", "Eva Lund", "Bo Bergman"]):
        office.add_user(f"UP{number}", name)
    office.add_user("UGONE", "Ida Wu", active=False)
    names = "Jonas", "Ida", "Mads", "Mads Jensen", "Eva", "Bo Berg"
    office.seed(*(([name], "UAAA", 10, 5, "2026-07-01 12:00") for name in names))
    offers = office.ask("link", "UADMIN")
    guesses = [block["text"]["text"] for block in offers.payload["blocks"] if "accessory" in block]
    assert {line.split(" →")[0] for line in guesses if "→" in line} == {
        "Jonas",
        "Ida",
        "Mads",
        "Bo Berg",
    }
    assert "the guest Eva to Eva Lund" in office.press(offers, "Link all", "UADMIN").text

    office.press(office.ask("link guest:Jonas <@UP0>", "UADMIN"), "Undo", "UADMIN")
    office.ask("unlink guest:Eva", "UADMIN")
    assert "Jonna" not in office.ask("link", "UADMIN").text
    assert "Eva Lund" not in office.ask("link", "UADMIN").text


def test_a_match_that_stands_at_the_moment_of_its_import_has_no_time_of_day(office):
    office.clock.set("2026-07-10 08:00")
    import_wins(office, ["10 08:00"])
    office.clock.set("2026-07-10 17:00")
    office.ask(f"/match me vs {A} 10-4")
    assert UNDO in office.ask("link guest:Mikkel <@UMMM>", "UADMIN").buttons


def test_a_near_miss_is_linked_by_its_own_button(office):
    office.seed(("bravvo", "UAAA", 10, 5, "2026-07-01 12:00"))
    offers = office.ask("link", "UADMIN")
    assert "Link all" not in offers.buttons
    assert "bravvo to bravo" in office.press(offers, "Link", "UADMIN").text
