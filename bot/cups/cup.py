"""Cups, and how their sides are seeded. A side is known by its seed, from 0 for the strongest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from statistics import fmean
from typing import Literal

from bot.base.reply import Subject
from rating.match import Player, Side

Format = Literal["knockout", "league"]
Pairing = Literal["singles", "pairs", "drawn"]

SIDES: dict[Format, range] = {"knockout": range(2, 65), "league": range(3, 17)}
MAX_NAME = 40


@dataclass(frozen=True)
class Cup:
    name: str
    format: Format
    pairing: Pairing
    organiser: Player
    made_at: datetime
    id: int = 0  # until it is stored
    state: Literal["open", "running", "finished", "cancelled"] = "open"
    entrants: tuple[Side, ...] = ()  # in the order that they joined
    sides: tuple[Side, ...] = ()  # the draw by seed, and then any latecomers
    drawn_at: datetime | None = None  # unknown for the cups of earlier releases
    latecomers: int = 0
    byes_taken: tuple[int, ...] = ()  # in a knockout, the seed whose bye each latecomer took
    withdrawn: tuple[int, ...] = ()
    finished_at: datetime | None = None  # when a league was ranked as it stood
    # The time of a finish before format 5, when head to head broke a tie even if not all had met.
    partial_tie_break_at: datetime | None = None
    reminded_at: datetime | None = None
    # These three and the finished state are derived. They are kept to tell what a change has done.
    counted: tuple[int, ...] = ()  # the ids of the results
    winners: tuple[int, ...] = ()
    ended_at: datetime | None = None

    @property
    def players(self) -> Side:
        return tuple(player for side in self.sides or self.entrants for player in side)

    @property
    def subject(self) -> Subject:
        return Subject("cup", self.id)

    @property
    def reserves(self) -> list[Player]:
        """The entrants whom the draw left without a side."""
        return [player for side in self.entrants for player in side if player not in self.players]

    @property
    def is_current(self) -> bool:
        return self.state in ("open", "running")

    @property
    def is_drawn(self) -> bool:
        return bool(self.sides)

    @property
    def is_knockout(self) -> bool:
        return self.format == "knockout"

    @property
    def is_entered_in_pairs(self) -> bool:
        return self.pairing == "pairs"

    @property
    def entrants_per_side(self) -> int:
        return 2 if self.pairing == "drawn" else 1

    @property
    def sides_entered(self) -> int:
        """How many whole sides a draw would make now."""
        return len(self.entrants) // self.entrants_per_side

    def was_drawn_after(self, moment: datetime) -> bool:
        return moment < (self.drawn_at or self.made_at)

    def partners_of(self, player: Player) -> Side:
        theirs = (side for side in self.sides or self.entrants if player in side)
        return tuple(other for side in theirs for other in side if other != player)

    def is_latest_latecomer(self, players: Sequence[Player]) -> bool:
        return self.latecomers > 0 and {*players} <= {*self.sides[-1]}

    def seed_of(self, player: Player) -> int | None:
        return next((seed for seed, side in enumerate(self.sides) if player in side), None)


def seeded_sides(
    entrants: Sequence[Side], pairing: Pairing, ratings: Mapping[Player, float], dice: Random
) -> list[Side]:
    """The draw's sides, strongest first. If drawn pairs leave one over, it is the last to join."""
    sides = list(entrants)
    if pairing == "drawn":
        half = len(sides) // 2
        ranked = sorted(sides[: 2 * half], key=lambda side: -ratings[side[0]])
        weaker = dice.sample(ranked[half:], half)
        sides = [strong + weak for strong, weak in zip(ranked, weaker, strict=False)]
    return sorted(sides, key=lambda side: -fmean(ratings[player] for player in side))
