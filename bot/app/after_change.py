"""What follows from any change to the log."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Effect, Refresh, Subject
from bot.cups import steps as cup_steps
from bot.play import results
from bot.play import steps as game_steps
from rating.entry import Change
from rating.store import matches

_MONTHS_KEPT_TRUE = 12  # older coronations change only with their crown, to spare Slack's rate


def after_change(db: Database, context: Context, change: Change) -> list[Effect]:
    """Bring cups, games and live messages in line."""
    cards = {entry.report for entry in change.entries if change.action != "record"}
    linked = change.linked
    renamed = game_steps.seating(db, context, linked) if linked else []
    return [
        *(Refresh(Subject("report", report), can_wait=bool(linked)) for report in sorted(cards)),
        *([] if linked else _cards_before(db, context, change)),
        *(Refresh(game.subject) for game in renamed),
        *_stale_reviews(change, context),
        *results.follow(db, context, change),
        *cup_steps.follow(db, context, change),
    ]


def _cards_before(db: Database, context: Context, change: Change) -> list[Refresh]:
    """A player's previous card loses its buttons for the next game, or gets them back."""
    players = {player for entry in change.entries for player in entry.match.players}
    times = {r.last_played for r in (*change.before, *change.after) if r.player in players}
    changed = {entry.report for entry in change.entries}
    reports = matches.not_followed(db, context.ladder, times, changed) - changed
    return [Refresh(Subject("report", report), can_wait=True) for report in sorted(reports)]


def _stale_reviews(change: Change, context: Context) -> list[Refresh]:
    """A change to the past may make a coronation or a year in review untrue."""
    recent = (context.month.plus(-ago) for ago in range(1, _MONTHS_KEPT_TRUE + 1))
    months = sorted({*change.new_kings, *(m for m in recent if m >= change.first_month)})
    return [
        *(Refresh(Subject.of_month("king", month), can_wait=True) for month in months),
        *(Refresh(Subject("year", m.year), can_wait=True) for m in months if m.number == 12),
    ]
