import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bot.web.fetching import words
from tests.harness import DATA, ROOT, at, board_json, foosking, sql

BOARD_ROW = re.compile(r"^ ?\d+\. +\d+ .*", re.MULTILINE)


@pytest.mark.parametrize("now", ["2026-07-15 15:00", "2027-01-03 00:10", "2027-03-01 12:05"])
def test_a_new_practice_ladder_has_been_lived_in(now, time_machine):
    time_machine.move_to(at(now))
    greeting, kings, cups = (foosking(input=line).stdout for line in ("", "kings", "cups"))

    assert "invented" in greeting
    assert "foosking setup" in greeting
    assert len(BOARD_ROW.findall(greeting)) == 5
    assert len(re.findall(r"\w+ 202\d: \w+ \w+", kings)) >= 5
    assert "Office Open · under way" in cups
    assert re.search(r"Founders Cup · \w+ \w+ · ", cups)

    board = board_json(FOOSKING_DB="practice.db")
    assert len(board) == 12
    assert [row["name"] for row in board if row["penalty"]] == ["Carl Jensen"]
    ((first, last),) = sql("SELECT min(played_at), max(played_at) FROM matches", "practice.db")
    assert 0 < at(now).timestamp() - last / 1e6 < 3600
    assert 178 < (last - first) / 1e6 / 86400 < 185
    assert "equal a replay" in foosking("doctor", FOOSKING_DB="practice.db").stdout
    assert not Path("foosking.db").exists()


def test_it_is_the_same_office_every_time(time_machine):
    time_machine.move_to(at("2026-07-15 15:00"), tick=False)
    first = foosking(input="board").stdout
    Path("practice.db").unlink()
    assert foosking(input="board").stdout == first


def test_every_suggested_line_works_when_piped():
    lines = re.findall(r"^  (/.*)", foosking(input="").stdout, re.MULTILINE)
    shown = foosking(input="\n".join(lines)).stdout
    expected = [
        "newcomer won 10-8 against Anna Berg",
        "Expected 0.",
        "Ben Okafor\nRank ",
        "Kings of the month",
        "Office Open · 5 of 7 played",
        "Fairest",
        "newcomer undid match",
    ]
    assert len(lines) == len(expected)
    assert [answer for answer in expected if answer not in shown] == []


def test_any_name_is_a_player_and_the_ladder_is_kept():
    shown = foosking(input="/match @Zoe vs @bo 10-7\nchart\nquit\nundo\n").stdout
    assert "Zoe won 10-7 against bo\n  +20.8  Zoe 1021 · -20.8  bo 979\n" in shown
    assert "undid" not in shown
    picture = Path(shown.partition("Saved as ")[2].strip())
    assert picture.read_bytes().startswith(b"\x89PNG")

    again = foosking(input="history @zoe").stdout
    assert "To start afresh, delete practice.db" in again
    assert "10-7 vs bo" in again


def test_the_real_ladder_is_pointed_to_and_left_alone():
    assert "console` opens it" not in foosking(input="").stdout
    foosking("import", DATA / "sheets/plain.csv", "--yes")
    real = Path("foosking.db").read_bytes()
    assert "`foosking console` opens it" in foosking(input="beat @anna 10-1").stdout
    assert Path("foosking.db").read_bytes() == real


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
def test_in_a_terminal_the_screen_follows_what_is_typed():
    keyboard, terminal = os.openpty()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
    command = [sys.executable, "-m", "bot"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, text=True, env=environment
    ) as child:
        try:
            link = next(line for line in child.stdout if "http://127.0.0.1:" in line).split()[-1]
            os.write(keyboard, b"/match beat @anna 10-8\n")
            next(line for line in child.stdout if "newcomer won 10-8" in line)
            page = words(link)
        finally:
            child.kill()
            os.close(keyboard)
            os.close(terminal)
    assert "Practice ladder" in page
    assert "newcomer" in page
