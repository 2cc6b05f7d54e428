"""Who has won most in a period. A month's race is for the crown, and nothing resets after any."""

import re
import sys
from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, LineWithButton, Note, Reply, say
from bot.parsing.arguments import undecorated
from bot.parsing.languages import pattern
from bot.parsing.periods import read_period
from bot.replies import text
from bot.replies.text import name, points
from rating.period import Period
from rating.rounding import tenths
from rating.service import queries
from rating.standings import Gain, crowned, shared_ranks

EVERYONE = sys.maxsize
_SHOWN = 10
_LENGTH = re.compile(rf"\b(?:{pattern('all')}(?:[ -]time)?|top ?([1-9]\d{{0,3}}))\b", re.IGNORECASE)


def take_length(words: str) -> tuple[int | None, str]:
    """Return how many rows `all` or `top 10` asks for, and the remaining words."""
    words = undecorated(words).rstrip("?!.")
    if found := _LENGTH.search(words):
        return int(found[1] or EVERYONE), words.replace(found[0], "", 1).strip(" ,")
    return None, words


def king(db: Database, context: Context, words: str) -> Reply:
    top, words = take_length(words)
    return of_period(db, context, read_period(words, context, "month"), top)


def today(db: Database, context: Context, _: str) -> Reply:
    return of_period(db, context, context.this("day"))


def of_period(db: Database, context: Context, period: Period, top: int | None = None) -> Reply:
    gains = queries.gains(db, context.ladder, period)
    if not gains:
        return say(_nothing_played(period, context))
    if period.unit == "day":
        return _day_table(period, gains, top, context)
    return _race(period, gains, top or _SHOWN, context)


def _day_table(day: Period, gains: list[Gain], top: int | None, context: Context) -> Reply:
    """A day's table is by wins, which is how an evening of changing partners is kept."""

    def merit(gain: Gain) -> tuple[int, float]:
        return gain.won, tenths(gain.points)

    gains.sort(key=merit, reverse=True)
    lines = [
        f"{rank}. {name(gain.player)} · *won {gain.won} of {gain.matches}* · {points(gain.points)}"
        for rank, gain in zip(shared_ranks(map(merit, gains)), gains, strict=True)
    ]
    title = "Today" if day.has(context.today) else text.period_name(day)
    note = Note(f"By wins, then by points won · {text.count(len(gains), 'player')}")
    return Reply(f"{title}: {lines[0]}", [text.lines([f"*{title}*", *lines[:top]]), note])


def _race(period: Period, gains: Sequence[Gain], top: int, context: Context) -> Reply:
    is_on = period.has(context.today)
    if period.unit == "month":
        title = f"King of {text.period_name(period)}"
        heading = f"{title}: the race so far" if is_on else title
        sign = "👑 "
    else:
        heading = text.spaced("The board", text.during(period, context), "so far" if is_on else "")
        sign = ""
    small_print = text.dotted(
        time_left(period, context) if is_on else "",
        f"Points won minus points lost in the {period.unit}",
        text.count(len(gains), "player"),
        "Add `all` to see everyone" if len(gains) > top else "",
    )
    return Reply(
        f"{heading}: {names(crowned(gains))} with {points(gains[0].points)}",
        [
            f"{sign}*{heading}*\n{rows(gains, top, context)}",
            _own_standing(gains, context) if is_on else None,
            Note(small_print),
        ],
    )


def rows(gains: Sequence[Gain], top: int, context: Context) -> str:
    """The race has a line for each of the `top` leaders, and one for the asker."""
    ranks = shared_ranks(tenths(gain.points) for gain in gains)
    return text.lines(
        f"{text.medal_for(rank, gain.points) or f'{rank}.'} *{points(gain.points)}* "
        f"{name(gain.player)} · {text.matches(gain.matches)}, {gain.won:,} won"
        for index, (rank, gain) in enumerate(zip(ranks, gains, strict=True))
        if index < top or gain.player.key == context.member.id
    )


def names(leaders: Sequence[Gain]) -> str:
    return text.names(gain.player for gain in leaders)


def _nothing_played(period: Period, context: Context) -> str:
    if period == context.this("day"):
        return f"No matches yet today. Find one with {text.code(context, 'play')}."
    opening = f"No matches {text.during(period, context)}"
    is_on = period.has(context.today)
    if period.unit == "month":
        return opening + (" yet. The crown is up for grabs." if is_on else ", so it has no king.")
    return f"{opening} yet." if is_on else f"{opening}."


def time_left(period: Period, context: Context) -> str:
    days = (period.day_after - context.today).days
    return "Last day" if days == 1 else f"{days} days left, with today"


def _own_standing(gains: Sequence[Gain], context: Context) -> LineWithButton | None:
    """Tell the asker how far they are behind the leader, or ahead of the runner-up."""
    if context.member.is_bot:
        return None
    own = next((gain for gain in gains if gain.player == context.asker), None)
    rivals = crowned([gain for gain in gains if gain is not own])
    # Between the figures that are shown, so that the sum can be checked by eye.
    lead = tenths(own.points if own else 0) - tenths(rivals[0].points)
    whom = text.listing([name(gain.player) for gain in rivals], 2)
    if not own:
        line = f"You have not played yet, and start *{abs(lead):.1f}* behind {whom}."
    elif lead:
        line = f"You are *{abs(lead):.1f}* {'ahead of' if lead > 0 else 'behind'} {whom}."
    else:
        line = f"You are level with {whom}."
    return LineWithButton(line, Button("Who's in?", "play"), is_personal=True)
