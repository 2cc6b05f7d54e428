"""The board, inactivity, and the month's king."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from sqlite_utils import Database

from rating.calendar import FIRST_YEAR, Month
from rating.match import Player
from rating.rounding import tenths, whole
from rating.rules import Rules, idle_penalty
from rating.store import ladders, ratings
from rating.store.ladders import Ladder
from rating.store.ratings import Gain, Record

_FIRST_MONTH = Month(FIRST_YEAR - 1, 1)


class Standing(NamedTuple):
    rank: int
    record: Record
    penalty: float
    provisional: bool

    @property
    def player(self) -> Player:
        return self.record.player

    @property
    def shown(self) -> float:
        return self.record.rating - self.penalty


def shared_ranks(descending: Iterable[float]) -> list[int]:
    """Equal values share a rank, and the next rank is skipped: 1, 2, 2, 4."""
    first_place: dict[float, int] = {}
    return [first_place.setdefault(value, place) for place, value in enumerate(descending, 1)]


def rank(records: Iterable[Record], rules: Rules, now: datetime) -> list[Standing]:
    rows = [(r, idle_penalty(rules, now - r.last_played)) for r in records if r.active]
    rows.sort(key=lambda row: (row[1] - row[0].rating, row[0].player.name.casefold()))
    ranks = shared_ranks(whole(record.rating - penalty) for record, penalty in rows)
    return [
        Standing(place, record, penalty, record.matches < rules.provisional)
        for place, (record, penalty) in zip(ranks, rows, strict=True)
    ]


def leaders(records: Iterable[Record], rules: Rules, now: datetime) -> list[Player]:
    """Who is ranked first. Every report asks, so this ranks only those who could be."""
    contenders, best = [], -math.inf
    for record in sorted(records, key=attrgetter("rating"), reverse=True):
        if record.rating < best - 1:
            break
        if record.active:
            contenders.append(record)
            best = max(best, record.rating - idle_penalty(rules, now - record.last_played))
    return [standing.player for standing in rank(contenders, rules, now) if standing.rank == 1]


def board(db: Database, ladder: Ladder, now: datetime) -> list[Standing]:
    """Every active player who has a match, by shown rating."""
    return rank(ratings.records(db, ladder), ladders.rulebook(db, ladder).at(now), now)


def place_of(player: Player | None, standings: Iterable[Standing]) -> Standing | None:
    return next((standing for standing in standings if standing.player == player), None)


def real_ratings(
    db: Database, ladder: Ladder, players: Iterable[Player], now: datetime
) -> dict[Player, float]:
    """What each would bring to a match now: no penalty, and the starting rating if they are new."""
    start = ladders.rulebook(db, ladder).at(now).start
    known = {record.player: record.rating for record in ratings.records(db, ladder)}
    return {player: known.get(player, start) for player in players}


def crowned(race: Sequence[Gain]) -> list[Gain]:
    """The leaders of a month's race. Sums equal to one decimal share the crown."""
    return [gain for gain in race if tenths(gain.points) == tenths(race[0].points)]


def kings(
    db: Database, ladder: Ladder, now: datetime, since: Month = _FIRST_MONTH
) -> dict[Month, list[Gain]]:
    """The kings of the months that have ended, oldest first."""
    months = ratings.top_gains(db, ladder, since, Month.of(now, ladder.zone))
    return {month: crowned(best) for month, best in months.items()}
