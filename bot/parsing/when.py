"""Dates, times and months."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal
from bot.parsing.languages import MONTHS, WEEKDAYS, means
from bot.parsing.tokens import Kind, Token, numbers_in, separator
from rating.calendar import FIRST_YEAR, Month, played_at

_DAY_KINDS = Kind.DATE, Kind.DAY
EARLIEST_HOUR = 7  # at which anyone plays
LOOKS_LIKE_A_TIME = re.compile(r"\d\d?[:.]\d\d")


def take_when(
    tokens: list[Token], zone: ZoneInfo, typed_at: datetime, default: datetime
) -> tuple[datetime, list[Token]]:
    """When the match was played, and the tokens that say something else."""
    clock_at = [index for index in range(len(tokens)) if _is_clock(tokens, index)]
    days = [token for token in tokens if token.kind in _DAY_KINDS]
    if len(days) > 1 or len(clock_at) > 1:
        raise Refusal("I see two dates or times. Put each on a line of its own.", part="date")
    rest = []
    for index, token in enumerate(tokens):
        if token.kind is Kind.AT and index + 1 not in clock_at:
            raise Refusal("After “at” I expect a time, such as 14:30.", part="date")
        if token.kind not in (Kind.AT, *_DAY_KINDS) and index not in clock_at:
            rest.append(token)

    if not days and not clock_at:
        return default, rest
    if not clock_at and means("today", days[0].text):
        return typed_at, rest
    now = typed_at.astimezone(zone)
    day = read_day(days[0], now.date()) if days else default.astimezone(zone).date()
    clock = read_clock(tokens[clock_at[0]]) if clock_at else None
    if clock and (later := in_the_afternoon(tokens[clock_at[0]])):
        is_today = day == now.date()
        is_too_early = clock.hour < EARLIEST_HOUR and (not is_today or now.hour >= 12)
        clock = later if is_too_early or (is_today and later <= now.time()) else clock
    return played_at(day, clock, zone, typed_at), rest


def _is_clock(tokens: list[Token], index: int) -> bool:
    """`14:30` is a score unless its neighbours make it a time."""
    token = tokens[index]
    if token.kind is Kind.NUMBER:
        return bool(index) and tokens[index - 1].kind is Kind.AT
    if token.kind not in (Kind.SCORE, Kind.ODD_NUMBER) or not LOOKS_LIKE_A_TIME.fullmatch(
        token.text
    ):
        return token.kind is Kind.CLOCK
    if index and tokens[index - 1].kind in (Kind.AT, *_DAY_KINDS):
        return True
    has_date_next = any(after.kind in _DAY_KINDS for after in tokens[index + 1 : index + 2])
    return has_date_next and any(
        other.kind is Kind.SCORE and separator(other) != separator(token) for other in tokens
    )


def read_clock(token: Token) -> time:
    hour, minute, second, *_ = *numbers_in(token), 0, 0
    half = re.search("[ap]", token.text.lower())
    if hour > (12 if half else 23) or minute > 59 or second > 59:
        raise Refusal(f"{token.text} is not a time of day.", part="date")
    return time(hour % 12 + 12 * (half[0] == "p") if half else hour, minute, second)


def in_the_afternoon(token: Token) -> time | None:
    """What `2:30` may also mean. `02:30` and `2:30am` mean only themselves."""
    clock = read_clock(token)
    is_open = 0 < clock.hour < 12 and not re.search("^0|m", token.text.lower())
    return clock.replace(hour=clock.hour + 12) if is_open else None


def read_day(token: Token, today: date, *, ahead: bool = False) -> date:
    """A weekday, or a date without a year, means the latest one, or else the next one."""
    if token.kind is Kind.DATE:
        return _read_date(token, today, ahead)
    for meaning, days in (("yesterday", -1), ("today", 0), ("tomorrow", 1)):
        if means(meaning, token.text):
            return today + timedelta(days)
    *last, word = token.text.casefold().split()
    days_ago = (today.weekday() - WEEKDAYS[word.removesuffix("s")]) % 7
    if ahead and not last:
        return today + timedelta(7 - days_ago)
    return today - timedelta(days_ago or 7 * bool(last))


def _read_date(token: Token, today: date, ahead: bool) -> date:
    numbers, months = numbers_in(token), _months_in(re.findall(r"[^\W\d]+", token.text.lower()))
    if months and len(numbers) == 1:
        this_year = months[0], numbers[0]
        step = (
            this_year < (today.month, today.day)
            if ahead
            else -(this_year > (today.month, today.day))
        )
        numbers.append(today.year + step)
    try:
        return date(numbers[1], months[0], numbers[0]) if months else date(*numbers)
    except ValueError:
        cause = f"{token.text} is not a date. Write year-month-day, as in 2026-12-20."
        raise Refusal(cause, part="date") from None


def read_month(text: str, current: Month) -> Month:
    """`2026-06`, `june`, `jun 2025` or `last`. A month's name alone means its latest."""
    words = [word for word in re.findall(r"\w+", text.lower()) if not means("month filler", word)]
    named = _months_in(words)
    numbers = sorted(int(word) for word in words if word.isdecimal() and len(word) <= 4)
    if not words or means("this", " ".join(words)):
        return current
    if means("last", " ".join(words)):
        return current.plus(-1)
    if len(named) + len(numbers) == len(words) and len(named) < 2:
        match named + numbers:
            case [number] if 1 <= number <= 12:
                return Month(current.year - (number > current.number), number)
            case [number, year] if 1 <= number <= 12 and year >= FIRST_YEAR:
                if Month(year, number) > current:
                    raise Refusal(f"{Month(year, number)} has not begun yet.")
                return Month(year, number)
    raise Refusal("I can't read that month. Write 2026-06, june or last.")


def _months_in(words: list[str]) -> list[int]:
    """The numbers of those that are a month's name, or its first three letters or more."""
    fitting = (
        {n for name, n in MONTHS.items() if word[2:] and name.startswith(word)} for word in words
    )
    return [numbers.pop() for numbers in fitting if numbers]
