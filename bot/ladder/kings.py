"""The month's coronation, and past kings."""

from collections.abc import Mapping, Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Heading, Note, Reply, say
from bot.ladder.races import names, of_period
from bot.replies import text
from bot.replies.text import name, points
from rating.calendar import Month
from rating.period import Period
from rating.rounding import tenths
from rating.service import queries
from rating.standings import Gain, crowned, shared_ranks

Crowns = Mapping[Month, Sequence[Gain]]
_ORDINALS = {1: "first", 2: "second", 3: "third"}


def past_kings(db: Database, context: Context, _: str) -> Reply:
    crowns = queries.kings(db, context.ladder, context.now)
    if not crowns:
        return say(
            f"No month has ended with a king yet. {text.code(context, 'king')} shows the race."
        )
    rows = [
        f"{text.month_name(month)}: {names(crown)} with {points(crown[0].points)}"
        for month, crown in reversed(list(crowns.items()))
    ]
    return Reply(f"Kings of the month. {rows[0]}", [text.lines(["👑 *Kings of the month*", *rows])])


def coronation(db: Database, context: Context, month: Month) -> Reply:
    gains = queries.gains(db, context.ladder, Period.of_month(month))
    crowns = queries.kings(db, context.ladder, context.now)
    if not gains:
        return of_period(db, context, Period.of_month(month))
    kings = crowned(gains)
    is_shared = len(kings) > 1
    verb = "share the crown" if is_shared else "is king"
    ranks = shared_ranks(tenths(gain.points) for gain in gains)
    podium = [
        f"{text.medal(rank)} {name(gain.player)} {points(gain.points)}"
        for rank, gain in zip(ranks, gains, strict=True)
        if rank > 1 and text.medal_for(rank, gain.points)
    ]
    played = "" if is_shared else f" in {text.matches(kings[0].matches)}"
    return Reply(
        f"👑 {names(kings)} {verb} of {text.month_name(month)} with {points(kings[0].points)}",
        [
            Heading(f"👑 The king of {text.month_name(month)}"),
            f"*{names(kings)}* {verb} with "
            f"*{points(kings[0].points)}*{played}.\n{_succession(month, kings, crowns)}",
            text.lines(podium),
            Note("Ratings carry on, and a new race has begun."),
        ],
    )


def _succession(month: Month, kings: Sequence[Gain], crowns: Crowns) -> str:
    """Say how many crowns each king has now, and who had the last one."""
    earlier = [{gain.player for gain in crown} for m, crown in crowns.items() if m < month]
    if not earlier:
        return "That is the ladder's first crown."
    counts = []
    for king in kings[:4]:
        number = 1 + sum(king.player in crown for crown in earlier)
        counts.append(f"{name(king.player)}'s {_ORDINALS.get(number) or text.ordinal(number)}")
    last = crowns[max(m for m in crowns if m < month)]
    winners = {king.player for king in kings}
    holders = [gain for gain in last if gain.player in winners]
    if not holders:
        return f"That is {text.listing(counts)} crown, taken from {names(last)}."
    by = f" by {names(holders)}" if len(holders) < len(kings) else ""
    return f"That is {text.listing(counts)} crown, defended{by}."
