"""What people choose for themselves, or an admin for them."""

from datetime import date, timedelta

from sqlite_utils import Database

from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, one_line, say
from bot.parsing.languages import means
from bot.parsing.periods import take_until
from bot.parsing.players import read_one_player
from bot.replies import text
from bot.replies.text import name
from rating.calendar import FOR_GOOD, midnight
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.standings import place_of
from rating.store import ladders, people


def mute(db: Database, context: Context, words: str, *, muted: bool) -> Reply:
    if read_one_player(words, context) not in (None, context.asker):
        raise Refusal("You can only mute and unmute yourself.")
    people.set_muted(db, people.enrol(db, context.ladder, context.asker), muted)
    if muted:
        return say(
            f"🔕 The weekly post won't mention you. {text.code(context, 'unmute')} reverses this."
        )
    return say("🔔 The weekly post will mention you when your idle penalty is near.")


def retire(db: Database, context: Context, text: str) -> Response:
    player = _self_or_by_admin(context, text)
    if not place_of(player, queries.board(db, context.ladder, context.now)):
        raise Refusal(f"{player.name} is not on the board.")
    people.begin_absence(db, context.ladder, player, "retired", context.now)
    return Done(Post(_retired(player, f"back {typed_player(player)}", context)))


def away(db: Database, context: Context, text: str) -> Response:
    day, words = take_until(text, context)
    until = midnight(day + timedelta(1), context.ladder.zone) if day else FOR_GOOD
    places = queries.board(db, context.ladder, context.now)
    if means("all", words):
        check_is_admin(context)
        for place in places:
            if (place.record.away_until or context.now) < until:  # a longer holiday stands
                people.begin_absence(db, context.ladder, place.player, "away", context.now, until)
        return Done(Post(_away(None, day)))
    player = _self_or_by_admin(context, words)
    if not place_of(player, places):
        raise Refusal(f"{player.name} is not on the board, so is never mentioned.")
    for ladder in _ladders_of(db, context, player):
        people.begin_absence(db, ladder, player, "away", context.now, until)
    return _away(player, day)


def back(db: Database, context: Context, text: str) -> Response:
    ladder = context.ladder
    now = context.now
    places = queries.board(db, ladder, now)
    if means("all", text):
        check_is_admin(context)
        for place in places:
            people.end_absence(db, ladder, place.player)
        return Done(Post(_no_longer_away(None)))
    player = _self_or_by_admin(context, text)
    was = place_of(player, places)
    people.end_absence(db, ladder, player)
    if was and was.record.is_away(now):
        for other in _ladders_of(db, context, player):
            people.end_absence(db, other, player)
        return _no_longer_away(player)
    has_returned = not was and place_of(player, queries.board(db, ladder, now))
    if not has_returned:
        raise Refusal(f"{player.name} has not retired, and is not away.")
    return Done(Post(_back(player, f"retire {typed_player(player)}")))


def _ladders_of(db: Database, context: Context, player: Player) -> list[Ladder]:
    """The ladders that have the player on their board: a holiday is from all of them."""
    every = [context.ladder] if player.is_guest else ladders.every(db)
    return [one for one in every if place_of(player, queries.board(db, one, context.now))]


def _self_or_by_admin(context: Context, text: str) -> Player:
    player = read_one_player(text, context) or context.asker
    if player != context.asker:
        check_is_admin(context)
    return player


def _retired(player: Player, command: str, context: Context) -> Reply:
    who = "has retired" if player == context.asker else f"was retired by {name(context.asker)}"
    news = f"🛋️ *{name(player)}* {who}, and is off the board until their next match."
    return one_line(news, Button("Undo", command))


def _back(player: Player, command: str) -> Reply:
    return one_line(f"👋 *{name(player)}* is back on the board.", Button("Undo", command))


def _away(player: Player | None, until: date | None) -> Reply:
    """The notice of a holiday. A `player` of None means everyone."""
    end = f"through {text.long_date(until)}, or " if until else ""
    return say(
        f"🌴 {name(player) if player else 'Everyone'} is away: no idle warnings "
        f"{end}until the next match or `back`.",
        Note("The idle penalty still runs."),
    )


def _no_longer_away(player: Player | None) -> Reply:
    return say(f"👋 {name(player) if player else 'Everyone'} is back.")
