"""A cup's bracket, or its table and tie-breaks, from its results. Two sides meet once at most."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from rating.cups import Format
from rating.standings import shared_ranks


class Result(NamedTuple):
    id: int
    a: int
    b: int
    goals_a: int
    goals_b: int
    at: datetime
    match: int | None  # its number; None for a walkover, which `a` is given

    @property
    def winner(self) -> int | None:
        if self.match is None or self.goals_a > self.goals_b:
            return self.a
        return self.b if self.goals_b > self.goals_a else None

    def goals_of(self, seed: int) -> int:
        return self.goals_a if seed == self.a else self.goals_b


class Fixture(NamedTuple):
    """In a knockout, a side is None until it is known, or for a bye."""

    a: int | None
    b: int | None
    result: Result | None = None
    is_bye: bool = False

    @property
    def winner(self) -> int | None:
        return self.a if self.is_bye else self.result.winner if self.result else None


class TableLine(NamedTuple):
    """A line of a league's table."""

    rank: int
    seed: int
    won: int
    lost: int
    drawn: int
    scored: int
    conceded: int


@dataclass(frozen=True)
class Standing:
    rounds: list[list[Fixture]]
    table: list[TableLine]  # empty for a knockout
    winners: tuple[int, ...]  # empty until the end

    @property
    def results(self) -> list[Result]:
        """Those that count."""
        return [f.result for fixtures in self.rounds for f in fixtures if f.result]

    @property
    def due(self) -> list[tuple[int, int]]:
        return [
            (f.a, f.b)
            for fixtures in self.rounds
            for f in fixtures
            if f.a is not None and f.b is not None and not f.result
        ]


def standing(format_: Format, sides: int, results: Iterable[Result]) -> Standing:
    """Of two results between the same sides, the first counts."""
    decisive: dict[frozenset[int | None], Result] = {}
    for result in results:
        if format_ == "league" or result.winner is not None:
            decisive.setdefault(frozenset((result.a, result.b)), result)
    return (_league if format_ == "league" else _knockout)(sides, decisive)


def first_round(sides: int) -> list[tuple[int, int | None]]:
    """In bracket order, so that the top seeds meet last. They get the byes."""
    order = [0]
    while len(order) < sides:
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    return [(a, b if b < sides else None) for a, b in zip(order[::2], order[1::2], strict=True)]


def _knockout(sides: int, results: Mapping[frozenset[int | None], Result]) -> Standing:
    rounds = [
        [Fixture(a, b, results.get(frozenset((a, b))), b is None) for a, b in first_round(sides)]
    ]
    while len(rounds[-1]) > 1:
        through = [fixture.winner for fixture in rounds[-1]]
        pairs = zip(through[::2], through[1::2], strict=True)
        rounds.append([Fixture(a, b, results.get(frozenset((a, b)))) for a, b in pairs])
    winner = rounds[-1][0].winner
    return Standing(rounds, [], () if winner is None else (winner,))


def _league(sides: int, results: Mapping[frozenset[int | None], Result]) -> Standing:
    fixtures = [
        Fixture(a, b, results.get(frozenset((a, b)))) for a, b in combinations(range(sides), 2)
    ]
    played = [fixture.result for fixture in fixtures if fixture.result]

    def row(seed: int, against: Iterable[int]) -> TableLine:
        games = [r for other in against if (r := results.get(frozenset((seed, other))))]
        won, drawn = (sum(game.winner == who for game in games) for who in (seed, None))
        scored = sum(game.goals_of(seed) for game in games)
        conceded = sum(game.goals_a + game.goals_b for game in games) - scored
        return TableLine(0, seed, won, len(games) - won - drawn, drawn, scored, conceded)

    def wins(one: TableLine) -> float:
        return one.won + one.drawn / 2

    rows = [row(seed, range(sides)) for seed in range(sides)]

    def merit(one: TableLine) -> tuple[float, ...]:
        level = (other.seed for other in rows if wins(other) == wins(one))
        return wins(one), wins(row(one.seed, level)), one.scored - one.conceded, one.scored

    ordered = sorted(rows, key=merit, reverse=True)
    ranks = shared_ranks(map(merit, ordered))
    table = [one._replace(rank=rank) for one, rank in zip(ordered, ranks, strict=True)]
    is_over = len(played) == len(fixtures)
    return Standing(
        [fixtures], table, tuple(one.seed for one in table if is_over and one.rank == 1)
    )
