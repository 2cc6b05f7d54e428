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
    "every date and every name": lambda rows: MENDS["every date"](MENDS["every name"](rows)),
}


@pytest.mark.parametrize("mend", MENDS.values(), ids=MENDS)
def test_a_mended_file_never_doubles_history(office, admin, rows, mend):
    refused = run_import(mend(rows), "--yes")
    assert refused.exit_code == 1
    assert "--replace" in refused.stderr
    assert "--add" in refused.stderr
    assert office.ratings() == ratings_of(rows)

    run_import(mend(rows), input="y\n")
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
    assert "another version of import 1" in run_import(mended, "--yes").stderr


def test_an_undated_file_that_is_mended_and_sorted_anew_is_known(admin):
    sheet = invented(random.Random(4), 60)
    run_import(sheet, "--yes", "--date", "2026-06-01")
    mended = sorted(MENDS["one row in a day"](sheet), key=lambda row: row.a)
    assert "59 the same, 1 changed" in run_import(mended, "--yes", "--date", "2026-06-01").stderr


def test_a_file_mends_each_of_the_parts_that_were_imported(office, admin):
    sheet = invented(random.Random(5), 90)
    newcomer = [replace(row, a="Una Berg") for row in sheet[70:]]
    run_import(sheet[:70], "--yes")
    run_import(newcomer[::-1], "--yes")
    whole = sheet[:70] + sorted(renamed(newcomer, "Una Berg", "Una Borg"), key=lambda row: row.b)
    run_import(whole + invented(random.Random(6), 3, date(2026, 8, 1)), "--yes", "--replace")
    assert len(office.log()) == 93


def test_a_season_of_few_results_is_not_lost_in_the_last_one(office, admin):
    def season(count, first_day):
        dice = random.Random(count)
        pairs = [dice.sample(NAMES[:2], 2) for _ in range(count)]
        return [Row(first_day + timedelta(n), *pair, 10, 5) for n, pair in enumerate(pairs)]

    run_import(season(60, date(2026, 1, 1)), "--yes", "--date", "2026-03-01")
    second = season(40, date(2026, 6, 1))
    assert "--add" in run_import(second, "--yes", "--date", "2026-09-01").stderr
    run_import(second, "--yes", "--add", "--date", "2026-09-01")
    assert len(office.log()) == 100
    assert "\n70 new" in run_import(season(70, date(2026, 9, 2)), "--yes").stdout


def test_a_lone_row_with_a_time_of_day_can_be_mended(admin):
    row = Row(datetime.fromisoformat("2026-06-15 16:20"), "Orla", "Piet", 10, 4)
    run_import([row], "--yes")
    assert "1 changed" in run_import([replace(row, goals_b=6)], "--yes").stderr


def test_a_file_of_the_last_weeks_only_adds_though_a_result_recurs(office, rows):
    recurring = replace(rows[0], day=date(2026, 7, 20))
    assert "\n1 new, 15 already" in run_import([*rows[45:], recurring], "--yes").stdout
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
    assert "57 the same, 2 changed, 1 gone" in shown
    assert f"now:  2026-06-15 12:00 {rows[0].a} beat {rows[0].b} 11-9" in shown
    assert "gone: 2026-07-04" in shown

    run_import(mended, "--add", "--yes")
    assert office.ratings() == ratings_of([*rows, *mended[:2]])


def test_rows_that_are_merely_missing_go_only_when_asked(office, rows):
    assert "Nothing is removed" in run_import(rows[5:], "--yes").stdout
    assert office.ratings() == ratings_of(rows)
    run_import(rows[5:], "--yes", "--replace")
    assert office.ratings() == ratings_of(rows[5:])


def test_another_season_or_another_table_is_simply_added(office, rows):
    season = invented(random.Random(2), 60, rows[-1].day)
    other_table = [replace(r, a=r.a + " Jr", b=r.b + " Jr") for r in invented(random.Random(3), 60)]
    assert "\n60 new" in run_import(season, "--yes").stdout
    assert "\n57 new" in run_import(other_table[1:-2], "--yes").stdout


def test_what_was_corrected_in_slack_outlasts_a_replacement(office, admin, rows):
    admin("undo 3")
    admin(f'edit 6 guest:"{rows[5].a}" vs guest:"{rows[5].b}" 11-9')
    mended = MENDS["swapped scores"](rows)
    assert "corrected in Slack stays so: 2 matches" in run_import(mended, "-y", "--replace").stdout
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


def test_a_rule_for_imported_matches_takes_the_steps_that_its_refusal_gives(office, admin, rows):
    refusal = admin("rules set k=16 from start").text
    assert "type “undo import 1”, then this command again, and then “restore import 1”" in refusal
    for line in ("undo import 1", "rules set k=16 from start", "restore import 1"):
        admin(line)
        assert not office.was_refused
    assert "16 × " in admin("why 1").text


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


@pytest.mark.parametrize("seed", range(6))
def test_the_log_equals_the_models_after_any_mix_of_steps(office, admin, seed):
    """The model is a stack of sheets. The first day is edited in Slack, and never in the file."""
    dice = random.Random(seed)
    sheets = [invented(dice, 24)]
    run_import(sheets[0], "--yes")
    links = {}
    edits = {}

    def check():
        log = [edits.get(place, row) for place, row in enumerate(sheets[-1])]
        assert office.ratings() == ratings_of(log, links)

    def step(sheet, *flags):
        assert run_import(sheet, "--yes", *flags).exit_code == 0
        sheets.append(sheet)

    def grow():
        step(sheets[-1] + invented(dice, 4, sheets[-1][-1].day + timedelta(1)))

    def mend():
        sheet = list(sheets[-1])
        changed, dropped, copied = dice.sample(range(3, len(sheet)), 3)
        sheet[changed] = replace(sheet[changed], goals_a=sheet[changed].goals_a + 20)
        sheet[copied : copied + 1] = [replace(sheet[copied], goals_a=3, goals_b=2), sheet[copied]]
        del sheet[dropped]
        step(sheet, "--replace")

    def import_again():
        shuffled = dice.sample(sheets[-1], len(sheets[-1]))
        assert "\n0 new" in run_import(shuffled, "--yes").stdout

    def undo():
        if len(sheets) > 1:
            sheets.pop()
            admin("undo import")

    def undo_and_restore():
        undone = admin("undo import")
        office.press(undone, "Restore", "UADMIN")
        assert not office.was_refused

    def link():
        if not links:
            admin(f'link guest:"Runa Vos" {A}')
            links["Runa Vos"] = "UAAA"

    def edit():
        place = dice.randrange(3)
        row = replace(sheets[0][place], goals_a=11, goals_b=dice.randrange(10))
        admin(f'edit {place + 1} guest:"{row.a}" vs guest:"{row.b}" 11-{row.goals_b}')
        edits[place] = row

    for _ in range(14):
        dice.choice([grow, mend, mend, import_again, undo, undo_and_restore, link, edit])()
        check()


def test_an_undone_twin_stays_out_with_its_import(office, admin):
    run_import([Row(date(2026, 6, 15), "Orla", "Piet", 10, 4)], "--yes")
    office.ask(f"/match {A} vs guest:Piet 10-4 2026-06-15 16:20")
    office.press(admin(f"link guest:Orla {A}"), "Undo imported copies", "UADMIN")
    admin("undo import")
    admin("unlink guest:Orla")
    assert not office.was_refused
    assert len(office.log()) == 1
