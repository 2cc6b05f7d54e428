"""Tables of names and ratings."""

from pathlib import Path

import openpyxl
import pytest

from bot.importing.sheets.layout import Hints
from bot.importing.sheets.reading import file_tables, read_ratings, read_tables
from tests.harness import DATA, board_json, foosking

BOARD = {"Anna Berg": 1310.5, "Ben Okafor": 980}


def read(text):
    return read_ratings(read_tables(text.encode(), Hints(), 100), Hints())


def read_path(path):
    return read_ratings(file_tables(path, Hints()), Hints())


def board(ratings):
    return {rated.player.name: rated.rating for rated in ratings.found}


def test_a_bare_table():
    expected = {"Ysolde": 1310.5, "Tamsin K": 1263.5, "Borak": 1216.5, "Quilla": 1169.5}
    assert board(read_path(DATA / "sheets/bare/ratings-only.csv")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Anna Berg,1310.5\nBen Okafor,980",
        "Our ladder\n\nNavn;Elo\nAnna Berg;1310,5\nBen Okafor;980",
        "Our ladder\nAnna Berg\t1.310,5\nBen Okafor\t980",
        "1,Anna Berg,1310.5,7\n2,Ben Okafor,980,3",
        "#,Player,Team,Games,Won,Peak rating,Rating\n"
        '1,Anna Berg,Sales,300,200,1400,"1,310.5"\n2,Ben Okafor,IT,200,90,1000,980',
        "| Name | Elo |\n|---|---|\n| Anna Berg | 1310.5 |\n| Ben Okafor | 980 |",
        "1. Anna Berg: 1310.5\n2. Ben Okafor - 980",
        "Name,Rating\nAnna Berg,1310.5\nBen Okafor,980\nAverage,1145",
    ],
)
def test_tables_as_people_keep_them(text):
    ratings = read(text)
    assert board(ratings) == BOARD
    assert not ratings.bad


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Standings"], ["Name", "Rating"], *BOARD.items()]:
        book.active.append(row)
    book.save(path := tmp_path / "board.xlsx")
    assert board(read_path(path)) == BOARD


def test_bad_rows_are_named():
    ratings = read(
        "Name,Rating\nCy,soon\nAnn,1200\nBo,1100\nDi,\nEd,9000\nFay,900\nbo,1000\nGus,900,5"
    )
    assert board(ratings) == {"Ann": 1200, "Fay": 900}
    assert [line for line, _ in ratings.bad] == [2, 4, 5, 6, 8, 9]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Red,Blue,Score,Rating\n2026-01-05,Ann,Bo,10-4,1016",
        "Winner,Loser,Elo\nAnn,Bo,1016\nCy,Di,1016",
        "Player,Opponent,Rating\nAnn,Bo,1016\nCy,Di,1016",
        "Ann,Bo,1016\nCy,Di,1016",
        "Date,Name,Rating\n2026-01-05,Ann,1016\n2026-01-06,Ann,1030",
        "Name,Games\nAnn,300\nBo,200",
    ],
)
def test_a_log_is_no_table_of_ratings(text):
    assert read(text) is None


def ratings_on_the_board():
    return {row["name"]: row["rating"] for row in board_json()}


def test_a_table_is_previewed_imported_once_and_undone():
    table = DATA / "sheets/bare/ratings-only.csv"
    foosking("import", DATA / "sheets/plain.csv", "--yes")
    before = ratings_on_the_board()
    assert "1310.5  Ysolde" in foosking("import", table, "--dry-run").stdout
    assert "You said no" in foosking("import", table, input="n").stderr
    assert ratings_on_the_board() == before

    assert "Set 4 ratings" in foosking("import", table, input="y").stdout
    set_ = {"Ysolde": 1310.5, "Tamsin K": 1263.5, "Borak": 1216.5, "Quilla": 1169.5}
    assert ratings_on_the_board() == before | set_
    assert "imported already" in foosking("import", table, "--yes").stdout

    foosking("console", input="undo import")
    assert ratings_on_the_board() == before


def test_a_bad_row_refuses_the_table_unless_it_is_skipped():
    Path("t.csv").write_text("Name,Rating\nAnna Berg,1310.5\nBen Okafor,980\nCarl Jensen,soon\n")
    assert "line 4" in foosking("import", "t.csv", "--yes").stderr
    assert not Path("foosking.db").exists()
    foosking("import", "t.csv", "--yes", "--skip-bad")
    assert ratings_on_the_board() == BOARD


def test_a_table_follows_links_and_brings_back_no_forgotten_name():
    lines = [
        "guest:Anna vs guest:Ben 10-1",
        "link guest:Anna <@UAAA|Anna Berg>",
        "forget guest:Ben",
        "yes",
    ]
    foosking("console", input="\n".join(lines))
    Path("t.csv").write_text("Name,Rating\nAnna,1310.5\nBen,980\n")
    assert "Left out: 1 player" in foosking("import", "t.csv", "--yes").stdout
    assert ratings_on_the_board() == {"Anna Berg": 1310.5}
