"""Drawing a live message from what the database says now."""

from sqlite_utils import Database

from bot.context import Context
from bot.replies import card, charts, kings
from bot.replies.model import Reply, Subject
from rating.calendar import Month
from rating.service import queries
from rating.store import corrections, matches, people, ratings


def draw(db: Database, context: Context, subject: Subject, news: str = "") -> Reply:
    match subject.kind:
        case "report":
            return _card(db, context, subject.number, news)
        case "king":
            race = ratings.gains(db, context.ladder, subject.month)
            crowns = queries.kings(db, context.ladder, context.now)
            return kings.coronation(subject.month, race, crowns, context)
        case "race":
            return race_chart(db, context, subject.month)


def _card(db: Database, context: Context, report: int, news: str) -> Reply:
    entries, shown = matches.of_report(db, context.ladder, report), []
    for entry in entries:
        trail = corrections.trail(db, context.ladder, entry.number)
        shown += [step for step in trail if step.action == ("undo" if entry.undone else "edit")][
            -1:
        ]
    named = {p for entry in entries for p in (*entry.match.players, entry.reporter) if p}
    by_first_name = {
        player
        for player in named.union(correction.by for correction in shown)
        if player.first_name != player.name and player.first_name.istitle()
        if people.has_own_first_name(db, context.ladder, player)
    }
    return card.card(entries, shown, by_first_name, news, context)


def race_chart(db: Database, context: Context, month: Month) -> Reply:
    curves = queries.race_curves(db, context.ladder, month, charts.MOST_LINES)
    return charts.race(month, curves, context) if curves else kings.race(month, [], context)
