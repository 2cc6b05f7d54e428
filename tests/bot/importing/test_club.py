"""The kin of the sheets in data/sheets/club."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from bot.base.refusal import Refusal
from bot.importing import preview
from bot.importing.sheets.layout import Hints
from bot.importing.sheets.reading import file_tables, read_matches

DAY = "2026-01-05"
NOW = datetime(2026, 8, 1, tzinfo=UTC)
ZONE = ZoneInfo("UTC")
BY_LETTER = {"date": "A", "side_a": "B", "side_b": "C", "score_a": "D"}


def read_file(path, hints, zone, now, most_rows):
    return read_matches(file_tables(path, hints, most_rows), hints, zone, now, most_rows)


@pytest.fixture
def read(tmp_path):
    def read(*lines, saved_as="utf-8", most_rows=1000, **hints):
        path = tmp_path / "sheet"
        path.write_bytes("\n".join(lines).encode(saved_as))
        return read_file(path, Hints(**hints), ZONE, NOW, most_rows=most_rows)

    return read


def scores(reading):
    return " ".join(f"{found.match.goals_a}-{found.match.goals_b}" for found in reading.found)


def names(reading):
    return {player.name for found in reading.found for player in found.match.players}


@pytest.mark.parametrize(
    ("header", "cells", "hints"),
    [
        ("Game 1,Game 2,Game 3", "10-4,6-10,10-7", {}),
        ("1st game,2nd game,3rd game", "10-4,6-10,10-7", {}),
        ("Set 1,Set 2,Set 3,Set 4,Set 5,Result", "10:4,6:10,10:7,-,,2-1", {}),
        ("G1 red,G1 blue,G2 red,G2 blue,G3 red,G3 blue", "10,4,6,10,10,7", {}),
        ("Blue set 1,Red set 1,Blue set 2,Red set 2,Blue set 3,Red set 3", "4,10,10,6,7,10", {}),
        ("Game 1,Game 2,Game 3,Winner", "4-10,10-6,7-10,Ann", {}),
        ("u,v,w,x,y,z", "10,4,6,10,10,7", {"score_a": "u,w,y", "score_b": "v,x,z"}),
        ("x,y,z,zz", "10-4,6-10,10-7,0-0", {"score_a": "x,y,z,zz"}),
        ("Score", '"10-4, 6-10, 10-7"', {}),
        ("Score", "10:4 / 6:10 / 10:7", {}),
        ("Score", "2-1 (10-4; 6-10; 10-7)", {}),
    ],
)
def test_each_game_is_a_match(read, header, cells, hints):
    reading = read(f"Date,Red,Blue,{header}", f"{DAY},Ann,Bo,{cells}", **hints)
    assert scores(reading) == "10-4 6-10 10-7"


@pytest.mark.parametrize(
    "header",
    [
        "Game 1 A,Game 1 B,Game 2 A,Game 2 B",
        "G1 P1,G1 P2,G2 P1,G2 P2",
        "Set 1 score 1,Set 1 score 2,Set 2 score 1,Set 2 score 2",
    ],
)
def test_games_of_numbered_players(read, header):
    rows = f"{DAY},Ann,Bo,10,4,6,10", f"{DAY},Ann,Bo,10,1,,"
    assert scores(read(f"Date,Player 1,Player 2,{header}", *rows)) == "10-4 6-10 10-1"


def test_winners_may_lose_a_game(read):
    assert scores(read("Date,Winner,Loser,Score", f"{DAY},A,B,10-4 6-10 10-7")) == "10-4 6-10 10-7"


def test_games_keep_their_order_in_a_file_that_runs_newest_first(read):
    reading = read("Date,Red,Blue,Score", "2026-01-06,A,B,10-3 10-4", f"{DAY},A,B,10-1 10-2")
    assert scores(reading) == "10-1 10-2 10-3 10-4"


@pytest.mark.parametrize("cell", ["10-4 (5-3)", "10-4 ten", "14/7 12:05"])
def test_an_ambiguous_game_makes_its_whole_row_bad(read, cell):
    reading = read("Date,Red,Blue,Score", f"{DAY},Ann,Bo,10-1", f"{DAY},Ann,Bo,{cell}")
    assert scores(reading) == "10-1"
    assert [line for line, _ in reading.bad] == [3]


def test_matches_above_the_header_are_read_and_titles_named(read):
    reading = read("Our log", f"{DAY},Ann,Bo,10-1", "Date,Red,Blue,Score", f"{DAY},Ann,Bo,10-2")
    assert scores(reading) == "10-1 10-2"
    assert "Skipped as titles or notes: line 1." in preview.notes(reading)


@pytest.mark.parametrize("top", [[], ["Kto,Kogo,Gole,Uwagi"]])
@pytest.mark.parametrize("first", ["Ann,Bo,10-1,home", "Red,Blue,10-1,away"])
def test_an_undated_match_is_no_header(read, top, first):
    rows = *top, first, "Ann,Bo,10-2,2"
    assert scores(read(*rows, date=DAY, side_a="A", side_b="B", score_a="C")) == "10-1 10-2"


def test_a_match_with_words_of_a_header_and_fixed_scores_is_no_header(read):
    rows = f"{DAY},Red,Blue,home", f"{DAY},Ann,Bo,away"
    assert scores(read(*rows, **BY_LETTER | {"score_a": "10", "score_b": "5"})) == "10-5 10-5"


def test_a_first_row_without_figures_is_bad_rather_than_the_header(read):
    reading = read("?,Ann,Bo,walkover", f"{DAY},Ann,Bo,10-2", **BY_LETTER)
    assert [line for line, _ in reading.bad] == [1]


def test_a_match_with_words_of_a_header_is_no_header(read):
    rows = f"{DAY},Ann,Bo,10-1,3", f"{DAY},Red,Blue,10-2,home", f"{DAY},Ann,Bo,10-3,4"
    reading = read("Our log", *rows, **BY_LETTER)
    assert scores(reading) == "10-1 10-2 10-3"
    assert reading.remarks == [1]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Ann / Bo;Cy - Di", "Ann;Bo"], {"Ann", "Bo", "Cy - Di"}),
        (["Ann - Bo;Cy - Di"], {"Ann", "Bo", "Cy", "Di"}),
        (["Ann - Bo;Cy y Di - Ed"], {"Ann", "Bo", "Cy y Di", "Ed"}),
        (["Ann;Cy - Di", "Bo;Ann"], {"Ann", "Bo", "Cy - Di"}),
        (["Ek, Ann / Oost, Bo;Vos, Cy"], {"Ek, Ann", "Oost, Bo", "Vos, Cy"}),
        (["[1] Ann / Bo[12];Cy (2)", "Ann;(3) Cy"], {"Ann", "Bo", "Cy"}),
        (["Ann [1];Ann (2)"], {"Ann", "Ann (2)"}),
    ],
)
def test_a_sheet_writes_names_in_one_way(read, rows, expected):
    assert names(read("Date;Red;Blue;Score", *(f"{DAY};{row};10-4" for row in rows))) == expected


@pytest.mark.parametrize("when", [f"{DAY}@16:30", "5 Jan 2026 @ 4:30 pm", f"{DAY} @16:30"])
def test_an_at_sign_before_the_time(read, when):
    [found] = read("Date,Red,Blue,Score", f"{when},Ann,Bo,10-4").found
    assert found.match.played_at == datetime(2026, 1, 5, 16, 30, tzinfo=UTC)


def test_an_empty_date_column_gives_way_to_a_filled_one(read):
    assert scores(read("Date,Red,Blue,Score,Created", f",Ann,Bo,10-4,{DAY}")) == "10-4"


def test_a_team_is_no_partner_of_its_player(read):
    reading = read("Date,Home,Away,Home player,Away player,Score", f"{DAY},Sales,IT,Ann,Bo,10-4")
    assert names(reading) == {"Ann", "Bo"}


@pytest.mark.parametrize(
    "line", ["Ann beat Bo 10-4", "Ann & Bo vs Cy & Di, 10:4", "5/1 Ann/Bo - Cy/Di 10-4"]
)
def test_typed_lines_are_called_that(read, line):
    with pytest.raises(Refusal, match="typed lines"):
        read(line, line, line)


def test_names_in_a_guessed_encoding_are_shown_for_checking(read):
    lines = "Date,Red,Blue,Score", f"{DAY},Paweł,Bo,10-4"
    shown = "\n".join(preview.describe(read(*lines, saved_as="cp1250"), ZONE, "with --encoding"))
    assert "check these names: Pawe³." in shown
    assert "than Windows-1252 with --encoding" in shown
    assert "Paweł" in names(read(*lines, saved_as="cp1250", encoding="cp1250"))
    assert "check these" not in "".join(preview.describe(read(*lines), ZONE, "with --encoding"))


def test_russian_and_ascii_are_told_from_western_text(read):
    assert "Иван" in names(read("Date,Red,Blue,Score", f"{DAY},Иван,Bo,10-4", saved_as="cp1251"))
    assert read("Date,Red,Blue,Score", f"{DAY},Ann,Bo,10-4").form.startswith("ascii text")


def test_six_digits_are_no_date_until_their_order_is_given(read):
    with pytest.raises(Refusal, match="--dates ymd"):
        read("Date,Red,Blue,Score", "260302,Ann,Bo,10-4")


@pytest.mark.parametrize(
    "name", ["Høeg", "Øivind", "Hélène", "Ève", "Lebœuf", "Niccolò", "Inês", "Iñaki", "Þór"]
)
def test_a_western_file_stays_right(read, name):
    assert name in names(read("Date,Red,Blue,Score", f"{DAY},{name},Bo,10-4", saved_as="cp1252"))


def test_the_limit_counts_only_filled_rows(read):
    lines = ["Date,Red,Blue,Score", *[f"{DAY},Ann,Bo,10-4"] * 5, *[",,,", '"",""', " "] * 100]
    assert len(read(*lines, most_rows=5).found) == 5
    with pytest.raises(Refusal, match="over 4 matches"):
        read(*lines, most_rows=4)


def test_a_workbook_is_limited_by_its_filled_rows(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Date", "Red", "Blue", "Score"], *[[DAY, "Ann", "Bo", "10-4"]] * 100]
    for row in rows + [[" ", "", '=""', " "]] * 500:
        book.active.append(row)
    book.save(path := tmp_path / "log.xlsx")
    assert len(read_file(path, Hints(), ZONE, NOW, most_rows=100).found) == 100
    with pytest.raises(Refusal, match="over 10 rows"):
        read_file(path, Hints(), ZONE, NOW, most_rows=10)
