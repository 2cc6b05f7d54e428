"""An import is one thing: mended, replaced, undone and restored as a whole."""

import random
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from tests import model
from tests.harness import OFFICE_ZONE, A, at, foosking

NAMES = ["Orla Brandt", "Piet Oost", "Quinten van der Meer", "Runa Vos", "Sef Kuil", "Tove Lund"]


@dataclass(frozen=True)
class Row:
    day: date
    a: str
    b: str
    goals_a: int
    goals_b: int


def invented(dice, count, first_day=date(2026, 6, 15)):
    """Three a day, with bare dates, so that the order within a day matters."""
    rows = []
    for number in range(count):
        goals = [10, dice.randrange(10)]
        dice.shuffle(goals)
        rows.append(Row(first_day + timedelta(number // 3), *dice.sample(NAMES, 2), *goals))
    return rows


def run_import(rows, *flags, **options):
    lines = [f"{row.day},{row.a},{row.b},{row.goals_a},{row.goals_b}" for row in rows]
    Path("log.csv").write_text("\n".join(["Date,Red,Blue,Red score,Blue score", *lines]))
    return foosking("import", "log.csv", *flags, **options)


def ratings_of(rows, links=None):
    def player(name):
        return (links or {}).get(name, f"guest:{name}")

    log = [
        (at(f"{row.day} 12:00"), [player(row.a)], [player(row.b)], row.goals_a, row.goals_b)
        for row in rows
    ]
    return pytest.approx(model.replay(log, model.default_rule, OFFICE_ZONE)[0])


def renamed(rows, old, new):
    return [replace(r, a=r.a.replace(old, new), b=r.b.replace(old, new)) for r in rows]


@pytest.fixture
def admin(office, time_machine):
    time_machine.move_to(at("2026-12-01 15:00"))
    office.clock.set("2026-12-01 16:00")
    return lambda line: office.ask(f"/foos {line}", "UADMIN")


@pytest.fixture
def rows(admin):
    sheet = invented(random.Random(1), 60)
    run_import(sheet, "--yes")
    return sheet


MENDS = {
    "one name": lambda rows: renamed(rows, "Runa Vos", "Runa de Vos"),
    "every name": lambda rows: [replace(r, a=r.a.split()[0], b=r.b.split()[0]) for r in rows],
    "swapped scores": lambda rows: [replace(r, goals_a=r.goals_b, goals_b=r.goals_a) for r in rows],
    "other goals": lambda rows: [replace(r, goals_a=12, goals_b=11) for r in rows],
    "every date": lambda rows: [replace(r, day=r.day + timedelta(40)) for r in rows],
    "one date": lambda rows: [*rows[:-1], replace(rows[-1], day=date(2026, 9, 1))],
    "one row in a day": lambda rows: [replace(rows[0], goals_a=11, goals_b=9), *rows[1:]],
    "two cells": lambda rows: [replace(rows[0], a="Una Berg", goals_b=12), *rows[1:]],
}


@pytest.mark.parametrize("mend", MENDS.values(), ids=MENDS)
def test_a_mended_file_never_doubles_history(office, admin, rows, mend):
    refused = run_import(mend(rows), "--yes")
    assert refused.exit_code == 1
    assert "--replace" in refused.stderr
    assert "--add " in refused.stderr
    assert "--add-all" in refused.stderr
    assert office.ratings() == ratings_of(rows)

    run_import(mend(rows), input="replace\ny\n")
    assert office.ratings() == ratings_of(mend(rows))
    assert "\n0 new, 60 already" in run_import(mend(rows), "--yes").stdout
    admin("undo import")
    assert office.ratings() == ratings_of(rows)


def test_a_file_that_is_mended_and_sorted_anew_is_known(admin):
    dice = random.Random(4)
    sheet = invented(dice, 90)
    timed = [
        replace(row, day=datetime.fromisoformat(f"{row.day} {dice.randrange(13, 18)}:{n % 60:02}"))
        for n, row in enumerate(sheet)
    ]
    run_import(timed, "--yes")
    mended = sorted(renamed(sheet, "Runa Vos", "Runa de Vos"), key=lambda row: row.a)
    assert "Compared with import 1" in run_import(mended, "--yes").stderr


def test_an_undated_file_that_is_mended_and_sorted_anew_is_known(admin):
    sheet = invented(random.Random(4), 60)
    run_import(sheet, "--yes", "--date", "2026-06-01")
    mended = sorted(MENDS["one row in a day"](sheet), key=lambda row: row.a)
    assert (
        "59 the same, 1 new, 1 missing"
        in run_import(mended, "--yes", "--date", "2026-06-01").stderr
    )


def test_a_file_mends_each_of_the_parts_that_were_imported(office, admin):
    sheet = invented(random.Random(5), 90)
    newcomer = [replace(row, a="Una Berg") for row in sheet[70:]]
    run_import(sheet[:70], "--yes")
    run_import(newcomer[::-1], "--yes", "--add")
    whole = [*sheet[1:70], newcomer[0], *renamed(newcomer[1:], "Una Berg", "Una Borg")]
    run_import(whole + invented(random.Random(6), 3, date(2026, 8, 1)), "--yes", "--replace")
    assert len(office.log()) == 92


def test_a_season_of_few_results_is_not_lost_in_the_last_one(office, admin):
    def season(count, first_day):
        dice = random.Random(count)
        pairs = [dice.sample(NAMES[:2], 2) for _ in range(count)]
        return [Row(first_day + timedelta(n), *pair, 10, 5) for n, pair in enumerate(pairs)]

    run_import(season(60, date(2026, 1, 1)), "--yes", "--date", "2026-03-01")
    second = season(40, date(2026, 6, 1))
    assert "--add" in run_import(second, "--yes", "--date", "2026-09-01").stderr
    run_import(second, "--yes", "--add-all", "--date", "2026-09-01")
    assert len(office.log()) == 100
    assert "\n70 new" in run_import(season(70, date(2026, 9, 2)), "--yes").stdout


def test_a_lone_row_with_a_time_of_day_can_be_mended(admin):
    row = Row(datetime.fromisoformat("2026-06-15 16:20"), "Orla", "Piet", 10, 4)
    run_import([row], "--yes")
    assert "0 the same, 1 new, 1 missing" in run_import([replace(row, goals_b=6)], "--yes").stderr


def test_a_file_of_the_last_weeks_only_adds_though_a_result_recurs(office, rows):
    recurring = replace(rows[0], day=date(2026, 7, 20))
    assert "\n1 new, 15 already" in run_import([*rows[45:], recurring], "--yes", "--add").stdout
    assert office.ratings() == ratings_of([*rows, recurring])


def test_rows_that_were_removed_and_imported_again_never_count_twice(office, admin, rows):
    run_import(rows[3:], "--yes", "--replace")
    run_import(rows, "--yes")
    assert "Undo import 3 first" in admin("undo import 2").text
    admin("undo import 3")
    admin("undo import 2")
    assert "Restore import 2 first" in admin("restore import 3").text
    assert office.ratings() == ratings_of(rows)


def test_replaced_matches_are_not_counted_as_held(rows):
    run_import(MENDS["swapped scores"](rows), "--yes", "--replace")
    assert "It holds 60 matches" in foosking("backup", "copy.db").stdout
    assert "its 60 matches" in foosking("doctor").stdout


def test_the_preview_counts_and_shows_what_differs(office, rows):
    mended = [replace(row, goals_a=11, goals_b=9) for row in rows[:2]] + rows[2:-1]
    shown = run_import(mended, "--dry-run").stdout
    assert "57 the same, 2 new, 3 missing" in shown
    assert f"new: 2026-06-15 12:00 {rows[0].a} beat {rows[0].b} 11-9" in shown
    assert "missing: #60 2026-07-04" in shown
    assert "would change 2 matches, remove 1 and add 0" in shown

    run_import(mended, "--add", "--yes")
    assert office.ratings() == ratings_of([*rows, *mended[:2]])


def test_rows_that_are_merely_missing_go_only_when_asked(office, rows):
    assert "55 the same, 0 new, 5 missing" in run_import(rows[5:], "--yes").stderr
    assert office.ratings() == ratings_of(rows)
    run_import(rows[5:], "--yes", "--replace")
    assert office.ratings() == ratings_of(rows[5:])


def test_another_season_is_simply_added(office, rows):
    season = invented(random.Random(2), 60, rows[-1].day + timedelta(1))
    assert "\n60 new" in run_import(season, "--yes").stdout


def test_a_days_second_sheet_keeps_a_result_that_recurs(office, admin):
    first, recurring, last = invented(random.Random(2), 3)
    run_import([first, recurring], "--yes")
    assert run_import([recurring, last], "--yes").exit_code == 1
    run_import([recurring, last], "--yes", "--add-all")
    for sheet in [first, recurring], [recurring, last]:
        assert "\n0 new, 2 already" in run_import(sheet, "--yes").stdout
    assert office.ratings() == ratings_of([first, recurring, recurring, last])


def test_a_duplicate_that_was_undone_and_deleted_leaves_the_game_standing(office, admin):
    game, other = invented(random.Random(2), 2)
    run_import([game, game, other], "--yes")
    admin("undo 1")
    shown = run_import([game, other], "--yes", "--replace").stdout
    assert "#1 stays undone; the file has no such row" in shown
    for sheet in [game, other], [game, game, other]:
        assert "\n0 new" in run_import(sheet, "--yes").stdout
    assert office.ratings() == ratings_of([game, other])


def test_a_restore_does_not_remove_what_was_corrected_meanwhile(admin, rows):
    run_import(rows[1:], "--yes", "--replace")
    admin("undo import")
    admin(f'edit 1 guest:"{rows[0].a}" vs guest:"{rows[0].b}" 11-9')
    assert "#1, which has been corrected since" in admin("restore import").text


def test_an_undated_sheet_is_compared_without_its_date(office, admin):
    def undated(sheet, day, *flags):
        return run_import(sheet, "--yes", "--date", day, *flags)

    first, second = invented(random.Random(7), 5), invented(random.Random(8), 5)
    undated(first, "2026-07-01")
    assert "\n0 new, 5 already" in undated(first, "2026-07-02").stdout
    for other in second, first + second, first[1:]:
        assert "--add-all" in undated(other, "2026-08-01").stderr
    undated(second, "2026-08-01", "--add-all")
    assert "\n0 new, 10 already" in undated(first + second, "2026-09-01").stdout
    assert office.ratings() == ratings_of([replace(r, day="2026-07-01") for r in first + second])


def test_an_older_copy_of_a_sheet_that_has_grown_adds_nothing(rows):
    run_import([*rows, replace(rows[0], day=date(2026, 8, 1))], "--yes")
    assert "\n0 new, 60 already" in run_import(rows, "--yes").stdout


def test_the_preview_names_the_rules_the_eggs_and_a_side_that_always_wins(admin):
    sheet = [Row(date(2026, 6, 10 + goals), *NAMES[:2], 10, goals) for goals in (0, 0, 5)]
    shown = run_import(sheet, "--dry-run").stdout
    assert "k=32, egg=1.25, margin=1 (1.2,1.3,1.4,1.5 from 12 June 2026), solo=1.5." in shown
    assert "egg bonus goes to 2 of its 3 matches" in shown
    assert "One side wins every row" in shown
    assert "One side" not in run_import([*sheet, replace(sheet[0], goals_b=12)], "--dry-run").stdout


def test_a_yes_covers_only_what_the_preview_said(office, admin, rows, monkeypatch):
    monkeypatch.setattr("click.confirm", lambda _: admin("undo 1"))
    assert "changed since the preview" in run_import(rows[2:], "--replace").stderr
    assert len(office.log()) == 59


def test_what_was_corrected_in_slack_outlasts_a_replacement(office, admin, rows):
    admin("undo 3")
    admin(f'edit 6 guest:"{rows[5].a}" vs guest:"{rows[5].b}" 11-9')
    mended = MENDS["swapped scores"](rows)
    shown = run_import(mended, "-y", "--replace").stdout
    assert "corrected in Slack wins: 2 matches" in shown
    assert "#3 stays undone; the file has 2026-06-15" in shown
    assert f"#6 stays 2026-06-16 12:00 {rows[5].a} beat {rows[5].b} 11-9" in shown
    scores = [match["score"] for match in office.log()]
    assert len(scores) == 59
    assert scores.count([11, 9]) == 1
    assert "\n0 new, 60 already" in run_import(mended, "--yes").stdout


def test_an_undone_import_comes_back_once_only(office, admin, rows):
    undone = admin("undo import")
    assert undone.text.startswith("↩️ boss undid import 1: 60 matches.")
    assert office.log() == []
    assert "went when import 1 was undone" in admin("restore 7").text
    assert "Only admins" in office.press(undone, "Restore").text

    assert "\n60 new" in run_import(rows, "--yes").stdout
    assert "would then count twice" in office.press(undone, "Restore", "UADMIN").text
    listed = admin("imports").text.splitlines()
    assert "Import 2 · log.csv · 1 Dec · 60 matches" in listed
    assert "Import 1 · log.csv · 1 Dec · 60 matches · undone" in listed


def test_undoing_an_import_takes_its_mends_along(office, admin, rows):
    mended = MENDS["one name"](rows)
    run_import(mended, "--yes", "--replace")
    assert "undid imports 1 and 2" in admin("undo import 1").text
    assert office.log() == []
    assert "mends import 1, which is undone" in admin("restore import 2").text
    admin("restore import")
    assert office.ratings() == ratings_of(mended)


def test_a_new_zone_takes_effect_with_a_replacement(admin, rows, monkeypatch):
    monkeypatch.setenv("FOOSKING_TIMEZONE", "Asia/Tokyo")
    assert "\n0 new" in run_import(rows, "--yes").stdout
    run_import(rows, "--yes", "--replace")
    assert foosking("export").stdout.count(" 12:00:00,") == 60


def test_a_row_that_was_reported_too_counts_once(office, admin):
    office.ask('/match guest:"Orla Brandt" vs guest:"Piet Oost" 10-4 2026-06-15 16:20')
    twice = [Row(date(2026, 6, 15), "Orla Brandt", "Piet Oost", 10, 4)] * 2
    assert "\n1 new, 1 already" in run_import(twice, "--yes").stdout
    assert "\n0 new, 2 already" in run_import(twice, "--yes").stdout


@pytest.mark.parametrize(
    "words", ["undo import 0", "undo import 9", "restore import", "undo import x"]
)
def test_an_import_that_is_not_there(office, admin, rows, words):
    admin(words)
    assert office.was_refused
    assert len(office.log()) == 60


def test_an_undone_twin_stays_out_with_its_import(office, admin):
    run_import([Row(date(2026, 6, 15), "Orla", "Piet", 10, 4)], "--yes")
    office.ask(f"/match {A} vs guest:Piet 10-4 2026-06-15 16:20")
    office.press(admin(f"link guest:Orla {A}"), "Undo imported copies", "UADMIN")
    admin("undo import")
    admin("unlink guest:Orla")
    assert not office.was_refused
    assert len(office.log()) == 1
