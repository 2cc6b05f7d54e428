"""The weekly post: the top of the board, the week in brief, and who is idle."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Heading, Note, Part, Reply, say
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.messages import league_line
from bot.ladder import board, races, store
from bot.replies import text
from bot.replies.text import name, points
from rating import highlights, idle
from rating.entry import Entry
from rating.highlights import Best
from rating.idle import Idle
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.standings import Place
from rating.store import matches, people

_TOP = 5
_MOST_MENTIONS = 5
_PLAIN_NAMES_IN_A_ROW = 12
_MOST_FOR_ONE_ABSENCE = 2


def week(db: Database, context: Context, _: str) -> Reply:
    return weekly_post(db, context, mentioning=False) or say(
        "There has been no match in 28 days, so there is no weekly post."
    )


def weekly_post(db: Database, context: Context, *, mentioning: bool) -> Reply | None:
    """A ladder that has gone quiet has no weekly post."""
    ladder = context.ladder
    now = context.now
    latest = matches.latest_played_at(db, ladder)
    if not latest or context.rules.closures.open_time(latest, now) > idle.LONG_IDLE:
        return None
    played = matches.between(db, ladder, now - idle.WEEK, now)
    view = board.read_board(db, context)
    found = idle.review(view.places, context.rules, now)
    # A week without matches was a holiday, and nobody is nagged for that.
    mentioned = _take_mentions(db, ladder, found, now) if mentioning and played else set()
    warnings = _warnings(found, mentioned, context)
    return Reply(
        f"The week at the table: {text.matches(len(played))}",
        [
            Heading("The week at the table"),
            *_top(view, context),
            text.lines([*_summary(played), *_leagues(db, ladder)]),
            _race(db, context),
            text.lines(["*Idle penalty:* one match clears it", *warnings]) if warnings else "",
            _small_print(found, mentioned, context),
        ],
    )


def _top(view: board.Board, context: Context) -> Sequence[Part]:
    leaders = board.leading(view, context, _TOP)
    return board.rows(replace(view, places=leaders), context, top=_TOP) if leaders else ()


def _summary(played: Sequence[Entry]) -> list[str]:
    lines = [f"⚽ *{text.matches(len(played)).capitalize()}* in the last 7 days"]
    if climb := highlights.best(highlights.gains(played)):
        lines.append(f"📈 Top mover: {holders(climb)}, {points(climb.figure)}")
    return [*lines, upset_line(played)]


def _leagues(db: Database, ladder: Ladder) -> list[str]:
    return [
        league_line(cup, cup_queries.standing(db, ladder, cup))
        for cup in cups.in_state(db, ladder, "running")
        if cup.format == "league"
    ]


def _race(db: Database, context: Context) -> str:
    gains = queries.gains(db, context.ladder, context.this("month"))
    if not gains:
        return ""
    return f"*The race for {context.month.first_day:%B}*\n{races.rows(gains, 3, context)}"


def _warnings(found: Idle, mentioned: set[Player], context: Context) -> list[str]:
    """A line for each size of penalty, then one for each day on which a penalty starts."""
    lines = []
    penalised = sorted(found.penalised, key=lambda place: place.penalty)
    for penalty, places in groupby(penalised, lambda place: place.penalty):
        lines.append(f"💤 *-{penalty:g}* for {_names(places, mentioned, context)}")
    for day, deadlines in groupby(found.soon, lambda soon: _day_ahead(soon.at, context)):
        places = (deadline.place for deadline in deadlines)
        lines.append(f"⏳ From {day}: {_names(places, mentioned, context)}")
    return lines


def _day_ahead(moment: datetime, context: Context) -> str:
    """A day is “today”, a weekday, or a date if a closure has put it a week or more away."""
    day = moment.astimezone(context.ladder.zone).date()
    if day == context.today:
        return "today"
    return f"{day:%A}" if day - context.today < idle.WEEK else text.day(context, moment)


def _names(places: Iterable[Place], mentioned: set[Player], context: Context) -> str:
    """Mentioned players come first. Only the list of the others is cut short."""
    mentions = []
    others = []
    for place in places:
        if place.player in mentioned:
            mentions.append(text.mention(place.player))
        elif place.record.is_away(context.now):
            others.append(f"{name(place.player)} 🌴")
        else:
            others.append(name(place.player))
    return text.listing(mentions + others, len(mentions) + _PLAIN_NAMES_IN_A_ROW)


def _small_print(found: Idle, mentioned: set[Player], context: Context) -> Note:
    notes = []
    if context.rules.idle_penalty and not found.to_warn:
        notes.append("Nobody is close to an idle penalty")
    if found.newly_long_idle:
        others = text.count(found.newly_long_idle, "other")
        notes.append(f"{others} now idle for over {found.long_idle_days} days")
    if mentioned:
        notes.append(f"On holiday? {text.code(context, 'away')}")
        notes.append(f"No mentions: {text.code(context, 'mute')}")
    return Note(text.dotted(*notes))


def holders(best: Best) -> str:
    return text.listing([name(player) for player in best.players], 3)


def upset_line(played: Sequence[Entry]) -> str:
    if not (upset := highlights.biggest_upset(played)):
        return ""
    entry, chance = upset
    return f"😮 Biggest upset: {text.result(entry.match)}. Their chance was {text.percent(chance)}"


def _take_mentions(db: Database, ladder: Ladder, found: Idle, now: datetime) -> set[Player]:
    """Choose the idle players to mention, and note that they have been.

    The highest rated come first, as they have most to lose.
    """
    muted = people.muted_keys(db)
    chosen: set[Player] = set()
    for place in sorted(found.to_warn, key=lambda place: -place.record.rating):
        player = place.player
        if player.is_guest or player.key in muted or place.record.is_away(now):
            continue
        so_far = store.count_mentions(db, ladder, player, since=place.record.last_played)
        if so_far < _MOST_FOR_ONE_ABSENCE and len(chosen) < _MOST_MENTIONS:
            chosen.add(player)
    store.add_mentions(db, ladder, chosen, now)
    return chosen
