"""Leaving a call or a game, replacing a no-show, and declining an invitation."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Effect, Reply, Response, say
from bot.parsing.arguments import take_match_number
from bot.parsing.players import read_one_player
from bot.play import lineups, messages, steps
from bot.play import store as games
from bot.play.calls import calls_of
from bot.play.game import Game, seats_for
from bot.play.parsing import take_version
from bot.replies.text import name, shortened
from rating.match import Player


def leave(db: Database, context: Context, text: str) -> Response:
    number, rest = take_match_number(text)
    version, rest = take_version(rest)
    player = read_one_player(rest, context) or context.asker
    is_named = number is not None or lineups.names_a_game(context, "")
    if is_named:
        game, _ = lineups.find_game(db, context, text)
    elif context.thread_of("cup"):
        raise Refusal("A cup keeps its players.", instead="cup swap @out @in")
    else:
        game = _seat_meant(db, context, player)
    if not game.is_open(context.now):
        raise Refusal(f"That {'call' if game.kind == 'call' else 'game'} is over.")
    if player == context.asker and player in game.unanswered:
        return decline(db, context, str(game.id))
    if player not in game.players:
        raise Refusal(f"{player.name} has no seat there.")
    check_plays_in(context, game.players, "give a seat away")
    if game.kind == "call":
        return _leave_call(db, context, game, player)
    if game.is_for_cup:
        raise Refusal("A cup game keeps its players. Its organiser can swap someone in.")
    lineups.check_version(game, version)
    is_a_no_show = player != context.asker and game.is_in_queue
    if version is None and game.may_have_been_played(context.now) and not is_a_no_show:
        return _ask_if_played(context, game, player)
    return _replace_player(db, context, game, player)


def leave_all(db: Database, context: Context) -> list[Effect]:
    """Take the asker out of every call, invitation and game, apart from a cup's."""
    me = context.asker
    taken = []
    while seats := [game for game in steps.seating(db, context, {me}) if not game.is_for_cup]:
        game = seats[0]
        if game.kind == "call":
            taken.append(_leave_call(db, context, game, me))
        elif game.is_in_queue:
            taken.append(_replace_player(db, context, game, me))
        else:  # its turn is over, so nobody waits for a substitute
            taken.append(steps.show(db, context, steps.given_up(game, "cancelled")))
    taken += [decline(db, context, "") for _ in invitations(db, context)]
    return [effect for done in taken for effect in (done.announcement, *done.effects)]


def _leave_call(db: Database, context: Context, call: Game, player: Player) -> Done:
    left = _unless_all_guests(call.without((player,)))
    return steps.show(db, context, left, *_tell_no_show(context, call, player))


def _ask_if_played(context: Context, game: Game, player: Player) -> Reply:
    who = "I" if player == context.asker else shortened(player.name, 30)
    return say(
        f"Was {messages.sides(game)} played? If so, pick its score: there is no need to leave it.",
        (Button(f"{who} did not play", messages.leave_command(game, player)),),
    )


def _unless_all_guests(call: Game) -> Game:
    """The call, cancelled if nobody is left in it who can tap a button."""
    return replace(call, state="cancelled") if all(p.is_guest for p in call.seated) else call


def _seat_meant(db: Database, context: Context, player: Player) -> Game:
    """The call or game that a `leave` without a number means.

    For oneself, a call comes before a game in line. For a no-show, one that the asker is in
    comes first, and a game before a call. A game that is not in line always comes last.
    """
    waiting = games.waiting(db, context.ladder, context.now, player)
    waiting.sort(key=lambda game: (game.state != "playing", game.is_for_cup))
    in_line = [game for game in waiting if game.is_in_queue]
    calls = calls_of(db, context, player)
    if player != context.asker:
        found = sorted(in_line + calls, key=lambda game: context.asker not in game.players)
    else:
        found = calls + in_line + invitations(db, context)
    found += [game for game in waiting if not game.is_in_queue]
    if not found:
        raise Refusal(f"{player.name} has no seat in a call or a game.")
    return found[0]


def _replace_player(db: Database, context: Context, game: Game, player: Player) -> Done:
    """Give the seat to whoever has waited longest, or else make the game a call again."""
    playing = [game]
    if game.state == "playing":
        waiting = games.waiting(db, context.ladder, context.now)
        playing = [other for other in waiting if other.state == "playing"]
    busy = tuple(one for other in playing for one in other.players)
    call = steps.open_call(db, context, seats_for(game.players), busy)
    standing_in = call.without(busy).longest_waiting(1) if call else ()
    if not (call and standing_in):
        return _back_to_a_call(db, context, game, player)

    game = game.without((player,)).with_substitute(player, standing_in[0])
    if not game.is_in_queue:
        game = steps.queued(context, game)
    words = f"you take the seat of {name(player)}."
    if game.state == "playing":
        game = steps.with_table(context, game)  # the wait for a player was not their turn
        words += " The table is yours."
    told = [*steps.tell(context, game, standing_in, words), *_tell_no_show(context, game, player)]
    call_updates = steps.update(db, context, steps.unseated(call, standing_in))
    return steps.show(db, context, game, *told, *call_updates)


def _back_to_a_call(db: Database, context: Context, game: Game, leaver: Player) -> Done:
    rest = game.without((leaver,))
    call = Game(
        game.id,
        "call",
        "gathering",
        game.opened_by,
        game.made_at,
        seats=seats_for(game.players),
        seated=rest.seated,
        pairs=rest.pairs,
        version=game.version + 1,
    )
    call = _unless_all_guests(call.renewed(context.now))
    words = f"{_departure(context, leaver)}, so your game is out of line until that seat is taken."
    return steps.show(
        db,
        context,
        call,
        *steps.tell_others(context, call, call.seated, words),
        *_tell_no_show(context, game, leaver),
        *steps.leave_other_calls(db, context, call),
    )


def _departure(context: Context, leaver: Player) -> str:
    if leaver == context.asker:
        return f"{name(leaver)} left"
    return f"{name(context.asker)} took {name(leaver)} out"


def _tell_no_show(context: Context, game: Game, player: Player) -> list[Effect]:
    words = f"{name(context.asker)} gave your seat away. You can join the next call."
    return steps.tell_others(context, game, (player,), words)


def invitations(db: Database, context: Context) -> list[Game]:
    """The calls that wait for the asker's answer, the latest first."""
    calls = games.calls(db, context.ladder, context.now)
    return [call for call in reversed(calls) if context.asker in call.unanswered]


def decline(db: Database, context: Context, text: str) -> Done:
    me = context.asker
    calls = invitations(db, context)
    if lineups.names_a_game(context, text):
        calls = [call for call in calls if call == lineups.find_game(db, context, text)[0]]
    if not calls:
        raise Refusal("No such invitation is waiting for your answer.")
    call = replace(calls[0], invited=tuple(player for player in calls[0].invited if player != me))
    callers = (call.opened_by,) if call.opened_by in call.seated else call.seated
    words = f"{name(me)} can't play this time. The seat is open to anyone."
    return steps.show(db, context, call, *steps.tell(context, call, callers, words))
