"""The one reader of the calendar: words to a day, a week, a month, a quarter or a year."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import get_args

from bot.base.refusal import Refusal
from bot.parsing.languages import DAYS_AWAY, MONTH_FORMS, WEEKDAY_FORMS, found_in, means, spelt_out
from rating.period import Period, Unit

_UNITS: tuple[Unit, ...] = get_args(Unit)
_COUNTS = {"one": 1, "two": 2, "three": 3}
_AGO = re.compile(spelt_out(r"(?:<for> )?(<count>) ?(\w+) <ago>"))
_SAYS_NOTHING = re.compile(spelt_out(r"<period filler>|<the>|<last>|<next>|<this>|<part of day>"))
# It leaves out the "rd" of "3rd", the "d." of a Danish date, and the "T" before a time.
_WORD = re.compile(r"\d+|(?!(?:st|nd|rd|th|d|t)\b)\b[^\W\d]+|(?<=\d)[^\W\d]{3,}")

_FORMS: dict[str, Unit] = {
    r"\d{4} (?P<month>\d\d?) (?P<day>\d\d?)": "day",
    r"(?:<weekday> )?(?P<day>\d\d?) (?P<month><month name>)": "day",
    r"(?:<weekday> )?(?P<month><month name>) (?P<day>\d\d?)": "day",
    r"<week> (?P<week>\d\d?)": "week",
    r"(?P<month><month name>|\d\d?(?= \d{4}))": "month",
    r"(?:<month>|\d{4}) (?P<month>\d\d?)": "month",
    r"(?:[qk]|<quarter>) (?P<quarter>[1-4])": "quarter",
    r"(?P<quarter>[1-4]) <quarter>": "quarter",
    r"\d{4}": "year",
}
_BESIDE = r"(?:\d{4}|<month>|<year>)"  # what may stand on either side of any form


def read_date(
    text: str, today: date, *, ahead: bool = False, near: date | None = None
) -> Period | None:
    """Words that fit several days, like `friday`, mean the latest, or with `ahead` the next.

    That is counted from `near`, or else from today.
    """
    text = " ".join(text.lower().split())
    if period := _counted_from(today, text):
        return period
    step = found_in(text, "next") - found_in(text, "last")
    phrase = " ".join(word for word in _WORD.findall(text) if not _SAYS_NOTHING.fullmatch(word))
    if unit := unit_named(phrase):
        return Period.around(unit, today).plus(step)
    if step:
        ahead = step > 0
    if step or not near:
        near = today

    if phrase in WEEKDAY_FORMS:
        days_ago = (near.weekday() - WEEKDAY_FORMS[phrase]) % 7
        if step > 0 and WEEKDAY_FORMS[phrase] > near.weekday():
            raise Refusal(f"Is “{text}” this week or the next? Give its date.", part="date")
        if step < 0:
            days_ago = days_ago or 7
        return Period("day", near + timedelta(7 * ahead - days_ago))

    years = [int(year) for year in re.findall(r"\d{4}", phrase)]
    if found_in(phrase, "year") and not years:
        years = [today.year + step]
    if years:
        return next(iter(_in_years(phrase, years)), None) if len(years) == 1 else None
    periods = _in_years(phrase, [near.year - 1, near.year, near.year + 1])
    if step:
        periods = [period for period in periods if not period.has(today)]
    if ahead:
        return next((period for period in periods if period.day_after > near), None)
    return next((period for period in reversed(periods) if period.first_day <= near), None)


def unit_named(word: str) -> Unit | None:
    return next((unit for unit in _UNITS if means(unit, word)), None)


def read_count(word: str) -> int:
    return next((count for name, count in _COUNTS.items() if means(name, word)), 0) or int(word)


def _counted_from(today: date, text: str) -> Period | None:
    """Read words that count from today, such as "tomorrow", "last night" or "2 weeks ago"."""
    for meaning, days in DAYS_AWAY.items():
        if re.fullmatch(spelt_out(f"<{meaning}>(?: <part of day>)?"), text):
            return Period("day", today + timedelta(days))
    if (found := _AGO.fullmatch(text)) and (unit := unit_named(found[2])):
        return Period.around(unit, today).plus(-read_count(found[1]))
    return None


def _in_years(phrase: str, years: list[int]) -> list[Period]:
    """Return the period that the phrase names in each of the years that has one."""
    periods = []
    for form, unit in _FORMS.items():
        if found := re.fullmatch(spelt_out(f"(?:{_BESIDE} )*{form}(?: {_BESIDE})*"), phrase):
            parts = {key: MONTH_FORMS.get(n) or int(n) for key, n in found.groupdict().items()}
            for year in years:
                with suppress(ValueError):
                    periods.append(Period(unit, _first_day(year, **parts)))
            if unit == "day" and not periods:
                cause = "That is not a date: month {month} has no day {day}.".format(**parts)
                raise Refusal(cause, part="date")
            break
    return periods


def _first_day(year: int, quarter: int = 1, month: int = 1, day: int = 1, week: int = -1) -> date:
    if week >= 0:
        return date.fromisocalendar(year, week, 1)
    return date(year, 3 * (quarter - 1) + month, day)
