"""The week and the year in review."""

from collections.abc import Collection, Sequence
from itertools import groupby

from bot.context import Context
from bot.replies import cups, kings, text
from bot.replies.model import Heading, Note, Reply, say
from bot.replies.text import name, points
from rating import highlights
from rating.cups import Cup
from rating.entry import Entry
from rating.highlights import Best
from rating.idle import Idle
from rating.match import Player
from rating.standings import Gain, Standing
from rating.stats import Partnership

_PLAIN_NAMES_IN_A_ROW = 12


def quiet() -> Reply:
    return say("There has been no match in 28 days, so there is no weekly post.")


def week(
    played: Sequence[Entry],
    race: Sequence[Gain],
    leagues: Sequence[str],
    idle: Idle,
    mentioned: Collection[Player],
    context: Context,
) -> Reply:
    def people(standings: Sequence[Standing]) -> str:
        """Everyone who is mentioned. A long list of the others is cut short."""
        due = [text.mention(s.player) for s in standings if s.player in mentioned]
        rest = [
            name(s.player) + " 🌴" * s.record.is_away(context.now)
            for s in standings
            if s.player not in mentioned
        ]
        return text.listing(due + rest, len(due) + _PLAIN_NAMES_IN_A_ROW)

    by_penalty = groupby(sorted(idle.penalised, key=lambda s: s.penalty), lambda s: s.penalty)
    by_day = groupby(idle.soon, lambda row: f"{row[1].astimezone(context.ladder.zone):%A}")
    warnings = [
        *(f"💤 *-{penalty:g}* for {people(list(group))}" for penalty, group in by_penalty),
        *(f"⏳ From {day}: {people([standing for standing, _ in group])}" for day, group in by_day),
    ]
    small_print = text.dotted(
        "Nobody is close to an idle penalty" if context.rules.idle_penalty and not warnings else "",
        f"{text.count(idle.long_idle, 'other')} idle for over {idle.long_idle_days} days"
        if idle.long_idle
        else "",
        f"On holiday? {text.code(context, 'away')}" if mentioned else "",
        f"No mentions: {text.code(context, 'mute')}" if mentioned else "",
    )
    climb = highlights.biggest_climb(played)
    summary = [
        f"⚽ *{text.matches(len(played))}* in the last 7 days",
        f"📈 Top mover: {_who(climb)}, {points(climb.figure)}" if climb else "",
        _upset(played),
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


def year(
    number: int,
    played: Sequence[Entry],
    crowns: kings.Crowns,
    pair: Partnership | None,
    won: Sequence[Cup],
) -> Reply:
    if not played:
        return say(f"There are no matches in {number}.")
    climb, games = highlights.biggest_climb(played), highlights.most_games(played)
    streak, (eggs, egger) = highlights.longest_streak(played), highlights.eggs(played)
    players = len({player for entry in played for player in entry.match.players})
    facts = [
        f"⚽ *{text.matches(len(played))}* between {players:,} players",
        f"📈 Biggest climb: {_who(climb)}, {points(climb.figure)}" if climb else "",
        f"🏃 Most games: {_who(games)}, {games.figure:,.0f}" if games else "",
        f"🤝 Best pair: {text.side(pair.players)}, {points(pair.points)} "
        f"from {text.won_lost(*pair.balance)}"
        if pair
        else "",
        f"🥚 {text.count(eggs, 'egg')}, most given by {_who(egger)}: {egger.figure:,.0f}"
        if egger
        else "",
        _upset(played),
        f"🔥 Longest streak: {_who(streak)}, {text.count(int(streak.figure), 'win')}"
        if streak
        else "",
    ]
    reigns = [f"{month.first_day:%B}: {kings.names(crown)}" for month, crown in crowns.items()]
    return Reply(
        f"{number} at the table: {text.matches(len(played))}",
        [
            Heading(f"{number} at the table"),
            text.lines(facts),
            text.lines(["👑 *Kings*", *reigns]) if reigns else "",
            text.lines(f"{cups.title(cup)}: {cups.winners(cup)}" for cup in won),
        ],
    )


def _who(best: Best) -> str:
    return text.listing([name(player) for player in best.players], 3)


def _upset(played: Sequence[Entry]) -> str:
    if not (upset := highlights.biggest_upset(played)):
        return ""
    entry, chance = upset
    return f"😮 Biggest upset: {text.result(entry.match)}, on a {text.percent(chance)} chance"
