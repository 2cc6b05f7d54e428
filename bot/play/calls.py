"""Who's in? Opening, joining and starting a call, and letting the winners stay."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Post, Response
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import PLAYER_KINDS, Kind, tokenize
from bot.play import lineups, steps
from bot.play import store as games
from bot.play.game import Game, seats_for
from bot.play.parsing import CallRequest, read_call_request
from bot.replies.text import name, ping
from rating.match import Player, Side

CALL_LASTS = timedelta(minutes=20)
_MOST_INVITED = 20


def play(db: Database, context: Context, text: str) -> Response:
    if not text and context.thread_of("game"):
        return join(db, context, text)
    tokens = tokenize(text, context.directory)
    if Kind.VERSUS in (t.kind for t in tokens) and tokens[0].kind in {Kind.WITH, *PLAYER_KINDS}:
        lineup = read_lineup(tokens, context)
        return steps.line_up(
            db, context, lineups.new_game(db, context, lineup.side_a, lineup.side_b)
        )
    return _seat(db, context, read_call_request(text, context))


def challenge(db: Database, context: Context, text: str) -> Response:
    request = read_call_request(text, context)
    if not request.named:
        raise Refusal("Name whom you challenge.", instead="challenge @b")
    return _seat(db, context, replace(request, seats=2, partner=()))


def join(db: Database, context: Context, text: str) -> Response:
    """Whoever is just too late goes into the next call."""
    me, now = context.asker, context.now
    mine = games.waiting(db, context.ladder, now, me)
    every_call = games.calls(db, context.ladder, now)
    if text or context.thread_of("game"):
        call, _ = lineups.find_game(db, context, text)
    elif any(game.state == "queued" for game in mine):
        raise Refusal("You are in already.", instead="queue")
    elif calls := [c for c in every_call if c.seats > 2 or not c.unanswered - {me}]:  # no challenge
        call = min(calls, key=lambda c: (me not in c.invited, c.time(now) or now, -c.seats))
    else:
        return _seat(db, context, CallRequest())
    if not (call.is_open(now) or call.match):
        raise Refusal("That call is over. Open a new one.", instead="play")
    request = CallRequest(call.seats or seats_for(call.players), call.time(now))
    if call.kind == "call" and not call.is_full:
        return _seat(db, context, request, call)
    has_game = any(game.is_in_queue for game in mine)
    if me in call.players or (has_game and not request.starts_at):
        raise Refusal("You are in already.")
    return _seat(db, context, request)


def _seat(db: Database, context: Context, request: CallRequest, chosen: Game | None = None) -> Done:
    me, now = context.asker, context.now
    if context.member.is_bot:
        raise Refusal("The console can't play. Name both sides.", instead="play @a vs @b")
    if len(request.named) > _MOST_INVITED:
        raise Refusal(f"I can invite {_MOST_INVITED} people at a time.")
    # A guest can't tap a button, so naming one seats them.
    coming = (me, *(p for p in request.named if p.is_guest or p in request.partner))
    same_time = [
        c for c in games.calls(db, context.ladder, now) if c.time(now) == request.starts_at
    ]
    mine = next((call for call in same_time if me in call.seated), None)
    if mine and not (request.named and mine.seats == request.seats):
        raise Refusal("You are already in a call for that time. To join another, leave it first.")

    fitting = [
        call
        for call in same_time
        if request.seats == call.seats >= len({*call.seated, *coming, *request.named[:1]})
    ]
    fitting.sort(key=lambda call: (me not in call.invited, not {*coming} & {*call.seated}))
    call = mine or chosen or next(iter(fitting), None)
    call = call or _new_call(db, context, request.seats, request.starts_at)
    call = _with(call, coming, (me, *request.partner), same_time)
    invited = tuple(player for player in request.named if player not in call.seated + call.invited)
    told = []
    if invited:
        invitation = ping(invited, f"{name(me)} invites you to the table.")
        join, decline = f"game join {call.id}", f"game decline {call.id}"
        told.append(
            invitation.plus((Button("I'm in", join, "primary"), Button("Decline", decline)))
        )
    if request.partner and not request.partner[0].is_guest:
        words = f"{name(me)} put you two down as partners. You can leave if you'd rather not."
        told.append(ping(request.partner, words))
    call = replace(call, invited=call.invited + invited)
    return steps.show_call(db, context, call, *(Post(reply, call.subject) for reply in told))


def _new_call(
    db: Database, context: Context, seats: int, starts_at: datetime | None = None
) -> Game:
    call = Game(games.next_id(db), "call", "gathering", context.asker, context.now, seats=seats)
    return replace(call, starts_at=starts_at, lapses_at=(starts_at or context.now) + CALL_LASTS)


def _with(call: Game, players: Side, pair: Side, others: list[Game]) -> Game:
    """With these players seated, and `pair` as partners if it is two."""
    newcomers = tuple(player for player in players if player not in call.seated)
    _check_free(newcomers, others)
    if len(call.seated + newcomers) > call.seats:
        raise Refusal(f"That call has {call.seats} seats, which is too few for them all.")
    if pair[1:] and (taken := [p for other in call.pairs for p in other if p in pair]):
        raise Refusal(f"{taken[0].name} has a partner in that call already.")
    return replace(call, seated=call.seated + newcomers, pairs=call.pairs + (pair,) * len(pair[1:]))


def _check_free(players: Side, others: list[Game]) -> None:
    for player in players:
        if any(player in game.players for game in others):
            raise Refusal(f"{player.name} is already down for another game.")


def winners_stay(db: Database, context: Context, text: str) -> Response:
    match = lineups.previous_match(db, context, text).match.winners_first()
    if match.is_draw:
        raise Refusal("That was a draw, so it has no winners.")
    winners, seats = match.side_a, seats_for(match.players)
    theirs = [g for p in winners for g in games.waiting(db, context.ladder, context.now, p)]
    _check_free(winners, [game for game in theirs if game.is_in_queue])
    call = steps.open_call(db, context, seats, winners)
    waiting = call.without(winners) if call else _new_call(db, context, seats)
    challengers = waiting.longest_waiting(seats // 2)
    if not challengers:
        others = [other for other in steps.calls_for_now(db, context) if other.id != waiting.id]
        call = replace(_with(waiting, winners, winners, others), lapses_at=context.now + CALL_LASTS)
        return steps.show(db, context, call)
    pairs = (winners,) * len(winners[1:]) + tuple(p for p in waiting.pairs if p[0] in challengers)
    game = replace(steps.new_game(db, context, winners, challengers), pairs=pairs)
    if waiting.without(challengers).seated:  # they stay first in line, with time to spare
        games.save(db, context.ladder, replace(waiting, lapses_at=context.now + CALL_LASTS))
    else:
        game = replace(game, id=waiting.id, made_at=waiting.made_at, version=waiting.version + 1)
    return steps.line_up(db, context, game)


def start(db: Database, context: Context, text: str) -> Response:
    if lineups.names_a_game(context, text):
        call, _ = lineups.find_game(db, context, text)
    elif mine := calls_of(db, context, context.asker):
        call = mine[0]
    else:
        raise Refusal("You are not in a call.", instead="play")
    if call.kind != "call" or not call.is_open(context.now):
        raise Refusal("That call is over." if call.kind == "call" else "That game has its sides.")
    check_plays_in(context, call.seated, "start it")
    if len(call.seated) < 2:
        raise Refusal("It takes two to play.")
    return steps.start(db, context, call)


def calls_of(db: Database, context: Context, player: Player) -> list[Game]:
    """The soonest first."""
    theirs = (c for c in games.calls(db, context.ladder, context.now) if player in c.seated)
    return sorted(theirs, key=lambda call: call.starts_at or call.made_at)
