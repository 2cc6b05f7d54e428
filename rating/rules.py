"""The house rules, and what they make of one match."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from rating.bonuses import Bonus, PlayerResult
from rating.closures import Closures
from rating.elo import DRAW, LOSS, WIN, expected_score, rating_change

Earned = tuple[tuple[Bonus, float], ...]  # each bonus that applies, with its multiplier


@dataclass(frozen=True)
class Rules:
    """Every rule's value at one instant."""

    start: float
    k: float
    idle_days: float
    idle_penalty: float
    provisional: float
    multipliers: dict[Bonus, tuple[float, ...]]
    closures: Closures

    @cached_property
    def idle_period(self) -> timedelta:
        return timedelta(days=self.idle_days)

    def penalty(self, last_played: datetime, now: datetime) -> float:
        return idle_penalty(self, self.closures.open_time(last_played, now))

    def play_by(self, last_played: datetime) -> datetime:
        """Return the last moment at which a player is still free of the idle penalty."""
        return self.closures.deadline(last_played, self.idle_period)

    @cached_property
    def _earned(self) -> dict[tuple[int, ...], Earned]:
        return {}  # a replay meets the same few scores again and again

    def earned(self, *result: int) -> Earned:
        """Return the bonuses that a side earns. `result` is the fields of a `PlayerResult`."""
        if result not in self._earned:
            self._earned[result] = self._bonuses_for(PlayerResult(*result))
        return self._earned[result]

    def _bonuses_for(self, result: PlayerResult) -> Earned:
        earned = []
        for bonus, multipliers in self.multipliers.items():
            step = min(bonus.step(result), len(multipliers))
            if step > 0 and multipliers[step - 1] != 1:
                earned.append((bonus, multipliers[step - 1]))
        return tuple(earned)


class Breakdown(NamedTuple):
    """Every number between a score and the points it moves.

    A tuple rather than a dataclass, because a replay makes one for each match in the log.
    """

    mean_a: float
    mean_b: float
    expected_a: float
    actual_a: float
    k: float
    bonuses_a: Earned
    bonuses_b: Earned
    change_a: float  # for each player of the side
    change_b: float

    def turned(self) -> "Breakdown":
        """The same match, with side B as side A."""
        return Breakdown(
            mean_a=self.mean_b,
            mean_b=self.mean_a,
            expected_a=1 - self.expected_a,
            actual_a=1 - self.actual_a,
            k=self.k,
            bonuses_a=self.bonuses_b,
            bonuses_b=self.bonuses_a,
            change_a=self.change_b,
            change_b=self.change_a,
        )


def rate(
    rules: Rules, side_a: Sequence[float], side_b: Sequence[float], goals_a: int, goals_b: int
) -> Breakdown:
    """Rate one match between two sides, given as their players' ratings."""
    size_a = len(side_a)
    size_b = len(side_b)
    mean_a = sum(side_a) / size_a
    mean_b = sum(side_b) / size_b
    expected = expected_score(mean_a, mean_b)
    if goals_a > goals_b:
        actual = WIN
    elif goals_a < goals_b:
        actual = LOSS
    else:
        actual = DRAW

    bonuses_a = rules.earned(goals_a, goals_b, size_a, size_b)
    bonuses_b = rules.earned(goals_b, goals_a, size_b, size_a)
    change_a = rating_change(expected, actual, rules.k)
    change_b = -change_a
    for _, multiplier in bonuses_a:
        change_a *= multiplier
    for _, multiplier in bonuses_b:
        change_b *= multiplier
    return Breakdown(
        mean_a, mean_b, expected, actual, rules.k, bonuses_a, bonuses_b, change_a, change_b
    )


def idle_penalty(rules: Rules, idle: timedelta) -> float:
    """Each full period without a match costs one penalty. Exactly one period is still free."""
    period = rules.idle_period
    return idle // period * rules.idle_penalty if idle > period else 0.0
