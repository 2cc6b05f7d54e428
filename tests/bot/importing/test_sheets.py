"""The importer and the export, through the CLI."""

import csv
import io
import re
import shlex
import tempfile
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.app.installation import open_installation
from bot.base.settings import Settings
from rating.match import Match, Player, guest, tidy
from rating.service import match_log
from tests.harness import DATA, OFFICE_ZONE, board_json, foosking

pytestmark = pytest.mark.usefixtures("database")

SHEETS = DATA / "sheets"
EXPECTED = {"Çelik": 1025.3337, "Bravo": 1022.2079, "Alpha": 994.4911, "Delta": 947.5260}
PLAIN = (SHEETS / "plain.csv").read_text("utf-8")
HEADER, *ROWS = [line.split(",") for line in PLAIN.splitlines()]


def run_import(content, *flags):
    if not isinstance(content, Path):
        Path("sheet").write_bytes(content.encode() if isinstance(content, str) else content)
    arguments = ["import", content if isinstance(content, Path) else "sheet", "--yes", *flags]
    result = foosking(*arguments)
    result.arguments = arguments
    return result


def assert_the_six_matches(result):
    assert result.exit_code == 0, result.output
    assert {row["name"]: row["rating"] for row in board_json()} == pytest.approx(EXPECTED, abs=5e-5)
    assert len(exported()) == 6


def assert_refused(result, *words):
    assert result.exit_code == 1
    for word in words:
        assert word in result.stderr
    assert len(result.output.splitlines()) <= 35
    for advice in re.findall(r"^ +(--.*)$", result.stderr, re.MULTILINE):
        assert not re.search(r"--score-a (?!COLUMN)(.+) --score-b \1( |$)", advice)
        if "COLUMN" not in advice:
            again = foosking(*result.arguments, *shlex.split(advice), "--dry-run")
            assert result.stderr.splitlines()[0] not in again.stderr
            assert "There is no column" not in again.stderr
    assert board_json() == []


def exported():
    return list(csv.DictReader(io.StringIO(foosking("export").stdout_bytes.decode("utf-8-sig"))))


def sheet(header, row=lambda cells: cells, separator=","):
    return "\n".join([header, *(separator.join(row(cells)) for cells in ROWS)])


@pytest.mark.parametrize(
    "name",
    [
        "plain.csv",
        "winner-loser.txt",
        "newest-first.csv",
        "team-in-one-cell.csv",
        "danish-excel.csv",
        "colours.tsv",
        "workbook.xlsx",
    ],
)
def test_layouts_that_offices_keep(name):
    assert_the_six_matches(run_import(SHEETS / name))


def test_unknown_headings_are_never_guessed():
    path = SHEETS / "loser-goals-only.csv"
    assert_refused(run_import(path), "WO", "--side-a", "--score-b", "--date Date")
    flags = ["--side-a", "WO,WD", "--side-b", "LO,LD", "--score-a", "10", "--score-b", "Score"]
    assert_the_six_matches(run_import(path, *flags))


@pytest.mark.parametrize(("order", "first"), [("dmy", "2026-04-03"), ("mdy", "2026-03-04")])
def test_day_or_month(order, first):
    assert_refused(run_import(SHEETS / "refuse-day-or-month.csv"), "--dates dmy", "line 2")
    run_import(SHEETS / "refuse-day-or-month.csv", "--dates", order)
    assert exported()[0]["date"] == f"{first} 12:00:00"


def test_bad_rows_are_listed_by_line():
    path = SHEETS / "refuse-bad-rows.csv"
    assert_refused(
        run_import(path), "line 3: Alpha is on both", "line 4: “2026-??-??”", "line 5: “ten”"
    )
    run_import(path, "--skip-bad")
    assert [row["score_b"] for row in exported()] == ["7", "4"]


def test_a_sheet_without_scores_is_refused():
    assert_refused(run_import(SHEETS / "refuse-no-scores.csv"), "without its score")


@pytest.mark.parametrize(
    "header",
    [
        "Datum,Heim 1,Heim 2,Gast 1,Gast 2,Heimtore,Tore Gast",
        "Match date (ISO),Red Offense,Red Defense,Blue Offense,Blue Defense,Red,Blue",
        "fecha,Equipo 1 Jugador 1,Equipo 1 Jugador 2,"
        "Equipo 2 Jugador 1,Equipo 2 Jugador 2,Goles 1,Goles 2",
        "Date,Player 1,Player 2,Player 1,Player 2,Score,Score",
        "Date,Player 1 (A),Player 2 (A),Player 1 (B),Player 2 (B),Score A,Score B",
        "Date,Attack 1,Defence 1,Attack 2,Defence 2,Score 1,Score 2",
        "DATE,A1,A2,B1,B2,SCORE A,SCORE B",
        "created_at,Player,Partner,Opponent 1,Opponent 2,Goals for,Goals against",
        "when,Player A,Player B,Player C,Player D,Score,Score",
        "Date,Joueur 1 équipe A,Joueur 2 équipe A,"
        "Joueur 1 équipe B,Joueur 2 équipe B,Buts A,Buts B",
    ],
)
def test_header_vocabulary(header):
    assert_the_six_matches(run_import(sheet(header)))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%d.%m.%y", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", '"%A, %B %d, %Y"', "%d-%b-%y"),
        *("%m/%d/%Y 1:05 PM", "%a %d/%m/%Y", "%Y-%m-%dT10:00Z", "%d.%m.%Y kl. 13.05"),
    ],
)
def test_date_spellings(spelling):
    def row(cells):
        return [date.fromisoformat(cells[0]).strftime(spelling), *cells[1:]]

    assert_the_six_matches(run_import(sheet(",".join(HEADER), row)))
    assert exported()[-1]["date"].startswith("2026-07-02")


def padded(cells):
    return [cell.ljust(10) for cell in cells]


FORMS = {
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": PLAIN.encode("utf-16-le"),
    "mark and old Mac line ends": "\ufeff" + PLAIN.replace("\n", "\r"),
    "Excel's separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "markdown": "# Foosball, 2026\n\n"
    + sheet(
        f"| {' | '.join(HEADER)} |\n|{'---|:-:' * 3}|---|",
        lambda c: ["", c[0], f"**{c[1]}**", *c[2:], ""],
        " | ",
    ),
    "lined up": sheet("  ".join(padded(HEADER)) + "\n" + "-" * 80, padded, "  "),
    "notes below": PLAIN + ",".join(HEADER) + "\nTotal,,,,,52,42\nExported by the office\n",
    "numbers and colours from other programs": PLAIN.replace(",10,7", ",1.0E+01,７．０").replace(
        "Delta", "\x1b[32mDelta\x1b[0m"
    ),
    "dashes for nobody": PLAIN.replace(",,", ",-,"),
    "case and spaces": PLAIN.replace("Alpha,Delta", " ALPHA ,delta\xa0"),
    "a side in a cell": sheet(
        "Date,Home,Score,Away",
        lambda c: [
            c[0],
            " & ".join(filter(None, c[1:3])),
            f"{c[5]} : {c[6]}",
            "/".join(filter(None, c[3:5])),
        ],
    ),
    "day numbers": sheet(
        ",".join(HEADER),
        lambda c: [str((date.fromisoformat(c[0]) - date(1899, 12, 30)).days), *c[1:]],
    ),
    "derived columns": sheet(
        ",".join([*HEADER, "Winner", "Red elo"]),
        lambda c: [*c, c[1] if int(c[5]) > int(c[6]) else c[3], "1000"],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_ways_of_saving(form):
    assert_the_six_matches(run_import(FORMS[form]))


def test_columns_by_letter_and_another_encoding():
    content = PLAIN.partition("\n")[2].encode("cp850")
    flags = [
        "--side-a",
        "B,C",
        "--side-b",
        "D,E",
        "--score-a",
        "F",
        "--score-b",
        "G",
        "--date",
        "A",
        "--encoding",
        "cp850",
    ]
    assert_the_six_matches(run_import(content, *flags))


def test_a_fixed_date_and_swapped_sides():
    flags = ["--side-a", "Blue", "--side-b", "Red", "--date", "2026-01-05"]
    run_import("Red,Blue,Red goals,Blue goals\nAnn,Bo,10,3\n", *flags)
    (row,) = exported()
    assert row["side_a_1"] == "Bo"
    assert row["score_a"] == "3"
    assert row["date"] == "2026-01-05 12:00:00"


def test_a_separate_time_column_orders_a_day():
    run_import("Date,Time,Winner,Loser,Score\n2026-01-05,3pm,A,B,10-1\n2026-01-05,9:30,B,A,2-10\n")
    assert [(row["date"][11:16], row["side_a_1"], row["score_a"]) for row in exported()] == [
        ("09:30", "B", "10"),
        ("15:00", "A", "10"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text nor a workbook"),
        (b"PK\x03\x04 cut short", "damaged"),
        (PLAIN.replace("Alpha,Bravo", '"Alpha,Bravo', 1), "quote"),
        (
            PLAIN.replace("side_a_2", "Kaveri").replace("side_b_2", "Kamu"),
            "names under Kamu and Kaveri",
        ),
        ("Date,Team 1,,Team 2,,Score\n2026-01-01,Ann,Bo,Cy,Di,10-7", "names under C and E"),
        ("Date,Red,Blue,Goals red,Goals blue,Winner\n2026-01-01,A,B,10,7,B", "goals disagree"),
        ("Date,Red,Blue,Score\n25/06/15,A,B,10-7\n26/01/28,A,B,10-7", "--dates ymd"),
        ("Date,Red,Blue,Score\n25-11-14,A,B,10-7\n26-01-15,A,B,10-7", "--dates ymd"),
        ("Date,Red,Blue,Score\n26-Jun-01,A,B,10-7\n26-Jun-15,A,B,10-7", "--dates ymd"),
        ("Date,Red,Blue,Score\n2026-01-01,A,?,10-7", "unknown"),
        ("Date,Red,Blue,Score\n2026-01-01,A,#REF!,10-7", "the error #REF!"),
        ("Date,Red,Blue,Score,Winner\n2026-01-01,Ann,Bo,10-7,Cy", "from “Cy” which side won"),
        ("Date,Red,Blue,Goals red,Goals blue,Winner\n2026-01-01,A,C,10,7,Blue", "goals disagree"),
        (
            "Date,P1,P2,P3,P4,Winner 1,Winner 2,Score\n2026-01-01,A,B,C,D,A,C,10-7",
            "different sides",
        ),
        (
            'Date,Red,Blue,Score,Notes\n2026-01-01,A,B,10-7,"\n2026-01-02,A,B,10-3',
            "Line 2 has a quote",
        ),
        (
            "Date,Attack,Defence,Attack,Defence,x,y\n2026-01-01,A,B,C,D,10,7",
            "--side-a B,C --side-b D,E",
        ),
        (
            "Date,Player,Player,Score,Kamu\n2026-01-01,Ann,Bo,10-7,Cy\n2026-01-02,Cy,Di,10-7,Ann",
            "belong:\n  --side-a B --side-b C",
        ),
        (PLAIN + "2099-01-01,A,,B,,10,1\n", "line 8: 2099-01-01 is in the future"),
        (PLAIN + "2026-01-01,A,,B,,10,1,7\n", "line 8: It has 8 cells"),
        (PLAIN + "2026-01-01;A;;B;;10;1\n", "line 8"),
        ("Date,Winner,Loser,Score\n13/01/2026,A,B,10-1\n01/13/2026,A,B,10-1", "dates disagree"),
        ("Date,Winner,Loser,Winner score,Loser score\n2026-01-01,A,B,3,10", "fewer goals"),
        (PLAIN + "2026-01-01,A,,B,,10,1\n" * 500_100, "over 500,000 rows"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_their_cause(content, cause):
    assert_refused(run_import(content), cause)


@pytest.mark.parametrize(
    ("content", "winners", "losers"),
    [
        ("Date,Player 1,Player 2,Score,Winner\n2026-01-01,Ann,Bo,10-7,bo", "Bo", "Ann"),
        ("Date,Player,Opponent,Result,Score\n2026-01-01,Ann,Bo,L,10-7", "Bo", "Ann"),
        ("Date,Player,Opponent,Result,Score\n2026-01-01,Ann,Bo,Defeat,10-7", "Bo", "Ann"),
        ("Date,Red,Blue,Winner,Score\n2026-01-01,Ann,Bo,Blue,10-7", "Bo", "Ann"),
        ("Date,Black,White,Winner,Score\n2026-01-01,Ann,Bo,W,10-7", "Bo", "Ann"),
        ("Dato,Rød,Blå,Vinder,Resultat\n2026-01-01,Ann,Bo,blå,10-7", "Bo", "Ann"),
        ("Date,Team 1,Team 2,Winner,Score\n2026-01-01,Ann,Bo,2,10-7", "Bo", "Ann"),
        ("Date,Player 1,Player 2,Winner,Score\n2026-01-01,Ann,Bo,Player 2,10-7", "Bo", "Ann"),
        ("Date,P1,P2,P3,P4,Winner,Score\n2026-01-01,A,B,C,D,Team 2,10-7", "C & D", "A & B"),
        ("Date,Away,Score,Home,Score\n2026-01-01,Ann,10,Bo,7", "Ann", "Bo"),
        ("Date,Home,Away,Home points,Away points,Result\n2026-01-01,Ann,Bo,3,0,10-7", "Ann", "Bo"),
        ("Date,Player,Opponent,Score,,Name,Elo\n2026-01-01,Ann,Bo,10-7,,Di,1030", "Ann", "Bo"),
        ("Date,Red 1,Red 2,Blue 1,Blue 2,Score\n2026-01-01,Na,Nan,Nil,NaN,10-7", "Na & Nan", "Nil"),
        ("Date,Red,Blue,Score\n2026-01-01,Ann B./ Bo,Cy AND Di,10-7", "Ann B. & Bo", "Cy & Di"),
    ],
)
def test_who_beat_whom(content, winners, losers):
    assert f"  {winners} beat {losers} 10-7" in run_import(content).stdout


@pytest.mark.parametrize(
    ("content", "side_a", "side_b"),
    [
        ("Date,Us,Them,Winner,Score\n2026-01-01,Ann,Bo,Bo,10-7", "Us", "Them"),
        ("Date,Winner,Loser,Score\n2026-01-01,Bo,Ann,10-7", "Loser", "Winner"),
        ("Date,Player,Opponent,Result,Score\n2026-01-01,Bo,Ann,W,10-7", "Opponent", "Player"),
    ],
)
def test_naming_the_sides_keeps_what_the_sheet_says_of_who_won(content, side_a, side_b):
    assert (
        "  Bo beat Ann 10-7" in run_import(content, "--side-a", side_a, "--side-b", side_b).stdout
    )


def test_a_damaged_workbook_is_refused():
    content = bytearray((SHEETS / "workbook.xlsx").read_bytes())
    content[100:140] = bytes(40)
    assert_refused(run_import(bytes(content)), "damaged")


def test_a_workbook_with_two_seasons_asks_which():
    book = openpyxl.Workbook()
    for title in ("2025", "2026"):
        page = book.create_sheet(title)
        page.append(HEADER)
        for cells in ROWS:
            page.append([date.fromisoformat(cells[0]), *cells[1:5], int(cells[5]), float(cells[6])])
    book.save("book.xlsx")
    assert_refused(run_import(Path("book.xlsx")), "2025 and 2026", "--sheet")
    assert_the_six_matches(run_import(Path("book.xlsx"), "--sheet", "2026"))


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr("bot.importing.sheets.workbook.MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile("book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 1_000_001)
    assert_refused(run_import(Path("book.xlsx")), "unpacks to over 1 MB")


@pytest.mark.parametrize(("flags", "typed"), [(["--dry-run"], None), ([], "n\n"), ([], "")])
def test_the_preview_changes_nothing(database, flags, typed):
    database.unlink()
    result = foosking("import", SHEETS / "plain.csv", *flags, input=typed)
    assert "Side A: side_a_1 and side_a_2" in result.stdout
    assert "2026-06-09 12:00  Alpha & Bravo beat Çelik & Delta 10-7" in result.stdout
    assert "1025  Çelik" in result.stdout
    assert not Path("foosking.db").exists()


def test_the_preview_points_out_names_that_look_alike():
    result = run_import(PLAIN + "2026-07-03,Celik,,<b>Alpha.</b>,,10,1", "--dry-run")
    assert "Çelik / Celik" in result.stdout
    assert "Alpha / <b>Alpha.</b>" in result.stdout


def test_saying_yes_imports():
    assert_the_six_matches(foosking("import", SHEETS / "plain.csv", input="y\n"))


def test_a_longer_file_adds_only_what_is_new():
    run_import("\n".join(PLAIN.splitlines()[:2]))
    assert "5 new, 1 already" in run_import(PLAIN).stdout
    assert_the_six_matches(run_import(SHEETS / "newest-first.csv"))


def test_a_file_saved_again_in_another_date_format_adds_only_what_is_new():
    header = "Date,Red,Blue,Score\n"
    run_import(header + "2026-06-13 12:30:45,Ann,Bo,10-7\n2026-06-14,Bo,Ann,10-3")
    again = "6/13/2026 12:30,Ann,Bo,10-7\n6/14/2026 0:00,Bo,Ann,10-3\n6/14/2026 0:00,Bo,Ann,10-3"
    assert "1 new, 2 already" in run_import(header + again).stdout
    later = header + "2026-06-13 12:30:55,Ann,Bo,10-7"
    assert "1 new, 0 already" in run_import(later, "--add").stdout


def test_corrections_links_and_a_new_zone_survive_importing_again(monkeypatch):
    run_import(PLAIN)
    foosking("console", input="undo 3\nedit 4 10-1\nlink guest:alpha <@UAAA|ann>\n")
    monkeypatch.setenv("FOOSKING_TIMEZONE", "Asia/Tokyo")
    assert "1 new, 6 already" in run_import(PLAIN + "2026-07-03,ALPHA,,Bravo,,10,1").stdout
    assert [row["side_a_1_id"] for row in exported()][-1] == "UAAA"
    assert len(exported()) == 6


def test_a_row_repeated_to_the_second_counts_once():
    rows = ["2026-01-05 12:00:01,A,B,10-1"] * 2 + ["2026-01-05 13:00,A,B,10-1"] * 2
    rows += ["2026-01-06 00:00:00,A,B,10-1"] * 2
    result = run_import("\n".join(["Date,Red,Blue,Score", *rows]))
    assert "counts once: line 3" in result.stdout
    assert len(exported()) == 5


def test_the_export_is_safe_in_a_spreadsheet_and_adds_nothing_to_its_own_ladder():
    foosking("console", input='<@UAAA|Zoë> guest:"=1+1" vs guest:"@x" guest:007 10-9\n')
    assert foosking("export", "out.csv").exit_code == 0
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfmatch,date,")
    (row,) = exported()
    names = [row[f"side_{seat}"] for seat in ("a_1", "a_2", "b_1", "b_2")]
    assert names == ["Zoë", "'=1+1", "'@x", "'007"]
    assert row["side_a_1_id"] == "UAAA"
    assert row["side_a_2_id"] == ""
    assert float(row["side_a_2_change"]) == 16
    assert float(row["side_b_1_change"]) == -16
    longer = Path("out.csv").read_bytes() + b",2026-01-05,Ann,,Bo,,10,9\r\n"
    assert "1 new, 1 already" in run_import(longer).stdout


awkward = st.sampled_from(
    ["=1+1", "-", "n/a", "A & B", "x, y", "'q", 'say "hi"', "a;b|c│d", "1-2", "# 1"]
)
names = (awkward | st.text(min_size=1, max_size=12)).filter(tidy)
accounts = st.builds(Player, st.sampled_from(["UAAA", "UBBB", "WCCC"]), names.map(tidy))
crowds = st.lists(names.map(guest) | accounts, min_size=4, max_size=6, unique=True)
# Through the margin rule's start and the autumn hour that happens twice.
instants = st.datetimes(datetime(2025, 10, 26), datetime(2026, 7, 1), timezones=st.just(UTC))  # noqa: DTZ001


@settings(max_examples=15)
@given(crowds, st.data())
def test_an_export_imports_to_the_same_players_and_ratings(crowd, data):
    with tempfile.TemporaryDirectory() as folder:
        old, new, file = (str(Path(folder, name)) for name in ("old.db", "new.db", "out.csv"))
        with open_installation(Settings(zone=OFFICE_ZONE, database=Path(old))) as installation:
            pool = installation.ladder()
            for when in data.draw(st.lists(instants, min_size=1, max_size=6)):
                order = data.draw(st.permutations(crowd))
                a, b = order[: data.draw(st.integers(1, 2))], order[-data.draw(st.integers(1, 2)) :]
                goals = data.draw(st.tuples(st.integers(0, 12), st.integers(0, 12)))
                with installation.store.writing() as db:
                    match = Match(tuple(a), tuple(b), *goals, when)
                    match_log.record(db, pool, [match], crowd[0], datetime.now(UTC))
        foosking("export", file, FOOSKING_DB=old)
        assert foosking("import", file, "--yes", FOOSKING_DB=new).exit_code == 0
        before, after = (
            {row["player"]: (row["name"], row["rating"]) for row in board_json(FOOSKING_DB=path)}
            for path in (old, new)
        )
        assert before == after
