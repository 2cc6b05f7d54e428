"""A stretch of the calendar that people ask about: a day, a week, a month, a quarter or a year."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from rating.calendar import Month, midnight

Unit = Literal["day", "week", "month", "quarter", "year"]
Span = tuple[datetime, datetime]  # its first instant, and the first after it

_DAYS: dict[Unit, int] = {"day": 1, "week": 7}
_MONTHS: dict[Unit, int] = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Period:
    unit: Unit
    first_day: date

    @classmethod
    def around(cls, unit: Unit, day: date) -> "Period":
        """Return the period of this unit that contains the day. A week begins on Monday."""
        if unit == "day":
            return cls(unit, day)
        if unit == "week":
            return cls(unit, day - timedelta(days=day.weekday()))
        months_in = (day.month - 1) % _MONTHS[unit]
        return cls(unit, date(day.year, day.month - months_in, 1))

    @classmethod
    def of_month(cls, month: Month) -> "Period":
        return cls("month", month.first_day)

    @classmethod
    def of_year(cls, year: int) -> "Period":
        return cls("year", date(year, 1, 1))

    @property
    def is_whole_months(self) -> bool:
        return self.unit in _MONTHS

    @property
    def first_month(self) -> Month:
        return Month(self.first_day.year, self.first_day.month)

    @property
    def day_after(self) -> date:
        return self.plus(1).first_day

    @property
    def last_day(self) -> date:
        return self.day_after - timedelta(days=1)

    def plus(self, periods: int) -> "Period":
        if self.is_whole_months:
            return Period(self.unit, self.first_month.plus(periods * _MONTHS[self.unit]).first_day)
        return Period(self.unit, self.first_day + timedelta(days=periods * _DAYS[self.unit]))

    def has(self, day: date) -> bool:
        return self.first_day <= day < self.day_after

    def span(self, zone: ZoneInfo) -> Span:
        return midnight(self.first_day, zone), midnight(self.day_after, zone)
