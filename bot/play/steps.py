"""The steps from a call to a result. Each stores the game, and says what the channel should see."""

from collections.abc import Set
from dataclasses import replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Direct, Done, Effect, Live, Note, Part, Post, Refresh, Subject
from bot.play import messages
from bot.play import store as games
from bot.play.game import Game, State
from bot.play.queue import TURN_LASTS
from bot.replies import text
from rating import matchmaking
from rating.entry import Entry
from rating.match import Player, Side
from rating.service import queries
from rating.store import matches

_SHORTEST_TIME_TO_SCORE = timedelta(hours=3)
_RECENT = timedelta(hours=1)


def show(db: Database, context: Context, game: Game, *effects: Effect) -> Done:
    if context.asker in game.players:
        games.note_joining(db, context.ladder, context.asker)
    return Done(Live(game.subject), [*effects, *_save(db, context, game)])


def update(db: Database, context: Context, game: Game, *, can_wait: bool = False) -> list[Effect]:
    """Store a game that changes because something else did, and refresh its message."""
    return [Refresh(game.subject, can_wait), *_save(db, context, game)]


def _save(db: Database, context: Context, game: Game) -> list[Effect]:
    """Store a game. If that changes which next games can be had, refresh the latest cards."""
    ladder = context.ladder
    was = games.find(db, ladder, game.id)
    games.save(db, ladder, game)
    was_gathering = was is not None and was.state == "gathering"
    was_in_queue = was is not None and was.is_in_queue
    if was_gathering == (game.state == "gathering") and was_in_queue == game.is_in_queue:
        return []
    latest = matches.latest(db, ladder, ladder.tables, span=(context.now - _RECENT, context.now))
    return [Refresh(Subject("report", entry.report), can_wait=True) for entry in latest]


def tell(context: Context, game: Game, players: Side, words: str, *more: Part) -> list[Effect]:
    """Notify these players about a game: in its thread, or directly where that won't do."""
    if not game.must_be_played:
        return [Post(text.ping(players, words).plus(*more), game.subject, must_reach=players)]
    # It is in its cup's thread, and whoever is mentioned there hears of every later game.
    channel = context.ladder.channel
    where = f"in the cup's thread in <#{channel}>" if channel else ""
    note = Note(text.dotted(messages.sides(game), where))
    return [Direct(player, text.ping([player], words).plus(note, *more)) for player in players]


def tell_others(context: Context, game: Game, players: Side, words: str) -> list[Effect]:
    """Notify these players of what the asker did, leaving out the asker and guests."""
    others = tuple(player for player in players if player != context.asker and not player.is_guest)
    return tell(context, game, others, words) if others else []


def lined_up_since(db: Database, context: Context, entry: Entry) -> set[Player]:
    """The players of a match who have gone on to a game that is in the queue."""
    return {
        player
        for game in games.queued_since(db, context.ladder, context.now, entry.reported_at)
        if not game.is_for_cup
        for player in game.players
        if player in entry.match.players
    }


def new_game(db: Database, context: Context, side_a: Side, side_b: Side) -> Game:
    game = Game(games.next_id(db), "lineup", "queued", context.asker, context.now)
    return queued(context, replace(game, side_a=side_a, side_b=side_b))


def queued(context: Context, game: Game) -> Game:
    """The game, put at the back of the queue."""
    return replace(
        game,
        state="queued",
        queued_at=context.now,
        lapses_at=last_score_at(context),
        place=0,
        table_at=None,
        was_pinged=False,
    )


def with_table(context: Context, game: Game) -> Game:
    """The game, with a turn that begins now."""
    return replace(game, state="playing", table_at=context.now, lapses_at=last_score_at(context))


def last_score_at(context: Context, table_at: datetime | None = None) -> datetime:
    """The deadline for a score: the end of the day, or three hours after the turn if later."""
    at = table_at or context.now
    _, end_of_day = context.day_of(at)
    return max(end_of_day, at + TURN_LASTS + _SHORTEST_TIME_TO_SCORE)


def given_up(game: Game, state: State) -> Game:
    if game.must_be_played:
        return replace(game, state="due", lapses_at=None, table_at=None)
    return replace(game, state=state)


def line_up(db: Database, context: Context, game: Game, *effects: Effect) -> Done:
    """Show a line-up, and take its players out of the calls that they waited in."""
    return show(db, context, game, *effects, *leave_other_calls(db, context, game))


def start(db: Database, context: Context, call: Game, *effects: Effect) -> Done:
    pairs = call.pairs if len(call.seated) > 2 else ()
    if pairs:
        side_a = pairs[0]
        side_b = call.without(side_a).seated
    else:
        side_a, side_b = splits(db, context, call.seated)[0]
    game = replace(call, kind="lineup", side_a=side_a, side_b=side_b, pairs=pairs)
    return line_up(db, context, queued(context, game), *effects)


def splits(db: Database, context: Context, players: Side) -> list[tuple[Side, Side]]:
    in_order = sorted(players, key=lambda player: (player.name.casefold(), player.key))
    return matchmaking.splits(queries.real_ratings(db, context.ladder, in_order, context.now))


def calls_for_now(db: Database, context: Context) -> list[Game]:
    return [
        c for c in games.calls(db, context.ladder, context.now) if not c.booked_for(context.now)
    ]


def open_call(db: Database, context: Context, seats: int, apart_from: Side) -> Game | None:
    """The oldest call in which someone else waits for anyone to play: a challenge is not one."""
    calls = (call for call in calls_for_now(db, context) if call.seats == seats)
    waiting = (call for call in calls if call.without(apart_from).seated)
    return next((call for call in waiting if seats > 2 or not call.unanswered), None)


def unseated(call: Game, players: Side, if_empty: State = "cancelled") -> Game:
    call = call.without(players)
    return call if call.seated else replace(call, state=if_empty)


def leave_other_calls(db: Database, context: Context, game: Game) -> list[Effect]:
    others = (call for call in calls_for_now(db, context) if call.id != game.id)
    theirs = [unseated(call, game.players) for call in others if call.seats_any_of(game.players)]
    return [effect for call in theirs for effect in update(db, context, call)]


def seating(db: Database, context: Context, players: Set[Player]) -> list[Game]:
    """The open calls and games that have any of these players."""
    ladder = context.ladder
    now = context.now
    every = games.calls(db, ladder, now) + games.waiting(db, ladder, now)
    return [game for game in every if players & {*game.players}]
