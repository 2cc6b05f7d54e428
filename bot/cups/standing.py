"""A cup's bracket, or its table and tie-breaks, from its results. Two sides meet once at most."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from bot.cups.cup import Cup
from rating.standings import shared_ranks


class Result(NamedTuple):
    """How two sides' meeting ended: in one match, a series of them, or a walkover."""

    id: int  # 0 for a game that a withdrawal gave up
    a: int
    b: int
    goals_a: int
    goals_b: int
    at: datetime
    match: int | None  # its number; None for a walkover, which `a` is given
    series: tuple["Result", ...] = ()  # its games, if it has several
    is_best_of_three: bool = False

    @property
    def games(self) -> tuple["Result", ...]:
        return self.series or (self,)

    @property
    def has_two_wins(self) -> bool:
        winners = [game.winner for game in self.games]
        return max(winners.count(self.a), winners.count(self.b)) >= 2

    @property
    def is_open(self) -> bool:
        """Whether the result is a best of three that needs another game."""
        return self.is_best_of_three and (self.winner is None or not self.has_two_wins)

    @property
    def winner(self) -> int | None:
        lead = self.score_of(self.a) - self.score_of(self.b)
        if self.match is None or lead > 0:
            return self.a
        return self.b if lead < 0 else None

    def goals_of(self, seed: int) -> int:
        return self.goals_a if seed == self.a else self.goals_b

    def score_of(self, seed: int) -> int:
        """A side's goals, or in a series the games that it won."""
        if self.series:
            return sum(game.winner == seed for game in self.series)
        return self.goals_of(seed)


def as_one_result(games: Sequence[Result]) -> Result:
    """One result for several games between the same sides, with all their goals."""
    if len(games) == 1:
        return games[0]
    return games[0]._replace(
        goals_a=sum(game.goals_a for game in games),
        goals_b=sum(game.goals_b for game in games),
        at=max(game.at for game in games),
        series=tuple(games),
    )


Results = Mapping[frozenset[int], Result]  # by the two seeds


class Fixture(NamedTuple):
    """A meeting of two seeds. In a knockout, a side is None until it is known."""

    a: int | None
    b: int | None
    result: Result | None = None
    is_bye: bool = False  # `a` has no opponent
    is_void: bool = False  # nobody is left to play it

    @property
    def winner(self) -> int | None:
        if self.is_bye:
            return self.a
        return self.result.winner if self.result else None

    @property
    def is_to_come(self) -> bool:
        return not (self.result or self.is_bye or self.is_void)

    @property
    def is_due(self) -> bool:
        return self.is_to_come and None not in (self.a, self.b)


class Merit(NamedTuple):
    """The figures that rank a league's sides, in their order of importance."""

    is_in: bool  # the side has not withdrawn
    wins: float  # a draw is half
    head_to_head_wins: float
    goal_difference: int
    goals: int


class TableLine(NamedTuple):
    rank: int
    seed: int
    won: int
    lost: int
    drawn: int
    merit: Merit


@dataclass(frozen=True)
class Standing:
    rounds: list[list[Fixture]]
    table: list[TableLine]  # empty for a knockout
    is_over: bool
    winners: tuple[int, ...]  # empty until it is over, or if all who could win have withdrawn
    open_series: Sequence[Result] = ()  # the best of threes that need another game

    @property
    def results(self) -> list[Result]:
        """The decided results that count for the cup."""
        return [f.result for fixtures in self.rounds for f in fixtures if f.result]

    @property
    def begun(self) -> list[Result]:
        return [*self.results, *self.open_series]

    @property
    def to_come(self) -> list[Fixture]:
        return [f for fixtures in self.rounds for f in fixtures if f.is_to_come]

    @property
    def due(self) -> list[tuple[int, int]]:
        """The seeds of each game that can be played now."""
        if self.is_over:
            return []
        return [(f.a, f.b) for f in self.to_come if f.a is not None and f.b is not None]

    @property
    def counted(self) -> tuple[int, ...]:
        """The ids of the stored games and walkovers that count."""
        return tuple(game.id for result in self.begun for game in result.games if game.id)

    def has_taken_part(self, seed: int) -> bool:
        """Whether a side has played, or has won without having to."""
        theirs = (result for result in self.results if seed in (result.a, result.b))
        return seed in self.winners or any(one.match or one.winner == seed for one in theirs)


def standing_from(cup: Cup, results: Sequence[Result]) -> Standing:
    """A cup's standing. Of two results between the same sides, the first counts."""
    decisive: dict[frozenset[int], Result] = {}
    for result in results:
        if not result.is_open and (not cup.is_knockout or result.winner is not None):
            decisive.setdefault(frozenset((result.a, result.b)), result)
    standing = _knockout(cup, decisive) if cup.is_knockout else _league(cup, decisive)
    open_series = [one for one in results if one.is_open and (one.a, one.b) in standing.due]
    return replace(standing, open_series=open_series)


def first_round(sides: int, byes_taken: Sequence[int] = ()) -> list[tuple[int, int | None]]:
    """A knockout's first pairs of seeds. The top seeds get the byes, and meet last."""
    drawn = sides - len(byes_taken)
    order = [0]
    latecomers = {seed: late for late, seed in enumerate(byes_taken, drawn)}
    while len(order) < drawn:
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    pairs = zip(order[::2], order[1::2], strict=True)
    return [(a, b if b < drawn else latecomers.get(a)) for a, b in pairs]


def round_size(cup: Cup, a: int, b: int) -> int:
    """How many fixtures the round of a knockout has in which these two would meet."""
    pairs = first_round(len(cup.sides), cup.byes_taken)
    one, other = (next(n for n, pair in enumerate(pairs) if seed in pair) for seed in (a, b))
    size = len(pairs)
    while one != other:  # each round joins two neighbouring fixtures
        one //= 2
        other //= 2
        size //= 2
    return size


def _fixture(cup: Cup, results: Results, a: int, b: int, withdrawn: Collection[int]) -> Fixture:
    """Two sides' fixture. A played game stands, and otherwise a withdrawn side gives it up."""
    if result := results.get(frozenset((a, b))):
        return Fixture(a, b, result)
    if a in withdrawn and b in withdrawn:
        return Fixture(a, b, is_void=True)
    if a in withdrawn:
        return Fixture(a, b, Result(0, b, a, 0, 0, cup.made_at, None))
    if b in withdrawn:
        return Fixture(a, b, Result(0, a, b, 0, 0, cup.made_at, None))
    return Fixture(a, b)


def _knockout(cup: Cup, results: Results) -> Standing:
    def fixture(a: int | None, b: int | None, size: int) -> Fixture:
        if a is None or b is None:
            return Fixture(a, b)
        withdrawn = {a, b} & {*cup.withdrawn}
        if len(withdrawn) == 2:  # one may have gone through, and played on, before it withdrew
            later = max(a, b, key=cup.withdrawn.index)
            if any(later in pair and round_size(cup, *pair) < size for pair in results):
                withdrawn.remove(later)
        return _fixture(cup, results, a, b, withdrawn)

    def after(one: Fixture, other: Fixture, size: int) -> Fixture:
        if one.is_void and other.is_void:
            return Fixture(None, None, is_void=True)
        if one.is_void:
            return Fixture(other.winner, None, is_bye=True)
        if other.is_void:
            return Fixture(one.winner, None, is_bye=True)
        return fixture(one.winner, other.winner, size)

    pairs = first_round(len(cup.sides), cup.byes_taken)
    rounds = [
        [Fixture(a, b, is_bye=True) if b is None else fixture(a, b, len(pairs)) for a, b in pairs]
    ]
    while len(rounds[-1]) > 1:
        last = rounds[-1]
        neighbours = zip(last[::2], last[1::2], strict=True)
        rounds.append([after(one, other, len(last) // 2) for one, other in neighbours])
    (final,) = rounds[-1]
    is_over = final.winner is not None or final.is_void
    winners = () if final.winner is None or final.winner in cup.withdrawn else (final.winner,)
    return Standing(rounds, [], is_over, winners)


def _league(cup: Cup, results: Results) -> Standing:
    seeds = range(len(cup.sides))
    fixtures = [_fixture(cup, results, a, b, cup.withdrawn) for a, b in combinations(seeds, 2)]
    decided = [fixture.result for fixture in fixtures if fixture.result]
    games = [[result for result in decided if seed in (result.a, result.b)] for seed in seeds]

    def wins(seed: int, against: Collection[int] = seeds) -> float:
        among = (game for game in games[seed] if game.a in against and game.b in against)
        return sum(0.5 if game.winner is None else game.winner == seed for game in among)

    def head_to_head_wins(seed: int) -> float:
        """A side's wins against those with as many wins, which count once they have all met."""
        level = [s for s in seeds if wins(s) == wins(seed) and s not in cup.withdrawn]
        have_all_met = all(frozenset(pair) in results for pair in combinations(level, 2))
        keeps_its_old_tie_break = cup.finished_at and cup.finished_at == cup.partial_tie_break_at
        return wins(seed, level) if have_all_met or keeps_its_old_tie_break else 0

    def line(seed: int) -> TableLine:
        won = sum(game.winner == seed for game in games[seed])
        drawn = sum(game.winner is None for game in games[seed])
        lost = len(games[seed]) - won - drawn
        scored = sum(game.goals_of(seed) for game in games[seed])
        conceded = sum(game.goals_a + game.goals_b for game in games[seed]) - scored
        is_in = seed not in cup.withdrawn
        merit = Merit(is_in, wins(seed), head_to_head_wins(seed), scored - conceded, scored)
        return TableLine(0, seed, won, lost, drawn, merit)

    ordered = sorted(map(line, seeds), key=lambda one: one.merit, reverse=True)
    ranks = shared_ranks(one.merit for one in ordered)
    table = [one._replace(rank=rank) for one, rank in zip(ordered, ranks, strict=True)]
    is_over = bool(cup.finished_at) or not any(fixture.is_to_come for fixture in fixtures)
    top = (one.seed for one in table if one.rank == 1 and one.merit.is_in and games[one.seed])
    return Standing([fixtures], table, is_over, tuple(top) if is_over else ())
