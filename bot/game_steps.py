"""The steps from a call to a result. Each stores the game, and says what the channel should see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sqlite_utils import Database

from bot.context import Context
from bot.game import GAME_LASTS, Game
from bot.replies.games import ping
from bot.replies.model import Live, Output, Post, Refresh, Subject
from bot.store import games
from rating import matchmaking
from rating.entry import Entry
from rating.match import Side
from rating.service import queries


def subject(game: Game) -> Subject:
    return Subject("game" if game.side_a else "call", game.id)


def show(db: Database, context: Context, game: Game) -> Live:
    return Live(subject(games.save(db, context.ladder, game)))


def show_call(db: Database, context: Context, call: Game) -> tuple[Subject, list[Output]]:
    """It becomes a game if it is full and its time has come."""
    call = games.save(db, context.ladder, call)
    if call.is_full and not call.time(context.now):
        return Subject("game", call.id), start(db, context, call)
    return subject(call), [Live(subject(call))]


def start(db: Database, context: Context, call: Game) -> list[Output]:
    keeps_pair = call.keeps_pair and len(call.seated) > 2
    side_a, side_b = (
        (call.seated[:2], call.seated[2:]) if keeps_pair else splits(db, context, call.seated)[0]
    )
    game = replace(
        call,
        state="waiting",
        side_a=side_a,
        side_b=side_b,
        keeps_pair=keeps_pair,
        lapses_at=context.now + GAME_LASTS,
    )
    message = replace(show(db, context, game), replaces=subject(call))
    return [message, Post(ping(game.players, "your game is on."), thread=message.subject)]


def splits(db: Database, context: Context, players: Side) -> list[tuple[Side, Side]]:
    in_order = sorted(players, key=lambda player: (player.name.casefold(), player.key))
    return matchmaking.splits(queries.real_ratings(db, context.ladder, in_order, context.now))


def line_up(context: Context, side_a: Side, side_b: Side) -> Game:
    now = context.now
    return Game("waiting", context.asker, now, now + GAME_LASTS, side_a=side_a, side_b=side_b)


def end(
    db: Database, context: Context, game: Game, state: Literal["cancelled", "lapsed"]
) -> Subject:
    return subject(games.save(db, context.ladder, replace(game, state=state)))


def settle(
    db: Database, context: Context, entries: Sequence[Entry], cup_id: int | None
) -> list[Subject]:
    """Close the games that these matches are the results of."""
    waiting, settled = (
        {game.sides: game for game in games.waiting(db, context.ladder, context.now, cup_id)},
        [],
    )
    for entry in entries:
        game = waiting.get(entry.match.sides)
        if game and (
            cup_id or entry.match.played_at > game.made_at - GAME_LASTS
        ):  # not yesterday's
            games.save(db, context.ladder, replace(game, state="scored", match=entry.number))
            settled.append(subject(waiting.pop(game.sides)))
    return settled


def overdue(db: Database, context: Context) -> list[Game]:
    """Those that time has caught up with."""
    return [
        game
        for game in games.on_the_clock(db, context.ladder)
        if game.has_run_out(context.now)
        or (game.state == "call" and game.is_full and not game.time(context.now))
    ]


def catch_up(db: Database, context: Context) -> list[Output]:
    outputs: list[Output] = []
    for game in overdue(db, context):
        if game.has_run_out(context.now):
            outputs.append(Refresh(end(db, context, game, "lapsed")))
        else:
            outputs += start(db, context, game)
    return outputs
