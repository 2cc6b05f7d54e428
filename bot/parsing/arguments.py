"""What follows the name of a command, where that is not a report or a list of players."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from bot import mrkdwn
from bot.context import Context
from bot.parsing.languages import means, pattern
from bot.parsing.players import read_player
from bot.parsing.tokens import Kind, numbers_in, tokenize
from bot.parsing.when import read_day
from bot.refusal import Refusal
from rating.calendar import FIRST_YEAR, midnight, zone_named
from rating.elo import DRAW, LOSS, WIN
from rating.ladder import Ladder
from rating.match import MAX_GAMES, Player, fold
from rating.rulebook import RULE_KINDS, THE_START

_DECIMAL = r"-?\d{1,9}(?:\.\d{1,9})?"
_STARTS_A_SCORE = r"[-–:/.]?\d|\s*[-–]\s*\d+(?![-–:\d])"
_MATCH_NUMBER = rf"(?:{pattern('match')}\s*)?#?\s*(\d{{1,9}})(?!{_STARTS_A_SCORE})[\s,.:?]*"
_MAX_RATING = 10_000
_RESULTS = {Kind.BEAT: WIN, Kind.DRAW: DRAW, Kind.LOST: LOSS}
_LAST_RULE_YEAR = 2200
# Only Area/City and abbreviations count, so that "Team Singapore" stays a name.
_ZONE_AT_END = re.compile(r"(?<!\S)\S*/.*|(?<= )(?:(?i:utc|gmt|ces?t)|[A-Z][SDE]T)$")
_QUOTES = "\"“”'"


def undecorated(text: str) -> str:
    """Plain words, without the bold and code marks that pasting brings."""
    return " ".join(re.sub("[*`\u200b\u2060]", "", mrkdwn.decode(text)).split())


def take_match_number(text: str) -> tuple[int | None, str]:
    found = re.match(rf"[\s*`]*{_MATCH_NUMBER}", text, re.IGNORECASE)
    return (int(found[1]), text[found.end() :]) if found else (None, text)


def read_match_numbers(text: str, command: str) -> list[int]:
    numbers, rest = [], undecorated(text).rstrip("?!.")
    run = re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", rest)  # for menus, whose options are short
    if run and 0 <= int(run[2]) - int(run[1]) < MAX_GAMES:
        return list(range(int(run[1]), int(run[2]) + 1))
    while rest and not means("my last", rest):
        number, rest = take_match_number(re.sub(f"^{pattern('and')} ", "", rest))
        if number is None:
            # N rather than a number: a copied example must not undo somebody's match.
            raise Refusal(f"I expected a match number, not “{rest}”.", instead=f"{command} N")
        numbers.append(number)
    if len(numbers) > MAX_GAMES:
        raise Refusal(f"I can take {MAX_GAMES} matches at a time, not {len(numbers)}.")
    return numbers


@dataclass(frozen=True)
class EloQuestion:
    own: float | Player
    opponent: float | Player
    results: list[float]
    k: float | None
    opponent_k: float | None


def read_elo(text: str, context: Context) -> EloQuestion:
    option = re.compile(rf"\b(k2?)\s*[=:]\s*({_DECIMAL})", re.IGNORECASE)
    ks = {name.lower(): float(value) for name, value in option.findall(text)}
    ratings: list[float | Player] = []
    results = []
    for token in tokenize(option.sub(" ", text), context.directory):
        if token.kind in _RESULTS:
            results.append(_RESULTS[token.kind])
        elif token.kind is Kind.SCORE:
            ratings += numbers_in(token)
        elif re.fullmatch(_DECIMAL, token.text) and token.kind is not Kind.GUEST:
            ratings.append(float(token.text))
        elif token.kind is not Kind.VERSUS:
            ratings.append(read_player(token, context))
    if len(ratings) != 2 or len(results) > 1:
        raise Refusal("I need two ratings, and one result at most.", instead="elo 1200 1400 win")
    if any(not isinstance(r, Player) and not 0 <= r <= _MAX_RATING for r in ratings):
        raise Refusal(f"A rating runs from 0 to {_MAX_RATING}.")
    if any(not 0 < k <= RULE_KINDS["k"].highest for k in ks.values()):
        raise Refusal(f"K is above 0, and {RULE_KINDS['k'].highest:g} at most.")
    own, opponent = ratings
    return EloQuestion(own, opponent, results or [WIN, DRAW, LOSS], ks.get("k"), ks.get("k2"))


def read_rule_changes(
    text: str, context: Context
) -> tuple[list[tuple[str, tuple[float, ...]]], datetime | None]:
    """`k=24 margin=1.1,1.2 from 2027-01-01`: the values, and when they start (None for now)."""
    text, *when = re.split(
        rf" {pattern('from')} (?![a-z-]+ ?=)", undecorated(text).lower(), maxsplit=1
    )
    assignment = re.compile(
        rf"([a-z][a-z_-]*) ?[=: ] ?[x×]?({_DECIMAL}(?: ?, ?[x×]?{_DECIMAL})*|{pattern('off')})"
        r"(?![\w.])[ ,]*"
    )
    if not text or assignment.sub("", text).strip():
        raise Refusal("Write a rule as name=value.", instead="rules set k=24 from 2027-01-01")
    changes = [_rule_change(name, values) for name, values in assignment.findall(text)]
    if len(dict(changes)) < len(changes):
        raise Refusal("One rule is set twice.")
    return changes, _rule_start(when[0], context) if when else None


def _rule_change(name: str, values: str) -> tuple[str, tuple[float, ...]]:
    name = name.replace("_", "-")
    if name not in RULE_KINDS:
        near = "".join(f" Did you mean {n}?" for n in get_close_matches(name, RULE_KINDS, n=1))
        raise Refusal(f"There is no rule {name}. The rules are {', '.join(RULE_KINDS)}.{near}")
    if not means("off", values):
        return name, tuple(float(number) for number in re.findall(_DECIMAL, values))
    if name in ("start", "k", "idle-days"):
        raise Refusal(f"{name} can't be off.")
    return name, (RULE_KINDS[name].lowest,)


def _rule_start(text: str, context: Context) -> datetime | None:
    if means("start", text) or means("this", text):
        return THE_START if means("start", text) else None
    tokens = tokenize(text)
    if [token.kind for token in tokens] in ([Kind.DATE], [Kind.DAY]):
        day = read_day(tokens[0], context.today, ahead=True)
        if FIRST_YEAR <= day.year <= _LAST_RULE_YEAR:
            return midnight(day, context.ladder.zone)
    raise Refusal(f"After “from” I expect a date such as 2027-01-01, or start, not “{text}”.")


def read_new_ladder(text: str) -> tuple[str, ZoneInfo | None]:
    """A name, then perhaps a time zone."""
    words = undecorated(text)
    found = _ZONE_AT_END.search(words)
    if found is None:
        return words.strip(_QUOTES), None
    name, zone = words[: found.start()].strip().strip(_QUOTES), zone_named(found[0])
    if not (name and zone):
        raise Refusal(
            f"I expected a name and then a time zone, and can't make that of “{found[0]}”.",
            instead="ladder new London Europe/London",
        )
    return name, zone


def read_ladder_names(text: str, ladders: Sequence[Ladder]) -> tuple[Ladder, str]:
    """The ladder whose name the text opens with, and the name that follows, if any."""
    words = [word.strip(_QUOTES) for word in undecorated(text).split()]
    for count in range(len(words), 0, -1):
        for ladder in ladders:
            if fold(ladder.name) == fold(" ".join(words[:count])):
                rest = words[count:]
                return ladder, " ".join(rest[1:] if rest[1:] and means("to", rest[0]) else rest)
    raise Refusal(f"Name one of the ladders: {', '.join(ladder.name for ladder in ladders)}.")
