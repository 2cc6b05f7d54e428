"""Sheets shaped like real logs that are easy to misread: each is read right, or refused."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.bot.importing.test_sheets import (
    PLAIN,
    SHEETS,
    assert_refused,
    assert_the_six_matches,
    exported,
    run_import,
)
from tests.harness import foosking

pytestmark = pytest.mark.usefixtures("database")

CASES = [
    {"folder": SHEETS / folder, **json.loads(line)}
    for folder in ("more", "odd", "club", "bare")
    for line in (SHEETS / folder / "expected.jsonl").read_text("utf-8").splitlines()
    if "ratings" not in json.loads(line)
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_shapes_of_real_logs(case):
    folder, flags = case["folder"], case.get("flags", [])
    if "first" in case:
        run_import(folder / case["first"], *flags)
    answer = ["--add-all"] if "first" in case else []
    result = run_import(folder / case["file"], *flags, *answer)
    if "refuse" in case:
        assert_refused(result, case["refuse"])
        return
    assert "\n0 new" in run_import(folder / case["file"], *flags).stdout
    assert [
        [r["date"][:16], names(r, "a"), names(r, "b"), int(r["score_a"]), int(r["score_b"])]
        for r in exported()
    ] == case["matches"]


def names(row, side):
    return list(filter(None, [row[f"side_{side}_1"], row[f"side_{side}_2"]]))


def undated(letters, day="2026-06-09", *flags):
    """Each letter is a result of its own, and ? is a bad row."""
    rows = [f"Ann,Bo,{'?' if letter == '?' else ord(letter) - 95}-0" for letter in letters]
    content = "\n".join(["Red,Blue,Score", *rows])
    return run_import(content, "--date", day, "--skip-bad", *flags).output


@pytest.mark.parametrize("file", ["abc", "cba"])
def test_the_same_undated_rows_add_nothing_under_another_date(file):
    undated("abc")
    assert "\n0 new, 3 already" in undated(file, "2026-07-01")
    assert len(exported()) == 3


@pytest.mark.parametrize(
    ("earlier", "file", "new"),
    [
        ("a", "ab", 1),
        ("abc", "abcab", 2),
        ("abc", "deabc", 2),
        ("abcde", "abde", 0),
        ("ab???fg", "abcdefg", 3),
        ("abc", "abx", 1),
        ("abc", "xyz", 3),
        ("abcdefghijkl", "efghijklmn", 2),
    ],
)
def test_any_other_undated_sheet_asks(earlier, file, new):
    undated(earlier)
    before = len(exported())
    assert "--add-all" in undated(file, "2026-07-01")
    assert len(exported()) == before
    undated(file, "2026-07-01", "--add")
    assert len(exported()) == before + new


def test_two_players_further_seasons_can_be_added_whole():
    dice = random.Random(1)
    for _ in range(3):
        undated(dice.choices("abcd", k=100), "2026-06-09", "--add-all")
    assert len(exported()) == 300


def test_an_undated_run_survives_corrections_and_links():
    undated("abc")
    typed = "undo 1\nedit 2 10-9\nlink guest:ann <@UAAA|ann>\n"
    foosking("console", input=typed)
    assert "1 new, 3 already" in undated("abcd", "2026-07-01", "--add")


def test_a_fixed_date_with_seconds_keeps_rematches():
    assert "2 new" in undated("aa", "2026-06-09 12:30:15")


@pytest.mark.parametrize(
    ("heading", "said"), [("Winner", "Bo"), ("Winner", "Blue"), ("Winner", "2"), ("Result", "L")]
)
@pytest.mark.parametrize("scores", [("10", "4"), ("4", "10"), ("10", "Rest")])
def test_fixed_scores_are_the_winners_and_the_losers(heading, said, scores):
    content = f"Date,Red,Blue,{heading},Rest\n2026-01-01,Ann,Bo,{said},4"
    result = run_import(content, "--score-a", scores[0], "--score-b", scores[1])
    assert "Bo beat Ann 10-4" in result.stdout


def test_fixed_scores_need_a_winner_in_every_row():
    content = "Date,Red,Blue,Winner\n2026-01-01,Ann,Bo,\n2026-01-01,Ann,Bo,Cy"
    assert_refused(run_import(content), "the winner's and the loser's")
    result = run_import(content, "--score-a", "10", "--score-b", "4")
    assert_refused(result, "line 2: It does not say who won", "line 3: I can't tell")


def test_skipping_is_not_suggested_where_it_keeps_one_sides_wins():
    content = "Date,Red,Blue,Winner,Score,Score\n2026-01-01,A,C,A,10,4\n2026-01-01,A,C,C,10,4\n"
    result = run_import(content)
    assert_refused(result, "one side's wins")
    assert "--skip-bad" not in result.output
    assert_refused(run_import(content + "2026-01-01,A,C,C,4,10"), "--skip-bad")


def dated(*days):
    return "\n".join(["Date,Red,Blue,Score", *(f"{day},Ann,Bo,10-1" for day in days)])


def test_a_date_is_carried_down_to_rows_with_their_own_times():
    rows = ["2026-01-05,,,,", ",9:00:01,A,B,10-1", ",,a note,,", "2026-01-06,8:00,A,B,10-1"]
    result = run_import("\n".join(["Date,Time,Red,Blue,Score", *rows, rows[1]]))
    assert "carried down from above for 2 rows" in result.stdout
    moments = ["2026-01-05 09:00:01", "2026-01-06 08:00:00", "2026-01-06 09:00:01"]
    assert [row["date"] for row in exported()] == moments


@pytest.mark.parametrize("above", ["", "soon"])
def test_only_a_date_is_carried_down(above):
    assert_refused(run_import(dated(above, "", "2026-01-07")), "line 3: The date is missing")


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["30/12", "", "2/1"], "2023-12-30 2023-12-30 2024-01-02"),
        (["2.1.", "30.12.", "29.12."], "2023-12-29 2023-12-30 2024-01-02"),
        (["12/30 9:15", "2/29 9:15"], "2023-12-30 2024-02-29"),
        (["Jul 14", "3. okt", "Mon 5 Feb"], "2023-07-14 2023-10-03 2024-02-05"),
        (["14/1", "20/9", "14/6"], "2023-01-14 2023-09-20 2024-06-14"),
        (["29/12", "2/1", "31/12", "3/1"], "2023-12-29 2023-12-31 2024-01-02 2024-01-03"),
    ],
)
def test_the_year_is_the_oldest_rows_and_rolls_over(written, days):
    assert_refused(run_import(dated(*written)), "no year", "--year")
    run_import(dated(*written), "--year", "2023")
    assert [row["date"][:10] for row in exported()] == days.split()


def test_a_column_with_years_is_preferred():
    run_import("Date,Timestamp,Red,Blue,Score\n14/7,2025-07-14 09:30,Ann,Bo,10-1")
    assert exported()[0]["date"] == "2025-07-14 09:30:00"


def test_dates_without_a_year_are_not_guessed():
    assert_refused(run_import(dated("3/4"), "--year", "2023"), "line 2 has 3/4)", "--dates dmy")
    assert_refused(run_import(dated("2026-01-01", "14/7")), "line 3: “14/7” has no year")


@pytest.mark.parametrize("figure", ["1200", "2", "10-7", "2026-07-03", "K:,24"])
def test_a_figure_beside_the_headings(figure):
    assert_the_six_matches(run_import(PLAIN.replace("\n", f",,{figure}\n", 1)))


@pytest.mark.parametrize("side", ["Ann &", "Ann&", "& Ann", "Ann +", "Ann/", "Ann og", "&"])
def test_half_a_side_is_a_bad_row(side):
    assert_refused(run_import(f"Date,Red,Blue,Score\n2026-01-01,{side},Bo,10-1"), "partner's name")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('{"red": "Ann", "blue": "Bo", "score": "10-4"}\n' * 3, "JSON"),
        ('[["Ann", "Bo", 10, 4]]'.encode("utf-16"), "JSON"),
        ("-- matches\nCREATE TABLE games (a, b, c);", "database dump"),
        ("<!DOCTYPE html><table></table>", "web page"),
        ("Ann  12:30 PM\nbeat Bo 10-4\nBo  12:41 PM\nrematch, anyone?", "chat"),
        ("[01/07/2026, 12:30:01] Ann: Ann vs Bo 10-4\n" * 3, "chat"),
        ("01/07/2026, 12:30 - Ann: won, at last, 10-4\n" * 3, "chat"),
        ("/match @ann vs @bo 10-4", "chat"),
    ],
)
def test_what_is_not_a_table_is_refused_as_what_it_is(content, kind):
    assert_refused(run_import(content), kind, "only tables")


def test_a_database_is_refused_as_one():
    with closing(sqlite3.connect("old.db")) as db:
        db.execute("CREATE TABLE games (a, b)")
    assert_refused(run_import(Path("old.db")), "a database")


def test_headings_in_brackets_and_quotes_are_not_json():
    content = '[2026]\n"Date","Red","Blue","Score"\n2026-01-01,C++,Bo,10-1'
    assert "C++ beat Bo" in run_import(content).stdout
