"""Keeping the order at the table, after every change and at every tick, and telling it."""

from dataclasses import replace
from itertools import combinations

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Effect, LineWithButton, Post, Refresh, Reply, Subject, say
from bot.play import messages, queue, steps
from bot.play import store as games
from bot.play.game import Game
from bot.replies import text

_PLACES_SHOWN = 10  # each costs an update whenever the queue moves
_LOOK_AHEAD = 30


def is_behind(db: Database, context: Context) -> bool:
    """Whether time alone has given `keep_order` something to do."""
    order = _order(db, context)
    run_out = games.run_out(db, context.ladder, context.now)
    has_calls_to_move = _ready_call(db, context) or _merger(db, context)
    return bool(order.expired or order.starting or run_out or has_calls_to_move)


def keep_order(db: Database, context: Context, at_the_table: Game | None = None) -> list[Effect]:
    """Lapse, line up, and move the queue on. Those `at_the_table` need no ping."""
    effects: list[Effect] = []
    for game in games.run_out(db, context.ladder, context.now):
        effects += steps.update(db, context, steps.given_up(game, "lapsed"), can_wait=True)
    effects += _move_calls_on(db, context)

    order = _order(db, context)
    for turn in order.expired:
        game = games.with_id(db, context.ladder, turn.game_id)
        effects += _take_table_from(db, context, game)
    for turn in order.starting:
        game = games.with_id(db, context.ladder, turn.game_id)
        needs_ping = not at_the_table or at_the_table.id != game.id
        effects += _give_table_to(db, context, game, needs_ping=needs_ping)
    return effects + _renumber(db, order.waiting)


def _move_calls_on(db: Database, context: Context) -> list[Effect]:
    """Merge the calls that can be merged, and start those that are ready."""
    effects: list[Effect] = []
    while merged := _merger(db, context):
        for call in merged:
            effects += steps.update(db, context, call)
    while ready := _ready_call(db, context):  # anew each time, as one may unseat another's
        started = steps.start(db, context, ready)
        effects += [started.announcement, *started.effects]
    return effects


def _give_table_to(db: Database, context: Context, game: Game, *, needs_ping: bool) -> list[Effect]:
    game = replace(game, state="playing", table_at=context.now, was_pinged=needs_ping)
    games.save(db, context.ladder, replace(game, lapses_at=steps.last_score_at(context)))
    effects: list[Effect] = [Refresh(game.subject)]
    if needs_ping:
        effects.append(Post(text.ping(game.players, "the table is yours."), game.subject))
    return effects


def _renumber(db: Database, waiting: list[queue.Turn]) -> list[Effect]:
    """Store each waiting game's place in line, and refresh those whose place has changed."""
    effects: list[Effect] = []
    for number, turn in enumerate(waiting, 1):
        place = number if number <= _PLACES_SHOWN else 0
        if place != turn.place:
            games.set_place(db, turn.game_id, place)
            effects.append(Refresh(Subject("game", turn.game_id), can_wait=place != 1))
    return effects


def _order(db: Database, context: Context) -> queue.Order:
    tables = context.ladder.tables
    return queue.order(games.turns(db, context.ladder, tables + _LOOK_AHEAD), tables, context.now)


def _ready_call(db: Database, context: Context) -> Game | None:
    ready = (c for c in games.calls(db, context.ladder, context.now) if c.is_ready(context.now))
    return min(ready, key=lambda call: call.starts_at or call.made_at, default=None)


def _merger(db: Database, context: Context) -> list[Game]:
    """Two calls for now, after the older has been filled from the newer. Empty if none can be."""
    calls = [c for c in steps.calls_for_now(db, context) if not (c.is_full or c.unanswered)]
    for older, newer in combinations(calls, 2):
        others = newer.without(older.seated)
        moving = others.longest_waiting(min(older.free_seats, len(others.seated)))
        if moving and older.seats == newer.seats:
            pairs = older.pairs + others.pairs_among(moving)
            rest = others.without(moving)
            lapses_at = max(filter(None, [older.lapses_at, newer.lapses_at]))
            older = replace(older, seated=older.seated + moving, pairs=pairs, lapses_at=lapses_at)
            return [older, rest if rest.seated else replace(rest, state="merged")]
    return []


def _take_table_from(db: Database, context: Context, game: Game) -> list[Effect]:
    game = replace(game, state="unscored", lapses_at=steps.last_score_at(context, game.table_at))
    words = "Played? Pick the score on the game's message. If not, cancel it."
    # Those who were pinged in this thread follow it already, and one ping a turn is enough.
    reminder = say(f"⏰ {words}") if game.was_pinged else text.ping(game.players, words)
    return [*steps.update(db, context, game, can_wait=True), Post(reminder, game.subject)]


def show_queue(db: Database, context: Context, _: str) -> Reply:
    lines, calls = overview(db, context)
    opening = () if calls else (Button("Who's in?", "play", "primary"),)
    return say(lines or "The table is free, and nobody is waiting.", *calls, opening)


def overview(db: Database, context: Context) -> tuple[str, list[LineWithButton]]:
    """Who is playing and who is next, and the calls. Empty if nothing is going on."""
    playing, waiting = in_line(db, context, _PLACES_SHOWN)
    calls = games.calls(db, context.ladder, context.now)[:_PLACES_SHOWN]
    if not (playing or waiting or calls):
        return "", []
    free = context.ladder.tables - len(playing)
    more = games.queue_length(db, context.ladder)
    rows = [
        f"*{messages.status(game, context)}* · {text.side(game.side_a)} vs {text.side(game.side_b)}"
        for game in (*playing, *waiting)
    ]
    if free > 0:
        rows.insert(0, f"*{'The' if context.ladder.tables == 1 else 'A'} table is free.*")
    if more > len(waiting):
        rows.append(f"and {text.count(more - len(waiting), 'more game')}")
    joining = (
        LineWithButton(messages.call_line(call, context), Button("I'm in", f"game join {call.id}"))
        for call in calls
    )
    return text.lines(rows), list(joining)


def in_line(db: Database, context: Context, most: int) -> tuple[list[Game], list[Game]]:
    """The games that have a table, and the first of those that wait for one."""
    ladder = context.ladder
    front = [
        games.with_id(db, ladder, t.game_id) for t in games.turns(db, ladder, ladder.tables + most)
    ]
    return [g for g in front if g.table_at], [g for g in front if not g.table_at][:most]
