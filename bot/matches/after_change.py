"""What follows from any change to the log."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Effect, Refresh, Subject
from bot.cups import steps as cup_steps
from bot.play import steps as game_steps
from rating.entry import Change

_MONTHS_KEPT_TRUE = 12  # older coronations change only with their crown, to spare Slack's rate


def after_change(db: Database, context: Context, change: Change) -> list[Effect]:
    """Bring cups, games and live messages in line. Every change to the log ends here."""
    cards = {entry.report for entry in change.entries if change.action != "record"}
    linked = {*change.links, *change.links.values()}
    renamed = game_steps.seating(db, context, linked) if linked else []
    return [
        *(Refresh(Subject("report", report)) for report in sorted(cards)),
        *(Refresh(game.subject) for game in renamed),
        *_stale_reviews(change, context),
        *cup_steps.follow(db, context, change),
    ]


def _stale_reviews(change: Change, context: Context) -> list[Refresh]:
    """The coronations and years in review that a change to the past may have made untrue."""
    recent = (context.month.plus(-ago) for ago in range(1, _MONTHS_KEPT_TRUE + 1))
    months = sorted({*change.new_kings, *(m for m in recent if m >= change.first_month)})
    return [
        *(Refresh(Subject.of_month("king", month)) for month in months),
        *(Refresh(Subject("year", month.year)) for month in months if month.number == 12),
    ]
