"""The steps from a call to a result. Each stores the game, and says what the channel should see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Live, Output, Post, Refresh, Subject
from bot.play import store as games
from bot.play.game import GAME_LASTS, Game
from bot.replies.text import ping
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
    # A call for later becomes one for now when its time comes, so they may be in another.
    others = [
        Refresh(unseat(db, context, other, game.players))
        for other in games.calls(db, context.ladder, context.now)
        if not other.time(context.now) and {*other.seated} & {*game.players}
    ]
    return [message, Post(ping(game.players, "your game is on."), thread=message.subject), *others]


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
    db: Database,
    context: Context,
    entries: Sequence[Entry],
    cup_id: int | None,
    meant: Game | None = None,
) -> list[Subject]:
    """Close the games that these matches are the results of: the one meant, or else the oldest."""
    waiting, settled = games.waiting(db, context.ladder, context.now, cup_id), []
    waiting.sort(key=lambda game: game != meant)
    for entry in entries:
        for game in waiting:
            is_in_time = (
                cup_id or entry.match.played_at > game.made_at - GAME_LASTS
            )  # not yesterday's
            if game.sides == entry.match.sides and is_in_time:
                games.save(db, context.ladder, replace(game, state="scored", match=entry.number))
                settled.append(subject(game))
                waiting.remove(game)
                break
    return settled


def unseat(db: Database, context: Context, call: Game, players: Side) -> Subject:
    """The call is off once nobody is left who can tap a button."""
    seated = tuple(player for player in call.seated if player not in players)
    if all(player.is_guest for player in seated):
        return end(db, context, call, "cancelled")
    keeps_pair = call.keeps_pair and seated[:2] == call.seated[:2]
    return subject(
        games.save(db, context.ladder, replace(call, seated=seated, keeps_pair=keeps_pair))
    )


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
    while due := overdue(db, context):  # anew each time, as starting one may unseat another's
        game = due[0]
        if game.has_run_out(context.now):
            outputs.append(Refresh(end(db, context, game, "lapsed")))
        else:
            outputs += start(db, context, game)
    return outputs
