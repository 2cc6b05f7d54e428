"""Drawing a live message from what the database says now."""

from sqlite_utils import Database

from bot.context import Context
from bot.replies import card, charts
from bot.replies.model import Reply, Subject
from rating.calendar import Month
from rating.entry import Correction, Entry
from rating.service import queries
from rating.store import corrections, matches


def draw(db: Database, context: Context, subject: Subject, news: str = "") -> Reply:
    match subject.kind:
        case "report":
            entries = matches.of_report(db, context.ladder, subject.number)
            games = [(entry, _correction_to_show(db, context, entry)) for entry in entries]
            return card.card(games, news, context)
        case "race":
            month = Month(*divmod(subject.number, 100))
            curves = queries.race_curves(db, context.ladder, month, charts.MOST_LINES)
            return charts.captioned(charts.race(month, curves, context.ladder.zone), curves)


def _correction_to_show(db: Database, context: Context, entry: Entry) -> Correction | None:
    trail = corrections.trail(db, context.ladder, entry.number)
    action = "undo" if entry.undone else "edit"
    return next((step for step in reversed(trail) if step.action == action), None)
