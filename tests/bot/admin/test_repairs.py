import shutil

import pytest

from tests.fake_slack import CHANNEL
from tests.harness import DATA, A, B, C, board_json, foosking


def test_linking_a_guest(office):
    office.ask(f"/match guest:Charly vs {A} 10-9 yesterday")
    office.ask(f"/match {C} vs {B} 10-9")
    assert "both played in match #1" in office.ask(f"link guest:charly {A}", "UADMIN").text

    linked = office.ask(f"link {C} guest:charly", "UADMIN")
    assert linked.text == "🔗 boss linked the guest Charly to charlie, with 1 match.\nUndo"
    assert "already linked" in office.ask(f"link guest:charly {B}", "UADMIN").text
    assert round(office.ratings()["UCCC"], 2) == 1031.26  # 1016, then 32 × (1 − 0.523)
    assert "guest:Charly" not in office.ratings()
    assert "on both sides" in office.ask(f"/match guest:Charly vs {C} 10-2").text

    assert "Only admins" in office.press(linked, "Undo").text
    unlinked = office.press(linked, "Undo", "UADMIN")
    assert office.ratings() == {"guest:Charly": 1016, "UAAA": 984, "UCCC": 1016, "UBBB": 984}
    assert "not linked" in office.press(linked, "Undo", "UADMIN").text
    office.press(unlinked, "Undo", "UADMIN")
    assert "guest:Charly" not in office.ratings()


def test_a_link_of_version_1_can_be_taken_back():
    shutil.copy(DATA / "version-1.db", "foosking.db")
    assert "unlinked the guest" in foosking("console", input="unlink guest:Bo\n").stdout
    assert "guest:Bo" in [row["player"] for row in board_json()]


def test_guests_are_renamed_and_merged_and_a_renamed_crown_is_no_news(office):
    office.seed(
        ("Sam", "UAAA", 10, 9, "2026-06-01 12:00"), ("Sammy", "UBBB", 10, 9, "2026-07-01 12:00")
    )
    assert "👑" not in office.ask("link guest:Sam guest:Samuel", "UADMIN").text
    office.ask("link guest:Sammy guest:Sam", "UADMIN")
    office.ask("link guest:samuel guest:SAMUEL", "UADMIN")
    assert set(office.ratings()) == {"guest:SAMUEL", "UAAA", "UBBB"}
    assert "👑" not in office.ask("unlink guest:Sam guest:Sammy", "UADMIN").text
    assert [match["a"] for match in office.log()] == [["guest:Sam"], ["guest:Sammy"]]


def test_one_checklist_links_a_whole_office_and_offers_nothing_ambiguous(idle_bot, slack):
    slack.add_user("UANNA", "ab")["profile"]["real_name"] = "Anna Berg"
    names = "Sam", "Sam", "Jo Wu", "Jo Li", "Mads Kjær", "Mads Jensen", "Ida Kjær"
    for number, name in enumerate(names):
        slack.add_user(f"UP{number}", name, f"p{number}")
    others = "anna berg", "Sam", "Jo", "Mads J", "Ida J", "bravvo", "Alpha"
    idle_bot.seed(*(([name], "UAAA", 10, 5, "2026-07-01 12:00") for name in (*others, "Mads J")))
    idle_bot.start()

    offers = slack.ask("/foos link", "UADMIN")
    assert [line for line in offers.text.splitlines() if "→" in line] == [
        "Mads J → Mads Jensen · 2 matches",
        "anna berg → ab · 1 match",
        "bravvo → bravo · 1 match",
    ]
    assert list(offers.buttons)[:3] == ["Link all", "Choose which", "Link"]
    checklist = slack.press(offers, "Choose which", "UADMIN")
    slack.submit(checklist, ticks_0=checklist.payload["blocks"][0]["element"]["options"][:2])
    linked = slack.next()
    assert "boss linked 2 guests, with 3 matches" in linked.text
    assert {"UP5", "UANNA", "guest:bravvo"} <= set(idle_bot.ratings())
    assert "unlinked 2 guests" in slack.press(linked, "Undo", "UADMIN").text


def test_a_retired_player_is_off_the_board_until_back_or_playing(office):
    office.seed(
        ("UAAA", "Zoë", 10, 9, "2026-07-01 12:00"), ("UBBB", "UCCC", 10, 9, "2026-07-14 12:00")
    )
    assert "Only admins" in office.ask(f"retire {A}").text
    retired = office.ask("retire", "UAAA")
    office.ask("retire guest:zoë", "UADMIN")
    assert [row["name"] for row in board_json()] == ["bravo", "charlie"]
    assert "-100" not in office.ask("week").text
    assert "alpha beat Zoë" in office.ask("history").text

    assert "is back" in office.press(retired, "Undo", "UAAA").text
    assert "has not retired" in office.ask("back", "UAAA").text
    office.ask("/match vs guest:Zoë 10-1")
    assert len(board_json()) == 5


def test_a_ladder_is_moved_renamed_closed_and_reopened(office):
    def admin(line, channel):
        return office.ask(f"ladder {line}", "UADMIN", channel)

    admin("new Old Town", "CLONDON")
    office.ask(f"/match {A} vs {B} 10-9", channel="CLONDON")
    assert "already the home" in admin("move old town", CHANNEL).text
    assert admin("move old town", "CRANDOM").channel == "CRANDOM"
    renamed = admin("rename Old Town R&amp;D", CHANNEL)
    office.press(renamed, "Undo", "UADMIN")
    closed = admin("close Old Town", CHANNEL)
    assert closed.channel == "CRANDOM"
    assert "Old Town · closed" in admin("", CHANNEL).text
    assert {post.channel for post in office.tick("2026-07-20 09:00")} == {CHANNEL}

    office.press(closed, "Reopen", "UADMIN")
    assert "alpha" in office.ask("board", channel="CRANDOM").text


@pytest.mark.parametrize("verb", ["move", "close"])
def test_the_main_ladders_channel_stays_a_setting(office, verb):
    assert "FOOSKING_CHANNEL" in office.ask(f"ladder {verb} main", "UADMIN", "CLONDON").text


def test_an_unlink_leaves_what_another_guests_link_has_moved_since(office):
    office.seed(
        ("Ann", "UBBB", 10, 9, "2026-07-01 12:00"), ("Anne", "UCCC", 10, 9, "2026-07-02 12:00")
    )
    for line in (
        *("link guest:Ann guest:Anne", f"link guest:Anne {A}", "unlink guest:Ann"),
        *(f"link guest:Ann {A}", "unlink guest:Anne", "unlink guest:Ann"),
    ):
        office.ask(line, "UADMIN")
    assert [match["a"] for match in office.log()] == [["guest:Ann"], ["guest:Anne"]]


def test_a_renamed_guest_stays_retired(office):
    office.seed(("Ann", "UBBB", 10, 9, "2026-07-01 12:00"))
    office.ask("retire guest:Ann", "UADMIN")
    office.ask("link guest:Ann guest:Bea", "UADMIN")
    assert [row["name"] for row in board_json()] == ["bravo"]
