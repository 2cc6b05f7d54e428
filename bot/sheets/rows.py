"""One row to its matches."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal
from bot.sheets import cells, dates, export
from bot.sheets.cells import Score
from bot.sheets.dates import Order, Written
from bot.sheets.layout import Layout, Source
from bot.sheets.names import Naming
from bot.sheets.recognition import Columns
from bot.sheets.table import Row
from bot.sheets.winner_column import verdict_reader
from rating.calendar import FIRST_YEAR, played_at
from rating.match import ACCOUNT_ID, GUEST, Match, Player, Side, fold, guest, tidy
from rating.scores import games_won

# A lone cell like this is a match with the wrong separators, not a subtitle.
_UNSPLIT_MATCH = re.compile(r"(?:[,;\t|][^,;\t|]*){3}|\b(?:vs?|beat)\b.*\d")


class Found(NamedTuple):
    """A match, as read from a row."""

    line: int
    match: Match
    is_to_the_second: bool


def row_reader(
    layout: Layout, naming: Naming, order: Order | None, zone: ZoneInfo, now: datetime
) -> Callable[[Row, str, bool], list[Found]]:
    """A function that reads or refuses a row, given its date and whether its time is another's."""
    read_a = _side_reader(layout, layout.side_a, naming)
    read_b = _side_reader(layout, layout.side_b, naming)
    score_cells = picker(layout.all_scores)
    scores_in = cache(partial(_scores, layout))
    agreed = verdict_reader(layout)
    width = len(layout.header.cells) if layout.header else None

    def read(row: Row, date_text: str, is_untimed: bool) -> list[Found]:
        if width and any(row.cells[width:]):
            raise Refusal(f"It has {len(row.cells)} cells, and the header has {width}.")
        written = dates.read_date(date_text, order)
        a = read_a(row)
        b = read_b(row)
        scores = scores_in(score_cells(row))
        if agreed and len(scores) == 1:
            scores = [agreed(row, a, b, scores[0])]
        elif agreed:  # the winner is the one of most games
            won = games_won(scores)
            scores = scores if agreed(row, a, b, won) == won else _turned(scores)
        played = _instant(written, zone, now)
        is_exact = written.is_to_the_second and not is_untimed
        return [Found(row.line, Match(a, b, *score, played), is_exact) for score in scores]

    return read


def picker(sources: Sequence[Source]) -> Callable[[Row], tuple[str, ...]]:
    """A function that gives a row's cells in these columns, and fixed values as they are."""

    def pick(row: Row) -> tuple[str, ...]:
        return tuple(row.cell(source) if isinstance(source, int) else source for source in sources)

    if not all(isinstance(source, int) for source in sources):
        return pick
    # The same, several times faster. The spare cell makes it a tuple even for one column.
    getter = itemgetter(*sources, 0)
    needed = max(map(int, sources))
    return lambda row: getter(row.cells)[:-1] if len(row.cells) > needed else pick(row)


def is_remark(row: Row, layout: Layout) -> bool:
    """Whether a row is no match: a header, a comment, a subtitle, a total or empty formulas."""
    filled = [cell for cell in row.cells if cell]
    is_header = layout.header is not None and row.cells == layout.header.cells
    is_comment = re.match(r"#(?: |$)", filled[0])
    if is_header or is_comment:
        return True
    if len(filled) == 1:
        return not _UNSPLIT_MATCH.search(filled[0][:200])
    names = [row.cell(column) for column in layout.side_a + layout.side_b if row.cell(column)]
    if fold(filled[0]).rstrip(":") in ("total", "totals", "sum"):
        return len(names) < 2
    score_columns = [source for source in layout.all_scores if isinstance(source, int)]
    return not names and not any(map(row.cell, score_columns))


def _instant(written: Written, zone: ZoneInfo, now: datetime) -> datetime:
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
    return any(isinstance(source, int) and not cells.is_nobody(text) for text, source in pairs)


def _game_scores(texts: tuple[str, ...]) -> list[Score]:
    if len(texts) == 1:
        return cells.read_scores(texts[0])
    return [(cells.read_goals(texts[0]), cells.read_goals(texts[1]))]


def _turned(scores: list[Score]) -> list[Score]:
    return [(b, a) for a, b in scores]


def _side_reader(layout: Layout, columns: Columns, naming: Naming) -> Callable[[Row], Side]:
    labels = [fold(layout.label(column)) for column in columns]
    headings = [fold(cell) for cell in layout.header.cells] if layout.header else []
    is_export = all(label in export.SEATS and f"{label}_id" in headings for label in labels)
    ids = [headings.index(f"{label}_id") for label in labels] if is_export else []

    named = cache(_named)
    exported = cache(_exported)
    pick = picker([*columns, *ids])

    @cache
    def side(texts: tuple[str, ...]) -> Side:
        if is_export:
            players = list(filter(None, map(exported, texts, texts[len(columns) :])))
        else:
            names = map(naming.name, texts) if len(texts) > 1 else naming.partners(texts[0])
            players = list(filter(None, map(named, names)))
        by_key = {player.key: player for player in players}  # a name twice is a solo player
        return tuple(by_key.values())

    return lambda row: side(pick(row))


def _named(name: str) -> Player | None:
    """The guest of that name, or None for a cell that stands for nobody."""
    bare = name.strip().removeprefix(GUEST).removeprefix("@")
    if set(bare) == {"?"}:
        raise Refusal("A player is unknown (?).")
    if cells.SPREADSHEET_ERROR.fullmatch(bare):
        raise Refusal(f"A player's cell holds the error {bare}")
    if cells.is_nobody(bare):
        return None
    if cells.HALF_A_SIDE.search(bare):
        raise Refusal(f"“{bare[:40]}” lacks a partner's name.")
    return guest(bare)


def _exported(cell: str, id_: str) -> Player | None:
    name = export.unguarded(cell)
    if not id_:
        return guest(name) if name else None
    if not re.fullmatch(ACCOUNT_ID, id_):
        raise Refusal(f"“{id_[:40]}” is not a Slack id.")
    return Player(id_, tidy(name) or id_)
