"""The house bonuses. Rating, every explanation and `rules set` follow from this one table."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class PlayerResult(NamedTuple):
    """A match's score and the sizes of its sides, as seen from one side."""

    scored: int
    conceded: int
    players: int = 1
    opponents: int = 1

    @property
    def margin(self) -> int:
        return abs(self.scored - self.conceded)


@dataclass(frozen=True)
class Bonus:
    """A multiplier on a side's change."""

    name: str
    multipliers: tuple[float, ...]  # a new ladder's, a step each; the last holds for any above it
    step: Callable[[PlayerResult], int]  # the one that a side earns, from 1; 0 or less is none
    applies: str  # in words, for `formula`
    example: PlayerResult
    emoji: str = ""
    began: date | None = None  # a new ladder has it off until then


BONUSES = [
    Bonus(
        "egg",
        (1.25,),
        step=lambda side: side.margin > 0 and 0 in (side.scored, side.conceded),
        applies="For every player, when the losers score no goal",
        example=PlayerResult(10, 0),
        emoji="🥚",
    ),
    Bonus(
        "margin",
        (1.2, 1.3, 1.4, 1.5),
        step=lambda side: side.margin - 1,
        applies="For every player, for a win by 2, 3, 4, and 5 or more",
        example=PlayerResult(10, 7),
        began=date(2026, 6, 12),
    ),
    Bonus(
        "solo",
        (1.5,),
        step=lambda side: side.players < side.opponents,  # so a 1v2 is not zero-sum
        applies="For the lone player in a 1v2, win or lose; the pair moves as usual",
        example=PlayerResult(10, 9, opponents=2),
    ),
]
