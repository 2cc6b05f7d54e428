"""Rendering a channel message from what the database says now."""

import json
from datetime import datetime

from sqlite_utils import Database

from bot.app.installation import Installation
from bot.base.context import Context
from bot.base.reply import Reply, Subject
from bot.cups import messages as cup_messages
from bot.cups import news as cup_news
from bot.cups.picture import picture
from bot.ladder import charts, kings, live_board, year_review
from bot.matches.card import card
from bot.replies import blockkit
from bot.store.outbox import Waiting
from rating.period import Period
from rating.store import ladders


def render(db: Database, context: Context, subject: Subject, news: str = "") -> Reply:
    match subject.kind:
        case "report":
            return card(db, context, subject.number, news)
        case "game":
            return cup_messages.game_message(db, context, subject.number)
        case "cup":
            return cup_messages.render(db, context, subject.number)
        case "title":
            return cup_news.champions(db, context, subject.number)
        case "bracket":
            return picture(db, context, subject.number)
        case "board":
            return live_board.render(db, context, subject.number)
        case "king":
            return kings.coronation(db, context, subject.month)
        case "race":
            return charts.race_chart(db, context, Period.of_month(subject.month))
        case "year":
            return year_review.review(db, context, Period.of_year(subject.number))


def content_of(
    db: Database, installation: Installation, message: Waiting, now: datetime
) -> tuple[blockkit.Message, Reply | None]:
    """Return what to send for a waiting message, and the reply if it was rendered anew."""
    if message.content:
        return json.loads(message.content), None
    context = installation.context(db, ladders.with_id(db, message.ladder_id), now)
    subject = Subject(message.kind, message.number)
    reply = render(db, context, subject, message.news)
    return blockkit.message(reply, blockkit.Stamp.of(context, subject)), reply
