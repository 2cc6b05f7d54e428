"""The days of a holiday: `until friday`, `from 14/2 until 21/2`, `1.-14. juli`."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.languages import MONTHS, WEEKDAYS, means, pattern
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import months_in, read_day
from rating.calendar import FIRST_YEAR

_LONGEST = timedelta(days=731)
_JUST_BEGUN = timedelta(days=31)
_HALF_A_YEAR = timedelta(days=183)
_SURELY_NEAREST = timedelta(days=122)  # the same days of another year are about twice as far
_TIME_KINDS = Kind.DATE, Kind.DAY, Kind.SCORE, Kind.NUMBER, Kind.ODD_NUMBER

_UNTIL = rf"{pattern('until')}(?: {pattern('inclusive')})?"
_BETWEEN = re.compile(rf"(?<![a-z]){_UNTIL}(?![a-z])|[-\u2010-\u2015\u2212]")
_LEAD = rf"(?:(?:{'|'.join(WEEKDAYS)}) )?(?:(?:{pattern('the')}|d) ?)?"
_DAY = r"(?P<day>\d\d?)(?:\.| ?(?:st|nd|rd|th))?"
_MONTH = r"(?P<month>[^\W\d]+)"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_IN_FIGURES = re.compile(rf"{_LEAD}(\d\d?)(?:[/.]|-(?=\d+-))(\d\d?)(?:[-/. ](\d{{4}}|\d\d))?")
_UNMISTAKABLE = (
    re.compile(rf"{_LEAD}(?P<year>\d{{4}})\W(?P<month>\d\d?)\W(?P<day>\d\d?)"),
    re.compile(rf"{_LEAD}{_DAY}"),
    re.compile(rf"{_LEAD}{_DAY} ?(?:of )?{_MONTH}{_YEAR}"),
    re.compile(rf"{_LEAD}{_MONTH} {_DAY}{_YEAR}"),
)


class Days(NamedTuple):
    """Both ends are included. An end that was not given is None."""

    first: date | None = None
    last: date | None = None


class _Date(NamedTuple):
    """As much of a date as was written."""

    day: int
    month: int | None
    year: int | None

    def in_year(self, year: int) -> date | None:
        with suppress(ValueError):
            return date(self.year or year, self.month or 0, self.day)
        return None


_End = _Date | Token | None  # a token is a weekday, or a word such as "tomorrow"


def split_off_days(text: str, context: Context) -> tuple[str, str]:
    """The words that say who, and those that say when."""
    tokens = tokenize(text, context)
    start = next((i for i in range(len(tokens)) if _opens_days(tokens[i:])), len(tokens))
    if tokens and means("all", tokens[0].text):
        start = 1  # no name follows, so an unknown word is a date that can't be read
    who = tokens[:start]
    when: list[Token] = []
    for token in tokens[start:]:
        is_who = token.kind in PLAYER_KINDS or means("all", token.text)
        (who if is_who else when).append(token)
    return untokenize(who), " ".join(token.text for token in when).lower()


def _opens_days(tokens: list[Token]) -> bool:
    word = tokens[0].text
    if tokens[0].kind is not Kind.WORD:
        return tokens[0].kind in _TIME_KINDS
    if word.lower() in MONTHS:  # Jan and May are names too
        return len(tokens) > 1 and tokens[1].kind is Kind.SCORE
    return any(means(meaning, word) for meaning in ("from", "until", "the"))


def read_days(words: str, today: date, *, may_be_past: bool = False) -> Days:
    """Without a year, these are the next such days; with `may_be_past`, the nearest."""
    if not words:
        return Days()
    readings = {_ends(words, day_first=True), _ends(words, day_first=False)} - {None}
    if len(readings) > 1:
        raise Refusal(
            "I can't tell the day from the month there. Name the month, as in 3 april or 4 march."
        )
    ends = next(iter(readings), None)
    if ends is None:
        raise Refusal("I expect a date or two, as in “until friday” or “from 14/2 until 21 feb”.")
    days = _dated(*ends, today, may_be_past)
    _check(days, today, may_be_past)
    return days


def _ends(words: str, *, day_first: bool) -> tuple[_End, _End] | None:
    """The first and the last day as written, if the words can be read in this order."""
    opening = re.match(rf"(?:(?P<from>{pattern('from')})|(?P<until>{_UNTIL})) ", words)
    rest = words[opening.end() :] if opening else words
    if only := _end(rest, day_first):
        if isinstance(only, _Date) and not only.month:
            return None
        return (only, None) if opening and opening["from"] else (None, only)
    if opening and opening["until"]:
        return None
    for between in _BETWEEN.finditer(rest):
        first = _end(rest[: between.start()].strip(), day_first)
        last = _end(rest[between.end() :].strip(), day_first)
        if isinstance(first, _Date) and isinstance(last, _Date):  # they may share a month
            first = first._replace(month=first.month or last.month)
            last = last._replace(month=last.month or first.month)
        lacks_month = any(isinstance(end, _Date) and not end.month for end in (first, last))
        if first and last and not lacks_month:
            return first, last
    return None


def _end(words: str, day_first: bool) -> _End:
    if found := _IN_FIGURES.fullmatch(words):
        day, month = map(int, found.group(1, 2) if day_first else found.group(2, 1))
        year = found[3] and int(found[3] if len(found[3]) == 4 else f"20{found[3]}")
        return _Date(day, month, year or None) if 1 <= month <= 12 else None
    for form in _UNMISTAKABLE:
        if found := form.fullmatch(words):
            return _from_parts(found.groupdict())
    tokens = tokenize(words)
    return tokens[0] if [token.kind for token in tokens] == [Kind.DAY] else None


def _from_parts(parts: dict[str, str]) -> _Date | None:
    if "month" not in parts:
        return _Date(int(parts["day"]), None, None)
    month = parts["month"]
    numbers = [int(month)] if month.isdecimal() else months_in([month])
    year = int(parts["year"]) if parts["year"] else None
    return _Date(int(parts["day"]), numbers[0], year) if numbers else None


def _dated(first: _End, last: _End, today: date, may_be_past: bool) -> Days:
    if first is None:
        return Days(None, _next(last, today))
    if last is None:
        nearest = _nearest(first, today)
        is_meant = may_be_past or today - nearest <= _JUST_BEGUN
        return Days(nearest if is_meant else _next(first, today), None)
    spans = [(start, _last_day(last, start, today)) for start in _possible(first, last, today)]

    def distance(span: tuple[date, date]) -> timedelta:
        return max(span[0] - today, today - span[1])

    to_come = [span for span in spans if span[1] >= today]
    start, end = min(spans if may_be_past else to_come or spans, key=distance)
    if may_be_past and len(spans) > 1 and distance((start, end)) > _SURELY_NEAREST:
        raise Refusal(f"Which year? Add it, as in {start.day} {start:%B %Y}.")
    is_end_year_implied = isinstance(last, _Date) and not last.year
    has_wrapped = is_end_year_implied and end.year > start.year and end - start > _HALF_A_YEAR
    if end < start or has_wrapped:
        raise Refusal("That ends before it starts. Give the first day first, or add the years.")
    return Days(start, end)


def _possible(first: _Date | Token, last: _End, today: date) -> list[date]:
    """The days that a holiday's first may be: several, if nothing gives its year."""
    if isinstance(first, Token):
        return [read_day(first, today, ahead=True)]
    if not first.year and isinstance(last, _Date) and last.year:
        end = _next(last, today)
        return [max(_around(first, end), key=lambda day: (day <= end, day))]
    if isinstance(last, Token):
        return [_nearest(first, today)]
    return _around(first, today)


def _last_day(last: _Date | Token, first: date, today: date) -> date:
    if isinstance(last, _Date):
        return _next(last, first)
    if last.text in WEEKDAYS:
        return first + timedelta((WEEKDAYS[last.text] - first.weekday()) % 7 or 7)
    return read_day(last, today, ahead=True)


def _next(end: _End, since: date) -> date:
    assert end  # a holiday that is read has at least one end
    if isinstance(end, Token):
        return read_day(end, since, ahead=True)
    days = _around(end, since)
    return next((day for day in days if day >= since), days[-1])


def _nearest(end: _Date | Token, today: date) -> date:
    if isinstance(end, Token):
        return read_day(end, today, ahead=True)
    return min(_around(end, today), key=lambda day: abs(day - today))


def _around(written: _Date, near: date) -> list[date]:
    """What it may mean in the year of `near`, and in those on either side."""
    days = {written.in_year(near.year + step) for step in (-1, 0, 1)}
    if found := sorted(day for day in days if day):
        return found
    raise Refusal(f"Month {written.month} has no day {written.day}.")


def _check(days: Days, today: date, may_be_past: bool) -> None:
    for day in filter(None, days):
        if day.year < FIRST_YEAR:
            raise Refusal(f"{day} is before {FIRST_YEAR}.")
        if day > today + _LONGEST:
            raise Refusal(f"{day} is not within the next two years.")
    if days.last and days.last < today and not (may_be_past and days.first):
        raise Refusal(f"{days.last} has passed.")
    if days.first and days.last and days.last - days.first > _LONGEST:
        raise Refusal("That is over two years. Check the years.")
