"""The board, inactivity, and the month's king."""

import math
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from rating.match import Player
from rating.rounding import tenths, whole
from rating.rules import Rules


class Record(NamedTuple):
    """Where a player stands after their latest match or set rating."""

    player: Player
    active: bool  # neither deactivated nor retired
    rating: float
    won: int
    lost: int
    drawn: int
    last_played: datetime  # or, for someone with no match, when their rating was set from
    away_until: datetime | None = None
    away_from: datetime | None = None

    @property
    def matches(self) -> int:
        return self.won + self.lost + self.drawn

    def has_holiday(self, now: datetime) -> bool:
        """A holiday counts both while the player is away, and before it begins."""
        return self.away_until is not None and now < self.away_until

    def has_holiday_ahead(self, now: datetime) -> bool:
        return self.away_from is not None and now < self.away_from

    def is_away(self, now: datetime) -> bool:
        return self.has_holiday(now) and not self.has_holiday_ahead(now)


class Gain(NamedTuple):
    """A player's sum of changes in a period."""

    player: Player
    points: float
    matches: int
    won: int = 0  # left out where only a crown is wanted


class Place(NamedTuple):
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


def shared_ranks(descending: Iterable[Hashable]) -> list[int]:
    """Equal values share a rank, and the next rank is skipped: 1, 2, 2, 4."""
    first_place: dict[Hashable, int] = {}
    return [first_place.setdefault(value, place) for place, value in enumerate(descending, 1)]


def rank(records: Iterable[Record], rules: Rules, now: datetime) -> list[Place]:
    def highest_shown_first(row: tuple[Record, float]) -> tuple[float, str]:
        record, penalty = row
        return penalty - record.rating, record.player.name.casefold()

    rows = [(r, rules.penalty(r.last_played, now)) for r in records if r.active]
    rows.sort(key=highest_shown_first)
    ranks = shared_ranks(whole(record.rating - penalty) for record, penalty in rows)
    return [
        Place(number, record, penalty, 0 < record.matches < rules.provisional)
        for number, (record, penalty) in zip(ranks, rows, strict=True)
    ]


def leaders(best_first: Iterable[Record], rules: Rules, now: datetime) -> list[Player]:
    """Find who is ranked first. Only the records that could be are read, by real rating."""
    contenders = []
    best = -math.inf
    for record in best_first:
        if record.rating < best - 1:
            break
        if record.active:
            contenders.append(record)
            best = max(best, record.rating - rules.penalty(record.last_played, now))
    return [place.player for place in rank(contenders, rules, now) if place.rank == 1]


def place_of(player: Player | None, board: Iterable[Place]) -> Place | None:
    key = player and player.key
    return next((place for place in board if place.record.player.key == key), None)


def crowned(race: Sequence[Gain]) -> list[Gain]:
    """The leaders of a month's race. Sums equal to one decimal share the crown."""
    return [gain for gain in race if tenths(gain.points) == tenths(race[0].points)]
