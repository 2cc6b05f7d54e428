"""Rendering a live message from what the database says now."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Reply, Subject
from bot.cups import messages as cup_messages
from bot.cups import picture
from bot.ladder import kings, year_review
from bot.ladder.charts import race_chart
from bot.matches.card import card
from bot.play import messages as game_messages
from bot.play import store as games
from bot.play.messages import game_message
from rating.service import cup_queries, queries
from rating.store import cups, ratings


def render(db: Database, context: Context, subject: Subject, news: str = "") -> Reply:
    match subject.kind:
        case "report":
            return card(db, context, subject.number, news)
        case "call" | "game":
            game = games.find(db, context.ladder, subject.number)
            assert game, "a game is never deleted"
            return (
                game_message(db, context, game)
                if game.side_a
                else game_messages.call(game, context)
            )
        case "cup" | "bracket":
            cup = cups.find(db, context.ladder, subject.number)
            assert cup, "a cup is never deleted"
            standing = cup_queries.standing(db, context.ladder, cup) if cup.sides else None
            if subject.kind == "bracket" and standing:
                return picture.picture(cup, standing)
            return cup_messages.message(cup, standing, context)
        case "king":
            race = ratings.gains(db, context.ladder, subject.month)
            crowns = queries.kings(db, context.ladder, context.now)
            return kings.coronation(subject.month, race, crowns, context)
        case "year":
            return year_review.review(db, context, subject.number)
        case "race":
            return race_chart(db, context, subject.month)
