"""Keeping the order at the table, after every change and at every tick, and showing it."""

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
    has_calls_to_move = (
        _seated_twice(db, context)
        or _ready_call(db, context)
        or _merged_calls(db, context)
        or _with_new_deadlines(db, context, order)
    )
    return bool(order.expired or order.starting or run_out or has_calls_to_move)


def keep_order(db: Database, context: Context, at_the_table: Game | None = None) -> list[Effect]:
    """Lapse what has run out, start full calls and move the queue on.

    The players of the game `at_the_table` are there already, so they get no ping.
    """
    effects: list[Effect] = []
    for game in games.run_out(db, context.ladder, context.now):
        effects += _lapse(db, context, game)
    has_calls = bool(games.calls(db, context.ladder, context.now))
    if has_calls:
        effects += _move_calls_on(db, context)

    order = _order(db, context)
    for turn in order.expired:
        game = games.with_id(db, context.ladder, turn.game_id)
        effects += _take_table_from(db, context, game)
    for turn in order.starting:
        game = games.with_id(db, context.ladder, turn.game_id)
        needs_ping = not at_the_table or at_the_table.id != game.id
        effects += _give_table_to(db, context, game, needs_ping=needs_ping)
    effects += _renumber(db, order.waiting)

    if order.playing:
        changed = games.mark_last(db, context.ladder)
        effects += [Refresh(Subject("game", id_), can_wait=True) for id_ in changed]
    if has_calls:
        for call in _with_new_deadlines(db, context, order):
            effects += steps.update(db, context, call, can_wait=True)
    return effects


def _lapse(db: Database, context: Context, game: Game) -> list[Effect]:
    effects = steps.update(db, context, steps.given_up(game, "lapsed"), can_wait=True)
    waited = tuple(player for player in game.seated if not player.is_guest)
    if game.kind == "call" and waited:
        again = Button("Ask again", "play 1v1" if game.seats == 2 else "play")
        effects += steps.tell(context, game, waited, "your call lapsed without a game.", (again,))
    return effects


def _with_new_deadlines(db: Database, context: Context, order: queue.QueueOrder) -> list[Game]:
    """The calls that must be held open as the table is taken, or let go as it is free again."""
    now = context.now
    calls = steps.calls_for_now(db, context)
    if not order.playing:
        return [call.renewed(now) for call in calls if call.is_held_open(now)]
    # Like the games that it waits for, it does not outlast a night in which the bot is stopped.
    latest = steps.last_score_at(context)
    return [replace(call, lapses_at=latest) for call in calls if not call.is_held_open(now)]


def _move_calls_on(db: Database, context: Context) -> list[Effect]:
    """Seat everyone once, merge the calls that can be merged, and start those that are ready."""
    effects: list[Effect] = []
    while twice := _seated_twice(db, context):
        effects += _keep_one_seat(db, context, *twice)
    while merged := _merged_calls(db, context):
        for call in merged:
            effects += steps.update(db, context, call)
    while ready := _ready_call(db, context):  # anew each time, as one may unseat another's
        started = steps.start(db, context, ready)
        effects += [started.announcement, *started.effects]
    return effects


def _seated_twice(db: Database, context: Context) -> tuple[Game, Game] | None:
    """Two calls for now that share a player, as one's time has come. The fuller is first."""
    calls = sorted(steps.calls_for_now(db, context), key=lambda call: call.free_seats)
    return next(((a, b) for a, b in combinations(calls, 2) if a.seats_any_of(b.seated)), None)


def _keep_one_seat(db: Database, context: Context, kept: Game, other: Game) -> list[Effect]:
    effects = steps.update(db, context, steps.unseated(other, kept.seated, if_empty="merged"))
    effects += steps.update(db, context, kept.renewed(context.now))
    if kept.seats != other.seats and not kept.is_full:
        moved = tuple(player for player in other.seated if player in kept.seated)
        words = "you were in two calls for now, and keep your seat in this one."
        effects += steps.tell(context, kept, moved, words)
    return effects


def _give_table_to(db: Database, context: Context, game: Game, *, needs_ping: bool) -> list[Effect]:
    game = replace(steps.with_table(context, game), was_pinged=needs_ping)
    effects = steps.update(db, context, game)
    if needs_ping:
        effects += steps.tell(context, game, game.players, "the table is yours.")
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


def _order(db: Database, context: Context) -> queue.QueueOrder:
    tables = context.ladder.tables
    return queue.order(games.turns(db, context.ladder, tables + _LOOK_AHEAD), tables, context.now)


def _ready_call(db: Database, context: Context) -> Game | None:
    ready = (c for c in games.calls(db, context.ladder, context.now) if c.is_ready(context.now))
    return min(ready, key=lambda call: call.starts_at or call.made_at, default=None)


def _merged_calls(db: Database, context: Context) -> list[Game]:
    """Two calls for now, after the older has been filled from the newer. Empty if none can be."""
    calls = [c for c in steps.calls_for_now(db, context) if not (c.is_full or c.unanswered)]
    for older, newer in combinations(calls, 2):
        others = newer.without(older.seated)
        moving = others.longest_waiting(min(older.free_seats, len(others.seated)))
        if moving and older.seats == newer.seats:
            pairs = older.pairs + others.pairs_among(moving)
            lapses_at = max(filter(None, [older.lapses_at, newer.lapses_at]))
            older = replace(older, seated=older.seated + moving, pairs=pairs, lapses_at=lapses_at)
            return [older, steps.unseated(others, moving, if_empty="merged")]
    return []


def move_on_past(db: Database, context: Context, scored: Game) -> list[Effect]:
    """End the longest turn if a game was scored while in line, as that game has used a table."""
    if scored.state != "queued":
        return []
    playing, _ = in_line(db, context, 0)
    if len(playing) < context.ladder.tables:
        return []
    longest = min(playing, key=lambda game: game.table_at or context.now)
    return _take_table_from(db, context, longest)


def give_table_back(db: Database, context: Context, game: Game) -> list[Effect]:
    """Give the table back to a game whose score was undone, unless its players have gone on."""
    playing, _ = in_line(db, context, 0)
    if any({*other.players} & {*game.players} for other in playing):
        return []
    effects = steps.update(db, context, replace(game, state="playing"))
    if len(playing) < context.ladder.tables:
        return effects
    latest = max(playing, key=lambda other: other.table_at or context.now)
    waiting = replace(latest, state="queued", table_at=None, was_pinged=False)
    words = "not yet: the score before yours was undone, so that game is still on. You are next."
    told = steps.tell(context, waiting, waiting.players, words)
    return [*effects, *steps.update(db, context, waiting), *told]


def _take_table_from(db: Database, context: Context, game: Game) -> list[Effect]:
    game = replace(game, state="unscored", lapses_at=steps.last_score_at(context, game.table_at))
    words = "Played? Pick the score on the game's message. If not, cancel it."
    effects = steps.update(db, context, game, can_wait=True)
    if game.was_pinged and not game.must_be_played:
        # Those who were pinged in this thread follow it already, and one ping a turn is enough.
        return [*effects, Post(say(f"⏰ {words}"), game.subject, must_reach=game.players)]
    return effects + steps.tell(context, game, game.players, words)


def show_queue(db: Database, context: Context, _: str) -> Reply:
    lines, calls = overview(db, context)
    opening = () if calls else (Button("Who's in?", "play", "primary"),)
    return say(lines or "The table is free, and nobody is waiting.", *calls, opening)


def overview(db: Database, context: Context) -> tuple[str, list[LineWithButton]]:
    """The text of the queue, and a line for each call. Both are empty if nothing is going on."""
    playing, waiting = in_line(db, context, _PLACES_SHOWN)
    calls = games.calls(db, context.ladder, context.now)[:_PLACES_SHOWN]
    if not (playing or waiting or calls):
        return "", []
    free = context.ladder.tables - len(playing)
    more = games.queue_length(db, context.ladder)
    rows = [
        f"*{messages.status(game, context)}* · {messages.sides(game)}"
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
