"""Telling a table's header from its titles and its matches."""

import math
from collections.abc import Sequence

from bot.sheets.dates import is_a_date
from bot.sheets.layout import Hints, is_figure
from bot.sheets.table import ROOM_FOR_TITLES, Row
from bot.sheets.vocabulary import read_heading
from rating.match import fold

_MOST_CELLS_IN_A_TITLE = 2


def likely_headers(rows: Sequence[Row], hints: Hints) -> list[Row]:
    """The rows that may be the header, those first with most words that we know or flags name."""
    flags = hints.side_a, hints.side_b, hints.score_a, hints.score_b, hints.date
    named = {fold(name) for flag in flags if flag for name in (flag, *flag.split(","))}

    def is_known(cell: str) -> bool:
        has_letters = any(map(str.isalpha, cell))  # -3 is no "3" of "player 3"
        return has_letters and (bool(read_heading(cell)) or fold(cell) in named)

    def known_words(row: Row) -> int:
        return sum(map(is_known, without_figures(row).cells))

    def may_be_header(row: Row, below: Sequence[Row]) -> bool:
        words = without_figures(row)
        if words.filled <= _MOST_CELLS_IN_A_TITLE:
            return False
        if words == row:
            return True
        if _is_dated_like(row, rows) and not _names_a_date(words):
            return False
        # A match has figures too, but no heading such as Score that stands over one.
        known = [at for at, cell in enumerate(words.cells) if len(cell) > 1 and is_known(cell)]
        return any(is_figure(other.cell(column)) for column in known for other in below)

    candidates = [row for at, row in enumerate(rows) if may_be_header(row, rows[at + 1 : at + 3])]
    # With hardly a word that we know, it is a header only if no match stands above it.
    matches = [row.line for row in rows if row not in candidates and row.filled > 3]
    first_match = min(matches, default=math.inf)
    likely = [row for row in candidates if known_words(row) > 1 or row.line < first_match]
    return sorted(likely, key=lambda row: (known_words(row), row.filled), reverse=True)


def _is_dated_like(row: Row, rows: Sequence[Row]) -> bool:
    """Whether it has a date in a column where another row has one."""
    dated = [at for at, cell in enumerate(row.cells) if is_a_date(cell)]
    return any(is_a_date(other.cell(at)) for at in dated for other in rows if other is not row)


def _names_a_date(row: Row) -> bool:
    return any(read_heading(cell).roles & {"date", "stamp"} for cell in row.cells)


def without_figures(row: Row) -> Row:
    return Row(row.line, ["" if is_figure(cell) else cell for cell in row.cells])


def from_first_match(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows of a table that has no header, less the titles at its top."""
    for at, row in enumerate(rows[:ROOM_FOR_TITLES]):
        if row.filled > _MOST_CELLS_IN_A_TITLE:
            return rows[at:]
    return rows
