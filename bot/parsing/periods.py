"""A period, as people name it, alone or among players."""

import re
from datetime import date
from typing import get_args

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.languages import means, pattern
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token
from bot.parsing.players import is_about_time, read_one_player, read_players, stray
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import months_in, read_day
from rating.calendar import FIRST_YEAR, Month
from rating.match import Player
from rating.period import Period, Unit

_ABOUT_PLAYERS = PLAYER_KINDS | {Kind.AND, Kind.VERSUS, Kind.WITH}
_UNITS: tuple[Unit, ...] = get_args(Unit)[1:]  # a day has words of its own
_ORDINAL = re.compile(r"(?<!\S)(\d\d?)(?:\.|st|nd|rd|th)(?= \w)", re.IGNORECASE)
_QUARTER = re.compile(rf"(?:[qk]|{pattern('quarter')} )([1-4])|([1-4]) {pattern('quarter')}")
_WEEK = re.compile(rf"{pattern('week')} ?(\d\d?)")
_UNREAD = "I can't read that period. Write it like today, last week, june, q3 or 2026."


def read_players_and_period(text: str, context: Context) -> tuple[list[Player], Period | None]:
    named, period = split_off_period(text, context)
    return read_players(untokenize(named), context), period


def read_player_and_period(text: str, context: Context) -> tuple[Player | None, Period | None]:
    named, period = split_off_period(text, context)
    return read_one_player(untokenize(named), context), period


def split_off_period(text: str, context: Context) -> tuple[list[Token], Period | None]:
    """The words that are about players, and the period that the others name, if any."""
    named: list[Token] = []
    rest: list[Token] = []
    for token in _tokens(text, context):
        # "I" is also the Danish for "in".
        is_about_players = token.kind in _ABOUT_PLAYERS and not means("period filler", token.text)
        (named if is_about_players else rest).append(token)
    return named, _read(rest, context, None) if rest else None


def read_period(text: str, context: Context, usual: Unit | None = None) -> Period:
    """With a `usual` unit, no words mean the current one, and "last" the one before."""
    return _read(_tokens(text, context), context, usual)


def is_a_period_word(word: str) -> bool:
    is_a_unit = any(means(unit, word) for unit in _UNITS)
    return is_a_unit or is_about_time(word) or bool(re.fullmatch(r"\w*\d\w*", word))


def _tokens(text: str, context: Context) -> list[Token]:
    """The "2." of "2. juni" loses its mark, or it would pass for the number of a line."""
    return tokenize(_ORDINAL.sub(r"\1", text), context)


def _read(tokens: list[Token], context: Context, usual: Unit | None) -> Period:
    tokens = [token for token in tokens if not means("period filler", token.text)]
    for token in tokens:
        if token.kind is Kind.WORD and not is_a_period_word(token.text):
            raise stray(token)
    if [token.kind for token in tokens] in ([Kind.DATE], [Kind.DAY]):
        period: Period | None = Period("day", read_day(tokens[0], context.today))
    else:
        words = re.findall(r"\w+", untokenize(tokens).lower())
        period = _from_now(words, context, usual) or _by_name(words, context, usual)
    if period is None:
        raise Refusal(_UNREAD)
    if period.first_day.year < FIRST_YEAR:
        raise Refusal(f"I expected a year from {FIRST_YEAR} to {context.today.year}.")
    if period.first_day > context.today:
        raise Refusal(f"That {period.unit} has not begun yet.")
    return period


def _from_now(words: list[str], context: Context, usual: Unit | None) -> Period | None:
    """As in "this year", "last week", "quarter" or "last"."""
    unit = next((unit for unit in _UNITS if words and means(unit, words[-1])), None)
    which = " ".join(words[:-1] if unit else words)
    current = context.this(unit or usual or "month")
    if not which or means("this", which):
        return current
    return current.plus(-1) if means("last", which) else None


def _by_name(words: list[str], context: Context, usual: Unit | None) -> Period | None:
    """As in "june", "q3 2025", "week 27" or "2026". Without a year, it is the latest."""
    years = [int(word) for word in words if re.fullmatch(r"[1-9]\d{3}", word)]
    is_last = any(means("last", word) for word in words)
    rest = [
        word
        for word in words
        if not (word in map(str, years) or any(means(m, word) for m in ("last", "month", "year")))
    ]
    if len(years) > 1:
        return None
    if years:
        return _in_year(rest, years[0], may_be_a_number=True) if rest else Period.of_year(years[0])
    for year in (context.today.year, context.today.year - 1):
        period = _in_year(rest, year, may_be_a_number=usual == "month")
        if period and (period.day_after if is_last else period.first_day) <= context.today:
            return period
    return None


def _in_year(words: list[str], year: int, *, may_be_a_number: bool) -> Period | None:
    """The quarter, the week or the month of that year that the words name."""
    phrase = " ".join(words)
    if quarter := _QUARTER.fullmatch(phrase):
        return Period("quarter", date(year, 3 * int(quarter[1] or quarter[2]) - 2, 1))
    if week := _WEEK.fullmatch(phrase):
        last_week = date(year, 12, 28).isocalendar().week
        if 1 <= int(week[1]) <= last_week:
            return Period("week", date.fromisocalendar(year, int(week[1]), 1))
    months = months_in(words) if len(words) == 1 else []
    if may_be_a_number and re.fullmatch(r"0?[1-9]|1[0-2]", phrase):
        months = [int(phrase)]
    return Period.of_month(Month(year, months[0])) if months else None
