"""Reading a call for players, and the version of a line-up."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.dates import read_count
from bot.parsing.languages import means, pattern, spelt_out
from bot.parsing.lexicon import Kind, Token
from bot.parsing.markup import readable
from bot.parsing.players import read_players
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import EARLIEST_HOUR, LOOKS_LIKE_A_TIME, read_clocks, usual_hour
from rating.calendar import instant
from rating.match import Side

_FROM_NOW = re.compile(
    spelt_out(
        r"(?<!\S)(?:(?P<in><in> +)|<for> +)?(?:(?P<half><half an hour>)|"
        r"(?P<count><count>)(?:(?<=\d)| +)(?:(?P<hours><hours>)|<minutes>)|"
        r"(?(in)(?P<bare>\d{1,9})|(?!)))"
        r"(?![\w:]|\.\d)"
    ),
    re.IGNORECASE,
)
_SERIES = re.compile(rf"(?<![^\s,])\(?(?P<words>{pattern('series')})\b\)?", re.IGNORECASE)
_FURTHEST_MINUTES = 12 * 60


@dataclass(frozen=True)
class CallRequest:
    seats: int = 4
    starts_at: datetime | None = None
    named: Side = ()
    partner: Side = ()  # one of those who are named, if any

    @property
    def brought(self) -> Side:
        """The players who are seated unasked: the partner, and guests, who can't tap a button."""
        return tuple(player for player in self.named if player.is_guest or player in self.partner)


def check_asks_for_no_series(text: str, command: str, context: Context) -> None:
    """Refuse `best of 3`, and say how one is played."""
    if found := _SERIES.search(text):
        rest = readable(_SERIES.sub(" ", text), context.directory).strip(" ,")
        raise Refusal(
            f"There is no need to say “{found['words']}”: play the games, and report them "
            "together, as in “@a vs @b 10-7 8-10 10-5”. Each is rated, and a cup game goes to "
            "the side that won most. Or tap “Best of 3” on the card of a cup's first game.",
            instead=" ".join([command, *rest.split()]),
        )


def read_call_request(text: str, context: Context) -> CallRequest:
    """Read `[1v1] [at 14:30 | in 10 min] [with @a] [@b …]`, in any order."""
    seats = 4
    rest = []
    times = [_from_now(found, context) for found in _FROM_NOW.finditer(text)]
    tokens = tokenize(_FROM_NOW.sub(" ", text), context)
    day = " ".join(token.text for token in tokens if token.kind is Kind.DAY)
    for token in tokens:
        word = token.text if token.kind is not Kind.GUEST else ""
        if means("singles", word):
            seats = 2
        elif means("doubles", word):
            seats = 4
        elif token.kind in (Kind.CLOCK, Kind.NUMBER) or LOOKS_LIKE_A_TIME.fullmatch(word):
            times.append(_later_today(token, day, context))
        elif token.kind in (Kind.DAY, Kind.DATE) and not means("today", word):
            raise Refusal("A call is for now, or later today.")
        elif token.kind not in (Kind.AT, Kind.ME, Kind.DAY) and not means("this", word):
            rest.append(token)
    if usual_hour(day) and not times:
        raise Refusal(f"When {day}? Give a time.", instead="play at 14:30")
    if len(times) > 1:
        raise Refusal("I see two times, and a call is for one.", instead="play at 14:30")
    named = tuple(p for p in read_players(untokenize(rest), context) if p != context.asker)
    has_partner = seats == 4 and len(rest) > 1 and rest[-2].kind is Kind.WITH
    return CallRequest(seats, next(iter(times), None), named, named[-1:] if has_partner else ())


def _from_now(found: re.Match[str], context: Context) -> datetime | None:
    if not found["in"]:
        raise Refusal("A call has a start, such as “in 10 min”, but no length.", instead="play")
    count = 30 if found["half"] else read_count(found["count"] or found["bare"])
    minutes = count * (60 if found["hours"] else 1)
    if minutes > _FURTHEST_MINUTES:
        raise Refusal("A call is for now, or later today.")
    moment = context.now.replace(second=0, microsecond=0) + timedelta(minutes=minutes)
    return moment if minutes else None


def _later_today(token: Token, day: str, context: Context) -> datetime | None:
    """The next moment today that this time of day can mean. None if it is this very minute."""
    this_minute = context.now.replace(second=0, microsecond=0)
    clocks = read_clocks(token, day)
    for clock in clocks[-1:] if clocks[0].hour < EARLIEST_HOUR else clocks:
        if (moment := instant(context.today, clock, context.ladder.zone)) >= this_minute:
            return moment if moment > this_minute else None
    raise Refusal(f"{token.text} has passed. A call is for now, or later today.")


def take_version(text: str) -> tuple[int | None, str]:
    found = re.match(r"\s*v(\d{1,9})\b\s*", text)
    return (int(found[1]), text[found.end() :]) if found else (None, text)
