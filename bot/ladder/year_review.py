"""The year in review."""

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
from rating.service import queries
from rating.store import matches, player_history


def year(db: Database, context: Context, words: str) -> Reply:
    return review(db, context, read_year(words, context))


def review(db: Database, context: Context, number: int) -> Reply:
    ladder, span = context.ladder, year_span(number, context.ladder.zone)
    crowns = {m: c for m, c in queries.kings(db, ladder, context.now).items() if m.year == number}
    pair = next((p for p in player_history.partnerships(db, ladder, span) if p.points > 0), None)
    won = [
        cup
        for cup in cup_queries.finished(db, ladder)
        if cup.winners and cup.ended_at and span[0] <= cup.ended_at < span[1]
    ]
    played = matches.between(db, ladder, *span)
    if not played:
        return say(f"There are no matches in {number}.")
    climb, games = (
        highlights.best(highlights.gains(played)),
        highlights.best(highlights.games(played)),
    )
    streak, (eggs, egger) = highlights.longest_streak(played), highlights.eggs(played)
    players = len({player for entry in played for player in entry.match.players})
    facts = [
        f"⚽ *{text.matches(len(played))}* between {players:,} players",
        f"📈 Biggest climb: {holders(climb)}, {points(climb.figure)}" if climb else "",
        f"🏃 Most games: {holders(games)}, {games.figure:,.0f}" if games else "",
        f"🤝 Best pair: {text.side(pair.players)}, {points(pair.points)} "
        f"from {text.won_lost(*pair.balance)}"
        if pair
        else "",
        f"🥚 {text.count(eggs, 'egg')}, most given by {holders(egger)}: {egger.figure:,.0f}"
        if egger
        else "",
        upset_line(played),
        f"🔥 Longest streak: {holders(streak)}, {text.count(int(streak.figure), 'win')}"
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
            text.lines(f"{cup_messages.title(cup)}: {cup_messages.winners(cup)}" for cup in won),
        ],
    )
