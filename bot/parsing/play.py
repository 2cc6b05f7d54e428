"""A call for players, and a result that leaves its players unsaid."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.context import Context
from bot.parsing.languages import means
from bot.parsing.players import read_players
from bot.parsing.tokens import Kind, Token, numbers_in, tokenize, untokenize
from bot.parsing.when import EARLIEST_HOUR, LOOKS_LIKE_A_TIME, in_the_afternoon, read_clock
from bot.refusal import Refusal
from rating.calendar import instant
from rating.match import Player

_VERBS = Kind.BEAT, Kind.LOST, Kind.DRAW


@dataclass(frozen=True)
class Wish:
    seats: int = 4
    starts_at: datetime | None = None
    named: tuple[Player, ...] = ()


def read_wish(text: str, context: Context) -> Wish:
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
        elif not (
            token.kind in (Kind.AT, Kind.ME)
            or means("today", token.text)
            or means("this", token.text)
        ):
            rest.append(token)
    named = (
        player for player in read_players(untokenize(rest), context) if player != context.asker
    )
    return Wish(seats, starts_at, tuple(named))


def _later_today(token: Token, context: Context) -> datetime | None:
    """None if that is this very minute."""
    this_minute = context.now.replace(second=0, microsecond=0)
    morning, afternoon = read_clock(token), in_the_afternoon(token)
    clocks = [afternoon] if afternoon and morning.hour < EARLIEST_HOUR else [morning, afternoon]
    for clock in filter(None, clocks):
        if (moment := instant(context.today, clock, context.ladder.zone)) >= this_minute:
            return moment if moment > this_minute else None
    raise Refusal(f"{token.text} has passed. A call is for now, or later today.")


@dataclass(frozen=True)
class OwnResult:
    goals: tuple[int, int]  # mine first; or the winners' first, if it doesn't say who won
    says_who_won: bool
    draw: str  # the word, if it is there


def read_own_result(text: str) -> OwnResult | None:
    """`won 10-4`, `4-10 lost` or a bare score. None for anything more."""
    if "@" in text:  # as in nearly every report, which need not be read twice
        return None
    tokens = [
        t for t in tokenize(text) if t.kind not in (Kind.ME, Kind.WITH) and not means("we", t.text)
    ]
    scores = [token for token in tokens if token.kind is Kind.SCORE]
    verbs = [token for token in tokens if token.kind in _VERBS]
    if len(scores) != 1 or verbs[1:] or len(tokens) > len(scores) + len(verbs):
        return None
    low, high = sorted(numbers_in(scores[0]))
    kind = verbs[0].kind if verbs else None
    if verbs and (kind is Kind.DRAW) != (low == high):
        raise Refusal(f"It says “{verbs[0].text}”, but the score says otherwise.")
    goals = (low, high) if kind is Kind.LOST else (high, low)
    return OwnResult(goals, bool(verbs) or low == high, "draw" if kind is Kind.DRAW else "")


def take_version(text: str) -> tuple[int | None, str]:
    found = re.match(r"\s*v(\d{1,9})\b\s*", text)
    return (int(found[1]), text[found.end() :]) if found else (None, text)


def split_at_game(text: str) -> tuple[str, str] | None:
    """A report, and the game's number and version after it."""
    found = re.search(r" game (\d{1,9} v\d{1,9})\s*$", text)
    return (text[: found.start()], found[1]) if found else None
