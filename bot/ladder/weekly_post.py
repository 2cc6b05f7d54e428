"""The weekly post: the week in brief, and who is idle."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Heading, Note, Reply, say
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.messages import league_line
from bot.ladder import kings
from bot.replies import text
from bot.replies.text import name, points
from rating import highlights, idle
from rating.calendar import to_micros
from rating.entry import Entry
from rating.highlights import Best
from rating.idle import Idle
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.standings import Place
from rating.store import matches, people, ratings

_PLAIN_NAMES_IN_A_ROW = 12
_MOST_FOR_ONE_ABSENCE = 2


def week(db: Database, context: Context, _: str) -> Reply:
    return weekly_post(db, context, mentioning=False) or say(
        "There has been no match in 28 days, so there is no weekly post."
    )


def weekly_post(db: Database, context: Context, *, mentioning: bool) -> Reply | None:
    """None for a ladder that has gone quiet."""
    ladder, now = context.ladder, context.now
    latest = matches.latest_played_at(db, ladder)
    if not latest or now - latest > idle.LONG_IDLE:
        return None
    played = matches.between(db, ladder, now - idle.WEEK, now)
    found = idle.review(queries.board(db, ladder, now), context.rules, now)
    # A week without matches was a holiday, and nobody is nagged for that.
    mentioned = _take_mentions(db, ladder, found, now) if mentioning and played else set()
    leagues = [
        league_line(cup, cup_queries.standing(db, ladder, cup))
        for cup in cups.in_state(db, ladder, "running")
        if cup.format == "league"
    ]
    race = ratings.gains(db, ladder, context.month)

    def named(places: Sequence[Place]) -> str:
        """Everyone who is mentioned. A long list of the others is cut short."""
        due = [text.mention(s.player) for s in places if s.player in mentioned]
        rest = [
            name(s.player) + " 🌴" * s.record.is_away(context.now)
            for s in places
            if s.player not in mentioned
        ]
        return text.listing(due + rest, len(due) + _PLAIN_NAMES_IN_A_ROW)

    by_penalty = groupby(sorted(found.penalised, key=lambda s: s.penalty), lambda s: s.penalty)
    by_day = groupby(found.soon, lambda row: f"{row[1].astimezone(context.ladder.zone):%A}")
    warnings = [
        *(f"💤 *-{penalty:g}* for {named(list(group))}" for penalty, group in by_penalty),
        *(f"⏳ From {day}: {named([place for place, _ in group])}" for day, group in by_day),
    ]
    small_print = text.dotted(
        "Nobody is close to an idle penalty" if context.rules.idle_penalty and not warnings else "",
        f"{text.count(found.long_idle, 'other')} idle for over {found.long_idle_days} days"
        if found.long_idle
        else "",
        f"On holiday? {text.code(context, 'away')}" if mentioned else "",
        f"No mentions: {text.code(context, 'mute')}" if mentioned else "",
    )
    climb = highlights.best(highlights.gains(played))
    summary = [
        f"⚽ *{text.matches(len(played)).capitalize()}* in the last 7 days",
        f"📈 Top mover: {holders(climb)}, {points(climb.figure)}" if climb else "",
        upset_line(played),
        *leagues,
    ]
    return Reply(
        f"The week at the table: {text.matches(len(played))}",
        [
            Heading("The week at the table"),
            text.lines(summary),
            f"*The race for {context.month.first_day:%B}*\n{kings.race_rows(race, 3, context)}"
            if race
            else "",
            text.lines(["*Idle penalty:* one match clears it", *warnings]) if warnings else "",
            Note(small_print),
        ],
    )


def holders(best: Best) -> str:
    return text.listing([name(player) for player in best.players], 3)


def upset_line(played: Sequence[Entry]) -> str:
    if not (upset := highlights.biggest_upset(played)):
        return ""
    entry, chance = upset
    return f"😮 Biggest upset: {text.result(entry.match)}. Their chance was {text.percent(chance)}"


def _take_mentions(db: Database, ladder: Ladder, found: Idle, now: datetime) -> set[Player]:
    """Those who may be mentioned once more, which is noted."""
    table, since = db.table("mentions"), "ladder_id = ? AND player = ? AND made_at > ?"
    muted = people.muted_keys(db)
    allowed = {
        record.player
        for _, record, *_ in (*found.penalised, *(place for place, _ in found.soon))
        if not (record.player.is_guest or record.player.key in muted or record.is_away(now))
        if table.count_where(since, [ladder.id, record.player.key, to_micros(record.last_played)])
        < _MOST_FOR_ONE_ABSENCE
    }
    table.insert_all(
        {"ladder_id": ladder.id, "player": p.key, "made_at": to_micros(now)} for p in allowed
    )
    return allowed
