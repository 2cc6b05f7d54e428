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

_LONGEST_ABSENCE = timedelta(days=731)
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
    return read_players(untokenize(named), context), _read_period(rest, context) if rest else None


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
    words, which = untokenize(tokens), untokenize(tokens[:-1])
    if means("week", tokens[-1].text) and (
        not which or means("this", which) or means("last", which)
    ):
        is_last = means("last", which)
        monday = context.today - timedelta(context.today.weekday() + 7 * is_last)
        span = midnight(monday, zone), midnight(monday + timedelta(7), zone)
        return Period("last week" if is_last else "this week", span)
    if words.isdecimal() or means("year", tokens[-1].text):
        year = read_year(words if words.isdecimal() else which, context)
        return Period(year, year_span(year, zone))
    month = read_month(words, context.month)
    return Period(month, month.span(zone))


def read_year(text: str, context: Context) -> int:
    words = undecorated(text).rstrip("?!.")
    if not words or means("this", words) or means("last", words):
        return context.month.year - means("last", words)
    return _check_year(int(words) if words.isdecimal() else 0, context)


def _check_year(year: int, context: Context) -> int:
    if not FIRST_YEAR <= year <= context.month.year:
        raise Refusal(f"I expected a year from {FIRST_YEAR} to {context.month.year}.")
    return year


def take_until(text: str, context: Context) -> tuple[date | None, str]:
    """The day in `… until friday`, and the other words."""
    tokens = tokenize(text, context.directory)
    if not tokens or tokens[-1].kind not in (Kind.DATE, Kind.DAY):
        if any(means("until", token.text) for token in tokens):
            raise Refusal("After “until” I expect a date, such as 2027-01-04, 4 jan or friday.")
        return None, text
    day = read_day(tokens.pop(), context.today, ahead=True)
    if not context.today <= day <= context.today + _LONGEST_ABSENCE:
        raise Refusal(f"{day} is not within the next two years.")
    return day, untokenize(token for token in tokens if not means("until", token.text))
