"""The year in review, or any other period."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Heading, Reply, say
from bot.cups import messages as cup_messages
from bot.cups import queries as cup_queries
from bot.ladder import races
from bot.ladder.weekly_post import holders, upset_line
from bot.parsing.periods import read_period
from bot.replies import text
from bot.replies.text import points
from rating import highlights
from rating.entry import Entry
from rating.period import Period
from rating.service import bests, queries
from rating.standings import Gain, crowned
from rating.stats import Partnership
from rating.store import matches, player_history


def year(db: Database, context: Context, words: str) -> Reply:
    return review(db, context, read_period(words, context, "year"))


def review(db: Database, context: Context, period: Period) -> Reply:
    ladder = context.ladder
    span = period.span(ladder.zone)
    played = matches.between(db, ladder, *span)
    if not played:
        return say(f"There are no matches {text.during(period, context)}.")
    reigns = [
        f"{month.first_day:%B}: {races.names(crown)}"
        for month, crown in queries.kings_in(db, ladder, context.now, period).items()
    ]
    won = [
        cup
        for cup in cup_queries.finished(db, ladder)
        if cup.winners and cup.ended_at and span[0] <= cup.ended_at < span[1]
    ]
    found = bests.of_period(db, ladder, context.now, period)
    name = text.period_name(period)
    title = f"{name[0].upper()}{name[1:]} at the table"
    winner = _winner(period, queries.gains(db, ladder, period), context)
    return Reply(
        f"{title}: {winner}",
        [
            Heading(title),
            f"🏅 {winner}",
            text.lines(_facts(played, found, player_history.partnerships(db, ladder, span))),
            text.lines(["👑 *Kings*", *reigns]) if reigns else "",
            text.lines(f"{cup_messages.title(cup)}: {cup_messages.winners(cup)}" for cup in won),
        ],
    )


def _winner(period: Period, gains: Sequence[Gain], context: Context) -> str:
    leaders = crowned(gains)
    lead = "leads" if len(leaders) == 1 else "lead"
    verb = lead if period.has(context.today) else "won"
    return f"*{races.names(leaders)}* {verb} the {period.unit} with {points(leaders[0].points)}"


def _facts(played: Sequence[Entry], found: bests.Bests, pairs: Sequence[Partnership]) -> list[str]:
    players = {player for entry in played for player in entry.match.players}
    facts = [f"⚽ *{text.matches(len(played))}* between {len(players):,} players"]
    if games := highlights.best(highlights.games(played)):
        facts.append(f"🏃 Most games: {holders(games)}, {games.figure:,.0f}")
    if pairs and pairs[0].points > 0:
        pair = pairs[0]
        balance = text.won_lost(*pair.balance)
        facts.append(
            f"🤝 Best pair: {text.side(pair.players)}, {points(pair.points)} from {balance}"
        )
    if givers := found.eggs:
        scores = (entry.match.winners_first() for entry in played)
        eggs = sum(match.goals_a > match.goals_b == 0 for match in scores)
        given = f"most given by {holders(givers)}: {givers.figure:,.0f}"
        facts.append(f"🥚 {text.count(eggs, 'egg')}, {given}")
    facts.append(upset_line(played))
    if streak := found.streak:
        wins = text.count(int(streak.figure), "win")
        facts.append(f"🔥 Longest streak: {holders(streak)}, {wins}")
    return facts
