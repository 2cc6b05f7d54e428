"""A file that was sent to the bot, read in a process of its own so that no file can harm it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal, Unclear
from bot.base.reply import Outline
from bot.importing import preview
from bot.importing.sheets.find_layout import guess_layout, likeliest
from bot.importing.sheets.layout import Hints, Source
from bot.importing.sheets.ratings import Ratings
from bot.importing.sheets.reading import read_matches, read_ratings, read_tables
from bot.importing.sheets.rows import Found
from bot.importing.sheets.sandbox import TOO_MUCH, sandboxed
from bot.importing.sheets.table import BadRows
from bot.importing.sheets.workbook import unpacked_size
from bot.replies.text import shortened

HOW_TO_CHOOSE = "under Columns"
_MOST_ROWS = 50_000
_MEMORY = 1_000_000_000
_MOST_UNPACKED_BYTES = 100_000_000  # a larger workbook would want over `_MEMORY`
_MOST_OPTIONS = 100  # in a menu


@dataclass(frozen=True)
class Sheet:
    """What came of reading a file."""

    name: str = ""
    problem: str = ""  # why it could not be read
    remedy: str = ""  # what the person can choose to make it readable
    outline: Outline | None = None
    description: Sequence[str] = ()
    found: Sequence[Found] = ()
    bad: BadRows = field(default_factory=list)
    is_undated: bool = False
    is_one_sided: bool = False
    ratings: Ratings | None = None  # if the file holds ratings and no matches


def read_in_sandbox(read: Callable[[bytes], Sheet], content: bytes, seconds: float) -> Sheet:
    if unpacked_size(content) > _MOST_UNPACKED_BYTES:
        raise Refusal(TOO_MUCH)
    return sandboxed(partial(read, content), _MEMORY, seconds)


def read_rows(hints: Hints, zone: ZoneInfo, now: datetime, content: bytes) -> Sheet:
    """The file's matches or ratings, or the reason why it has neither."""
    try:
        tables = read_tables(content, hints, _MOST_ROWS)
        if ratings := read_ratings(tables, hints):
            return Sheet(ratings=ratings)
        reading = read_matches(tables, hints, zone, now, _MOST_ROWS)
    except Unclear as unclear:
        return Sheet(problem=unclear.problem, remedy=unclear.remedy)
    except Refusal as refusal:
        return Sheet(problem=refusal.cause)
    return Sheet(
        description=preview.describe(reading, zone, HOW_TO_CHOOSE),
        found=reading.found,
        bad=reading.bad,
        is_undated=reading.layout.is_undated,
        is_one_sided=reading.is_one_sided,
    )


def read_outline(hints: Hints, content: bytes) -> Sheet:
    """The file's sheets and columns, with the best guess at what each holds."""
    try:
        tables = read_tables(content, replace(hints, sheet=None), _MOST_ROWS)
    except Unclear:  # text that can't be read has no columns, but an encoding may be chosen
        return Sheet(outline=Outline())
    table = likeliest([table for table in tables if table.name == hints.sheet] or tables)
    layout = guess_layout(table, Hints())

    def named(sources: Iterable[Source]) -> list[str]:
        return list(map(layout.name, sources))

    def label(column: int, example: str) -> str:
        heading = layout.label(column)
        heading = shortened(heading, 18) if layout.header.cell(column) else f"Column {heading}"
        return f"{heading} ({shortened(example, 16)})" if example else heading

    examples = list(layout.examples.items())[:_MOST_OPTIONS]
    outline = Outline(
        columns={layout.name(at): label(at, example) for at, example in examples},
        side_a=named(layout.side_a),
        side_b=named(layout.side_b),
        score_a=named(layout.scores_of(0)),
        score_b=named(layout.scores_of(1)),
        date=named(layout.when),
        sheets=[other.name for other in tables[:_MOST_OPTIONS] if other.name],
        sheet=table.name,
    )
    return Sheet(outline=outline)
