import os
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bot.backups import folder as backups
from rating.store import files
from tests.harness import A, B, at, board_json, foosking, sql

SIGRID = "<@USIGRID>"
SHEET = """Date,Red,Blue,Score
2026-07-01,Siggi,Orla,10-4
2026-07-02,Orla,Siggi,10-8
2026-07-02,Orla,Piet,10-2
"""


def traces_in(content):
    return [word for word in ("sigrid", "ødegård", "siggi", "sodeg") if word in content.lower()]


def the_file():
    return Path("foosking.db").read_bytes().decode(errors="ignore")


@pytest.fixture
def leaver(office):
    """She has been everywhere that the ladder keeps a name."""
    office.add_user("USIGRID", "Sigrid Ødegård", handle="sodeg")
    Path("friends.csv").write_text(SHEET)
    foosking("import", "friends.csv", "--yes")
    office.ask(f"link guest:Siggi {SIGRID}", "UADMIN")
    office.ask(f"/match {SIGRID} vs {A} 10-0", "USIGRID")
    office.ask("edit 10-1", "USIGRID")
    office.ask(f"/match {SIGRID} vs {A} 5-5", "UAAA")
    office.ask("cup new Summer Open singles", "USIGRID")
    office.ask(f"cup add {SIGRID} {B}", "USIGRID")
    office.ask("cup start", "USIGRID")
    office.ask("board post", "UADMIN")
    office.ask("play", "USIGRID")
    office.ask("ladder new London", "UADMIN", "CLONDON")
    office.ask(f"/match {SIGRID} vs {B} 10-9", "UBBB", "CLONDON")
    office.tick("2026-07-20 09:00")
    office.ask("away until friday", "USIGRID")
    assert traces_in(the_file()) == ["sigrid", "ødegård", "siggi"]
    return office


def forget(office, whom="me", user="USIGRID"):
    return office.press(office.ask(f"forget {whom}", user), "Forget for good", user)


def test_her_name_and_id_are_gone_and_no_other_rating_moves(leaver):
    before = leaver.ratings()
    reply = forget(leaver)
    assert traces_in(the_file()) == []
    assert reply.only_for == "USIGRID"
    assert "old messages in Slack, my backups until they age out" in reply.text
    assert traces_in(str([post.payload for post in leaver.new])) == []

    before["guest:Former player 1"] = before.pop("USIGRID")
    assert leaver.ratings() == before
    assert "Former" not in leaver.ask("board").text
    assert "Former" not in leaver.ask("link", "UADMIN").text
    assert [row["name"] for row in board_json("--ladder", "London")] == ["bravo"]
    assert "Former player 1 beat bravo" in leaver.ask("history", channel="CLONDON").text
    assert traces_in(foosking("export").stdout + leaver.ask("why 1 4").text) == []
    assert "differ" not in foosking("doctor").stdout
    leaver.tick("2026-07-27 09:00")
    assert traces_in(the_file()) == []


def test_it_asks_once_and_no_changes_nothing(leaver):
    question = leaver.ask("forget me", "USIGRID")
    assert "There is no way back" in question.text
    leaver.press(question, "No", "USIGRID")
    assert "USIGRID" in leaver.ratings()


@pytest.mark.parametrize(
    ("line", "user", "cause"),
    [
        ("forget", "UAAA", "Say whom"),
        (f"forget {SIGRID}", "UAAA", "Only admins"),
        ("forget guest:Nobody", "UADMIN", "nothing stored about Nobody"),
        ("forget me", "UEEE", "nothing stored about echo"),
    ],
)
def test_who_may_forget_whom(leaver, line, user, cause):
    assert cause in leaver.ask(line, user).text


def test_neither_the_old_sheet_nor_an_old_export_brings_her_back(leaver):
    foosking("export", "export.csv")
    forget(leaver, SIGRID, "UADMIN")
    for file in ("friends.csv", "export.csv"):
        assert "\n0 new" in foosking("import", file, "--yes").stdout
    leaver.ask("undo import", "UADMIN")
    Path("log.csv").write_text(SHEET)
    assert "\n3 new" in foosking("import", "log.csv", "--yes").stdout
    assert traces_in(the_file()) == []


def test_a_later_namesake_is_someone_else(leaver):
    forget(leaver, "guest:Piet", "UADMIN")
    Path("log.csv").write_text(SHEET + "2026-08-03,Piet,Orla,10-9\n")
    assert "\n1 new, 3 already" in foosking("import", "log.csv", "--yes").stdout
    assert [row["matches"] for row in board_json() if row["name"] == "Piet"] == [1]


def test_a_restore_does_not_bring_her_back(leaver):
    foosking("backup", "early.db")
    forget(leaver)
    leaver.close()
    foosking("restore", "early.db", "--yes")
    assert traces_in(the_file()) == []
    assert sql("SELECT count(*) FROM matches") == [(5,)]


def test_a_guest_of_her_name_is_listed_and_left_to_an_admin(leaver):
    leaver.ask(f'/match guest:"Sigrid Ødegård" vs {B} 10-3', "UBBB", "CLONDON")
    question = leaver.ask("forget me", "USIGRID")
    reply = leaver.press(question, "Forget for good", "USIGRID")
    for shown in (question, reply):
        assert "The guest Sigrid Ødegård on the ladder London may be someone else" in shown.text
    assert "no longer have your name" not in reply.text
    assert "Only admins" in leaver.press(reply, "Forget guest", "USIGRID").text
    leaver.press(leaver.press(reply, "Forget guest", "UADMIN"), "Forget for good", "UADMIN")
    assert traces_in(the_file()) == []


def test_someone_who_is_only_a_guest_is_shown_that_guest(office):
    office.add_user("UTOVE", "Tove Lind")
    office.ask(f"/match guest:Tove vs {B} 10-3", "UBBB")
    assert "The guest Tove on the ladder" in office.ask("forget me", "UTOVE").text


def test_a_guest_is_forgotten_on_one_ladder_and_the_other_is_offered(leaver):
    leaver.ask(f"/match guest:Piet vs {B} 10-3", "UBBB", "CLONDON")
    question = leaver.ask("forget guest:Piet", "UADMIN")
    reply = leaver.press(question, "Forget for good", "UADMIN")
    assert "every ladder" not in question.text + reply.text
    assert "Piet" in leaver.ask("board", channel="CLONDON").text
    leaver.press(leaver.press(reply, "Forget guest", "UADMIN"), "Forget for good", "UADMIN")
    assert "Piet" not in the_file()


def test_a_cup_and_a_file_keep_their_names_until_an_admin_renames_them(office):
    Path("may_results.csv").write_text(SHEET.replace("Piet", "May"))
    foosking("import", "may_results.csv", "--yes")
    office.ask("cup new May Madness", "UAAA")
    reply = forget(office, "guest:May", "UADMIN")
    names = "SELECT name FROM cups UNION ALL SELECT name FROM imports"
    assert sql(names) == [("May Madness",), ("may_results.csv",)]
    assert "cup rename #1 to NAME" in reply.text
    assert "import rename #1 to NAME" in reply.text

    assert "Only its organiser" in office.ask("cup rename #1 to Mine", "UBBB").text
    assert "Only admins" in office.ask("import rename #1 to Mine", "UBBB").text
    assert "then its new name" in office.ask("cup rename May Madness", "UADMIN").text
    office.ask("cup rename may madness to R&amp;D Cup", "UADMIN")
    office.ask("import rename #1 to Old results", "UADMIN")
    assert sql(names) == [("R&D Cup",), ("Old results",)]
    assert "Madness" not in the_file()
    assert "may_results" not in the_file()


@pytest.mark.parametrize("by_a_restore", [False, True])
def test_she_keeps_no_seat_and_no_place_in_a_cup_on_any_ladder(leaver, by_a_restore):
    leaver.clock.set(f"{datetime.now(UTC) + timedelta(1):%Y-%m-%d} 12:00")  # a restore has no fake
    leaver.ask("play", "UAAA")
    leaver.ask("play", "USIGRID")
    leaver.ask(f"play {SIGRID} vs {B}", "USIGRID", "CLONDON")
    leaver.ask("cup new Autumn singles", "UAAA", "CLONDON")
    leaver.ask(f"cup add {SIGRID} {A}", "UAAA", "CLONDON")
    foosking("backup", "early.db")
    forget(leaver)
    if by_a_restore:
        leaver.close()
        foosking("restore", "early.db", "--yes")
    else:
        assert [p.channel for p in leaver.new if "Former player 1 left" in p.text] == ["CLONDON"]
        assert any("bravo wins Summer Open" in post.text for post in leaver.new)

    seated = """SELECT ladder_id, name FROM games, json_each(iif(kind = 'call', seated, side_a))
        JOIN people ON people.id = value WHERE state NOT IN ('cancelled', 'lapsed') ORDER BY 1"""
    assert sql(seated) == [(1, "alpha"), (2, "bravo")]
    entered = "SELECT state, json_array_length(entrants) FROM cups"
    assert sql(entered) == [("finished", 2), ("open", 1)]
    assert traces_in(the_file()) == []


def test_a_challenge_to_her_is_declined(leaver):
    leaver.ask(f"challenge {SIGRID}", "UAAA")
    forget(leaver)
    assert sql("SELECT invited FROM games WHERE state = 'gathering'") == [("[]",)]


def holders():
    """The files that have her name, apart from the sheet."""
    every = [*Path().glob("foosking.db*"), *Path("backups").glob("*")]
    return {file.name for file in every if traces_in(file.read_bytes().decode(errors="ignore"))}


def back_up_daily(days):
    with closing(files.open_store(Path("foosking.db"))) as store:
        for day in days:
            backups.add(store, at("2026-07-19 12:00", UTC) + timedelta(day))


def left_behind(name, when):
    shutil.copy("foosking.db", name)
    written_at = at(when).timestamp()
    os.utime(name, (written_at, written_at))


def test_the_copies_that_the_bot_left_go_with_her_last_backup(leaver):
    back_up_daily([0])
    left_behind("foosking.db.v3.backup", "2026-07-19 13:00")
    left_behind("backups/foosking-replaced-2026-07-19-130000.db", "2026-07-19 13:00")
    left_behind("foosking.db.moved.backup", "2026-07-19 13:00")
    left_behind("backups/mine.db", "2026-07-19 13:00")
    forget(leaver)
    later = "backups/foosking-replaced-2026-07-21-130000.db"
    left_behind(later, "2026-07-21 13:00")

    back_up_daily(range(1, 29))
    assert holders() == {
        "foosking-2026-07-19-120000.db",
        "foosking.db.v3.backup",
        "foosking.db.moved.backup",
        "foosking-replaced-2026-07-19-130000.db",
        "mine.db",
    }
    back_up_daily([29])
    assert holders() == {"mine.db"}
    assert Path(later).exists()


def test_those_copies_stay_if_nobody_is_forgotten(leaver):
    left_behind("foosking.db.v3.backup", "2026-07-19 13:00")
    back_up_daily(range(30))
    assert Path("foosking.db.v3.backup").exists()
