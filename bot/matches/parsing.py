"""A match report.

report = line {line break, line}
line   = line-up, scores, ["draw"], [date] [["at"] time]      in any order
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from bot.base.context import Context
from bot.base.refusal import Refusal, UnknownWord
from bot.matches.score_parsing import (
    agree_with_verb,
    odd_one_out,
    read_scores,
    refuse_odd_numbers,
    scores_aside,
)
from bot.parsing.languages import means
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token, numbers_in
from bot.parsing.players import is_about_time, names_a_player, stray
from bot.parsing.sides import Lineup, read_lineup, with_subject_first
from bot.parsing.tokens import tokenize
from bot.parsing.when import LOOKS_LIKE_A_TIME, take_when
from rating.errors import Refused
from rating.match import MAX_GAMES, Match, Side, guest


@dataclass(frozen=True)
class Doubt:
    """A reason to ask before recording, and the score or name that it is about."""

    kind: Literal["level", "time", "bracket", "guest", "order"]
    about: str


@dataclass(frozen=True)
class Report:
    matches: list[Match]
    doubts: list[Doubt]
    opponents: Side | None = None  # those whom a short report names; None for a full one


_VERBS = Kind.BEAT, Kind.LOST, Kind.DRAW
_SCORE_KINDS = Kind.SCORE, Kind.NUMBER, Kind.DRAW
_DIVIDERS = {Kind.VERSUS, Kind.BEAT, Kind.LOST}
_OPENERS = (PLAYER_KINDS - {Kind.ME}) | _DIVIDERS  # a question may open with "I" too


@dataclass(frozen=True)
class ShortReport:
    goals: tuple[int, int]  # mine first; or the winners' first, if it doesn't say who won
    says_who_won: bool
    doubts: list[Doubt]


def read_report(
    text: str, context: Context, typed_at: datetime, default_time: datetime | None = None
) -> Report:
    lines = split_lines(tokenize(text, context))
    matches = []
    doubts = []
    for number, tokens in enumerate(lines, 1):
        try:
            tokens = with_subject_first(tokens)
            played_at, tokens = take_when(
                tokens, context.ladder.zone, typed_at, default_time or typed_at
            )
            refuse_odd_numbers(tokens)
            line = _games(tokens, read_lineup(tokens, context), played_at)
        except Refused as refusal:
            if isinstance(refusal, UnknownWord):
                refusal.cause += _advice(refusal.word)
            if len(lines) > 1:
                refusal.add_note(f"Line {number}:")
            raise
        matches += line.matches
        doubts += [Doubt("guest", token.text) for token in tokens if two_guests(token, context)]
        doubts += line.doubts
    if len(matches) > MAX_GAMES:
        raise Refusal(f"A report can have {MAX_GAMES} games, and this one has {len(matches)}.")
    return Report(matches, doubts, line.opponents if len(lines) == 1 else None)


def read_edit(text: str, context: Context, typed_at: datetime, old: Match) -> Report:
    """A whole report, or only a new score or date."""
    tokens = [token for token in tokenize(text, context) if token.kind is not Kind.LINE_BREAK]
    played_at, rest = take_when(tokens, context.ladder.zone, typed_at, old.played_at)
    if not tokens or any(token.kind not in _SCORE_KINDS for token in rest):
        report = read_report(text, context, typed_at, old.played_at)
    elif rest:
        shown = old.winners_first()
        report = _games(rest, Lineup(shown.side_a, shown.side_b, None), played_at)
        if shown != old and not report.matches[0].is_draw:
            report.doubts.append(Doubt("order", rest[0].text))
        if LOOKS_LIKE_A_TIME.fullmatch(rest[0].text):
            report.doubts.append(Doubt("time", rest[0].text))
    else:
        report = Report([replace(old, played_at=played_at)], [])
    if len(report.matches) > 1:
        raise Refusal("An edit changes one match, so it takes one score.")
    return report


def read_score(text: str, side_a: Side, side_b: Side, played_at: datetime) -> Report:
    """The score of a game whose sides are known."""
    tokens = tokenize(text)
    refuse_odd_numbers(tokens)
    for token in tokens:
        if token.kind not in _SCORE_KINDS:
            raise stray(token)
    return _games(tokens, Lineup(side_a, side_b, None), played_at)


def looks_like_a_report(text: str) -> bool:
    tokens = tokenize(text)
    if not tokens:
        return False
    kinds = [token.kind for token in tokens]
    if kinds in ([Kind.SCORE], [Kind.SCORE, Kind.DRAW], [Kind.DRAW, Kind.SCORE]):
        return True
    has_score = Kind.SCORE in kinds or Kind.ODD_NUMBER in kinds
    has_divider = not _DIVIDERS.isdisjoint(kinds)
    if has_score and (has_divider or names_a_player(tokens)):
        return True
    return kinds[0] in _OPENERS


def split_lines(tokens: list[Token]) -> list[list[Token]]:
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


def _advice(word: str) -> str:
    if is_about_time(word):
        return " Write a date as yesterday, monday or 2026-12-20."
    if means("we", word):
        return " Name your partner: with @partner."
    return ' Someone without an account is guest:Name, and a space needs quotes: guest:"Mary Ann".'


def two_guests(token: Token, context: Context) -> list[str]:
    """The names in `guest:Ann/Bo`, unless it is quoted or is a guest who has played."""
    if token.kind is not Kind.GUEST or token.enclosed:
        return []
    names = re.split("[/&+]", token.text)
    if len(names) < 2 or not all(names):
        return []
    return [] if context.known_guest(guest(token.text)) else names


def _games(tokens: list[Token], lineup: Lineup, played_at: datetime) -> Report:
    """A match for each score on one line, and any doubts about those scores."""
    scores = read_scores(tokens)
    if lineup.verb:
        is_pair = any(token.kind is Kind.SCORE for token in tokens)
        scores = agree_with_verb(scores, lineup.verb, may_flip=is_pair)
    matches = [Match(lineup.side_a, lineup.side_b, *score, played_at) for score in scores]

    level = [f"{a}-{b}" for a, b in scores if a == b]
    says_draw = any(token.kind is Kind.DRAW for token in tokens)
    if says_draw and not level:
        raise Refusal("It says draw, but the score is not level.")
    doubts = [Doubt("level", level[0])] if level and not says_draw else []
    if aside := scores_aside(tokens):
        doubts.append(Doubt("bracket", tokens[aside[0]].text))
    elif odd := odd_one_out([token for token in tokens if token.kind is Kind.SCORE]):
        doubts.append(Doubt("time", odd.text))
    return Report(matches, doubts, lineup.side_b if lineup.is_short else None)


def read_short_report(text: str) -> ShortReport | None:
    """`won 10-4`, `4-10 lost` or a bare score. None for anything more."""
    if "@" in text:  # as in nearly every report, which need not be read twice
        return None
    tokens = [
        t for t in tokenize(text) if t.kind not in (Kind.ME, Kind.WITH) and not means("we", t.text)
    ]
    scores = [token for token in tokens if token.kind is Kind.SCORE]
    verbs = [token for token in tokens if token.kind in _VERBS]
    has_other_words = len(tokens) > len(scores) + len(verbs)
    if len(scores) != 1 or len(verbs) > 1 or has_other_words:
        return None
    low, high = sorted(numbers_in(scores[0]))
    is_level = low == high
    if not verbs:
        doubts = [Doubt("level", f"{low}-{high}")] if is_level else []
        return ShortReport((high, low), says_who_won=is_level, doubts=doubts)
    (verb,) = verbs
    says_draw = verb.kind is Kind.DRAW
    if says_draw != is_level:
        raise Refusal(f"It says “{verb.text}”, but the score says otherwise.")
    goals = (low, high) if verb.kind is Kind.LOST else (high, low)
    return ShortReport(goals, says_who_won=True, doubts=[])
