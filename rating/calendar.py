"""Office days and months as UTC instants, and instants as they are stored."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from rating.errors import ImpossibleDate

FIRST_YEAR = 1970
FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)  # after any match
NOON = time(12)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


class Month(NamedTuple):
    year: int
    number: int

    @classmethod
    def of(cls, moment: datetime, zone: ZoneInfo) -> "Month":
        local = moment.astimezone(zone)
        return cls(local.year, local.month)

    @property
    def first_day(self) -> date:
        return date(self.year, self.number, 1)

    def plus(self, months: int) -> "Month":
        year, index = divmod(self.year * 12 + self.number - 1 + months, 12)
        return Month(year, index + 1)

    def span(self, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """The month's first instant, and the next month's."""
        return midnight(self.first_day, zone), midnight(self.plus(1).first_day, zone)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.number:02}"


_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def instant(day: date, clock: time, zone: ZoneInfo) -> datetime:
    """A local time as UTC, because subtracting two datetimes of one zone ignores clock changes."""
    return datetime.combine(day, clock, zone).astimezone(UTC)


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return instant(day, time(), zone)


def played_at(day: date, clock: time | None, zone: ZoneInfo, now: datetime) -> datetime:
    """When a dated match was played. A bare date means noon, or now if that is sooner."""
    if day.year < FIRST_YEAR:
        raise ImpossibleDate("too early", day, None, zone)
    if day > now.astimezone(zone).date():
        raise ImpossibleDate("future", day, None, zone)
    if clock is None:
        return min(instant(day, NOON, zone), now)
    if (moment := instant(day, clock, zone)) > now:
        raise ImpossibleDate("future", day, clock, zone)
    return moment


def time_of_day(text: str) -> time:
    """`14`, `14.30`, `2:30 pm` and the like. Anything else is a ValueError."""
    found = re.fullmatch(r"(\d\d?)(?:[:.](\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?", text.lower())
    if not found or (found[4] and int(found[1]) > 12):
        raise ValueError(text)
    hour, minute, second = (int(part or 0) for part in found.group(1, 2, 3))
    if found[4]:
        hour = hour % 12 + (12 if found[4] == "p" else 0)
    return time(hour, minute, second)


def zone_named(name: str) -> ZoneInfo | None:
    """The zone with this IANA name, or the only zone of this city, case aside."""
    wanted = name.strip().replace(" ", "_").casefold()
    keys = _zone_keys()
    if wanted in keys:
        return ZoneInfo(keys[wanted])
    cities = [key for folded, key in keys.items() if folded.endswith(f"/{wanted}")]
    return ZoneInfo(cities[0]) if len(cities) == 1 else None


@cache
def _zone_keys() -> dict[str, str]:
    return {key.casefold(): key for key in available_timezones()}


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + _MICROSECOND * micros
