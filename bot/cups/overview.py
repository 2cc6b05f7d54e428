"""A cup's bracket or table in short, plain words, for its message and its picture alike."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from bot.cups.cup import Cup
from bot.cups.standing import Fixture, Merit, Standing
from bot.replies import text

_LONGEST_IN_A_BRACKET = 24  # letters for a side's names, as two sides share a line
_TIES_EXPLAINED = 4


class StandingRow(NamedTuple):
    figure: str  # a score, a game's label, or a rank
    first: str  # the winners, once there are any
    second: str  # their opponents, or in a table their record
    is_won: bool = False
    is_due: bool = False


class Round(NamedTuple):
    title: str
    lines: list[StandingRow]


def round_name(fixtures: int) -> str:
    names = {1: "final", 2: "semi-final", 4: "quarter-final"}
    return names.get(fixtures, f"round of {2 * fixtures}")


def side_names(cup: Cup, room: int = 2 * text.LONGEST_NAME) -> list[str]:
    """Each side's names, by seed. They are cut only if together they are longer than `room`."""
    names = []
    for side in cup.sides:
        fits = sum(len(player.name) for player in side) <= room
        longest = room if fits else room // len(side)
        names.append(" & ".join(text.fitted(player, longest, cup.players) for player in side))
    return names


def bracket(cup: Cup, standing: Standing) -> list[Round]:
    """A knockout's rounds. A game to come has a label, by which the next round knows its winner."""
    names = side_names(cup, _LONGEST_IN_A_BRACKET)
    labels = (f"G{number}" for number in count(1))
    rounds = []
    sources = [""] * 2 * len(standing.rounds[0])  # what to call each side that is not yet known
    for number, fixtures in enumerate(standing.rounds):
        lines, sources = _round_lines(fixtures, sources, names, labels, is_first=number == 0)
        if lines:
            rounds.append(Round(round_title(len(fixtures)), lines))
    return rounds


def _round_lines(
    fixtures: list[Fixture],
    sources: list[str],
    names: list[str],
    labels: Iterator[str],
    *,
    is_first: bool,
) -> tuple[list[StandingRow], list[str]]:
    """One round's lines, and what the next round calls each winner that is not yet known."""
    lines = []
    onward = []
    for fixture, source_a, source_b in zip(fixtures, sources[::2], sources[1::2], strict=True):
        a = source_a if fixture.a is None else names[fixture.a]
        b = source_b if fixture.b is None else names[fixture.b]
        winner = ""
        if fixture.is_to_come:
            label = next(labels)
            lines.append(StandingRow(label, a, b, is_due=fixture.is_due))
            winner = f"winner {label}"
        elif not fixture.is_bye:
            lines += _decided(fixture, names)
        elif fixture.a is None:  # the bye goes to the winner of a game to come
            winner = source_a or source_b
        elif not is_first:  # a bye after the first round follows a void game
            lines.append(StandingRow("w/o", a, "nobody", is_won=True))
        onward.append(winner)
    return lines, onward


def round_title(fixtures: int) -> str:
    title = round_name(fixtures).capitalize()
    return f"{title}s" if fixtures in (2, 4) else title


def _decided(fixture: Fixture, names: list[str]) -> list[StandingRow]:
    a, b, result, *_ = fixture
    if a is None or b is None:
        return []
    if result is None:
        return [StandingRow("void", names[a], names[b])]
    winner, loser = (a, b) if result.winner == a else (b, a)
    score = f"{result.score_of(winner)}-{result.score_of(loser)}" if result.match else "w/o"
    return [StandingRow(score, names[winner], names[loser], is_won=True)]


def table(cup: Cup, standing: Standing) -> list[StandingRow]:
    names = side_names(cup)
    lines = []
    for row in standing.table:
        if row.merit.is_in:
            record = text.won_lost(row.won, row.lost, row.drawn)
            is_won = row.seed in standing.winners
            lines.append(StandingRow(f"{row.rank}.", names[row.seed], record, is_won=is_won))
        else:
            lines.append(StandingRow("–", names[row.seed], "withdrew"))
    return lines


def ties(cup: Cup, standing: Standing) -> list[str]:
    """The tie-breaks that put a side above the next one with as many wins, from the top."""
    names = side_names(cup)
    reasons = []
    for above, below in pairwise(line for line in standing.table if line.merit.is_in):
        is_tie_broken = above.merit.wins == below.merit.wins and above.merit != below.merit
        is_worth_saying = above.merit.wins > 0 or standing.is_over
        if is_tie_broken and is_worth_saying:
            reason = _tie_break(above.merit, below.merit)
            reasons.append(f"{names[above.seed]} above {names[below.seed]} on {reason}")
    return reasons[:_TIES_EXPLAINED]


def _tie_break(above: Merit, below: Merit) -> str:
    if above.head_to_head_wins != below.head_to_head_wins:
        return "head to head"
    if above.goal_difference != below.goal_difference:
        return f"goal difference, {above.goal_difference:+} to {below.goal_difference:+}"
    return f"goals scored, {above.goals} to {below.goals}"


def medals(cup: Cup, standing: Standing) -> dict[int, int]:
    """Each medallist's seed and place. None goes to a side that withdrew or took no part."""
    if not standing.is_over:
        return {}
    if standing.table:
        places = {line.seed: line.rank for line in standing.table if line.rank <= 3}
    else:
        places = _knockout_places(standing)
    return {
        seed: place
        for seed, place in places.items()
        if standing.has_taken_part(seed) and seed not in cup.withdrawn
    }


def _knockout_places(standing: Standing) -> dict[int, int]:
    """Each seed's place: the winner is first, the finalist second, both semi-finalists third."""
    places = dict.fromkeys(standing.winners, 1)
    for place, fixtures in zip((2, 3), reversed(standing.rounds), strict=False):
        for fixture in fixtures:
            if result := fixture.result:
                loser = result.b if result.winner == result.a else result.a
                places[loser] = place
    return places


def how_it_was_won(standing: Standing) -> str:
    if standing.table:
        best = standing.table[0]
        return f"with {text.won_lost(best.won, best.lost, best.drawn)}"
    final = standing.rounds[-1][0].result
    if not (final and final.match):
        return "by a walkover"
    conceded, scored = sorted((final.score_of(final.a), final.score_of(final.b)))
    return f"{scored}-{conceded} in the final"
