"""A match report.

report = line {line break, line}
line   = line-up, scores, ["draw"], [date] [["at"] time]      in any order
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import median_low
from typing import Literal

from bot.context import Context
from bot.parsing.players import names_a_player
from bot.parsing.sides import Lineup, read_lineup
from bot.parsing.tokens import PLAYER_KINDS, Kind, Token, numbers_in, separator, tokenize
from bot.parsing.when import LOOKS_LIKE_A_TIME, take_when
from bot.refusal import Misspelt, Refusal
from rating.errors import Refused
from rating.match import MAX_GAMES, Match

_USUAL_SPREAD = 5  # between the winning scores of games played in a row
_PADDED, _UNPADDED = re.compile(r"(?<!\d)0\d"), re.compile(r"(?<!\d)\d(?!\d)")

Score = tuple[int, int]


@dataclass(frozen=True)
class Doubt:
    """A reason to ask before recording. `about` is a score, or a repeated match's number."""

    kind: Literal["level", "time", "repeat"]
    about: str


@dataclass(frozen=True)
class Report:
    matches: list[Match]
    doubts: list[Doubt]


def read_report(
    text: str, context: Context, typed_at: datetime, default_time: datetime | None = None
) -> Report:
    lines = _lines(tokenize(text))
    matches, doubts = [], []
    for number, tokens in enumerate(lines, 1):
        try:
            played_at, tokens = take_when(
                tokens, context.ladder.zone, typed_at, default_time or typed_at
            )
            _refuse_odd_numbers(tokens)
            line = _games(tokens, read_lineup(tokens, context), played_at)
        except Refused as refusal:
            if len(lines) > 1:
                refusal.add_note(f"Line {number}:")
            raise
        matches += line.matches
        doubts += line.doubts
    if len(matches) > MAX_GAMES:
        raise Refusal(f"A report can have {MAX_GAMES} games, and this one has {len(matches)}.")
    return Report(matches, doubts)


def read_edit(text: str, context: Context, typed_at: datetime, old: Match) -> Report:
    """A whole report, or only a new score or date."""
    tokens = [token for token in tokenize(text) if token.kind is not Kind.LINE_BREAK]
    minor = Kind.SCORE, Kind.NUMBER, Kind.DRAW
    played_at, rest = take_when(tokens, context.ladder.zone, typed_at, old.played_at)
    if not tokens or any(token.kind not in minor for token in rest):
        report = read_report(text, context, typed_at, old.played_at)
    elif rest:
        if old.goals_a < old.goals_b:
            raise Refusal(
                "That match was reported with the losers first and is shown with the winners "
                "first, so a score alone could be read either way. Write the players too."
            )
        report = _games(rest, Lineup(old.side_a, old.side_b, None), played_at)
        if LOOKS_LIKE_A_TIME.fullmatch(rest[0].text):
            report.doubts.append(Doubt("time", rest[0].text))
    else:
        report = Report([replace(old, played_at=played_at)], [])
    if len(report.matches) > 1:
        raise Refusal("An edit changes one match, so it takes one score.")
    return report


def looks_like_a_report(text: str) -> bool:
    tokens = tokenize(text)
    kinds = {token.kind for token in tokens}
    if kinds & {Kind.SCORE, Kind.ODD_NUMBER} and (names_a_player(tokens) or Kind.VERSUS in kinds):
        return True
    openers = PLAYER_KINDS - {Kind.ME} | {Kind.VERSUS, Kind.BEAT, Kind.LOST}
    return bool(tokens) and tokens[0].kind in openers


def _lines(tokens: list[Token]) -> list[list[Token]]:
    """One list for each line-up. A line of nothing but scores belongs to the line above."""
    typed: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind is Kind.LINE_BREAK:
            typed.append([])
        else:
            typed[-1].append(token)
    lines: list[list[Token]] = []
    for line in filter(None, typed):
        if lines and all(token.kind in (Kind.SCORE, Kind.DRAW, Kind.DASH) for token in line):
            lines[-1] += line
        else:
            lines.append(line)
    return lines or [[]]


def _refuse_odd_numbers(tokens: list[Token]) -> None:
    for token in tokens:
        if token.kind is not Kind.ODD_NUMBER:
            continue
        if re.search(r"^\D|\D\D", token.text):
            raise Refusal(f"{token.text} has a negative number in it. Write a score as 10-7.")
        if re.fullmatch(r"\d+(\D)\d+\1\d+", token.text):
            raise Refusal(f"{token.text} is not a score. Write a date as 2026-12-20.")
        raise Refusal(f"{token.text} is not a score. Goals are whole numbers, as in 10-7.")


def _games(tokens: list[Token], lineup: Lineup, played_at: datetime) -> Report:
    scores = _scores(tokens)
    if lineup.verb:
        is_pair = any(token.kind is Kind.SCORE for token in tokens)
        scores = _agree_with_verb(scores, lineup.verb, may_flip=is_pair)
    matches = [Match(lineup.side_a, lineup.side_b, *score, played_at) for score in scores]

    level = [f"{a}-{b}" for a, b in scores if a == b]
    says_draw = any(token.kind is Kind.DRAW for token in tokens)
    if says_draw and not level:
        raise Refusal("It says draw, but the score is not level.")
    doubts = [Doubt("level", level[0])] if level and not says_draw else []
    if odd := _odd_one_out([token for token in tokens if token.kind is Kind.SCORE]):
        doubts.append(Doubt("time", odd.text))
    return Report(matches, doubts)


def _scores(tokens: list[Token]) -> list[Score]:
    pairs = [numbers_in(token) for token in tokens if token.kind is Kind.SCORE]
    singles = [int(token.text) for token in tokens if token.kind is Kind.NUMBER]
    if len(singles) == 2 and not pairs:
        return [(singles[0], singles[1])]
    if singles:
        raise Misspelt(
            f"{singles[-1]} is only half a score. Write both sides' goals, as in 10-7.",
            wrong=r"(?<= )\d\d?$",
            right=r"\g<0>-7",
        )
    if not pairs:
        raise Misspelt("I need the score too, as in 10-7.", wrong=r"^(.*)$", right=r"\1 10-7")
    return [(a, b) for a, b in pairs]


def _agree_with_verb(scores: list[Score], verb: Token, *, may_flip: bool) -> list[Score]:
    if all(a > b for a, b in scores):
        if verb.kind is Kind.BEAT:
            return scores
        if may_flip:  # people say "lost 10-7" as often as "lost 7-10"
            return [(b, a) for a, b in scores]
    if verb.kind is Kind.LOST and all(a < b for a, b in scores):
        return scores
    raise _disagreement(scores, verb)


def _disagreement(scores: list[Score], verb: Token) -> Refusal:
    """A corrected line is offered only if it keeps the winner that the verb names."""
    which = "the score says" if len(scores) == 1 else "some of the scores say"
    cause = f"It says “{verb.text}”, but {which} otherwise. With “vs”, scores read left to right."
    games_ahead = sum((a > b) - (a < b) for a, b in scores)
    if not games_ahead or (games_ahead > 0) == (verb.kind is Kind.BEAT):
        whole_verb = rf"\b{re.escape(verb.text)}(?: +(?:to|against|over|vs))?\b"
        return Misspelt(cause, wrong=whole_verb, right="vs")
    if len(scores) > 1:
        return Refusal(cause)
    a, b = scores[0]
    return Misspelt(cause, wrong=rf"\b({a})(\D+)({b})\b", right=r"\3\2\1")


def _odd_one_out(scores: list[Token]) -> Token | None:
    """A score among several that may really be a time, a date or the tally of the others."""
    if len(scores) < 2:
        return None
    for token in scores[1:]:
        if separator(token) != separator(scores[0]):
            return next((score for score in scores if separator(score) == ":"), token)
    padded = [score for score in scores if _PADDED.search(score.text)]
    if padded and any(_UNPADDED.search(score.text) for score in scores):
        return padded[0]
    first, *games = map(numbers_in, scores)
    if games[1:] and first == [sum(a > b for a, b in games), sum(a < b for a, b in games)]:
        return scores[0]
    winning = [max(goals) for goals in (first, *games)]
    if max(winning) - min(winning) <= _USUAL_SPREAD:
        return None
    usual = median_low(winning)
    return max(scores, key=lambda score: abs(max(numbers_in(score)) - usual))
