"""Reading one row into matches, with any date or year that it takes from other rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.admin import csv_export as export
from bot.base.refusal import Refusal, Unclear
from bot.importing.sheets import dates, table
from bot.importing.sheets.dates import DateOrder, WrittenDate
from bot.importing.sheets.layout import Columns, Hints, Layout, Source, columns_among
from bot.importing.sheets.sides import Naming, agreed_score
from bot.importing.sheets.table import Row, Score
from rating.calendar import FIRST_YEAR, played_at
from rating.match import ACCOUNT_ID, GUEST, Match, Player, Side, fold, guest, tidy
from rating.scores import games_won

_YEAR = 366
_LATE_ENTRY = 31  # days that a row may be out of order without starting a new year
_USUAL_GAP = 90  # days between one row and the next
# A lone cell like this is a match with the wrong separators, not a subtitle.
_UNSPLIT_MATCH = re.compile(r"(?:[,;\t|][^,;\t|]*){3}|\b(?:vs?|beat)\b.*\d")


class Found(NamedTuple):
    """A match, as read from a row."""

    line: int
    match: Match
    is_to_the_second: bool


@dataclass(frozen=True)
class DateColumn:
    texts: dict[int, str]  # each line's date
    order: DateOrder | None
    carried: set[int]  # lines that take their day or their time from above
    untimed: set[int]  # the carried lines that have no time of their own


def row_reader(
    layout: Layout, naming: Naming, column: DateColumn, zone: ZoneInfo, now: datetime
) -> Callable[[Row], list[Found]]:
    """Make the function that reads a row into its matches, or refuses it."""
    read_a = _side_reader(layout, layout.side_a, naming)
    read_b = _side_reader(layout, layout.side_b, naming)
    score_sources = layout.all_scores
    scores_in = cache(partial(_scores, layout))

    def read(row: Row) -> list[Found]:
        layout.check_width(row)
        written = dates.read_date(column.texts[row.line], column.order)
        a = read_a(row)
        b = read_b(row)
        scores = scores_in(_pick(row, score_sources))
        if len(scores) == 1:
            scores = [agreed_score(layout, row, a, b, scores[0])]
        else:  # the winner is the one of most games
            won = games_won(scores)
            scores = scores if agreed_score(layout, row, a, b, won) == won else _turned(scores)
        played = _instant(written, zone, now)
        is_exact = written.is_to_the_second and row.line not in column.untimed
        return [Found(row.line, Match(a, b, *score, played), is_exact) for score in scores]

    return read


def _pick(row: Row, sources: Sequence[Source]) -> tuple[str, ...]:
    """A row's cells in these columns, and fixed values as they are."""
    return tuple([row.cell(source) if isinstance(source, int) else source for source in sources])


def is_remark(row: Row, layout: Layout) -> bool:
    """Whether a row is no match: a header, a comment, a subtitle, a total or empty formulas."""
    filled = [cell for cell in row.cells if cell]
    is_header = row.cells == layout.header.cells
    is_comment = re.match(r"#(?: |$)", filled[0])
    if is_header or is_comment:
        return True
    if len(filled) == 1:
        return not _UNSPLIT_MATCH.search(filled[0][:200])
    names = [row.cell(column) for column in layout.side_a + layout.side_b if row.cell(column)]
    if fold(filled[0]).rstrip(":") in ("total", "totals", "sum"):
        return len(names) < 2
    return not names and not any(map(row.cell, columns_among(layout.all_scores)))


def _instant(written: WrittenDate, zone: ZoneInfo, now: datetime) -> datetime:
    day, clock, _ = written
    if clock and clock.tzinfo and FIRST_YEAR <= day.year <= now.year + 1:
        if (moment := datetime.combine(day, clock).astimezone(UTC)) > now:
            raise Refusal(f"{day} {clock:%H:%M %Z} is in the future.")
        return moment
    return played_at(day, clock, zone, now)


def _scores(layout: Layout, texts: tuple[str, ...]) -> list[Score]:
    """The score of each game that was played, from the cells of `layout.all_scores`."""
    width = len(layout.scores)
    games = [texts[at : at + width] for at in range(0, len(texts), width)]
    played = [
        game for game, where in zip(games, layout.games, strict=True) if _is_played(game, where)
    ]
    scores = [score for game in played or games[:1] for score in _game_scores(game)]
    # A form may fill in noughts for a game that was not needed.
    scores = [score for score in scores if score != (0, 0)] or scores[:1]
    won, lost = games_won(scores)
    if not layout.winners_first or won >= lost:
        return scores
    if width == 1:
        return _turned(scores)
    if len(scores) > 1:
        raise Refusal(f"The winners have fewer games than the losers ({won}-{lost}).")
    a, b = scores[0]
    raise Refusal(f"The winners have fewer goals than the losers ({a}-{b}).")


def _is_played(texts: tuple[str, ...], sources: Sequence[Source]) -> bool:
    pairs = zip(texts, sources, strict=True)
    return any(isinstance(source, int) and not table.is_nobody(text) for text, source in pairs)


def _game_scores(texts: tuple[str, ...]) -> list[Score]:
    if len(texts) == 1:
        return table.read_scores(texts[0])
    return [(table.read_goals(texts[0]), table.read_goals(texts[1]))]


def _turned(scores: list[Score]) -> list[Score]:
    return [(b, a) for a, b in scores]


def _side_reader(layout: Layout, columns: Columns, naming: Naming) -> Callable[[Row], Side]:
    seats = [label for label in map(layout.label, columns) if fold(label) in export.SEATS]
    ids = [column for seat in seats for column in layout.headed(f"{seat}_id")[:1]]
    is_export = len(ids) == len(columns)
    sources = (*columns, *ids) if is_export else columns

    @cache
    def side(texts: tuple[str, ...]) -> Side:
        if is_export:
            players = list(filter(None, map(_exported, texts, texts[len(columns) :])))
        else:
            names = map(naming.name, texts) if len(texts) > 1 else naming.partners(texts[0])
            players = list(filter(None, map(named_player, names)))
        by_key = {player.key: player for player in players}  # a name twice is a solo player
        return tuple(by_key.values())

    return lambda row: side(tuple(map(row.cell, sources)))


def named_player(name: str) -> Player | None:
    """The guest of that name, or None for a cell that stands for nobody."""
    bare = name.strip().removeprefix(GUEST).removeprefix("@")
    if set(bare) == {"?"}:
        raise Refusal("A player is unknown (?).")
    if table.SPREADSHEET_ERROR.fullmatch(bare):
        raise Refusal(f"A player's cell holds the error {bare}")
    if table.is_nobody(bare):
        return None
    if table.HALF_A_SIDE.search(bare):
        raise Refusal(f"“{bare[:40]}” lacks a partner's name.")
    return guest(bare)


def _exported(cell: str, id_: str) -> Player | None:
    name = export.unguarded(cell)
    if not id_:
        return guest(name) if name else None
    if not re.fullmatch(ACCOUNT_ID, id_):
        raise Refusal(f"“{id_[:40]}” is not a Slack id.")
    return Player(id_, tidy(name) or id_)


def read_date_column(layout: Layout, hints: Hints) -> DateColumn:
    """Each row's date as text, with its year, and the order of day and month in the column."""
    texts, carried, untimed = _carried_down(layout)
    with_any_year = {line: dates.with_any_year(text) for line, text in texts.items()}
    yearless = {line: stand_in for line, stand_in in with_any_year.items() if stand_in}
    deciding = texts
    if hints.year is None and yearless:
        # A few without a year become bad rows, and have no say in the order.
        deciding = {line: text for line, text in texts.items() if line not in yearless}
        if not any(map(dates.is_a_date, deciding.values())):
            line = min(yearless)
            problem = f"The dates have no year (line {line} has {texts[line]})."
            raise Unclear(problem, "Give the oldest row's", "--year YEAR")
    order = hints.dates or dates.decide_order(deciding)
    if hints.year:
        texts |= _with_years(yearless, order, hints.year)
    return DateColumn(texts, order, carried, untimed)


def _carried_down(layout: Layout) -> tuple[dict[int, str], set[int], set[int]]:
    """Each line's date, the lines that took some of it from above, and those without a time.

    A day holds until the next is written, and a time until the next time or another day.
    """
    if layout.is_export:
        return (
            {row.line: next(filter(None, _pick(row, layout.when)), "") for row in layout.body},
            set(),
            set(),
        )
    texts = {}
    carried = set()
    untimed = set()
    day = clock = ""
    is_a_day = cache(lambda text: dates.is_a_date(dates.with_any_year(text) or text))
    for row in layout.body:
        cells = _pick(row, layout.when)
        texts[row.line] = " ".join(cells).strip()
        own_day, own_clock = _day_and_clock(*cells)
        if own_day not in ("", day):
            day, clock = own_day, ""
        if dates.CLOCK.fullmatch(own_clock):
            clock = own_clock
        needs_nothing = own_day and (own_clock or not clock)
        if needs_nothing or not is_a_day(day) or is_remark(row, layout):
            continue
        texts[row.line] = f"{day} {own_clock or clock}".strip()
        carried.add(row.line)
        if not own_clock:
            untimed.add(row.line)
    return texts, carried, untimed


def _day_and_clock(cell: str, time_cell: str = "") -> tuple[str, str]:
    is_only_a_time = dates.CLOCK.fullmatch(cell) and "." not in cell  # 14.07 may be a day
    day, clock = ("", cell) if is_only_a_time else dates.split_clock(cell)
    return day, time_cell or clock


def _with_years(yearless: dict[int, str], order: DateOrder | None, year: int) -> dict[int, str]:
    """Give dates a year: `year` for the oldest, and the next where the dates start again."""
    order = "mdy" if order == "ymd" else order
    rows = []
    for line, text in yearless.items():
        try:
            rows.append((line, dates.read_date(text, order).day, dates.split_clock(text)[1]))
        except Refusal:
            continue  # it is listed with the other bad rows
    if _runs_backwards([day for _, day, _ in rows]):
        rows.reverse()
    texts = {}
    previous = None
    for line, day, clock in rows:
        step = (day - (previous or day)).days
        if step < -_LATE_ENTRY:
            year += 1
        elif step > _YEAR - _LATE_ENTRY:  # a late entry from before New Year
            year -= 1
        texts[line] = f"{year}-{day:%m-%d} {clock}".strip()
        previous = day
    return texts


def _runs_backwards(days: Sequence[date]) -> bool:
    steps_back = [(a - b).days % _YEAR for a, b in pairwise(days) if a != b]
    return sum(step <= _USUAL_GAP for step in steps_back) * 2 > len(steps_back)
