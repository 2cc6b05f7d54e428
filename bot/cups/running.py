"""A cup from its draw to its end."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Post, Refresh, Reply, Response
from bot.cups import messages, news, steps
from bot.cups.picture import picture
from bot.cups.which_cup import (
    check_is_organiser,
    check_nothing_follows,
    choose,
    next_fixture,
    running_cup,
)
from bot.play import messages as game_messages
from bot.play import steps as game_steps
from bot.play import store as games
from rating.match import Side, sides_of
from rating.service import cup_queries
from rating.store import cups


def show(db: Database, context: Context, text: str) -> Reply:
    if not text and not cups.in_state(db, context.ladder, "open", "running", "finished"):
        return every(db, context, "")
    cup, rest = choose(
        db,
        context,
        text,
        "open",
        "running",
        "finished",
        fits=lambda c, _: context.asker in c.players,
    )
    check_nothing_follows(rest)
    mine = cup.seed_of(context.asker)
    due = [] if mine is None else cup_queries.standing(db, context.ladder, cup).due
    opponents = [cup.sides[a if b == mine else b] for a, b in due if mine in (a, b)]
    reply = messages.render(db, context, cup.id)
    return messages.with_my_games(replace(reply, shared_as=f"cup #{cup.id}"), cup, opponents)


def every(db: Database, context: Context, _: str) -> Reply:
    current = cups.in_state(db, context.ladder, "open", "running")
    return messages.every(current, cup_queries.finished(db, context.ladder), context)


def chart(db: Database, context: Context, text: str) -> Reply:
    cup, rest = choose(
        db, context, text, "running", "finished", fits=lambda cup, _: context.asker in cup.players
    )
    check_nothing_follows(rest)
    return replace(picture(db, context, cup.id), shared_as=f"cup chart #{cup.id}")


def play(db: Database, context: Context, text: str) -> Response:
    """The game against this opponent, or between these two."""
    cup, named = running_cup(db, context, text)
    a, b = next_fixture(db, context, cup, named if named[1:] else [context.asker, *named])
    side_a, side_b = cup.sides[a], cup.sides[b]
    check_plays_in(context, (*side_a, *side_b, cup.organiser), "start that game")
    waiting = games.of_cup(db, context.ladder, context.now, cup.id)
    game = next((game for game in waiting if game.sides == sides_of(side_a, side_b)), None)
    if game and game.is_in_queue:  # its message may be days up the channel
        return game_messages.render(db, context, game.id)
    game = game or steps.new_game(db, context, cup, a, b)
    return game_steps.show(db, context, game_steps.queued(context, game))


def swap(db: Database, context: Context, text: str) -> Response:
    cup, named = running_cup(db, context, text)
    check_is_organiser(context, cup)
    if len(named) != 2 or named[0] not in cup.players or named[1] in cup.players:
        raise Refusal(
            f"Name someone who plays in {cup.name}, then someone who doesn't.",
            instead="cup swap @out @in",
        )
    out, in_ = named

    def swapped(side: Side) -> Side:
        return tuple(in_ if player == out else player for player in side)

    refreshed = []
    for game in games.of_cup(db, context.ladder, context.now, cup.id):
        if out in game.players:
            changed = game.with_sides(swapped(game.side_a), swapped(game.side_b))
            refreshed.append(Refresh(games.save(db, context.ladder, changed).subject))
    entrants = tuple(side for side in cup.entrants if out not in side)
    cup = replace(cup, sides=tuple(map(swapped, cup.sides)), entrants=entrants)
    return Done(Post(news.swapped(cup, out, in_)), [*refreshed, *steps.advance(db, context, cup)])
