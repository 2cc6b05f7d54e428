"""The steps from a call to a result. Each stores the game, and says what the channel should see."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Literal

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Done, Effect, Live, Post, Refresh, Subject
from bot.play import store as games
from bot.play.game import GAME_LASTS, Game
from bot.replies.text import ping
from rating import matchmaking
from rating.entry import Entry
from rating.match import Player, Side
from rating.service import queries


def show(db: Database, context: Context, game: Game) -> Live:
    return Live(games.save(db, context.ladder, game).subject)


def show_call(db: Database, context: Context, call: Game) -> Done:
    """It becomes a game if it is full and its time has come."""
    return start(db, context, call) if call.is_ready(context.now) else Done(show(db, context, call))


def start(db: Database, context: Context, call: Game) -> Done:
    keeps_pair = call.keeps_pair and len(call.seated) > 2
    side_a, side_b = (
        (call.seated[:2], call.seated[2:]) if keeps_pair else splits(db, context, call.seated)[0]
    )
    game = replace(
        call,
        kind="ladder",
        state="waiting",
        side_a=side_a,
        side_b=side_b,
        keeps_pair=keeps_pair,
        lapses_at=context.now + GAME_LASTS,
    )
    message = show(db, context, game)
    # A call for later becomes one for now when its time comes, so they may be in another.
    others = [
        Refresh(unseat(db, context, other, game.players))
        for other in games.calls(db, context.ladder, context.now)
        if not other.time(context.now) and {*other.seated} & {*game.players}
    ]
    return Done(message, [Post(ping(game.players, "your game is on."), message.subject), *others])


def splits(db: Database, context: Context, players: Side) -> list[tuple[Side, Side]]:
    in_order = sorted(players, key=lambda player: (player.name.casefold(), player.key))
    return matchmaking.splits(queries.real_ratings(db, context.ladder, in_order, context.now))


def line_up(context: Context, side_a: Side, side_b: Side) -> Game:
    now = context.now
    return Game(
        "ladder", "waiting", context.asker, now, now + GAME_LASTS, side_a=side_a, side_b=side_b
    )


def end(
    db: Database, context: Context, game: Game, state: Literal["cancelled", "lapsed"]
) -> Subject:
    return games.save(db, context.ladder, replace(game, state=state)).subject


def settle(
    db: Database,
    context: Context,
    entries: Sequence[Entry],
    cup_id: int | None,
    meant: Game | None = None,
) -> list[Subject]:
    """Close the games that these matches are the results of: the one meant, or else the oldest."""
    settled = []
    for entry in entries:
        match = entry.match
        fitting = [
            game
            for game in games.waiting(db, context.ladder, context.now, match.players[0])
            if (game.sides, game.cup_id) == (match.sides, cup_id)
            if cup_id or match.played_at > game.made_at - GAME_LASTS  # not yesterday's
        ]
        if game := min(fitting, key=lambda game: game != meant, default=None):
            games.save(db, context.ladder, replace(game, state="scored", match=entry.number))
            settled.append(game.subject)
    return settled


def unseat(db: Database, context: Context, call: Game, players: Side) -> Subject:
    """The call is off once nobody is left who can tap a button."""
    seated = tuple(player for player in call.seated if player not in players)
    if all(player.is_guest for player in seated):
        return end(db, context, call, "cancelled")
    keeps_pair = call.keeps_pair and seated[:2] == call.seated[:2]
    return show(db, context, replace(call, seated=seated, keeps_pair=keeps_pair)).subject


def seating(db: Database, context: Context, players: Set[Player]) -> list[Game]:
    """The open calls and games that have any of these players."""
    ladder, now = context.ladder, context.now
    every = games.calls(db, ladder, now) + games.waiting(db, ladder, now)
    return [game for game in every if players & {*game.players}]


def overdue(db: Database, context: Context) -> list[Game]:
    """Those that time has caught up with."""
    ready = (c for c in games.calls(db, context.ladder, context.now) if c.is_ready(context.now))
    return [*games.run_out(db, context.ladder, context.now), *ready]


def catch_up(db: Database, context: Context) -> list[Effect]:
    effects: list[Effect] = []
    while due := overdue(db, context):  # anew each time, as starting one may unseat another's
        game = due[0]
        if game.has_run_out(context.now):
            effects.append(Refresh(end(db, context, game, "lapsed")))
        else:
            started = start(db, context, game)
            effects += [started.announcement, *started.effects]
    return effects
