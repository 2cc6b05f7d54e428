"""Look-ups that take players and a day, a month or a year."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.parsing.players import is_about_time, read_players, stray
from bot.parsing.tokens import PLAYER_KINDS, Kind, Token, tokenize, untokenize
from bot.parsing.when import read_day, read_month
from rating.calendar import FIRST_YEAR, Month, midnight, year_span
from rating.match import Player

_ABOUT_PLAYERS = PLAYER_KINDS | {Kind.AND, Kind.VERSUS, Kind.WITH}


@dataclass(frozen=True)
class Period:
    value: date | Month | int | str  # a week has words of its own
    span: tuple[datetime, datetime]


def read_players_and_period(text: str, context: Context) -> tuple[list[Player], Period | None]:
    tokens = tokenize(text, context.directory)
    # "I" is also the Danish for "in".
    named = [t for t in tokens if t.kind in _ABOUT_PLAYERS and not means("month filler", t.text)]
    rest = [token for token in tokens if token not in named]
    players = read_players(untokenize(named), context)
    period = _read_period(rest, context) if rest else None
    return players, period


def _read_period(tokens: list[Token], context: Context) -> Period:
    zone = context.ladder.zone
    tokens = [token for token in tokens if not means("month filler", token.text)] or tokens
    for token in tokens:
        if token.kind is Kind.WORD and not is_about_time(token.text):
            raise stray(token)
    if [token.kind for token in tokens] in ([Kind.DATE], [Kind.DAY]):
        day = read_day(tokens[0], context.today)
        _check_year(day.year, context)
        return Period(day, (midnight(day, zone), midnight(day + timedelta(1), zone)))
    words = untokenize(tokens)
    unit = tokens[-1].text
    which = untokenize(tokens[:-1])
    if means("week", unit) and (weeks_ago := _how_many_ago(which)) is not None:
        return _week(weeks_ago, context)
    if words.isdecimal() or means("year", unit):
        year = read_year(words if words.isdecimal() else which, context)
        return Period(year, year_span(year, zone))
    month = read_month(words, context.month)
    return Period(month, month.span(zone))


def _how_many_ago(which: str) -> int | None:
    """0 for "this" or no word, 1 for "last", and None for anything else."""
    if not which or means("this", which):
        return 0
    return 1 if means("last", which) else None


def _week(weeks_ago: int, context: Context) -> Period:
    zone = context.ladder.zone
    monday = context.today - timedelta(days=context.today.weekday(), weeks=weeks_ago)
    span = midnight(monday, zone), midnight(monday + timedelta(weeks=1), zone)
    return Period("last week" if weeks_ago else "this week", span)


def read_year(text: str, context: Context) -> int:
    words = undecorated(text).rstrip("?!.")
    if (years_ago := _how_many_ago(words)) is not None:
        return context.month.year - years_ago
    return _check_year(int(words) if words.isdecimal() else None, context)


def _check_year(year: int | None, context: Context) -> int:
    if year is None or not FIRST_YEAR <= year <= context.month.year:
        raise Refusal(f"I expected a year from {FIRST_YEAR} to {context.month.year}.")
    return year
