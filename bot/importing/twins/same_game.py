"""When an imported match and a reported one are the same game."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from rating.calendar import NOON

FURTHEST_APART = timedelta(hours=3)


def is_same_game(imported_at: datetime, reported_at: datetime, zone: ZoneInfo) -> bool:
    """Whether two matches with the same sides and score, played at these times, are one game."""
    imported = imported_at.astimezone(zone)
    if imported.date() != reported_at.astimezone(zone).date():
        return False
    has_no_time_of_day = imported.time() == NOON
    return has_no_time_of_day or abs(imported_at - reported_at) <= FURTHEST_APART
