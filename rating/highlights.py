"""What stands out in a run of matches."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rating.elo import expected_score
from rating.entry import Entry
from rating.match import Player
from rating.rounding import tenths

UPSET = 1 / 3  # a win from a chance under this


class Best(NamedTuple):
    """Those who share the top figure."""

    players: list[Player]
    figure: float


def best(figures: Mapping[Player, float]) -> Best | None:
    """Those with the highest figure, or None if it is not above zero."""
    top = max(map(tenths, figures.values()), default=0)
    if top <= 0:
        return None
    return Best([player for player, figure in figures.items() if tenths(figure) == top], top)


def gains(played: Sequence[Entry]) -> dict[Player, float]:
    sums: dict[Player, float] = defaultdict(float)
    for entry in played:
        for player in entry.match.players:
            sums[player] += entry.change_for(player)
    return sums


def games(played: Sequence[Entry]) -> Counter[Player]:
    return Counter(player for entry in played for player in entry.match.players)


def winners_chance(entry: Entry) -> float | None:
    if entry.match.is_draw:
        return None
    a, b = (sum(side) / len(side) for side in (entry.before_a, entry.before_b))
    if entry.match.goals_a > entry.match.goals_b:
        return expected_score(a, b)
    return expected_score(b, a)


def biggest_upset(played: Sequence[Entry]) -> tuple[Entry, float] | None:
    upsets = ((e, chance) for e in played if (chance := winners_chance(e)) and chance < UPSET)
    return min(upsets, key=lambda upset: upset[1], default=None)
