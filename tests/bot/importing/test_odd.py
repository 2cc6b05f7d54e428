"""The kin of the sheets in data/sheets/odd, and refusals that must be short and work."""

from pathlib import Path

import openpyxl
import pytest

from tests.bot.importing.test_misread import dated
from tests.bot.importing.test_sheets import assert_refused, exported, run_import

pytestmark = pytest.mark.usefixtures("database")

FIXED = "--score-a", "10", "--score-b", "5"


def timed(*cells):
    return dated(*cells).replace("Date", "Date,Time")


def scores():
    return " ".join(f"{row['score_a']}-{row['score_b']}" for row in exported())


@pytest.mark.parametrize(
    ("content", "moments"),
    [
        (timed("2026-01-05,16:30", ",", ",17:05", ","), "5 16:30,5 16:30,5 17:05,5 17:05"),
        (dated("2026-01-05 16:30", "", "17:05", ""), "5 16:30,5 16:30,5 17:05,5 17:05"),
        (
            timed("2026-01-05,16:30", "2026-01-05,", "2026-01-06,", ","),
            "5 16:30,5 16:30,6 12:00,6 12:00",
        ),
        (dated("2026-01-05T16:30", "2026-01-05", "2026-01-06"), "5 16:30,5 16:30,6 12:00"),
        (dated("2026-01-05 16:30:15", "", ""), "5 16:30,5 16:30,5 16:30"),
        (dated("46027.6875", ""), "5 16:30,5 16:30"),
    ],
)
def test_a_time_holds_until_the_next_or_another_day(content, moments):
    run_import(content)
    assert ",".join(row["date"][9:16] for row in exported()) == moments
    assert "\n0 new" in run_import(content).stdout


def outcomes(header, cells):
    return "\n".join([f"Date,{header}", *(f"2026-01-05,Ann,Bo,{c}" for c in cells.split())])


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Red,Blue,Red score,Blue score", "1,0 0,1 0.5,0.5", "10-5 5-10 5-5"),
        ("Red,Blue,Blue points,Red points", "1.0,0.0 0.0,1.0", "5-10 10-5"),
        ("Red,Blue,Score,Score", "0.0E+00,1.0E+00 5.0E-01,0.500 '1,'0", "5-10 5-5 10-5"),
        ("Red,Blue,Red won,Blue won", "1, ,1", "10-5 5-10"),
        ("Red,Blue,Score,Score", "1,0 0,1", "10-5 5-10"),
        ("Red,Blue,Result", "1 0 ½", "10-5 5-10 5-5"),
        ("Red,Blue,Result", "1-0 0-1 1/2-1/2", "10-5 5-10 5-5"),
        ("Red,Blue,blue_win", "1 0", "5-10 10-5"),
        ("P1,P2,Player 2 won", "1 0", "5-10 10-5"),
        ("P1,P2,Player 1 lost", "1 0", "5-10 10-5"),
        ("Player,Opponent,Won", "1 0", "10-5 5-10"),
        ("Player,Opponent,Outcome", "0 1", "5-10 10-5"),
        ("Loser,Winner,Loser score,Winner score", "0,1 0,1", "10-5 10-5"),
    ],
)
def test_ones_and_noughts_say_who_won(header, cells, expected):
    assert_refused(run_import(outcomes(header, cells)), "\n  --score-a 10 --score-b 5")
    run_import(outcomes(header, cells), *FIXED)
    assert scores() == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--score-a 5 --score-b 10", "10-5 5-10"),
        ("--score-a 10 --score-b 5 --side-a Blue --side-b Red", "5-10 10-5"),
        ("--score-a D --score-b E", "1-0 0-1"),
    ],
)
def test_flags_beside_ones_and_noughts(flags, expected):
    run_import(outcomes("Red,Blue,Red score,Blue score", "1,0 0,1"), *flags.split())
    assert scores() == expected


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Red,Blue,Red score,Blue score", "10,0 10,1", "10-0 10-1"),
        ("Red,Blue,Red score,Blue score", "2,0 1,2", "2-0 1-2"),
        ("Red,Blue,Red result,Blue result,Red points,Blue points", "0,1,4,11", "4-11"),
        ("Red,Blue,Result,Score", "1,10-7 0,10-7", "10-7 7-10"),
        ("Red,Blue,Winner,Score", "0,10-7 1,7-10", "10-7 7-10"),
        ("Red,Blue,Score", '"10,0" "6,10"', "10-0 6-10"),
        ("Red,Blue,Score,Points", '10-7,"16,3"', "10-7"),
    ],
)
def test_goals_stay_goals(header, cells, expected):
    run_import(outcomes(header, cells))
    assert scores() == expected


def test_ones_and_noughts_must_name_a_winner():
    content = outcomes("Red,Blue,Score,Score", "1,0 0,1 1,1 , 0,x")
    assert_refused(run_import(content, *FIXED), "4: It does not", "5: It does not", "6: “x”")


def test_the_other_sides_win_on_the_same_day_is_a_new_match():
    run_import(outcomes("Red,Blue,Result", "1"), *FIXED)
    result = run_import(outcomes("Red,Blue,Result", "0"), *FIXED, "--add")
    assert "\n1 new, 0 already" in result.stdout
    assert scores() == "10-5 5-10"


@pytest.mark.parametrize("separator", "\t;")
@pytest.mark.parametrize("above", ["# one, two, three\n" * 4, "Red, blue, and the score\n"])
def test_commas_in_cells_and_above_them(separator, above):
    rows = "Date|Red|Blue|Score\n2026-01-05|Ann,Bo|Cy,Di|10,6".replace("|", separator)
    assert "Ann & Bo beat Cy & Di 10-6" in run_import(above + rows).stdout


@pytest.mark.parametrize(
    ("stamp", "moment"),
    [
        ("20260113_091530", "09:15:30"),
        ("20260113091530", "09:15:30"),
        ("202601130915", "09:15:00"),
        ("20260113T081530Z", "09:15:30"),
        ("2026_01_13-09.15", "09:15:00"),
        ("2026-01-13 09-15-30-123", "09:15:30"),
        ("2026.01.13_9h15m30s", "09:15:30"),
        ("13-01-2026_09-15_PM", "21:15:00"),
        ("2026-01-13_09:15:30", "09:15:30"),
        ("2026-01-13 09:15-05", "15:15:00"),
        ("2026_01_13", "12:00:00"),
    ],
)
def test_stamps_like_a_files_name(stamp, moment):
    run_import(dated(stamp))
    assert exported()[0]["date"] == f"2026-01-13 {moment}"


def test_each_kind_of_bad_row_is_shown_and_the_rest_counted():
    rows = [f"2026-01-05,N{'a' * n},N{'a' * n},10-1\nday {n},Ann,Bo,10-1" for n in range(30)]
    result = run_import("\n".join([dated("2026-01-05"), *rows, "2026-01-05,Ann,Bo,"]))
    assert_refused(result, "61 bad rows", "line 63: The score is missing", "and 54 more")


def test_a_wide_workbook_of_many_sheets_is_refused_briefly():
    book = openpyxl.Workbook()
    for number in range(30):
        page = book.create_sheet(f"Week {number}")
        for _ in range(3 if number == 7 else 2):
            page.append([f"thing\n{column}" for column in range(60)])
    book.save("book.xlsx")
    assert_refused(run_import(Path("book.xlsx")), "sheet Week 7:", "44 more columns", "22 others")


def test_advice_names_columns_as_the_flags_read_them():
    assert_refused(run_import(outcomes("Us,Them,Score", "10-7")), "--score-a Score --date Date")
    content = 'Date,"Red, attack","Red, defence",Blue,Kamu,Score\n'
    content += "2026-01-05,Ann,Bo,Cy,Di,10-7\n2026-01-05,Di,Bo,Cy,Ann,10-7"
    assert_refused(run_import(content), "--side-a B,C --side-b Blue")
