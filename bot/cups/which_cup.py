"""Which cup a command means, and who may run it."""

from collections.abc import Callable

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.parsing import take_cup
from bot.parsing.players import read_players
from bot.play import store as games
from rating.match import Player

_STATES = {
    "open": "has not started",
    "running": "has started",
    "finished": "is over",
    "cancelled": "was cancelled",
}


def choose(
    db: Database,
    context: Context,
    text: str,
    *states: str,
    fits: Callable[[Cup, str], object] = lambda *_: True,
    prefers: str = "",  # a state
) -> tuple[Cup, str]:
    """The cup that the text names, or the only one in these states that fits; and the rest."""
    every = cups.in_state(db, context.ladder, *_STATES)
    eligible = [cup for cup in every if cup.state in states]
    every.sort(key=lambda cup: cup in eligible)  # of two with one name, the last is taken
    cup, rest = take_cup(text, every)
    in_thread = _of_thread(db, context)
    cup = cup or next((cup for cup in every if cup.id == in_thread), None)
    if cup:
        check_button_is_current(context, cup.made_at, "that cup")
        if cup.state not in states:
            raise Refusal(f"{cup.name} {_STATES[cup.state]}.")
        return cup, rest
    if not eligible:
        which = {"open": "open for entries", "cancelled": "cancelled or finished"}.get(
            states[0], "under way"
        )
        raise Refusal(f"No cup is {which}.", instead="cups")
    current = [cup for cup in eligible if cup.state in ("open", "running")] or eligible[-1:]
    fitting = [cup for cup in current if fits(cup, rest)] or current
    fitting = [cup for cup in fitting if cup.state == prefers] or fitting
    if fitting[1:]:
        names = " or ".join(cup.name for cup in fitting)
        raise Refusal(f"Say which cup, straight after the command: {names}.")
    return fitting[0], rest


def check_is_organiser(context: Context, cup: Cup) -> None:
    if context.asker != cup.organiser and not context.member.is_admin:
        raise Refusal(
            f"Only its organiser, {cup.organiser.name}, and admins can do that in {cup.name}."
        )


def is_organised_by(context: Context) -> Callable[[Cup, str], bool]:
    return lambda cup, _: cup.organiser == context.asker


def is_played_by(context: Context) -> Callable[[Cup, str], bool]:
    return lambda cup, _: context.asker in cup.players


def organisers_cup(db: Database, context: Context, text: str, state: str) -> Cup:
    """For a command of the organiser's that takes no more than the cup's name."""
    cup, rest = choose(db, context, text, state, fits=is_organised_by(context))
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    return cup


def check_nothing_follows(rest: str) -> None:
    if rest.strip():
        raise Refusal(f"I expected a cup's name or nothing, not “{rest.strip()}”.", instead="cups")


def _of_thread(db: Database, context: Context) -> int | None:
    game = games.find(db, context.ladder, id_) if (id_ := context.thread_of("game")) else None
    return game.cup_id if game else context.thread_of("cup")


def running_cup(db: Database, context: Context, text: str) -> tuple[Cup, list[Player]]:
    def fits(cup: Cup, rest: str) -> bool:
        return (read_players(rest, context) or [context.asker])[0] in cup.players

    cup, rest = choose(db, context, text, "running", fits=fits)
    return cup, read_players(rest, context)


def next_fixture(
    db: Database, context: Context, cup: Cup, players: list[Player]
) -> tuple[int, int]:
    """The first that is due and has all these players, with the first one's side first."""
    seeds = [cup.seed_of(player) for player in players]
    for a, b in cup_queries.standing(db, context.ladder, cup).due:
        if {a, b}.issuperset(seeds):
            return (a, b) if seeds[0] == a else (b, a)
    raise Refusal(f"No game of {' and '.join(p.name for p in players)} is due in {cup.name}.")
