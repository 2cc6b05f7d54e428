"""The days on which the office is closed, and the time that passes outside them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.calendar import midnight


class Closure(NamedTuple):
    """A run of whole days in the ladder's zone, which includes the first and the last."""

    first: date
    last: date

    def overlaps(self, other: "Closure") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True)
class Closures:
    """A ladder's closures. All idle time is measured here."""

    listed: tuple[Closure, ...] = ()  # as they were given, earliest first; they may overlap
    spans: tuple[tuple[datetime, datetime], ...] = ()  # in order, and apart

    @classmethod
    def of(cls, closures: Iterable[Closure], zone: ZoneInfo) -> "Closures":
        listed = sorted(closures)
        spans: list[tuple[datetime, datetime]] = []
        for closure in listed:
            closes = midnight(closure.first, zone)
            opens = midnight(closure.last + timedelta(days=1), zone)
            if spans and closes <= spans[-1][1]:
                closes, earlier_opens = spans.pop()
                opens = max(opens, earlier_opens)
            spans.append((closes, opens))
        return cls(tuple(listed), tuple(spans))

    def is_closed(self, moment: datetime) -> bool:
        return any(closes <= moment < opens for closes, opens in self.spans)

    def open_time(self, start: datetime, end: datetime) -> timedelta:
        """Open time is the time from `start` to `end`, less any while the office was closed."""
        elapsed = end - start
        for closes, opens in self.spans:
            if start < opens and closes < end:
                elapsed -= min(opens, end) - max(closes, start)
        return elapsed

    def deadline(self, start: datetime, allowed: timedelta) -> datetime:
        """The last moment at which the open time since `start` is no more than `allowed`."""
        end = start + allowed
        for closes, opens in self.spans:
            if start < opens and closes <= end:
                end += opens - max(closes, start)
        return end
