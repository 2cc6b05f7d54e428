"""A file's matches and the log's, as lines that can be compared."""

from collections.abc import Sequence
from datetime import datetime, time
from itertools import count
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.sheets.lines import Line, Seats, Stored
from rating.calendar import NOON, from_micros
from rating.ladder import Ladder
from rating.match import Match, Side
from rating.store import imports, people
from rating.store.imports import Row


def _line(moment: datetime, a: Seats, b: Seats, goals_a: int, goals_b: int) -> Line:
    minute = datetime.combine(moment.date(), time(moment.hour, moment.minute))
    if minute.time() == time() and not moment.second:  # a bare date that was saved again
        minute = datetime.combine(minute.date(), NOON)
    if a <= b:
        return Line(minute, moment.second, (a, b), (goals_a, goals_b))
    return Line(minute, moment.second, (b, a), (goals_b, goals_a))


def lines_of(db: Database, ladder: Ladder, games: Sequence[Match]) -> list[Line]:
    newcomers = count(-1, -1)
    players = {player.key: player for match in games for player in match.players}
    ids = {key: people.row_id(db, ladder, p) or next(newcomers) for key, p in players.items()}

    def seats(side: Side) -> Seats:
        return tuple(sorted([ids[player.key] for player in side]))

    return [
        _line(
            m.played_at.astimezone(ladder.zone),
            seats(m.side_a),
            seats(m.side_b),
            m.goals_a,
            m.goals_b,
        )
        for m in games
    ]


def stored_lines(db: Database, ladder: Ladder, *, by_import: bool = False) -> list[Stored]:
    """The log as the comparison wants it. With `by_import`, each import is a sheet of its own."""
    by_id = {one.id: one for one in imports.every(db, ladder)}
    ends = people.link_ends(db)

    def seats(first: int, second: int | None) -> Seats:
        first = ends.get(first, first)
        return tuple(sorted((first, ends.get(second, second)))) if second else (first,)

    def line(row: Row, zone: ZoneInfo) -> Line:
        played_at, a1, a2, b1, b2, goals_a, goals_b = row
        moment = from_micros(played_at).astimezone(zone)
        return _line(moment, seats(a1, a2), seats(b1, b2), goals_a, goals_b)

    stored = []
    for match in imports.stored_matches(db, ladder):
        versions = [line(row, ladder.zone) for row in match.versions]
        origin = by_id[match.import_id] if match.import_id else None
        if not origin:
            stored.append(
                Stored(match.number, None, False, versions, match.is_corrected, match.is_undone)
            )
            continue
        if origin.zone != ladder.zone:  # the file still says what it said then
            versions.insert(0, line(match.versions[0], origin.zone))
        if match.versions[0][0] == match.entered_at:  # today's bare date, before noon
            noon = datetime.combine(versions[0].minute.date(), NOON)
            versions.insert(0, versions[0]._replace(minute=noon, second=0))
        sheet = origin.number if by_import else origin.sheet
        stored.append(
            Stored(
                match.number,
                sheet,
                origin.is_undated,
                versions,
                match.is_corrected,
                match.is_undone,
            )
        )
    return stored
