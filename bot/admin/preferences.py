"""Muting, retiring and holidays, which people choose for themselves, or an admin for them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlite_utils import Database

from bot.admin import closures
from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, one_line, say
from bot.parsing.holidays import Days, read_days, split_off_days
from bot.parsing.languages import means
from bot.parsing.players import read_one_player, read_players
from bot.replies import text
from bot.replies.text import name
from rating.calendar import FOR_GOOD, midnight
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.standings import Record, place_of
from rating.store import ladders, people

_MAY_BE_ALL_OF = re.compile(r"all (?:of|next|this|week|month|day)\b", re.IGNORECASE)


def mute(db: Database, context: Context, words: str, *, muted: bool) -> Reply:
    if read_one_player(words, context) not in (None, context.asker):
        raise Refusal("You can only mute and unmute yourself.")
    people.set_muted(db, people.enrol(db, context.ladder, context.asker), muted)
    if muted:
        return say(
            f"🔕 The weekly post won't mention you. {text.code(context, 'unmute')} reverses this."
        )
    return say("🔔 The weekly post will mention you when your idle penalty is near.")


def retire(db: Database, context: Context, words: str) -> Response:
    players = _self_or_by_admin(context, words)
    places = queries.board(db, context.ladder, context.now)
    for player in players:
        if not place_of(player, places):
            raise Refusal(f"{player.name} is not on the board.")
        people.begin_absence(db, context.ladder, player, "retired", context.now)
    return Done(Post(_retired(players, context)))


def away(db: Database, context: Context, words: str) -> Response:
    who, when = split_off_days(words, context)
    if means("all", who) and context.is_typed and _MAY_BE_ALL_OF.match(words):
        return say(
            "*Nothing is changed yet.* Are you away for all of it, or is everyone?",
            (Button("Only me", f"away {when}"), Button("Close the office", f"away all {when}")),
        )
    if means("all", who):
        check_is_admin(context)
        days = read_days(when, context.today, may_be_past=True)
        return closures.close(db, context, days) if days.first else _all_away(db, context, days)
    days = read_days(when, context.today)
    player, *others = _self_or_by_admin(context, who)
    if others:
        raise Refusal("I can take one player at a time here.")
    place = place_of(player, queries.board(db, context.ladder, context.now))
    if not place:
        raise Refusal(f"{player.name} is not on the board, so is never mentioned.")
    starts, until = _span(days, context)
    for ladder in _ladders_of(db, context, player):
        people.begin_absence(db, ladder, player, "away", context.now, until, starts)
    reply = _away(name(player), days, context)
    if place.record.has_holiday(context.now):
        return reply.plus(Note(f"This replaces the holiday {_holiday(place.record, context)}."))
    return reply


def _all_away(db: Database, context: Context, days: Days) -> Done:
    """Give everyone a holiday from now, without cutting one short or dropping one to come."""
    now = context.now
    starts, until = _span(days, context)
    left_out = []
    for place in queries.board(db, context.ladder, now):
        record = place.record
        own_until = record.away_until or now
        if record.has_holiday_ahead(now):
            runs_into_it = days.last and (record.away_from or now) <= until
            if not runs_into_it:
                left_out.append(name(place.player))
                continue
        elif own_until >= until:
            continue
        longest = max(until, own_until)
        people.begin_absence(db, context.ladder, place.player, "away", now, longest, starts)
    reply = _away("Everyone", days, context)
    if left_out:
        reply = reply.plus(Note(f"Not {text.listing(left_out)}, whose later holiday stands."))
    hint = f"To stop it, close the office: {text.code(context, closures.EXAMPLE)}."
    return Done(Post(reply.plus(Note(hint))))


def _span(days: Days, context: Context) -> tuple[datetime | None, datetime]:
    """Work out when a holiday starts and ends. One with no dates has no start."""
    if not any(days):
        return None, FOR_GOOD
    zone = context.ladder.zone
    starts = max(context.now, midnight(days.first or context.today, zone))
    return starts, midnight(days.last + timedelta(1), zone) if days.last else FOR_GOOD


def back(db: Database, context: Context, words: str) -> Response:
    who, when = split_off_days(words, context)
    if means("all", who):
        check_is_admin(context)
        if when:
            return closures.take_back(db, context, read_days(when, context.today, may_be_past=True))
        return _all_back(db, context)
    if when:
        raise Refusal("“back” ends a holiday now. To change its dates, type “away” with new ones.")
    players = _self_or_by_admin(context, who)
    retired = []
    on_holiday = []
    places = queries.board(db, context.ladder, context.now)
    for player in players:
        was = place_of(player, places)
        if was and was.record.has_holiday(context.now):
            on_holiday.append(was.record)
            for ladder in _ladders_of(db, context, player):
                people.end_absence(db, ladder, player)
        elif not was:
            retired.append(player)
            people.end_absence(db, context.ladder, player)
    places = queries.board(db, context.ladder, context.now)
    returned = [player for player in retired if place_of(player, places)]
    if returned:
        return Done(Post(_back(returned)))
    if on_holiday:
        return say(text.lines(_no_longer_away(record, context) for record in on_holiday))
    if len(players) > 1:
        raise Refusal("None of them has retired, or is away.")
    raise Refusal(f"{players[0].name} has not retired, and is not away.")


def _all_back(db: Database, context: Context) -> Done:
    for place in queries.board(db, context.ladder, context.now):
        if not place.record.has_holiday_ahead(context.now):
            people.end_absence(db, context.ladder, place.player)
    closed = closures.in_force(context)
    still = "The office is still closed, so today is not idle time." if closed else ""
    return Done(Post(say("👋 Everyone is back.", still, *closed)))


def _ladders_of(db: Database, context: Context, player: Player) -> list[Ladder]:
    """List the ladders that have the player on their board, as a holiday applies to them all."""
    every = [context.ladder] if player.is_guest else ladders.every(db)
    return [one for one in every if place_of(player, queries.board(db, one, context.now))]


def _self_or_by_admin(context: Context, words: str) -> list[Player]:
    players = read_players(words, context) or [context.asker]
    if players != [context.asker]:
        check_is_admin(context)
    return players


def _retired(players: Sequence[Player], context: Context) -> Reply:
    admin = name(context.asker)
    if len(players) > 1:
        action = f"were retired by {admin}, and are"
    elif players[0] == context.asker:
        action = "has retired, and is"
    else:
        action = f"was retired by {admin}, and is"
    news = f"🛋️ *{text.names(players)}* {action} off the board until their next match."
    return one_line(news, Button("Undo", typed_for("back", players)))


def _back(players: Sequence[Player]) -> Reply:
    news = f"👋 *{text.names(players)}* {'are' if len(players) > 1 else 'is'} back on the board."
    return one_line(news, Button("Undo", typed_for("retire", players)))


def typed_for(command: str, players: Sequence[Player]) -> str:
    return " ".join([command, *map(typed_player, players)])


def _away(who: str, days: Days, context: Context) -> Reply:
    first = days.first if days.first and days.first > context.today else None
    if first and days.last:
        when = text.days(first, days.last)
    elif first:
        when = f"from {text.long_date(first)} until the next match after that, or `back`"
    elif days.last:
        when = f"through {text.long_date(days.last)}"
    else:
        when = "until the next match or `back`"
    news = f"🌴 {who} {'will be' if first else 'is'} away: no idle warnings {when}."
    return say(news, Note("The idle penalty still runs."))


def _holiday(record: Record, context: Context) -> str:
    if record.away_until is None or record.away_until == FOR_GOOD:
        return "that had no end"
    last = record.away_until.astimezone(context.ladder.zone).date() - timedelta(1)
    return f"through {text.long_date(last)}"


def _no_longer_away(record: Record, context: Context) -> str:
    if record.has_holiday_ahead(context.now):
        return f"👋 {name(record.player)}'s holiday {_holiday(record, context)} is called off."
    return f"👋 {name(record.player)} is back."
