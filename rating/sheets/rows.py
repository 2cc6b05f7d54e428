"""One row to one match."""

import hashlib
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.calendar import FIRST_YEAR, played_at
from rating.errors import Refusal
from rating.match import ACCOUNT_ID, GUEST, Match, Player, Side, fold, guest, tidy
from rating.sheets import cells, dates, export
from rating.sheets.dates import Order, Written
from rating.sheets.layout import Layout
from rating.sheets.recognition import Columns
from rating.sheets.table import Row
from rating.sheets.vocabulary import read_heading

# A lone cell like this is a match with the wrong separators, not a subtitle.
_UNSPLIT_MATCH = re.compile(r"(?:[,;\t|][^,;\t|]*){3}|\b(?:vs?|beat)\b.*\d")


class Found(NamedTuple):
    line: int
    match: Match
    fingerprint: int  # of the row as written: a new zone, a link or an edit does not change it
    is_to_the_second: bool


def row_reader(
    layout: Layout, order: Order | None, zone: ZoneInfo, now: datetime
) -> Callable[[Row], Found]:
    """A function that reads a row, or refuses it."""
    read_a, read_b = _side_reader(layout, layout.side_a), _side_reader(layout, layout.side_b)
    width = len(layout.header.cells) if layout.header else None

    def read(row: Row) -> Found:
        if width and any(row.cells[width:]):
            raise Refusal(f"It has {len(row.cells)} cells, and the header has {width}.")
        written = dates.read_date(date_text(row, layout), order)
        match = Match(read_a(row), read_b(row), *_goals(row, layout), _instant(written, zone, now))
        return Found(row.line, match, _fingerprint(written, match), written.has_seconds)

    return read


def date_text(row: Row, layout: Layout) -> str:
    return " ".join([s if isinstance(s, str) else row.cell(s) for s in layout.when]).strip()


def is_remark(row: Row, layout: Layout) -> bool:
    """A repeated header, a comment, a subtitle, a total, or formulas that wait for their match."""
    filled = [cell for cell in row.cells if cell]
    if (layout.header and row.cells == layout.header.cells) or re.match(r"#(?: |$)", filled[0]):
        return True
    if len(filled) == 1:
        return not _UNSPLIT_MATCH.search(filled[0][:200])
    names = [row.cell(column) for column in layout.side_a + layout.side_b if row.cell(column)]
    if fold(filled[0]).rstrip(":") in ("total", "totals", "sum"):
        return len(names) < 2
    return not names and not any(row.cell(s) for s in layout.scores if isinstance(s, int))


def _instant(written: Written, zone: ZoneInfo, now: datetime) -> datetime:
    day, clock, _ = written
    if clock and clock.tzinfo and FIRST_YEAR <= day.year <= now.year + 1:
        if (moment := datetime.combine(day, clock).astimezone(UTC)) > now:
            raise Refusal(f"{day} {clock:%H:%M %Z} is in the future.")
        return moment
    return played_at(day, clock, zone, now)


def _goals(row: Row, layout: Layout) -> tuple[int, int]:
    texts = [s if isinstance(s, str) else row.cell(s) for s in layout.scores]
    if len(texts) == 1:
        a, b = cells.read_score(texts[0])
        return (max(a, b), min(a, b)) if layout.winners_first else (a, b)
    a, b = cells.read_goals(texts[0]), cells.read_goals(texts[1])
    if layout.winners_first and a < b:
        raise Refusal(f"The winners have fewer goals than the losers ({a}-{b}).")
    return a, b


def _side_reader(layout: Layout, columns: Columns) -> Callable[[Row], Side]:
    labels = [fold(layout.label(column)) for column in columns]
    headings = [fold(cell) for cell in layout.header.cells] if layout.header else []
    is_export = all(label in export.SEATS and f"{label}_id" in headings for label in labels)
    wanted = (*columns, *(headings.index(f"{label}_id") for label in labels if is_export))
    # Under "Player 1", a comma is more likely "Smith, Ann" than two people.
    at_commas = "player" not in read_heading(labels[0]).roles or "players" in labels[0]

    @cache
    def named(name: str) -> Player:
        return guest(name.strip().removeprefix(GUEST).removeprefix("@"))

    @cache
    def side(texts: tuple[str, ...]) -> Side:
        if is_export:
            players = list(_exported(texts[: len(columns)], texts[len(columns) :]))
        else:
            names = texts if texts[1:] else cells.split_names(texts[0], at_commas=at_commas)
            players = [named(name) for name in names if not cells.is_nobody(name)]
        return tuple(dict.fromkeys(players))  # a name twice on a side is a solo player

    return lambda row: side(tuple([row.cell(column) for column in wanted]))


def _exported(names: tuple[str, ...], ids: tuple[str, ...]) -> Iterator[Player]:
    for name, id_ in zip(map(export.unguarded, names), ids, strict=True):
        if id_ and not re.fullmatch(ACCOUNT_ID, id_):
            raise Refusal(f"“{id_[:40]}” is not a Slack id.")
        if id_ or name:
            yield Player(id_, tidy(name) or id_) if id_ else guest(name)


def _fingerprint(written: Written, match: Match) -> int:
    """It is stored, so it must stay the same in every release."""
    sides = sorted(
        "\t".join([*sorted([player.key for player in side]), str(goals)])
        for side, goals in ((match.side_a, match.goals_a), (match.side_b, match.goals_b))
    )
    text = "\n".join([f"{written.day} {written.clock}", *sides])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
