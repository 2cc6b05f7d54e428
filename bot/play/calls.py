"""A game on its way to being a match: first a call for players, then a line-up."""

from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Live, Post, Response
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import PLAYER_KINDS, Kind, tokenize
from bot.play import lineups, steps
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import find_game
from bot.play.messages import invitation
from bot.play.parsing import CallRequest, read_call_request
from rating.match import Side

_CALL_LASTS = timedelta(minutes=20)
_MOST_INVITED = 20


def play(db: Database, context: Context, text: str) -> Response:
    if not text and context.thread_of("game"):
        return join(db, context, text)
    tokens = tokenize(text, context.directory)
    if tokens and tokens[0].kind in PLAYER_KINDS and Kind.VERSUS in (t.kind for t in tokens):
        lineup = read_lineup(tokens, context)
        return lineups.open_game(db, context, lineup.side_a, lineup.side_b)
    return _seat(db, context, read_call_request(text, context))


def join(db: Database, context: Context, text: str) -> Response:
    """The button. Whoever is just too late goes into the next call, which is the queue."""
    call, _ = find_game(db, context, text)
    now = context.now
    if not (call.is_open(now) or call.match):
        raise Refusal("That call is over. Open a new one.", instead="play")
    request = CallRequest(call.seats, call.time(now))
    if call.kind == "call" and not call.is_full:
        return _seat(db, context, request, call)
    has_game = any(game.seats for game in games.waiting(db, context.ladder, now, context.asker))
    if context.asker in call.players or (has_game and not request.starts_at):
        raise Refusal("You are in already.")
    return _seat(db, context, request)


def _seat(db: Database, context: Context, request: CallRequest, chosen: Game | None = None) -> Done:
    if context.member.is_bot:
        raise Refusal("The console can't play. Name both sides.", instead="play @a vs @b")
    if len(request.named) > _MOST_INVITED:
        raise Refusal(f"I can invite {_MOST_INVITED} people at a time.")
    # A guest can't tap a button, so naming one seats them.
    coming = (context.asker, *(player for player in request.named if player.is_guest))
    same_time = [
        c
        for c in games.calls(db, context.ladder, context.now)
        if c.time(context.now) == request.starts_at
    ]
    mine = next((call for call in same_time if context.asker in call.seated), None)
    if mine and not (request.named and mine.seats == request.seats):
        raise Refusal("You are already in a call for that time. To join another, leave it first.")

    def has_room(call: Game) -> bool:
        return (
            call.seats == request.seats
            and len({*call.seated, *coming, *request.named[:1]}) <= call.seats
        )

    fitting = sorted(
        filter(has_room, same_time), key=lambda call: context.asker not in call.invited
    )
    call = mine or chosen or next(iter(fitting), None) or _new_call(context, request)
    newcomers = tuple(player for player in coming if player not in call.seated)
    _check_free(newcomers, same_time)
    if len(call.seated + newcomers) > call.seats:
        raise Refusal(f"That call has {call.seats} seats, which is too few for them all.")
    seated = call.seated + newcomers
    invited = tuple(player for player in request.named if player not in seated + call.invited)
    call = games.save(
        db, context.ladder, replace(call, seated=seated, invited=call.invited + invited)
    )
    done = steps.show_call(db, context, call)
    invitations = [Post(invitation(invited, context), call.subject)] if invited else []
    return Done(done.announcement, [*done.effects, *invitations])


def _new_call(context: Context, request: CallRequest) -> Game:
    call = Game("call", "gathering", context.asker, context.now, None, seats=request.seats)
    starts_at = request.starts_at
    return replace(call, starts_at=starts_at, lapses_at=(starts_at or context.now) + _CALL_LASTS)


def _check_free(players: Side, others: list[Game]) -> None:
    for player in players:
        if any(player in game.players for game in others):
            raise Refusal(f"{player.name} is already down for another game.")


def winners_stay(db: Database, context: Context, text: str) -> Response:
    match, now = lineups.previous_match(db, context, text).match.winners_first(), context.now
    if match.is_draw:
        raise Refusal("That was a draw, so it has no winners.")
    under_way = games.calls(db, context.ladder, now) + games.waiting(db, context.ladder, now)
    _check_free(match.side_a, [game for game in under_way if not (game.time(now) or game.cup_id)])
    call = _new_call(context, CallRequest(seats=2 if len(match.players) == 2 else 4))
    seated = replace(call, seated=match.side_a, keeps_pair=len(match.side_a) == 2)
    return Done(steps.show(db, context, seated))


def leave(db: Database, context: Context, text: str) -> Response:
    call = _my_call(db, context, text)
    if context.asker not in call.seated:
        raise Refusal("You are not in that call.")
    return Done(Live(steps.unseat(db, context, call, (context.asker,))))


def start(db: Database, context: Context, text: str) -> Response:
    call = _my_call(db, context, text)
    check_plays_in(context, call.seated, "start it")
    if len(call.seated) < 2:
        raise Refusal("It takes two to play.")
    return steps.start(db, context, call)


def _my_call(db: Database, context: Context, text: str) -> Game:
    """The one with this number, or else the asker's next."""
    if lineups.names_a_game(context, text):
        call, _ = find_game(db, context, text)
        if call.kind != "call":
            raise Refusal("That game has already started.")
        if not call.is_open(context.now):
            raise Refusal("That call is over.")
        return call
    mine = [c for c in games.calls(db, context.ladder, context.now) if context.asker in c.seated]
    if not mine:
        raise Refusal("You are not in a call. A game that has started has Cancel.")
    return min(mine, key=lambda call: call.starts_at or call.made_at)
