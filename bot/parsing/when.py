"""Dates, times and months."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.parsing.tokens import Kind, Token, numbers_in, separator
from bot.refusal import Refusal
from rating.calendar import FIRST_YEAR, MONTHS, WEEKDAYS, Month, played_at

_DAY_KINDS = Kind.DATE, Kind.DAY
_MONTH_FILLERS = "month", "in", "of", "the"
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

    clock = _read_clock(tokens[clock_at[0]]) if clock_at else None
    if not days and clock is None:
        return default, rest
    if days and days[0].text.lower() == "today" and clock is None:
        return typed_at, rest
    day = read_day(days[0], zone, typed_at) if days else default.astimezone(zone).date()
    return played_at(day, clock, zone, typed_at), rest


def _is_clock(tokens: list[Token], index: int) -> bool:
    """`14:30` is a score unless its neighbours make it a time."""
    token = tokens[index]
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


def _read_clock(token: Token) -> time:
    hour, minute, second, *_ = *numbers_in(token), 0, 0
    half = re.search("[ap]", token.text.lower())
    if hour > (12 if half else 23) or minute > 59 or second > 59:
        raise Refusal(f"{token.text} is not a time of day.", part="date")
    return time(hour % 12 + 12 * (half[0] == "p") if half else hour, minute, second)


def read_day(token: Token, zone: ZoneInfo, typed_at: datetime) -> date:
    if token.kind is Kind.DATE:
        try:
            return date(*numbers_in(token))
        except ValueError:
            cause = f"{token.text} is not a date. Write year-month-day, as in 2026-12-20."
            raise Refusal(cause, part="date") from None
    today = typed_at.astimezone(zone).date()
    *last, word = token.text.casefold().split()
    if word not in WEEKDAYS:
        return today - timedelta(days=word == "yesterday")
    days_ago = (today.weekday() - WEEKDAYS.index(word)) % 7
    return today - timedelta(days=days_ago or 7 * bool(last))


def read_month(text: str, current: Month) -> Month:
    """`2026-06`, `june`, `jun 2025` or `last`. A month's name alone means its latest."""
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in _MONTH_FILLERS]
    named = [n for word in words for n, name in enumerate(MONTHS, 1) if _abbreviates(word, name)]
    numbers = sorted(int(word) for word in words if word.isdecimal() and len(word) <= 4)
    if words in ([], ["this"], ["now"], ["current"]):
        return current
    if words in (["last"], ["previous"]):
        return current.plus(-1)
    if len(named) + len(numbers) == len(words) and len(named) < 2:
        match named + numbers:
            case [number] if 1 <= number <= 12:
                return Month(current.year - (number > current.number), number)
            case [number, year] if 1 <= number <= 12 and year >= FIRST_YEAR:
                if Month(year, number) > current:
                    raise Refusal(f"{Month(year, number)} has not begun yet.")
                return Month(year, number)
    raise Refusal("I can't read that month. Write 2026-06, june or last.", instead="king last")


def _abbreviates(word: str, name: str) -> bool:
    return len(word) >= 3 and name.startswith(word)
