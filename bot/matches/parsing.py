"""A match report.

report = line {line break, line}
line   = line-up, scores, ["draw"], [date] [["at"] time]      in any order
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import Literal

from bot.base.context import Context
from bot.base.refusal import Refusal, UnknownWord
from bot.matches.score_parsing import (
    agree_with_verb,
    odd_one_out,
    read_scores,
    refuse_odd_numbers,
    scores_aside,
    with_goals_swapped,
)
from bot.parsing import names
from bot.parsing.languages import means
from bot.parsing.lexicon import (
    BEAT_OR_LOST,
    ME,
    PLAYER_KINDS,
    Kind,
    Token,
    numbers_in,
    of_kind,
    without,
)
from bot.parsing.players import read_player, stray
from bot.parsing.sides import Lineup, read_lineup, with_subject_first
from bot.parsing.tokens import tokenize
from bot.parsing.when import LOOKS_LIKE_A_TIME, is_about_time, take_when
from rating.errors import Refused
from rating.match import MAX_GAMES, Match, Side, guest


@dataclass(frozen=True)
class Ambiguity:
    """A reason to ask before recording, and the score or name that it is about."""

    kind: Literal["level", "time", "bracket", "guest", "order"]
    about: str


@dataclass(frozen=True)
class Report:
    matches: list[Match]
    ambiguities: list[Ambiguity]
    opponents: Side | None = None  # those whom a short report names; None for a full one
    lacks_partner: bool = False  # it says "we", and does not say who the other is


_VERBS = Kind.BEAT, Kind.LOST, Kind.DRAW
_SCORE_KINDS = Kind.SCORE, Kind.NUMBER, Kind.DRAW


@dataclass(frozen=True)
class ShortReport:
    goals: tuple[int, int]  # mine first; or the winners' first, if it doesn't say who won
    says_who_won: bool
    ambiguities: list[Ambiguity]


def read_tokens(tokens: list[Token], context: Context, default_time: datetime) -> Report:
    lines = split_lines(tokens)
    says_we = any(token.is_word("we") for token in tokens)
    matches = []
    ambiguities = []
    for number, tokens in enumerate(lines, 1):
        try:
            tokens = with_subject_first(tokens)
            played_at, tokens = take_when(tokens, context, default_time)
            refuse_odd_numbers(tokens)
            line = _line(tokens, context, played_at)
        except Refused as refusal:
            if isinstance(refusal, UnknownWord):
                refusal.cause += _advice(refusal.word, context)
            if len(lines) > 1:
                refusal.add_note(f"Line {number}:")
            raise
        matches += line.matches
        ambiguities += [
            Ambiguity("guest", token.text) for token in tokens if two_guests(token, context)
        ]
        ambiguities += line.ambiguities
    if len(matches) > MAX_GAMES:
        raise Refusal(f"A report can have {MAX_GAMES} games, and this one has {len(matches)}.")
    opponents = line.opponents if len(lines) == 1 else None
    return Report(matches, ambiguities, opponents, lacks_partner=says_we and opponents is not None)


def _line(tokens: list[Token], context: Context, played_at: datetime) -> Report:
    """Read one line's games. It may end by saying who won: `anna vs ben, ben won 10-4`."""
    tokens = [ME if token.is_word("we") else token for token in tokens]
    match tokens:
        case [*before, Token(Kind.SCORE) as score, Token(Kind.WORD, word), winner] if (
            means("to", word) or means("for", word)
        ) and winner.kind in PLAYER_KINDS:  # as in `10-4 to ben`
            tokens = [*before, score, winner, Token(Kind.BEAT, word)]
    verb_at = _closing_verb(tokens)
    if verb_at is None:
        return _games(tokens, read_lineup(tokens, context), played_at)

    verb = tokens.pop(verb_at)
    before_verb = tokens[verb_at - 1]
    said_of = context.asker
    has_won = verb.kind is Kind.BEAT
    if before_verb.is_word("they"):
        has_won = not has_won
        del tokens[verb_at - 1]
    elif before_verb.kind in PLAYER_KINDS:
        subject = read_player(before_verb, context)
        named = of_kind(tokens[: verb_at - 1], *PLAYER_KINDS)
        if subject == context.asker or subject in (read_player(one, context) for one in named):
            said_of = subject
            del tokens[verb_at - 1]
    report = _games(tokens, read_lineup(tokens, context), played_at)
    (match, *more) = report.matches
    if more or match.is_draw or said_of not in match.players:
        raise Refusal(f"I can't tell who played whom, or who “{verb.text}” is said of.")
    if (said_of in match.winners_first().side_a) != has_won:
        match = with_goals_swapped(match)
    return replace(report, matches=[match])


def _closing_verb(tokens: list[Token]) -> int | None:
    """Find a “won” or “lost” that follows all the players, after their “vs”."""
    kinds = [token.kind for token in tokens]
    for at, kind in enumerate(kinds):
        has_sides = not {Kind.VERSUS, Kind.PLAYED}.isdisjoint(kinds[:at])
        if kind in BEAT_OR_LOST and has_sides and PLAYER_KINDS.isdisjoint(kinds[at:]):
            return at
    return None


def read_edit(text: str, context: Context, old: Match) -> Report:
    """An edit is a whole report, or only a new score or date."""
    tokens = without(tokenize(text, context), Kind.LINE_BREAK)
    played_at, rest = take_when(tokens, context, old.played_at)
    if not tokens or without(rest, *_SCORE_KINDS):
        report = read_tokens(tokenize(text, context), context, old.played_at)
    elif rest:
        shown = old.winners_first()
        report = _games(rest, Lineup(shown.side_a, shown.side_b), played_at)
        if shown != old and not report.matches[0].is_draw:
            report.ambiguities.append(Ambiguity("order", rest[0].text))
        if LOOKS_LIKE_A_TIME.fullmatch(rest[0].text):
            report.ambiguities.append(Ambiguity("time", rest[0].text))
    else:
        report = Report([replace(old, played_at=played_at)], [])
    if len(report.matches) > 1:
        raise Refusal("An edit changes one match, so it takes one score.")
    return report


def read_score(text: str, side_a: Side, side_b: Side, played_at: datetime) -> Report:
    """Read the score of a game whose sides are known."""
    tokens = tokenize(text)
    refuse_odd_numbers(tokens)
    if others := without(tokens, *_SCORE_KINDS):
        raise stray(others[0])
    return _games(tokens, Lineup(side_a, side_b), played_at)


def has_a_score(text: str) -> bool:
    kinds = [token.kind for token in tokenize(text)]
    return Kind.SCORE in kinds or Kind.ODD_NUMBER in kinds or kinds.count(Kind.NUMBER) == 2


def looks_like_a_report(text: str) -> bool:
    opens_with_a_verb = any(token.kind in _VERBS for token in tokenize(text)[:1])
    return opens_with_a_verb or has_a_score(text)


def split_lines(tokens: list[Token]) -> list[list[Token]]:
    """Split a report into its line-ups. A line of nothing but scores joins the line above."""
    typed: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind is Kind.LINE_BREAK:
            typed.append([])
        else:
            typed[-1].append(token)
    lines: list[list[Token]] = []
    for line in filter(None, typed):
        if lines and not without(line, Kind.SCORE, Kind.DRAW, Kind.DASH):
            lines[-1] += line
        else:
            lines.append(line)
    return lines or [[]]


def _advice(word: str, context: Context) -> str:
    if is_about_time(word):
        return " Write a date as yesterday, monday or 2026-12-20."
    if len(names.called(word, context)) > 1:
        return ""
    return ' Someone without an account is guest:Name, and a space needs quotes: guest:"Mary Ann".'


def two_guests(token: Token, context: Context) -> list[str]:
    """Split `guest:Ann/Bo` into its names, unless it is quoted or is a guest who has played."""
    if token.kind is not Kind.GUEST or token.enclosed:
        return []
    parts = re.split("[/&+]", token.text)
    if len(parts) < 2 or not all(parts):
        return []
    return [] if context.known_guest(guest(token.text)) else parts


def _games(tokens: list[Token], lineup: Lineup, played_at: datetime) -> Report:
    """Make a match of each score on one line, and note any score that is ambiguous."""
    scores = read_scores(tokens)
    if lineup.verb:
        kinds = [token.kind for token in tokens]
        is_pair = Kind.SCORE in kinds or (Kind.NUMBER, Kind.NUMBER) in pairwise(kinds)
        scores = agree_with_verb(scores, lineup.verb, may_flip=is_pair)
    matches = [Match(lineup.side_a, lineup.side_b, *score, played_at) for score in scores]

    level = [f"{a}-{b}" for a, b in scores if a == b]
    says_draw = of_kind(tokens, Kind.DRAW)
    if says_draw and not level:
        raise Refusal("It says draw, but the score is not level.")
    ambiguities = [Ambiguity("level", level[0])] if level and not says_draw else []
    if aside := scores_aside(tokens):
        ambiguities.append(Ambiguity("bracket", tokens[aside[0]].text))
    elif odd := odd_one_out(of_kind(tokens, Kind.SCORE)):
        ambiguities.append(Ambiguity("time", odd.text))
    return Report(matches, ambiguities, lineup.side_b if lineup.is_short else None)


def read_short_report(text: str) -> ShortReport | None:
    """Read `won 10-4`, `4-10 lost` or a bare score. A text that says more gives None."""
    if "@" in text:  # as in nearly every report, which need not be read twice
        return None
    tokens = [
        one for one in without(tokenize(text), Kind.ME, Kind.WITH) if not means("we", one.text)
    ]
    scores = of_kind(tokens, Kind.SCORE)
    verbs = of_kind(tokens, *_VERBS)
    if len(scores) != 1 or len(verbs) > 1 or without(tokens, Kind.SCORE, *_VERBS):
        return None
    low, high = sorted(numbers_in(scores[0]))
    is_level = low == high
    if not verbs:
        ambiguities = [Ambiguity("level", f"{low}-{high}")] if is_level else []
        return ShortReport((high, low), says_who_won=is_level, ambiguities=ambiguities)
    (verb,) = verbs
    says_draw = verb.kind is Kind.DRAW
    if says_draw != is_level:
        raise Refusal(f"It says “{verb.text}”, but the score says otherwise.")
    goals = (low, high) if verb.kind is Kind.LOST else (high, low)
    return ShortReport(goals, says_who_won=True, ambiguities=[])
