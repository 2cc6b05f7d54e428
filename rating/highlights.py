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


def eggs(played: Sequence[Entry]) -> tuple[int, Best | None]:
    """How many there were, and who gave most."""
    wins = (entry.match.winners_first() for entry in played)
    given = [match.side_a for match in wins if match.goals_a > match.goals_b == 0]
    return len(given), best(Counter(player for side in given for player in side))


def longest_streak(played: Sequence[Entry]) -> Best | None:
    running: Counter[Player] = Counter()
    longest: Counter[Player] = Counter()
    for match in (entry.match.winners_first() for entry in played):
        for player in match.players:
            has_won = player in match.side_a and not match.is_draw
            running[player] = running[player] + 1 if has_won else 0
            longest[player] = max(longest[player], running[player])
    return best(longest)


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
