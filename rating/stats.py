"""Careers and rivalries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import compress
from typing import NamedTuple, TypeVar

from rating.calendar import Month
from rating.entry import Entry
from rating.match import Player, Side

ENOUGH_GAMES = 5  # before someone is called a best partner or a nemesis
FORM_LENGTH = 5

Key = TypeVar("Key")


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
        earlier = self.results.rstrip(self.results[-1])
        return self.results.removeprefix(earlier)

    def longest(self, result: str) -> int:
        return max(map(len, re.findall(f"{result}+", self.results)), default=0)


class Appearance(NamedTuple):
    """A match's score and rating change, as seen by one of its players."""

    number: int
    scored: int
    conceded: int
    change: float
    opponent_ids: tuple[int | None, ...]


class Showing(NamedTuple):
    """The totals of some of a player's matches."""

    results: str  # W, L or D for each, oldest first
    points: float
    scored: int
    conceded: int

    @classmethod
    def of(cls, played: Sequence[Appearance]) -> "Showing":
        return cls(
            results="".join(result_letter(one.scored, one.conceded) for one in played),
            points=sum(one.change for one in played),
            scored=sum(one.scored for one in played),
            conceded=sum(one.conceded for one in played),
        )

    @property
    def balance(self) -> Balance:
        return Balance.of(self.results)


@dataclass(frozen=True)
class Rivalry:
    against: Showing
    together: Showing
    latest: list[Entry]


class Partnership(NamedTuple):
    players: Side
    balance: Balance
    points: float  # that each of them won in their matches together


def result_letter(scored: int, conceded: int) -> str:
    if scored == conceded:
        return "D"
    return "W" if scored > conceded else "L"


def standout(
    others: Sequence[Key | None], results: str, direction: int
) -> tuple[Key, Balance] | None:
    """Find the partner or opponent with whom the results are best (+1), or worst (-1)."""
    won = Counter(compress(others, map("W".__eq__, results)))
    drawn = Counter(compress(others, map("D".__eq__, results)))
    balances = []
    for key, games in Counter(others).items():
        if key is None or games < ENOUGH_GAMES:
            continue
        lost = games - won[key] - drawn[key]
        if direction * (won[key] - lost) > 0:
            balances.append((key, Balance(won[key], lost, drawn[key])))
    return max(balances, key=lambda row: (direction * row[1].share, row[1].games), default=None)
