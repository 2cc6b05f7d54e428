"""The year in review."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Heading, Reply, say
from bot.cups import messages as cup_messages
from bot.cups import queries as cup_queries
from bot.ladder import kings
from bot.ladder.weekly_post import holders, upset_line
from bot.parsing.periods import read_year
from bot.replies import text
from bot.replies.text import points
from rating import highlights
from rating.calendar import year_span
from rating.entry import Entry
from rating.service import queries
from rating.stats import Partnership
from rating.store import matches, player_history


def year(db: Database, context: Context, words: str) -> Reply:
    return review(db, context, read_year(words, context))


def review(db: Database, context: Context, number: int) -> Reply:
    ladder = context.ladder
    span = year_span(number, context.ladder.zone)
    crowns = {m: c for m, c in queries.kings(db, ladder, context.now).items() if m.year == number}
    won = [
        cup
        for cup in cup_queries.finished(db, ladder)
        if cup.winners and cup.ended_at and span[0] <= cup.ended_at < span[1]
    ]
    played = matches.between(db, ladder, *span)
    if not played:
        return say(f"There are no matches in {number}.")
    reigns = [f"{month.first_day:%B}: {kings.names(crown)}" for month, crown in crowns.items()]
    return Reply(
        f"{number} at the table: {text.matches(len(played))}",
        [
            Heading(f"{number} at the table"),
            text.lines(_facts(played, player_history.partnerships(db, ladder, span))),
            text.lines(["👑 *Kings*", *reigns]) if reigns else "",
            text.lines(f"{cup_messages.title(cup)}: {cup_messages.winners(cup)}" for cup in won),
        ],
    )


def _facts(played: Sequence[Entry], pairs: Sequence[Partnership]) -> list[str]:
    players = {player for entry in played for player in entry.match.players}
    facts = [f"⚽ *{text.matches(len(played))}* between {len(players):,} players"]
    if climb := highlights.best(highlights.gains(played)):
        facts.append(f"📈 Biggest climb: {holders(climb)}, {points(climb.figure)}")
    if games := highlights.best(highlights.games(played)):
        facts.append(f"🏃 Most games: {holders(games)}, {games.figure:,.0f}")
    if pairs and pairs[0].points > 0:
        pair = pairs[0]
        balance = text.won_lost(*pair.balance)
        facts.append(
            f"🤝 Best pair: {text.side(pair.players)}, {points(pair.points)} from {balance}"
        )
    eggs, givers = highlights.eggs(played)
    if givers:
        given = f"most given by {holders(givers)}: {givers.figure:,.0f}"
        facts.append(f"🥚 {text.count(eggs, 'egg')}, {given}")
    facts.append(upset_line(played))
    if streak := highlights.longest_streak(played):
        wins = text.count(int(streak.figure), "win")
        facts.append(f"🔥 Longest streak: {holders(streak)}, {wins}")
    return facts
