"""What follows from any change to the log."""

from bot.base.context import Context
from bot.base.reply import Refresh, Subject
from rating.entry import Change

_MONTHS_KEPT_TRUE = 12  # older coronations change only with their crown, to spare Slack's rate


def stale_reviews(change: Change, context: Context) -> list[Refresh]:
    """The coronations and years in review that a change to the past may have made untrue."""
    recent = (context.month.plus(-ago) for ago in range(1, _MONTHS_KEPT_TRUE + 1))
    months = sorted(
        {*change.new_kings, *(month for month in recent if month >= change.first_month)}
    )
    return [
        *(Refresh(Subject.of_month("king", month)) for month in months),
        *(Refresh(Subject("year", month.year)) for month in months if month.number == 12),
    ]
