"""The days of a holiday: `until friday`, `next week`, `for 2 weeks`, `1.-14. juli`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.dates import read_count, read_date, unit_named
from bot.parsing.languages import means, spelt_out
from bot.parsing.lexicon import PLAYER_KINDS, Token, joined
from bot.parsing.tokens import tokenize, untokenize
from rating import calendar
from rating.period import Period

_LONGEST = timedelta(days=731)
_JUST_BEGUN = timedelta(days=31)
_HALF_A_YEAR = timedelta(days=183)
_SURELY_NEAREST = timedelta(days=122)  # the same days of another year are about twice as far
_UNREAD = "I expect a date or two, as in “until friday”, “next week” or “from 14/2 until 21 feb”."

# Jan and May are names too, so a month opens the days only before a number.
_OPENS_DAYS = re.compile(
    spelt_out(
        r"\d|<month name> \d|(?:(?=\w{6})<weekday>|<today>|<tomorrow>|<yesterday>)\b|<the> ?\d|"
        r"(?:<from>|<until>|<period filler>|<last>|<next>|<this>|<week>|<count>) "
    ),
    re.IGNORECASE,
)
_OPENING = re.compile(spelt_out("(?:(?:i )?(?:(<from> )|(<until>(?: <inclusive>)? )))?(.*)"))
_BETWEEN = re.compile(spelt_out(r"(?<![a-z])<until>(?: <inclusive>)?(?![a-z])|[-‐-―−]"))
_LENGTH = re.compile(
    spelt_out(
        r"(?:(?:<from> )?(.+?) <for> |(?:<for> )?(?:<the> )?(?:<next> )?)(?!0)(<count>) (\w+)"
    )
)
_YEAR = re.compile(r"\d{4}")
_DATED = re.compile(spelt_out(r"\d|\b<month name>\b"))  # unlike "friday" and "next week"
_LEAD = spelt_out("(?:<weekday> )?(?:(?:<the>|d) ?)?")
_BARE_DAY = re.compile(rf"{_LEAD}\d\d?(?:\.| ?(?:st|nd|rd|th))?")
_IN_FIGURES = re.compile(rf"{_LEAD}(\d\d?)(?:[/.]|-(?=\d+-))(\d\d?)(?:[-/. ](\d{{4}}|\d\d))?")


class Days(NamedTuple):
    """A stretch of days includes both its ends. An end that was not given is None."""

    first: date | None = None
    last: date | None = None


def split_off_days(text: str, context: Context) -> tuple[str, str]:
    """Split the text into the words that say who, and those that say when."""
    tokens = tokenize(text, context)
    places = range(len(tokens))
    start = next((i for i in places if _OPENS_DAYS.match(untokenize(tokens[i:]))), len(tokens))
    if tokens and means("all", tokens[0].text):
        start = 1  # no name follows, so an unknown word is a date that can't be read
    who = tokens[:start]
    when: list[Token] = []
    for token in tokens[start:]:
        is_who = token.kind in PLAYER_KINDS or means("all", token.text)
        (who if is_who and token.text != "i" else when).append(token)  # the Danish for "in"
    return untokenize(who), joined(when).lower()


def read_days(words: str, today: date, *, may_be_past: bool = False) -> Days:
    """Days without a year are the next such days, or with `may_be_past` the nearest."""
    if not words:
        return Days()
    days = _by_length(words, today, may_be_past) or _by_dates(words, today, may_be_past)
    if days.last and days.last < today and not (may_be_past and days.first):
        raise Refusal(f"{days.last} has passed.")
    if days.last and days.last - (days.first or today) > _LONGEST:
        raise Refusal("That is over two years. Check the years.")
    return days


def _by_length(words: str, today: date, may_be_past: bool) -> Days | None:
    """Read days that are given by their length: "for 2 weeks", or "from monday for 3 days"."""
    found = _LENGTH.fullmatch(words)
    if not found or not (unit := unit_named(found[3])):
        return None
    first = _by_dates(f"from {found[1]}", today, may_be_past).first if found[1] else None
    start = first or today
    period = Period.around(unit, start)
    length = period.plus(read_count(found[2])).first_day - period.first_day
    return Days(first, start + length - timedelta(1))


def _by_dates(words: str, today: date, may_be_past: bool) -> Days:
    readings = {_ends(words, today, day_first) for day_first in (True, False)} - {("", "")}
    if len(readings) > 1:
        raise Refusal(
            "I can't tell the day from the month there. Name the month, as in 3 april or 4 march."
        )
    if not readings:
        raise Refusal(_UNREAD)
    first, last = readings.pop()
    if not first:
        return Days(None, _read(last, today).first_day)

    starts = {_read(first, today).first_day}
    if _DATED.search(first) and (latest := read_date(first, today)):
        starts.add(latest.first_day)
    nearest = min(sorted(starts), key=lambda day: abs(day - today))
    if not last:
        is_meant = may_be_past or today - nearest <= _JUST_BEGUN
        return Days(nearest if is_meant else max(starts), None)
    if not _DATED.search(last):
        starts = {nearest}
    elif _YEAR.search(last) and len(starts) > 1:
        starts = {_read(first, today, _read(last, today).last_day, ahead=False).first_day}
    return _likeliest(sorted(starts), last, today, may_be_past)


def _likeliest(starts: list[date], last: str, today: date, may_be_past: bool) -> Days:
    """Choose among first days that differ only in their year, given the last day's words."""
    spans = [(start, _read(last, today, start).last_day) for start in starts]

    def distance(span: tuple[date, date]) -> timedelta:
        return max(span[0] - today, today - span[1])

    to_come = [span for span in spans if span[1] >= today]
    start, end = min(spans if may_be_past else to_come or spans, key=distance)
    if may_be_past and len(spans) > 1 and distance((start, end)) > _SURELY_NEAREST:
        raise Refusal(f"Which year? Add it, as in {start.day} {start:%B %Y}.")
    has_wrapped = not _YEAR.search(last) and end.year > start.year and end - start > _HALF_A_YEAR
    if end < start or has_wrapped:
        raise Refusal("That ends before it starts. Give the first day first, or add the years.")
    return Days(start, end)


def _ends(words: str, today: date, day_first: bool) -> tuple[str, str]:
    """Split the words into a first and a last day. Both are empty if they can't be read."""
    says_from, says_until, rest = _OPENING.findall(words)[0]
    only = _with_month_named(rest, day_first)
    if period := read_date(only, today, ahead=True):
        if says_from:
            return only, ""
        if period.unit == "day":
            return "", only
        if not says_until:  # "until august" may end as August begins, or as it ends
            return only, only
    for between in [] if says_until else _BETWEEN.finditer(rest):
        first = _with_month_named(rest[: between.start()].strip(), day_first)
        last = _with_month_named(rest[between.end() :].strip(), day_first)
        ends = _with_month_of(last, first, today), _with_month_of(first, last, today)
        if all(read_date(end, today, ahead=True) for end in ends):
            return ends
    return "", ""


def _with_month_named(words: str, day_first: bool) -> str:
    """Rewrite `14/2` as `14 february`. The result is empty if there is no such month."""
    if not (found := _IN_FIGURES.fullmatch(words)):
        return words
    day, month = map(int, found.group(1, 2) if day_first else found.group(2, 1))
    year = f"20{found[3]}"[-4:] if found[3] else ""
    return f"{day} {calendar.MONTHS[month - 1]} {year}" if 1 <= month <= 12 else ""


def _with_month_of(other: str, words: str, today: date) -> str:
    """The two ends of `1 to 14 august` share a month."""
    if _BARE_DAY.fullmatch(words) and _DATED.search(other):
        period = read_date(other, today, ahead=True)
        if period and period.unit == "day":
            return f"{words} {calendar.MONTHS[period.first_day.month - 1]}"
    return words


def _read(words: str, today: date, near: date | None = None, *, ahead: bool = True) -> Period:
    period = read_date(words, today, ahead=ahead, near=near)
    if not period:
        raise Refusal(_UNREAD)
    if period.first_day.year < calendar.FIRST_YEAR:
        raise Refusal(f"{period.first_day} is before {calendar.FIRST_YEAR}.")
    if period.first_day > today + _LONGEST:
        raise Refusal(f"{period.first_day} is not within the next two years.")
    return period
