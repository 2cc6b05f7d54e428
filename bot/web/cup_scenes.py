"""The scenes about a cup: its sign-up, its bracket or table, and its champions."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.cups import overview, queries
from bot.cups.cup import Cup
from bot.cups.standing import Fixture, Standing
from bot.replies import text
from bot.web.scene import HONOURS_LAST, Scene, pages
from rating.match import Side

# What the stage can hold of a bracket, and still be read across a room.
_MOST_ROUNDS = 4
_MOST_GAMES_OF_PAIRS = 6  # in one round
_DUE_A_PAGE = 8
_PAIRS_A_PAGE = 16  # of a sign-up


class Slot(NamedTuple):
    """A slot is one of a fixture's two places in a bracket."""

    side: Side  # empty until it is known
    score: str
    has_lost: bool


class Branch(NamedTuple):
    """A branch is a fixture with all the fixtures that lead to it."""

    round_title: str
    rounds: int  # how many are drawn, up to its own
    slots: list[Slot]
    is_due: bool
    feeders: list["Branch"]


def just_won(db: Database, context: Context) -> list[Cup]:
    return [
        cup
        for cup in queries.finished(db, context.ladder)
        if cup.winners and cup.ended_at and context.now - cup.ended_at < HONOURS_LAST
    ]


def of_cup(db: Database, context: Context, cup: Cup) -> Iterator[Scene]:
    if not cup.is_drawn:
        yield from _sign_up(cup)
        return
    standing = queries.standing(db, context.ladder, cup)
    if standing.winners:
        yield _champions(cup, standing)
    if cup.is_knockout:
        yield from _knockout(cup, standing)
    else:
        yield _league(cup, standing)


def _sign_up(cup: Cup) -> Iterator[Scene]:
    entered = text.count(len(cup.entrants), "pair" if cup.is_entered_in_pairs else "player")
    note = text.dotted(f"A {cup.format}", f"{entered} in" if cup.entrants else "")
    most = _PAIRS_A_PAGE if cup.is_entered_in_pairs else 2 * _PAIRS_A_PAGE
    for number, page in enumerate(pages(cup.entrants, most) or [()], 1):
        yield Scene("sign_up", f"sign-up-{cup.id}", cup.name, note, {"entrants": page}, number)


def _champions(cup: Cup, standing: Standing) -> Scene:
    winners = [cup.sides[seed] for seed in standing.winners]
    values = {"sign": "trophy", "winners": winners, "action": overview.how_it_was_won(standing)}
    is_one_player = sum(map(len, winners)) == 1
    title = f"{'Champion' if is_one_player else 'Champions'} of {cup.name}"
    return Scene("honour", f"champions-{cup.id}", title, "", values)


def _league(cup: Cup, standing: Standing) -> Scene:
    left = f"{text.count(len(standing.due), 'game')} to play"
    note = "The final table" if standing.is_over else left
    values = {"cup": cup, "standing": standing}
    return Scene("league", f"cup-{cup.id}", cup.name, note, values)


def _knockout(cup: Cup, standing: Standing) -> Iterator[Scene]:
    """The bracket has the last rounds that fit. If an earlier game is due, a list comes first."""
    rounds = standing.rounds[-_MOST_ROUNDS:]
    if len(rounds) == _MOST_ROUNDS and _is_in_the_way(rounds[0], cup):
        _, *rounds = rounds
    due_in_bracket = sum(fixture.is_due for fixtures in rounds for fixture in fixtures)
    if len(standing.due) > due_in_bracket:
        yield from _due_games(cup, standing)
    if reached := sum(map(_is_reached, rounds)):
        titles = [overview.round_title(len(fixtures)) for fixtures in rounds]
        values = {"titles": titles, "reached": reached, "final": _branch(cup, rounds, 0)}
        yield Scene("bracket", f"cup-{cup.id}", cup.name, "", values)


def _due_games(cup: Cup, standing: Standing) -> Iterator[Scene]:
    note = f"{text.count(len(standing.due), 'game')} to play now"
    for number, page in enumerate(pages(standing.due, _DUE_A_PAGE), 1):
        values = {"games": [(cup.sides[a], cup.sides[b]) for a, b in page]}
        yield Scene("due", f"due-{cup.id}", cup.name, note, values, number)


def _is_in_the_way(first_round: list[Fixture], cup: Cup) -> bool:
    """Pairs need room: a first round of them may be too tall, and makes way once it is over."""
    if cup.pairing == "singles":
        return False
    games = [fixture for fixture in first_round if not fixture.is_bye]
    is_over = not any(game.is_to_come for game in games)
    return is_over or len(games) > _MOST_GAMES_OF_PAIRS


def _is_reached(fixtures: list[Fixture]) -> bool:
    return any(fixture.a is not None or fixture.b is not None for fixture in fixtures)


def _branch(cup: Cup, rounds: list[list[Fixture]], index: int) -> Branch:
    """Build the branch that ends in fixture `index` of the last of these rounds."""
    *earlier, fixtures = rounds
    fixture = fixtures[index]
    before = (2 * index, 2 * index + 1) if earlier else ()
    # A side with an opening bye simply starts a round later.
    has_byes = len(earlier) == 1
    feeders = [_branch(cup, earlier, n) for n in before if not (has_byes and earlier[0][n].is_bye)]
    seeds = [fixture.a] if fixture.is_bye else [fixture.a, fixture.b]
    slots = [_slot(cup, fixture, seed) for seed in seeds]
    title = overview.round_name(len(fixtures))
    return Branch(title, len(rounds), slots, fixture.is_due, feeders)


def _slot(cup: Cup, fixture: Fixture, seed: int | None) -> Slot:
    if seed is None:
        return Slot((), "", has_lost=False)
    side = cup.sides[seed]
    result = fixture.result
    if result is None:
        return Slot(side, "", has_lost=fixture.is_void)
    has_lost = result.winner != seed
    if result.match is None:
        return Slot(side, "" if has_lost else "w/o", has_lost)
    return Slot(side, str(result.score_of(seed)), has_lost)
