"""When a ladder's weekly post and coronation fall due.

Each week and each month has one post, whenever in it that goes out. So moving a post repeats none,
and one that is moved to a time just past goes out at once.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count, islice
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.settings import UNSET, Settings
from bot.store import settled_posts
from rating.calendar import Month, instant
from rating.closures import Closures
from rating.ladder import Ladder


@dataclass(frozen=True)
class Weekly:
    weekday: int
    at: time
    zone: ZoneInfo
    kind = "weekly"

    def due_at(self, day: date, later: int = 0) -> datetime:
        """When the post is due in the week of `day`, or `later` weeks after that."""
        shift = timedelta(weeks=later, days=self.weekday - day.weekday())
        return instant(day + shift, self.at, self.zone)

    def period(self, due_at: datetime) -> str:
        return f"{due_at.astimezone(self.zone):%G-W%V}"


@dataclass(frozen=True)
class Coronation:
    at: time
    zone: ZoneInfo
    kind = "king"

    def due_at(self, day: date, later: int = 0) -> datetime:
        """When the post is due in the month of `day`, or `later` months after that."""
        return instant(Month(day.year, day.month).plus(later).first_day, self.at, self.zone)

    def month(self, due_at: datetime) -> Month:
        """The month whose king is crowned at `due_at`."""
        return Month.of(due_at, self.zone).plus(-1)

    def period(self, due_at: datetime) -> str:
        return str(self.month(due_at))


Series = Weekly | Coronation


def weekly(ladder: Ladder, settings: Settings) -> Weekly | None:
    when = ladder.weekly_at if settings.weekly_at is UNSET else settings.weekly_at
    return Weekly(*when, ladder.zone) if when else None


def coronation(ladder: Ladder, settings: Settings) -> Coronation | None:
    at = ladder.king_at if settings.king_at is UNSET else settings.king_at
    return Coronation(at, ladder.zone) if at else None


def latest(series: Series, now: datetime) -> datetime:
    today = now.astimezone(series.zone).date()
    due_at = series.due_at(today)
    return due_at if due_at <= now else series.due_at(today, -1)


def is_owed(db: Database, ladder: Ladder, series: Series, due_at: datetime) -> bool:
    if not ladder.connected_at or due_at < ladder.connected_at:
        return False
    return not settled_posts.is_settled(db, ladder, series.kind, series.period(due_at))


def is_dropped(closures: Closures, due_at: datetime, now: datetime) -> bool:
    """A weekly post is dropped if the office is closed when it is due, or when it would go out."""
    return closures.is_closed(due_at) or closures.is_closed(max(due_at, now))


def next_owed(db: Database, context: Context, series: Series) -> datetime | None:
    """When the next post is due, which is in the past if it is about to go out."""
    day = latest(series, context.now).astimezone(series.zone).date()
    coming = (series.due_at(day, later) for later in count())
    if series.kind == "weekly":
        coming = (at for at in coming if not is_dropped(context.rules.closures, at, context.now))
    return next((at for at in islice(coming, 3) if is_owed(db, context.ladder, series, at)), None)


def move(db: Database, ladder: Ladder, old: Series | None, new: Series, now: datetime) -> None:
    """Keep the new time from calling for a past post that the old one did not owe."""
    due_at = latest(new, now)
    day = due_at.astimezone(new.zone).date()
    if not old or not is_owed(db, ladder, old, old.due_at(day)):
        settled_posts.settle(db, ladder, new.kind, new.period(due_at), now)
