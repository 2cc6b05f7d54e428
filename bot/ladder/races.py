"""Who has won most in a period. A month's race is for the crown, and nothing resets after any."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, LineWithButton, Note, Reply, say
from bot.parsing.periods import read_period
from bot.replies import text
from bot.replies.text import name, points
from rating.period import Period
from rating.rounding import tenths
from rating.service import queries
from rating.standings import Gain, crowned, shared_ranks
from rating.store import matches

_SHOWN = 10


def king(db: Database, context: Context, words: str) -> Reply:
    return of_period(db, context, read_period(words, context, "month"))


def of_period(db: Database, context: Context, period: Period) -> Reply:
    return race(period, queries.gains(db, context.ladder, period), context)


def today(db: Database, context: Context, _: str) -> Reply:
    """The day's table by wins, which is how an evening of changing partners is kept."""
    gains = queries.gains(db, context.ladder, context.this("day"))
    if not gains:
        return say(f"No matches yet today. Find one with {text.code(context, 'play')}.")

    def merit(gain: Gain) -> tuple[int, float]:
        return gain.won, tenths(gain.points)

    gains.sort(key=merit, reverse=True)
    lines = [
        f"{rank}. {name(gain.player)} · *won {gain.won} of {gain.matches}* · {points(gain.points)}"
        for rank, gain in zip(shared_ranks(map(merit, gains)), gains, strict=True)
    ]
    played = matches.count(db, context.ladder, context.this("day").span(context.ladder.zone))
    note = Note(f"By wins, then by points won · {text.matches(played)}")
    return Reply(f"Today: {lines[0]}", [text.lines(["*Today*", *lines]), note])


def race(period: Period, gains: Sequence[Gain], context: Context) -> Reply:
    is_on = period.has(context.today)
    if not gains:
        return say(_nothing_played(period, context))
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
    )
    return Reply(
        f"{heading}: {names(crowned(gains))} with {points(gains[0].points)}",
        [
            f"{sign}*{heading}*\n{rows(gains, _SHOWN, context)}",
            _own_standing(gains, context) if is_on else None,
            Note(small_print),
        ],
    )


def rows(gains: Sequence[Gain], top: int, context: Context) -> str:
    """The leaders, and the asker."""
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
    opening = f"No matches {text.during(period, context)}"
    is_on = period.has(context.today)
    if period.unit == "month":
        return opening + (" yet. The crown is up for grabs." if is_on else ", so it has no king.")
    return f"{opening} yet." if is_on else f"{opening}."


def time_left(period: Period, context: Context) -> str:
    days = (period.day_after - context.today).days
    return "Last day" if days == 1 else f"{days} days left, with today"


def _own_standing(gains: Sequence[Gain], context: Context) -> LineWithButton | None:
    """How far the asker is behind the leader, or ahead of the next."""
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
