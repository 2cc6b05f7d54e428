"""A table of names and ratings, such as an office keeps on a whiteboard."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.base.refusal import Refusal
from bot.importing.sheets.layout import NO_HEADER, Layout, is_figure
from bot.importing.sheets.rows import named_player
from bot.importing.sheets.table import RATING, ROOM_FOR_TITLES, BadRows, Row, Table
from bot.replies.errors import cause
from rating.errors import Refused
from rating.match import Player
from rating.rulebook import RULE_KINDS

_BOUNDS = RULE_KINDS["start"]  # a set rating has the bounds of a starting one
_RATING_WORD = re.compile(r"(?i)rating|(?<![a-z])elo|wertung")
_PLAIN_HEADING = re.compile(r"(?i)(?:current )?(?:elo|rating|elo.rating|points|score)")
_SUMMARY = re.compile(r"(?i)(?:totals?|sum|average|mean):?")


class Rated(NamedTuple):
    line: int
    player: Player
    rating: float


@dataclass
class Ratings:
    form: str
    guessed_encoding: str
    name_column: str
    rating_column: str
    found: list[Rated] = field(default_factory=list)
    bad: BadRows = field(default_factory=list)


def ratings_in(table: Table) -> Ratings | None:
    """Read a table's ratings, if one column clearly holds names and one their ratings."""
    layout = _under_its_header(table.rows)
    names = _name_columns(layout)
    numbers = _rating_columns(layout)
    if len(names) != 1 or len(numbers) != 1:
        return None
    [name_at], [rating_at] = names, numbers
    ratings = Ratings(
        table.form, table.guessed_encoding, layout.label(name_at), layout.label(rating_at)
    )
    for row in layout.body:
        name, rating = row.cell(name_at), row.cell(rating_at)
        is_a_note = row.filled == 1 and not (name or rating)
        if is_a_note or _SUMMARY.fullmatch(name) or row.cells == layout.header.cells:
            continue
        try:
            layout.check_width(row)
            ratings.found.append(_rated(row.line, name, rating))
        except Refused as refusal:
            ratings.bad.append((row.line, cause(refusal)))
    times = Counter(rated.player for rated in ratings.found)
    if len(times) * 2 <= len(ratings.found):  # a history of ratings, or a log
        return None
    repeated = [rated for rated in ratings.found if times[rated.player] > 1]
    ratings.bad += [(line, f"{player.name} is listed twice.") for line, player, _ in repeated]
    ratings.bad.sort()
    ratings.found = [rated for rated in ratings.found if times[rated.player] == 1]
    return ratings


def _under_its_header(rows: list[Row]) -> Layout:
    """Split off the header: the row that names the ratings, or else the last above them."""
    header = NO_HEADER
    for row in rows[:ROOM_FOR_TITLES]:
        if row.filled > 1 and any(map(RATING.fullmatch, row.cells)):
            break
        header = row
        if row.filled > 1 and any(map(_PLAIN_HEADING.fullmatch, row.cells)):
            break
    body = [row for row in rows if row.line > header.line]
    return Layout(header if header.filled > 1 else Row(header.line + 1, []), body)


def _name_columns(layout: Layout) -> list[int]:
    """The columns of names, or none if headings such as Winner show the table to be a log."""
    words = _mostly(layout, lambda cell: any(map(str.isalpha, cell)) and not is_figure(cell))
    if any(layout.heading(at).side or layout.heading(at).index for at in words):
        return []
    return [at for at in words if layout.heading(at).roles == {"player"}] or words


def _rating_columns(layout: Layout) -> list[int]:
    numbers = _mostly(layout, RATING.fullmatch)
    if not layout.header.cells:
        return numbers
    plain = [at for at in numbers if _PLAIN_HEADING.fullmatch(layout.label(at))]
    worded = [at for at in numbers if _RATING_WORD.search(layout.label(at))]
    return [at for at in worded if at in plain] or worded or plain


def _mostly(layout: Layout, fits: Callable[[str], object]) -> list[int]:
    columns = {at: layout.values(at) for at in layout.examples}
    return [at for at, cells in columns.items() if len(list(filter(fits, cells))) * 2 > len(cells)]


def _rated(line: int, name: str, cell: str) -> Rated:
    if not (player := named_player(name)):
        raise Refusal("The name is missing.")
    if found := RATING.fullmatch(cell):
        rating = float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}")
        if _BOUNDS.lowest <= rating <= _BOUNDS.highest:
            return Rated(line, player, rating)
    raise Refusal(
        f"“{cell[:40]}” is not a rating from {_BOUNDS.lowest} to {_BOUNDS.highest}."
        if cell
        else f"{player.name} has no rating."
    )
