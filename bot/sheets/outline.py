"""A file's sheets and columns, with the best guess at what each holds, for choosing among."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from bot.base.refusal import Refusal
from bot.base.reply import Outline
from bot.replies.text import shortened
from bot.sheets.cells import GOALS, SCORE
from bot.sheets.dates import is_a_date
from bot.sheets.find_layout import find_layout
from bot.sheets.header_row import likely_headers
from bot.sheets.layout import SAMPLE_ROWS, Hints, Layout, Source
from bot.sheets.recognition import Recognised, recognise
from bot.sheets.table import ROOM_FOR_TITLES, Row, Table, column_letter
from bot.sheets.textfile import read_text
from bot.sheets.workbook import is_workbook, read_workbook
from rating.match import fold

_MOST_OPTIONS = 100  # in a menu
_LONGEST_NAME = 40


def outline_of(data: bytes, hints: Hints, most_rows: int) -> Outline:
    """Text that can't be read has no columns, but another encoding may still be chosen."""
    if is_workbook(data):
        tables = [table for table in read_workbook(data, None, most_rows) if table.rows]
        if not tables:
            raise Refusal("The file is empty.")
        table = _likeliest(tables, hints)
        sheets = [other.name for other in tables][:_MOST_OPTIONS]
        return replace(_outline(table, hints), sheets=sheets, sheet=table.name)
    with suppress(Refusal):
        return _outline(read_text(data, hints.encoding, most_rows), hints)
    return Outline()


def _likeliest(tables: list[Table], hints: Hints) -> Table:
    def likelihood(table: Table) -> tuple[bool, bool, int]:
        return table.name == hints.sheet, bool(_layout(table, hints)), len(table.rows)

    return max(tables, key=likelihood)


def _layout(table: Table, hints: Hints) -> Layout | None:
    with suppress(Refusal):
        return find_layout(table, hints)
    return None


def _outline(table: Table, hints: Hints) -> Outline:
    layout = _layout(table, hints)
    headers = [layout.header] if layout else likely_headers(table.rows[:ROOM_FOR_TITLES], hints)
    header = next(filter(None, headers), Row(0, []))
    sample = [row for row in table.rows[:SAMPLE_ROWS] if row.line > header.line]
    guess: Layout | Recognised = layout or recognise(header, sample)
    games = guess.scores, *guess.later_games
    example = max(sample[:5], key=lambda row: row.filled, default=Row(0, []))
    filled = {at for row in [header, *sample] for at, cell in enumerate(row.cells) if cell}

    def named(sources: Iterable[Source]) -> list[str]:
        return [_name(at, header) if isinstance(at, int) else at for at in sources]

    return Outline(
        columns={
            _name(at, header): _label(at, header, example) for at in sorted(filled)[:_MOST_OPTIONS]
        },
        side_a=named(guess.side_a),
        side_b=named(guess.side_b),
        score_a=named(game[0] for game in games if game),
        score_b=named(game[1] for game in games if len(game) > 1),
        date=named(guess.when),
    )


def _name(column: int, header: Row) -> str:
    """As a hint names it: by its heading, or by its letter if the heading could be misread."""
    heading = " ".join(header.cell(column).split())
    is_unique = [fold(cell) for cell in header.cells].count(fold(heading)) == 1
    is_plain = 0 < len(heading) <= _LONGEST_NAME and "," not in heading
    is_a_figure = GOALS.fullmatch(heading) or SCORE.fullmatch(heading) or is_a_date(heading)
    return heading if is_unique and is_plain and not is_a_figure else column_letter(column)


def _label(column: int, header: Row, example: Row) -> str:
    heading = " ".join(header.cell(column).split()) or f"Column {column_letter(column)}"
    label = shortened(heading, 18)
    if cell := " ".join(example.cell(column).split()):
        label += f" ({shortened(cell, 16)})"
    return label
