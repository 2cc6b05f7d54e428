"""The house rules, and what they make of one match."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from rating.elo import DRAW, LOSS, WIN, expected_score, rating_change


@dataclass(frozen=True, slots=True)
class Rules:
    """Every rule's value at one instant."""

    start: float
    k: float
    solo: float
    egg: float
    margin: tuple[float, ...]  # for a win by 2, by 3, …; the last holds for any wider win
    idle_days: float
    idle_penalty: float
    provisional: float

    @property
    def idle_period(self) -> timedelta:
        return timedelta(days=self.idle_days)


class Breakdown(NamedTuple):
    """Every number between a score and the points it moves. A bonus that does not apply is 1.

    A tuple rather than a dataclass, because a replay makes one for each match in the log.
    """

    mean_a: float
    mean_b: float
    expected_a: float
    actual_a: float
    k: float
    egg: float
    margin: float
    solo_a: float
    solo_b: float
    change_a: float  # for each player of the side
    change_b: float


def rate(
    rules: Rules, side_a: Sequence[float], side_b: Sequence[float], goals_a: int, goals_b: int
) -> Breakdown:
    """Rate one match between two sides, given as their players' ratings."""
    size_a, size_b = len(side_a), len(side_b)
    mean_a, mean_b = sum(side_a) / size_a, sum(side_b) / size_b
    expected = expected_score(mean_a, mean_b)
    actual = WIN if goals_a > goals_b else LOSS if goals_a < goals_b else DRAW

    lead = abs(goals_a - goals_b)
    egg = rules.egg if lead and not (goals_a and goals_b) else 1.0
    margin = rules.margin[min(lead - 1, len(rules.margin)) - 1] if lead > 1 else 1.0
    # Only the lone player is multiplied, so a 1v2 is not zero-sum.
    solo_a = rules.solo if size_a < size_b else 1.0
    solo_b = rules.solo if size_b < size_a else 1.0

    moved = rating_change(expected, actual, rules.k) * egg * margin
    change_a, change_b = moved * solo_a, -moved * solo_b
    return Breakdown(
        mean_a, mean_b, expected, actual, rules.k, egg, margin, solo_a, solo_b, change_a, change_b
    )


def idle_penalty(rules: Rules, idle: timedelta) -> float:
    """One penalty for each full period without a match. Exactly one period is still free."""
    period = rules.idle_period
    return idle // period * rules.idle_penalty if idle > period else 0.0
