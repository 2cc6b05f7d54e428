"""Matches not yet played: what is at stake, and which line-ups are fair."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import fmean

from rating.errors import BadPlayerCount
from rating.match import Match, Player, Side, sides_of
from rating.rules import Breakdown, Rules, rate
from rating.scores import USUAL_GOALS

FEWEST_PLAYERS = 3
MOST_PLAYERS = 16
_PLACES = 4


@dataclass(frozen=True)
class Odds:
    """The breakdowns of the closest and the widest win for each side."""

    side_a: Side
    side_b: Side
    goals: int  # that the winners score
    a_edges_it: Breakdown
    a_wins_to_nil: Breakdown
    b_edges_it: Breakdown
    b_wins_to_nil: Breakdown

    @property
    def chance_a(self) -> float:
        return self.a_edges_it.expected_a


def odds(
    rules: Rules,
    ratings: Mapping[Player, float],
    side_a: Side,
    side_b: Side,
    goals: int = USUAL_GOALS,
) -> Odds:
    a = [ratings[player] for player in side_a]
    b = [ratings[player] for player in side_b]
    scores = (goals, goals - 1), (goals, 0), (goals - 1, goals), (0, goals)
    return Odds(side_a, side_b, goals, *(rate(rules, a, b, *score) for score in scores))


def fair_lineups(
    rules: Rules, ratings: Mapping[Player, float], played_today: Mapping[Player, int], count: int
) -> list[Odds]:
    """The fairest line-ups of the rated players. Those who have played least today go first."""
    if not FEWEST_PLAYERS <= len(ratings) <= MOST_PLAYERS:
        raise BadPlayerCount(len(ratings))
    games_of = {
        group: sum(played_today.get(player, 0) for player in group)
        for group in combinations(ratings, min(_PLACES, len(ratings)))
    }
    fewest = min(games_of.values())
    freshest = [group for group, games in games_of.items() if games == fewest]
    lineups = [split for group in freshest for split in _splits(group)]
    lineups.sort(key=partial(_gap, ratings))
    return [odds(rules, ratings, *split) for split in lineups[:count]]


def splits(ratings: Mapping[Player, float]) -> list[tuple[Side, Side]]:
    """Each way to divide two, three or four players, fairest first."""
    return sorted(_splits(list(ratings)), key=partial(_gap, ratings))


def _gap(ratings: Mapping[Player, float], split: tuple[Side, Side]) -> float:
    a, b = (fmean(ratings[player] for player in side) for side in split)
    return abs(a - b)


def rotation(ratings: Mapping[Player, float], newest_first: Sequence[Match]) -> tuple[Side, Side]:
    """The split that these four have gone longest without, so that three games cover all three."""
    played = [match.sides for match in newest_first]

    def games_ago(split: tuple[Side, Side]) -> int:
        return played.index(sides) if (sides := sides_of(*split)) in played else len(played)

    return max(splits(ratings), key=games_ago)


def _splits(group: Sequence[Player]) -> Iterator[tuple[Side, Side]]:
    if len(group) == 2:
        yield (group[0],), (group[1],)
        return
    for pair in combinations(group, 2):
        # With four players, each split would otherwise come up once from either side.
        if len(group) < _PLACES or group[0] in pair:
            yield pair, tuple(player for player in group if player not in pair)
