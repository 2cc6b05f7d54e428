"""What the bot says unasked: the welcome, the weekly post and the month's king."""

from collections.abc import Sequence
from itertools import groupby

from bot.context import Context
from bot.replies import tables, text
from bot.replies.model import Button, Heading, Note, Reply, say
from bot.replies.text import name
from rating.calendar import Month
from rating.match import Player
from rating.standings import Gain, crowned
from rating.week import Week

_RUNNERS_UP = 3
_PLAIN_NAMES_IN_A_ROW = 12


def welcome(context: Context) -> Reply:
    return say(
        "⚽ *I keep the foosball ladder here.* After a match, type "
        f"{text.code(context, 'match @a @b vs @c @d 10-7')} or "
        f"{text.code(context, 'match beat @b 10-7')}.",
        Note(f"{text.code(context, 'help')} shows the rest."),
        (Button("Report a match", "form", "primary"),),
    )


def weekly(week: Week | None, context: Context, *, mentions: bool) -> Reply:
    if week is None:
        return say("There has been no match in 28 days, so there is no weekly post.")

    def people(players: Sequence[Player]) -> str:
        """Everyone who is due a nudge. A long list of the others is cut short."""
        due = [player for player in players if player in week.to_nudge]
        rest = [player for player in players if player not in week.to_nudge]
        names = [f"<@{p.key}>" if mentions else name(p) for p in due]
        return text.listing(names + [name(p) for p in rest], len(due) + _PLAIN_NAMES_IN_A_ROW)

    by_penalty = groupby(sorted(week.penalised, key=lambda s: s.penalty), lambda s: s.penalty)
    penalised = [f"*-{cost:g}*  {people([s.player for s in group])}" for cost, group in by_penalty]
    soon = [f"*{day:%A}*  {people(players)}" for day, players in week.soon.items()]
    small_print = text.dotted(
        "One match clears the penalty" if penalised or soon else "",
        f"{text.count(week.long_idle, 'other')} idle for over 28 days" if week.long_idle else "",
        f"{text.code(context, 'mute')} stops the mentions" if week.to_nudge else "",
    )
    played = text.matches(week.matches)
    return Reply(
        f"The week at the table: {played}, {text.count(len(week.penalised), 'player')} penalised",
        [
            Heading("The week at the table"),
            text.lines(["💤 *Idle penalty now*", *penalised]) if penalised else "",
            text.lines(["⏳ *Penalty starts on*", *soon]) if soon else "",
            "" if penalised or soon else "Nobody is about to get an idle penalty.",
            Note(small_print),
            text.lines([f"⚽ *The last 7 days:* {played}", *_highlights(week)]),
            f"*The race for {text.month_name(week.month)}*\n{tables.race_rows(week.race, 3)}"
            if week.race
            else "",
        ],
    )


def _highlights(week: Week) -> list[str]:
    rows = []
    if week.top_mover:
        player, gain = week.top_mover
        rows.append(f"Top mover: {name(player)}, {text.points(gain)}")
    if week.upset:
        entry, chance = week.upset
        rows.append(
            f"Biggest upset: {text.result(entry.match)}, on a {text.percent(chance)} chance"
        )
    return rows


def coronation(month: Month, race: Sequence[Gain]) -> Reply:
    kings = crowned(race)
    names = text.listing([name(king.player) for king in kings])
    verb = "is king" if len(kings) == 1 else "share the crown"
    headline = f"{names} {verb} of {text.month_name(month)}"
    runners_up = [
        f"{name(gain.player)}  {text.points(gain.points)}"
        for gain in race[len(kings) :][:_RUNNERS_UP]
    ]
    return Reply(
        f"👑 {headline} with {text.points(kings[0].points)}",
        [
            f"👑 *{headline}* with *{text.points(kings[0].points)}*",
            text.lines(["*Runners-up*", *runners_up]) if runners_up else "",
            Note("Ratings carry on, and a new race has begun."),
        ],
    )
