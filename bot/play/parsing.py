"""A call for players, and the version of a line-up."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.languages import means
from bot.parsing.players import read_players
from bot.parsing.tokens import Kind, Token, tokenize, untokenize
from bot.parsing.when import EARLIEST_HOUR, LOOKS_LIKE_A_TIME, in_the_afternoon, read_clock
from rating.calendar import instant
from rating.match import Player


@dataclass(frozen=True)
class CallRequest:
    seats: int = 4
    starts_at: datetime | None = None
    named: tuple[Player, ...] = ()


def read_call_request(text: str, context: Context) -> CallRequest:
    """`[1v1] [at 14:30] [@a …]`, in any order."""
    seats, starts_at, rest = 4, None, []
    tokens = tokenize(text, context.directory)
    for before, token in zip([None, *tokens], tokens, strict=False):
        after_at = before and before.kind is Kind.AT and token.kind is Kind.NUMBER
        if token.kind is Kind.WORD and (
            means("singles", token.text) or means("doubles", token.text)
        ):
            seats = 2 if means("singles", token.text) else 4
        elif token.kind is Kind.CLOCK or after_at or LOOKS_LIKE_A_TIME.fullmatch(token.text):
            starts_at = _later_today(token, context)
        elif token.kind in (Kind.DAY, Kind.DATE) and not means("today", token.text):
            raise Refusal("A call is for now, or later today.")
        elif not (
            token.kind in (Kind.AT, Kind.ME)
            or means("today", token.text)
            or means("this", token.text)
        ):
            rest.append(token)
    named = (
        player for player in read_players(untokenize(rest), context) if player != context.asker
    )
    return CallRequest(seats, starts_at, tuple(named))


def _later_today(token: Token, context: Context) -> datetime | None:
    """None if that is this very minute."""
    this_minute = context.now.replace(second=0, microsecond=0)
    morning, afternoon = read_clock(token), in_the_afternoon(token)
    clocks = [afternoon] if afternoon and morning.hour < EARLIEST_HOUR else [morning, afternoon]
    for clock in filter(None, clocks):
        if (moment := instant(context.today, clock, context.ladder.zone)) >= this_minute:
            return moment if moment > this_minute else None
    raise Refusal(f"{token.text} has passed. A call is for now, or later today.")


def take_version(text: str) -> tuple[int | None, str]:
    found = re.match(r"\s*v(\d{1,9})\b\s*", text)
    return (int(found[1]), text[found.end() :]) if found else (None, text)
