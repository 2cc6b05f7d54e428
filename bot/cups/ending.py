"""Bringing a cup to its end when people don't play, and taking each such step back."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Post, Refresh, Response, Subject
from bot.cups import news, steps
from bot.cups.which_cup import (
    check_is_organiser,
    check_nothing_follows,
    choose,
    next_fixture,
    running_cup,
)
from bot.parsing.arguments import read_match_numbers
from bot.play import store as games
from rating.store import cups


def walkover(db: Database, context: Context, text: str) -> Response:
    cup, named = running_cup(db, context, text)
    check_is_organiser(context, cup)
    if not named:
        raise Refusal(
            "Name a player of the side that gives up its game.", instead="cup walkover @a"
        )
    giver, taker = next_fixture(db, context, cup, named)
    id_ = cups.add_result(db, context.ladder, cup, taker, giver, None, context.now)
    line = news.walkover(cup, cup.sides[giver], cup.sides[taker], f"cup reinstate #{cup.id} {id_}")
    return Done(Post(line), steps.advance(db, context, cup))


def reinstate(db: Database, context: Context, text: str) -> Response:
    """A walkover's Undo."""
    cup, rest = choose(db, context, text, "running", "finished")
    check_is_organiser(context, cup)
    if not any(
        cups.remove_walkover(db, cup, id_) for id_ in read_match_numbers(rest, "cup reinstate")
    ):
        raise Refusal("That walkover has already been taken back.")
    effects = steps.advance(db, context, cup, is_correction=True)
    return Done(Post(news.walkover_undone(cup, context)), effects)


def cancel(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(db, context, text, "open", "running")
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    cups.save(db, context.ladder, replace(cup, state="cancelled"))
    waiting = games.of_cup(db, context.ladder, context.now, cup.id)
    ended = [games.save(db, context.ladder, replace(g, state="cancelled")).subject for g in waiting]
    return Done(
        Post(news.cancelled(cup, context)), [*map(Refresh, [Subject("cup", cup.id), *ended])]
    )
