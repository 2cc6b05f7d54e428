"""Careers and rivalries. All are read from the log, so corrections flow into them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from sqlite_utils import Database

from rating import standings
from rating.calendar import Month
from rating.match import Player
from rating.store import matches, people, player_history, ratings
from rating.store.instants import from_micros
from rating.store.ladders import Ladder
from rating.store.matches import Entry
from rating.store.player_history import Appearance

ENOUGH_GAMES = 5  # before someone is called a best partner or a nemesis
FORM_LENGTH = 5


class Balance(NamedTuple):
    won: int = 0
    lost: int = 0
    drawn: int = 0

    @classmethod
    def of(cls, results: Iterable[str]) -> "Balance":
        counts = Counter(results)
        return cls(counts["W"], counts["L"], counts["D"])

    @property
    def games(self) -> int:
        return self.won + self.lost + self.drawn

    @property
    def share(self) -> float:
        return (self.won + self.drawn / 2) / self.games


@dataclass(frozen=True)
class Career:
    rating: float
    peak: float  # the highest rating after a match
    peak_at: datetime
    results: str  # W, L or D for each match, oldest first
    eggs_given: int
    eggs_taken: int
    best_partner: tuple[Player, Balance] | None
    nemesis: tuple[Player, Balance] | None
    crowns: list[Month]

    @property
    def streak(self) -> str:
        """The run of equal results that is still going."""
        return self.results[len(self.results.rstrip(self.results[-1])) :]

    def longest(self, result: str) -> int:
        return max(map(len, re.findall(f"{result}+", self.results)), default=0)


@dataclass(frozen=True)
class Rivalry:
    against: Balance
    together: Balance
    goals: tuple[int, int]  # in the matches against each other
    latest: list[Entry]


def result_letter(scored: int, conceded: int) -> str:
    return "W" if scored > conceded else "L" if scored < conceded else "D"


def _results(games: Iterable[Appearance]) -> str:
    return "".join([result_letter(game.scored, game.conceded) for game in games])


def career(db: Database, ladder: Ladder, player: Player, now: datetime) -> Career | None:
    player_id = people.row_id(db, ladder, player)
    games = player_history.appearances(db, ladder, player_id)
    if not games:
        return None
    (tally,) = ratings.resume(db, ladder, Month.of(now, ladder.zone), [player_id]).values()
    results = _results(games)
    partners = Counter(zip(map(attrgetter("partner"), games), results, strict=True))
    opponents = Counter(zip(map(attrgetter("opponent"), games), results, strict=True))
    opponents.update(zip(map(attrgetter("other_opponent"), games), results, strict=True))
    return Career(
        rating=tally.rating,
        peak=tally.peak,
        peak_at=from_micros(tally.peak_at),
        results=results,
        eggs_given=sum(game.conceded == 0 < game.scored for game in games),
        eggs_taken=sum(game.scored == 0 < game.conceded for game in games),
        best_partner=_standout(db, partners, direction=+1),
        nemesis=_standout(db, opponents, direction=-1),
        crowns=[
            month
            for month, crown in standings.kings(db, ladder, now).items()
            if any(gain.player == player for gain in crown)
        ],
    )


def _standout(
    db: Database, results: Counter[tuple[int | None, str]], direction: int
) -> tuple[Player, Balance] | None:
    """Whoever goes with the most winning record (+1), or the most losing one (-1)."""
    balances = {
        id_: Balance(
            results.get((id_, "W"), 0), results.get((id_, "L"), 0), results.get((id_, "D"), 0)
        )
        for id_ in sorted({id_ for id_, _ in results if id_})
    }
    edges = {
        id_: (direction * (balance.share - 0.5), balance.games)
        for id_, balance in balances.items()
        if balance.games >= ENOUGH_GAMES
    }
    best = max(edges, key=edges.__getitem__, default=None)
    if best is None or edges[best][0] <= 0:
        return None
    return people.by_row_id(db, [best])[best], balances[best]


def rivalry(db: Database, ladder: Ladder, player: Player, other: Player) -> Rivalry:
    """Two players' record against and with each other, from the first one's side."""
    player_id, other_id = (people.row_id(db, ladder, person) for person in (player, other))
    games = player_history.appearances(db, ladder, player_id, other_id) if other_id else []
    against = [game for game in games if game.partner != other_id]
    latest = matches.numbered(db, ladder, (game.number for game in games[-FORM_LENGTH:]))
    return Rivalry(
        against=Balance.of(_results(against)),
        together=Balance.of(_results(game for game in games if game.partner == other_id)),
        goals=(sum(game.scored for game in against), sum(game.conceded for game in against)),
        latest=sorted(latest, key=lambda e: (e.match.played_at, e.number), reverse=True),
    )


def rating_curve(db: Database, ladder: Ladder, player: Player) -> list[tuple[datetime, float]]:
    return player_history.ratings(db, ladder, people.row_id(db, ladder, player))


def race_curves(
    db: Database, ladder: Ladder, month: Month, leaders: int
) -> dict[Player, list[tuple[datetime, float]]]:
    """The running sums of the month's leaders, from zero at its start."""
    start, end = month.span(ladder.zone)
    curves = {gain.player: [(start, 0.0)] for gain in ratings.gains(db, ladder, month)[:leaders]}
    for player, curve in curves.items():
        for entry in matches.between(db, ladder, start, end - timedelta.resolution, player):
            curve.append((entry.match.played_at, curve[-1][1] + entry.change_for(player)))
    return curves
