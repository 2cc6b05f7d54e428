"""Dates, times and months."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal
from bot.parsing.languages import MONTHS, WEEKDAYS, means
from bot.parsing.lexicon import Kind, Token, numbers_in, separator
from rating.calendar import played_at

_DAY_KINDS = Kind.DATE, Kind.DAY
EARLIEST_HOUR = 7  # at which anyone plays
_NOON = 12
LOOKS_LIKE_A_TIME = re.compile(r"\d\d?[:.]\d\d")


def take_when(
    tokens: list[Token], zone: ZoneInfo, typed_at: datetime, default: datetime
) -> tuple[datetime, list[Token]]:
    """When the match was played, and the tokens that say something else."""
    day_token, clock_token, rest = _take_day_and_clock(tokens)
    if not day_token and not clock_token:
        return default, rest
    if day_token and not clock_token and means("today", day_token.text):
        return typed_at, rest
    now = typed_at.astimezone(zone)
    day = read_day(day_token, now.date()) if day_token else default.astimezone(zone).date()
    clock = _likely_clock(clock_token, day, now) if clock_token else None
    return played_at(day, clock, zone, typed_at), rest


def _take_day_and_clock(tokens: list[Token]) -> tuple[Token | None, Token | None, list[Token]]:
    """The token that gives the day, the one that gives the time, and the others."""
    clock_places = [index for index in range(len(tokens)) if _is_clock(tokens, index)]
    days = [token for token in tokens if token.kind in _DAY_KINDS]
    if len(days) > 1 or len(clock_places) > 1:
        raise Refusal("I see two dates or times. Put each on a line of its own.", part="date")
    rest = []
    for index, token in enumerate(tokens):
        if token.kind is Kind.AT and index + 1 not in clock_places:
            raise Refusal("After “at” I expect a time, such as 14:30.", part="date")
        if token.kind not in (Kind.AT, *_DAY_KINDS) and index not in clock_places:
            rest.append(token)
    day = days[0] if days else None
    clock = tokens[clock_places[0]] if clock_places else None
    return day, clock, rest


def _likely_clock(token: Token, day: date, now: datetime) -> time:
    """The time that is meant on that day: `2:30` is more often 14:30 than 02:30."""
    written = read_clock(token)
    afternoon = in_the_afternoon(token)
    if afternoon is None:
        return written
    is_too_early = written.hour < EARLIEST_HOUR
    if day != now.date():
        return afternoon if is_too_early else written
    has_passed = afternoon <= now.time()
    if has_passed or (is_too_early and now.hour >= _NOON):
        return afternoon
    return written


def _is_clock(tokens: list[Token], index: int) -> bool:
    """`14:30` is a score unless its neighbours make it a time."""
    token = tokens[index]
    before = tokens[index - 1].kind if index > 0 else None
    after = tokens[index + 1].kind if index + 1 < len(tokens) else None
    if token.kind is Kind.CLOCK:
        return True
    if token.kind is Kind.NUMBER:
        return before is Kind.AT
    if token.kind not in (Kind.SCORE, Kind.ODD_NUMBER):
        return False
    if not LOOKS_LIKE_A_TIME.fullmatch(token.text):
        return False
    if before in (Kind.AT, *_DAY_KINDS):
        return True
    scores = (other for other in tokens if other.kind is Kind.SCORE)
    is_unlike_a_score = any(separator(score) != separator(token) for score in scores)
    return after in _DAY_KINDS and is_unlike_a_score


def read_clock(token: Token) -> time:
    hour, minute, second = [*numbers_in(token), 0, 0][:3]
    am_or_pm = re.search("[ap]", token.text.lower())
    last_hour = 12 if am_or_pm else 23
    if hour > last_hour or minute > 59 or second > 59:
        raise Refusal(f"{token.text} is not a time of day.", part="date")
    if am_or_pm:
        hour %= 12
        if am_or_pm[0] == "p":
            hour += 12
    return time(hour, minute, second)


def in_the_afternoon(token: Token) -> time | None:
    """What `2:30` may also mean. `02:30` and `2:30am` mean only themselves."""
    clock = read_clock(token)
    is_explicit = token.text.startswith("0") or "m" in token.text.lower()
    if is_explicit or not 0 < clock.hour < _NOON:
        return None
    return clock.replace(hour=clock.hour + 12)


def read_day(token: Token, today: date, *, ahead: bool = False) -> date:
    """A weekday, or a date without a year, is the latest such day; with `ahead`, the next."""
    if token.kind is Kind.DATE:
        return _read_date(token, today, ahead)
    for meaning, days in (("yesterday", -1), ("today", 0), ("tomorrow", 1)):
        if means(meaning, token.text):
            return today + timedelta(days)
    *qualifier, weekday = token.text.casefold().split()
    says_last = bool(qualifier)
    days_ago = (today.weekday() - WEEKDAYS[weekday.removesuffix("s")]) % 7
    if ahead and not says_last:
        return today + timedelta(7 - days_ago)
    if says_last and days_ago == 0:
        days_ago = 7
    return today - timedelta(days_ago)


def _read_date(token: Token, today: date, ahead: bool) -> date:
    numbers = numbers_in(token)
    months = months_in(re.findall(r"[^\W\d]+", token.text.lower()))
    try:
        if not months:
            return date(*numbers)
        month = months[0]
        day = numbers[0]
        year = numbers[1] if len(numbers) > 1 else _implied_year(month, day, today, ahead)
        return date(year, month, day)
    except ValueError:
        cause = f"{token.text} is not a date. Write year-month-day, as in 2026-12-20."
        raise Refusal(cause, part="date") from None


def _implied_year(month: int, day: int, today: date, ahead: bool) -> int:
    if ahead and (month, day) < (today.month, today.day):
        return today.year + 1
    if not ahead and (month, day) > (today.month, today.day):
        return today.year - 1
    return today.year


def months_in(words: list[str]) -> list[int]:
    """The numbers of those that are a month's name, or its first three letters or more."""
    months = []
    for word in words:
        fitting = {number for name, number in MONTHS.items() if name.startswith(word)}
        if fitting and len(word) >= 3:
            months.append(fitting.pop())
    return months
