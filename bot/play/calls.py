"""Opening, joining and starting a call for players, and letting the winners stay."""

from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Effect, Response
from bot.parsing.lexicon import PLAYER_KINDS, Kind
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.play import lineups, steps
from bot.play import store as games
from bot.play.game import Game, seats_for
from bot.play.parsing import CallRequest, check_asks_for_no_series, read_call_request
from bot.replies.text import name
from rating.match import Player, Side

_MOST_INVITED = 20


def play(db: Database, context: Context, text: str) -> Response:
    if not text and context.thread_of("game"):
        return join(db, context, text)
    check_asks_for_no_series(text, "play", context)
    tokens = tokenize(text, context)
    if Kind.VERSUS in (t.kind for t in tokens) and tokens[0].kind in {Kind.WITH, *PLAYER_KINDS}:
        lineup = read_lineup(tokens, context)
        return steps.line_up(
            db, context, lineups.new_game(db, context, lineup.side_a, lineup.side_b)
        )
    return _seat(db, context, read_call_request(text, context))


def challenge(db: Database, context: Context, text: str) -> Response:
    check_asks_for_no_series(text, "challenge", context)
    request = read_call_request(text, context)
    if not request.named:
        raise Refusal("Name whom you challenge.", instead="challenge @b")
    return _seat(db, context, replace(request, seats=2, partner=()))


def join(db: Database, context: Context, text: str) -> Response:
    """Take a seat in a call. Whoever is just too late goes into the next one."""
    me = context.asker
    my_games = games.waiting(db, context.ladder, context.now, me)
    if text or context.thread_of("game"):
        call, _ = lineups.find_game(db, context, text)
    elif any(game.state == "queued" for game in my_games):
        raise Refusal("You are in already.", instead="queue")
    elif best := _best_call_to_join(db, context):
        call = best
    else:
        return _seat(db, context, CallRequest())

    if not (call.is_open(context.now) or call.match):
        raise Refusal("That call is over. Open a new one.", instead="play")
    if call.is_challenge_to_other_than(me) and me not in call.seated:
        whom = " or ".join(sorted(player.name for player in call.unanswered))
        raise Refusal(f"That seat is kept for {whom}, who was challenged.", instead="play 1v1")

    request = CallRequest(call.seats or seats_for(call.players), call.booked_for(context.now))
    if call.kind == "call" and not call.is_full:
        return _seat(db, context, request, call)

    has_game = any(game.is_in_queue for game in my_games)
    if me in call.players or (has_game and not request.starts_at):
        raise Refusal("You are in already.")
    return _seat(db, context, request)


def _best_call_to_join(db: Database, context: Context) -> Game | None:
    """The call that invites the asker, or else the soonest call, with a 2v2 before a 1v1."""
    me = context.asker
    now = context.now
    calls = games.calls(db, context.ladder, now)
    return min(
        (call for call in calls if not call.is_challenge_to_other_than(me)),
        key=lambda call: (me not in call.invited, call.booked_for(now) or now, -call.seats),
        default=None,
    )


def _seat(db: Database, context: Context, request: CallRequest, chosen: Game | None = None) -> Done:
    """Seat the asker in a call, which is opened if none fits, and invite those they name."""
    me = context.asker
    if context.member.is_bot:
        raise Refusal("The console can't play. Name both sides.", instead="play @a vs @b")
    if len(request.named) > _MOST_INVITED:
        raise Refusal(f"I can invite {_MOST_INVITED} people at a time.")

    calls = games.calls(db, context.ladder, context.now)
    same_time = [call for call in calls if call.booked_for(context.now) == request.starts_at]
    call = (
        _own_call(same_time, me, request)
        or chosen
        or _fitting_call(same_time, me, request)
        or _new_call(db, context, request.seats, request.starts_at)
    )
    call = _with_seated(call, (me, *request.brought), (me, *request.partner), same_time)

    invited = tuple(player for player in request.named if player not in call.seated + call.invited)
    call = replace(call, invited=call.invited + invited).renewed(context.now)
    pings = _pings(context, call, invited, request.partner)
    if call.is_ready(context.now):
        return steps.start(db, context, call, *pings)
    return steps.show(db, context, call, *pings)


def _own_call(calls: list[Game], me: Player, request: CallRequest) -> Game | None:
    """The call that the asker is in already. All that they may do is name more people for it."""
    mine = next((call for call in calls if me in call.seated), None)
    if mine and not (request.named and mine.seats == request.seats):
        raise Refusal("You are already in a call for that time. To join another, leave it first.")
    return mine


def _fitting_call(calls: list[Game], me: Player, request: CallRequest) -> Game | None:
    """A call with room, preferring one that invites the asker, then one that seats their party."""
    coming = (me, *request.brought)
    needing_seats = (*coming, *request.named[:1])  # at least one who is invited must fit too
    return min(
        (
            call
            for call in calls
            if call.seats == request.seats and call.has_room_for(needing_seats)
            if not call.is_challenge_to_other_than(me)
        ),
        key=lambda call: (me not in call.invited, not call.seats_any_of(coming)),
        default=None,
    )


def _pings(context: Context, call: Game, invited: Side, partner: Side) -> list[Effect]:
    """The invitation, and the notice to a partner who was seated without being asked."""
    me = name(context.asker)
    pings = []
    if invited:
        answers = (
            Button("I'm in", f"game join {call.id}", "primary"),
            Button("Decline", f"game decline {call.id}"),
        )
        pings += steps.tell(context, call, invited, f"{me} invites you to the table.", answers)
    if partner and not partner[0].is_guest:
        words = f"{me} put you two down as partners. You can leave if you'd rather not."
        pings += steps.tell(context, call, partner, words)
    return pings


def _new_call(
    db: Database, context: Context, seats: int, starts_at: datetime | None = None
) -> Game:
    id_ = games.next_id(db)
    return Game(
        id_, "call", "gathering", context.asker, context.now, seats=seats, starts_at=starts_at
    )


def _with_seated(call: Game, players: Side, pair: Side, others: list[Game]) -> Game:
    """The call with these players seated, and with `pair` as partners if it is two players."""
    newcomers = tuple(player for player in players if player not in call.seated)
    _check_free(newcomers, others)
    if not call.has_room_for(newcomers):
        raise Refusal(f"That call has {call.seats} seats, which is too few for them all.")
    call = replace(call, seated=call.seated + newcomers)
    if len(pair) == 1:
        return call
    if taken := [player for other in call.pairs for player in other if player in pair]:
        raise Refusal(f"{taken[0].name} has a partner in that call already.")
    return replace(call, pairs=(*call.pairs, pair))


def _check_free(players: Side, others: list[Game]) -> None:
    for player in players:
        if any(player in game.players for game in others):
            raise Refusal(f"{player.name} is already down for another game.")


def winners_stay(db: Database, context: Context, text: str) -> Response:
    match = lineups.previous_match(db, context, text).match.winners_first()
    if match.is_draw:
        raise Refusal("That was a draw, so it has no winners.")
    winners = match.side_a
    seats = seats_for(match.players)
    theirs = [g for p in winners for g in games.waiting(db, context.ladder, context.now, p)]
    _check_free(winners, [game for game in theirs if game.is_in_queue])

    call = steps.open_call(db, context, seats, winners)
    call = call.without(winners) if call else _new_call(db, context, seats)
    call = call.renewed(context.now)
    if challengers := call.longest_waiting(seats // 2):
        return _line_up_against(db, context, winners, challengers, call)
    others = [other for other in steps.calls_for_now(db, context) if other.id != call.id]
    return steps.show(db, context, _with_seated(call, winners, winners, others))


def _line_up_against(
    db: Database, context: Context, winners: Side, challengers: Side, call: Game
) -> Done:
    """The winners' game against challengers from a call. An emptied call becomes that game."""
    pairs = call.pairs_among(challengers)
    if len(winners) > 1:
        pairs = (winners, *pairs)
    game = replace(steps.new_game(db, context, winners, challengers), pairs=pairs)
    if call.without(challengers).seated:  # the rest stay first in line
        games.save(db, context.ladder, call)
    else:
        game = replace(game, id=call.id, made_at=call.made_at, version=call.version + 1)
    return steps.line_up(db, context, game)


def start(db: Database, context: Context, text: str) -> Response:
    if lineups.names_a_game(context, text):
        call, _ = lineups.find_game(db, context, text)
    elif mine := calls_of(db, context, context.asker):
        call = mine[0]
    else:
        raise Refusal("You are not in a call.", instead="play")
    if call.kind != "call":
        raise Refusal("That game has its sides.")
    if not call.is_open(context.now):
        raise Refusal("That call is over.")
    check_plays_in(context, call.seated, "start it")
    if len(call.seated) < 2:
        raise Refusal("It takes two to play.")
    return steps.start(db, context, call)


def calls_of(db: Database, context: Context, player: Player) -> list[Game]:
    """The calls in which this player is seated, the soonest first."""
    theirs = (c for c in games.calls(db, context.ladder, context.now) if player in c.seated)
    return sorted(theirs, key=lambda call: call.starts_at or call.made_at)
