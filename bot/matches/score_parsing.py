"""The scores of a report, and which of them may be something else."""

import re
from dataclasses import replace
from statistics import median_low

from bot.base.refusal import Refusal
from bot.parsing.lexicon import (
    Kind,
    Token,
    numbers_in,
    of_kind,
    separator,
)
from rating.match import Match
from rating.scores import games_won

_USUAL_SPREAD = 5  # between the winning scores of games played in a row
_PADDED = re.compile(r"(?<!\d)0\d")
_UNPADDED = re.compile(r"(?<!\d)\d(?!\d)")

Score = tuple[int, int]


def refuse_odd_numbers(tokens: list[Token]) -> None:
    for token in of_kind(tokens, Kind.ODD_NUMBER):
        if re.search(r"^\D|\D\D", token.text):
            raise Refusal(f"{token.text} has a negative number in it. Write a score as 10-7.")
        if re.fullmatch(r"\d+(\D)\d+\1\d+", token.text):
            raise Refusal(f"{token.text} is not a score. Write a date as 2026-12-20.")
        raise Refusal(f"{token.text} is not a score. Goals are whole numbers, as in 10-7.")


def read_scores(tokens: list[Token]) -> list[Score]:
    pairs = [numbers_in(token) for token in of_kind(tokens, Kind.SCORE)]
    singles = [int(token.text) for token in of_kind(tokens, Kind.NUMBER)]
    if len(singles) == 2 and not pairs:
        return [(singles[0], singles[1])]
    if singles:
        raise Refusal(f"{singles[-1]} is only half a score. Write both sides' goals, as in 10-7.")
    if not pairs:
        raise Refusal("I need the score too, as in 10-7.")
    return [(a, b) for a, b in pairs]


def agree_with_verb(scores: list[Score], verb: Token, *, may_flip: bool) -> list[Score]:
    """The verb names who won the game, or most games of the series."""
    won, lost = games_won(scores)
    verb_agrees = won > lost if verb.kind is Kind.BEAT else lost > won
    if verb_agrees:
        return scores
    if verb.kind is Kind.LOST and may_flip and won == len(scores):
        return [(b, a) for a, b in scores]  # people say "lost 10-7" as often as "lost 7-10"

    which = "the score says" if len(scores) == 1 else "the scores say"
    raise Refusal(f"It says “{verb.text}”, but {which} otherwise.")


def with_goals_swapped(match: Match) -> Match:
    return replace(match, goals_a=match.goals_b, goals_b=match.goals_a)


def scores_aside(tokens: list[Token]) -> list[int]:
    """Where some scores are in brackets, return the places of those that are hardly games."""
    places = [index for index, token in enumerate(tokens) if token.kind is Kind.SCORE]
    bracketed = [index for index in places if tokens[index].enclosed]
    if not bracketed or bracketed == places:
        return []
    if _opens_with_a_tally(of_kind(tokens, Kind.SCORE)):
        return [places[0]]
    return bracketed


def _opens_with_a_tally(scores: list[Token]) -> bool:
    """A tally is a first score that counts the games after it, as in `2-0 10-7 10-8`."""
    first, *games = map(numbers_in, scores)
    return len(games) > 1 and tuple(first) == games_won(games)


def odd_one_out(scores: list[Token]) -> Token | None:
    """Find a score among several that may really be a time, a date or the others' tally."""
    if len(scores) < 2:
        return None
    for token in scores[1:]:
        if separator(token) != separator(scores[0]):
            return next((score for score in scores if separator(score) == ":"), token)
    padded = [score for score in scores if _PADDED.search(score.text)]
    if padded and any(_UNPADDED.search(score.text) for score in scores):
        return padded[0]
    if _opens_with_a_tally(scores):
        return scores[0]
    winning = [max(numbers_in(score)) for score in scores]
    if max(winning) - min(winning) <= _USUAL_SPREAD:
        return None
    usual = median_low(winning)
    return max(scores, key=lambda score: abs(max(numbers_in(score)) - usual))
