"""A cup's bracket or table in short, plain words, for its message and its picture alike."""

from itertools import count, pairwise
from typing import NamedTuple

from bot.cups.cup import Cup
from bot.cups.standing import Fixture, Standing
from bot.replies import text
from bot.replies.first_names import short_names

_LONGEST_SIDE = 18  # two fit on one line of a phone
_TIES_EXPLAINED = 4


class Line(NamedTuple):
    figure: str  # a score, a game's label, or a rank
    first: str  # the winners, once there are any
    second: str  # their opponents, or in a table their record
    is_won: bool = False
    is_due: bool = False


class Round(NamedTuple):
    title: str
    lines: list[Line]


def round_name(fixtures: int) -> str:
    names = {1: "final", 2: "semi-final", 4: "quarter-final"}
    return names.get(fixtures, f"round of {2 * fixtures}")


def side_names(cup: Cup) -> list[str]:
    """By seed."""
    names = short_names(cup.players, _LONGEST_SIDE // len(cup.sides[0]))
    return [" & ".join(names[player] for player in side) for side in cup.sides]


def bracket(cup: Cup, standing: Standing) -> list[Round]:
    """A game to come has a label, by which the next round knows its winner."""
    names, labels, rounds = side_names(cup), count(1), list[Round]()
    sources = [""] * 2 * len(standing.rounds[0])  # where each side of this round comes from
    for fixtures in standing.rounds:
        lines, onward = [], []
        for fixture, *two in zip(fixtures, sources[::2], sources[1::2], strict=True):
            a, b = (
                source if seed is None else names[seed]
                for seed, source in zip(fixture[:2], two, strict=True)
            )
            if fixture.is_to_come:
                label = f"G{next(labels)}"
                lines.append(Line(label, a, b, is_due=None not in fixture[:2]))
                onward.append(f"winner {label}")
            else:
                lines += _decided(fixture, names)
                if fixture.is_bye and fixture.a is not None and rounds:  # after a void game
                    lines.append(Line("w/o", a, "nobody", is_won=True))
                onward.append("".join(two) * (fixture.is_bye and fixture.a is None))
        title = round_name(len(fixtures)).capitalize() + "s" * (len(fixtures) in (2, 4))
        rounds, sources = [*rounds, Round(title, lines)], onward
    return [one for one in rounds if one.lines]


def without_early_rounds(rounds: list[Round], most_lines: int, *, with_titles: bool) -> list[Round]:
    """Early rounds make room for the rest, unless they have a game that is due."""
    while rounds[1:] and sum(len(one.lines) + with_titles for one in rounds) > most_lines:
        if any(line.is_due for line in rounds[0].lines):
            break
        rounds = rounds[1:]
    return rounds


def _decided(fixture: Fixture, names: list[str]) -> list[Line]:
    a, b, result, *_ = fixture
    if a is None or b is None:
        return []
    if result is None:
        return [Line("void", names[a], names[b])]
    winner, loser = (a, b) if result.winner == a else (b, a)
    score = f"{result.goals_of(winner)}-{result.goals_of(loser)}" if result.match else "w/o"
    return [Line(score, names[winner], names[loser], is_won=True)]


def table(cup: Cup, standing: Standing) -> list[Line]:
    names = side_names(cup)
    return [
        Line(
            f"{rank}.",
            names[seed],
            text.won_lost(won, lost, drawn),
            is_won=seed in standing.winners,
        )
        if merit.is_in
        else Line("–", names[seed], "withdrew")
        for rank, seed, won, lost, drawn, merit in standing.table
    ]


def ties(cup: Cup, standing: Standing) -> list[str]:
    """What put each side above the next one with as many wins, from the top."""
    names, reasons = side_names(cup), []
    for above, below in pairwise(line for line in standing.table if line.merit.is_in):
        one, other = above.merit, below.merit
        if one.wins != other.wins or one == other or not (one.wins or standing.is_over):
            continue
        if one.wins_among_the_level != other.wins_among_the_level:
            reason = "head to head"
        elif one.goal_difference != other.goal_difference:
            reason = f"goal difference, {one.goal_difference:+} to {other.goal_difference:+}"
        else:
            reason = f"goals scored, {one.goals} to {other.goals}"
        reasons.append(f"{names[above.seed]} above {names[below.seed]} on {reason}")
    return reasons[:_TIES_EXPLAINED]


def medals(cup: Cup, standing: Standing) -> dict[int, int]:
    """Each medallist's seed and place. None goes to a side that withdrew or never played."""
    places = {line.seed: line.rank for line in standing.table if line.rank <= 3}
    if not standing.table:
        for place, fixtures in zip((2, 3), reversed(standing.rounds), strict=False):
            beaten = (s for f in fixtures if (r := f.result) for s in (r.a, r.b) if s != r.winner)
            places |= dict.fromkeys(beaten, place)
        places = dict.fromkeys(standing.winners, 1) | places
    return {
        seed: place
        for seed, place in places.items()
        if standing.is_over and standing.has_played(seed) and seed not in cup.withdrawn
    }


def how_it_was_won(standing: Standing) -> str:
    if standing.table:
        best = standing.table[0]
        return f"with {text.won_lost(best.won, best.lost, best.drawn)}"
    final = standing.rounds[-1][0].result
    if not (final and final.match):
        return "by a walkover"
    return "{}-{} in the final".format(*sorted((final.goals_a, final.goals_b), reverse=True))
