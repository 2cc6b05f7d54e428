"""Which cup a command means, and who may run it."""

from collections.abc import Callable

from sqlite_utils import Database

from bot.base.command import check_button_is_current, check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.cups import queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.parsing import take_cup
from bot.parsing.players import read_players
from bot.play import store as games
from bot.play.game import Game
from rating.match import Player

Fits = Callable[[Cup, str], bool]  # whether a cup suits the rest of a command

_STATES = {
    "open": "has not started",
    "running": "has started",
    "finished": "is over",
    "cancelled": "was cancelled",
}
_WANTED = {"open": "open for entries", "cancelled": "cancelled or finished"}


def choose(
    db: Database,
    context: Context,
    text: str,
    *states: str,
    fits: Fits = lambda *_: True,
    prefers: str = "",  # the state that wins when several cups fit
) -> tuple[Cup, str]:
    """The cup that a command means, and the rest of its text.

    That is the cup that it names, or that of its thread, or the only one in `states` that fits.
    """
    every = cups.in_state(db, context.ladder, *_STATES)
    eligible = [cup for cup in every if cup.state in states]
    every.sort(key=lambda cup: cup in eligible)  # of two with one name, the last is taken
    cup, rest = take_cup(text, every)
    cup = cup or _of_thread(db, context, every)
    if cup:
        check_button_is_current(context, cup.made_at, "that cup")
        if cup.state not in states:
            raise Refusal(f"{cup.name} {_STATES[cup.state]}.")
        return cup, rest
    if not eligible:
        raise Refusal(f"No cup is {_WANTED.get(states[0], 'under way')}.", instead="cups")

    # Each step narrows the choice, unless it would leave no cup.
    candidates = [cup for cup in eligible if cup.is_current] or [eligible[-1]]
    candidates = [cup for cup in candidates if fits(cup, rest)] or candidates
    candidates = [cup for cup in candidates if cup.state == prefers] or candidates
    if len(candidates) > 1:
        names = " or ".join(cup.name for cup in candidates)
        raise Refusal(f"Say which cup, straight after the command: {names}.")
    return candidates[0], rest


def may_organise(context: Context, cup: Cup) -> bool:
    return context.asker == cup.organiser or context.member.is_admin


def check_is_organiser(context: Context, cup: Cup) -> None:
    if not may_organise(context, cup):
        raise Refusal(
            f"Only its organiser, {cup.organiser.name}, and admins can do that in {cup.name}."
        )


def check_may_score(db: Database, context: Context, game: Game) -> None:
    """A game's score is for its players, admins, and the organiser of its cup to give."""
    if game.cup_id and cups.with_id(db, context.ladder, game.cup_id).organiser == context.asker:
        return
    check_plays_in(context, game.players, "give its score")


def is_organised_by(context: Context) -> Fits:
    return lambda cup, _: cup.organiser == context.asker


def is_played_by(context: Context) -> Fits:
    return lambda cup, _: context.asker in cup.players


def organisers_cup(db: Database, context: Context, text: str, state: str) -> Cup:
    """The cup meant by an organiser's command that takes no more than a cup's name."""
    cup, rest = choose(db, context, text, state, fits=is_organised_by(context))
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    return cup


def check_nothing_follows(rest: str) -> None:
    if rest.strip():
        raise Refusal(f"I expected a cup's name or nothing, not “{rest.strip()}”.", instead="cups")


def _of_thread(db: Database, context: Context, every: list[Cup]) -> Cup | None:
    """The cup in whose thread, or in whose game's thread, the command was typed."""
    game_id = context.thread_of("game")
    game = games.find(db, context.ladder, game_id) if game_id else None
    cup_id = game.cup_id if game else context.thread_of("cup")
    return next((cup for cup in every if cup.id == cup_id), None)


def running_cup(db: Database, context: Context, text: str) -> tuple[Cup, list[Player]]:
    """The running cup that a command means, and the players that it names."""

    def fits(cup: Cup, rest: str) -> bool:
        return (read_players(rest, context) or [context.asker])[0] in cup.players

    cup, rest = choose(db, context, text, "running", fits=fits)
    return cup, read_players(rest, context)


def next_fixture(
    db: Database, context: Context, cup: Cup, players: list[Player]
) -> tuple[int, int]:
    """The seeds of the first due game with all these players, the first player's seed first."""
    seeds = [cup.seed_of(player) for player in players]
    for a, b in queries.standing(db, context.ladder, cup).due:
        if {a, b}.issuperset(seeds):
            return (a, b) if seeds[0] == a else (b, a)
    raise Refusal(f"No game of {' and '.join(p.name for p in players)} is due in {cup.name}.")
