"""A period, as people name it, alone or among players."""

import re

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.dates import read_date
from bot.parsing.languages import means
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token, of_kind
from bot.parsing.players import read_one_player, read_players, stray
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import is_about_time
from rating.calendar import FIRST_YEAR
from rating.match import Player
from rating.period import Period, Unit

_ABOUT_PLAYERS = PLAYER_KINDS | {Kind.AND, Kind.VERSUS, Kind.WITH}
_ORDINAL = re.compile(r"(?<!\S)(\d\d?)(?:\.|st|nd|rd|th)(?= \w)", re.IGNORECASE)
_UNREAD = "I can't read that period. Write it like today, last week, june, q3 or 2026."


def read_players_and_period(text: str, context: Context) -> tuple[list[Player], Period | None]:
    named, period = split_off_period(text, context)
    return read_players(untokenize(named), context), period


def read_player_and_period(text: str, context: Context) -> tuple[Player | None, Period | None]:
    named, period = split_off_period(text, context)
    return read_one_player(untokenize(named), context), period


def split_off_period(text: str, context: Context) -> tuple[list[Token], Period | None]:
    """Return the words that are about players, and the period that the others name."""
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


def _tokens(text: str, context: Context) -> list[Token]:
    """The "2." of "2. juni" loses its mark, or it would pass for the number of a line."""
    return tokenize(_ORDINAL.sub(r"\1", text), context)


def _read(tokens: list[Token], context: Context, usual: Unit | None) -> Period:
    words = untokenize(tokens)
    if not any(map(str.isdigit, words)):
        usual = usual or "month"
    period = read_date(words, context.today) or read_date(f"{usual} {words}", context.today)
    if period is None:
        for token in of_kind(tokens, Kind.WORD):
            has_a_digit = re.fullmatch(r"\w*\d\w*", token.text)
            if not (has_a_digit or is_about_time(token.text) or token.is_word("period filler")):
                raise stray(token)
        raise Refusal(_UNREAD)
    if period.first_day.year < FIRST_YEAR:
        raise Refusal(f"I expected a year from {FIRST_YEAR} to {context.today.year}.")
    if period.first_day > context.today:
        raise Refusal(f"That {period.unit} has not begun yet.")
    return period
