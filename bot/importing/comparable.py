"""A file's matches and the log's, as rows that can be compared."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import count

from sqlite_utils import Database

from bot.importing import store
from bot.importing.comparison import WALL_CLOCK, ComparableRow, Stored
from rating.calendar import NOON, from_micros
from rating.ladder import Ladder
from rating.match import Match
from rating.store import people


def _comparable(moment: datetime, a: Iterable[int], b: Iterable[int], *goals: int) -> ComparableRow:
    # A bare date that was saved again is at midnight.
    clock = NOON if moment.time() == time() else time(moment.hour, moment.minute)
    minute = datetime.combine(moment.date(), clock, WALL_CLOCK)
    first, second = tuple(sorted(a)), tuple(sorted(b))
    if first <= second:
        return ComparableRow(minute, (first, second), goals, moment.second)
    return ComparableRow(minute, (second, first), goals[::-1], moment.second)


def rows_of_file(db: Database, ladder: Ladder, games: Sequence[Match]) -> Iterator[ComparableRow]:
    newcomers = count(-1, -1)
    players = {player for match in games for player in match.players}
    ids = {player.key: people.row_id(db, ladder, player) or next(newcomers) for player in players}
    for match in games:
        a = [ids[player.key] for player in match.side_a]
        b = [ids[player.key] for player in match.side_b]
        yield _comparable(
            match.played_at.astimezone(ladder.zone), a, b, match.goals_a, match.goals_b
        )


def rows_of_log(db: Database, ladder: Ladder) -> Iterator[Stored]:
    by_id = {one.id: one for one in store.every(db, ladder)}
    ends = people.link_ends(db)
    for match in store.stored_matches(db, ladder):
        origin = by_id.get(match.import_id)
        # If the zone has changed, the file still says what it said in the old one.
        zones = dict.fromkeys([origin.zone if origin else ladder.zone, ladder.zone])
        versions = []
        for played_at, a1, a2, b1, b2, *goals in match.versions:
            a = [ends.get(id_, id_) for id_ in (a1, a2) if id_]
            b = [ends.get(id_, id_) for id_ in (b1, b2) if id_]
            for zone in zones:
                moment = from_micros(played_at).astimezone(zone)
                if origin and played_at == match.entered_at:  # today's bare date, before noon
                    versions.append(_comparable(datetime.combine(moment, NOON), a, b, *goals))
                versions.append(_comparable(moment, a, b, *goals))
        if origin and origin.is_undated:
            versions = [row.undated for row in versions] + versions
        yield Stored(match, origin, versions)
