"""A report's text, read once into what it may mean and what is unsure about that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import dropwhile, islice, product
from typing import NamedTuple

from bot.base.context import Context
from bot.base.members import is_a_slip
from bot.base.refusal import Refusal
from bot.matches.gist import gist_of
from bot.matches.parsing import Report, read_tokens, split_lines, two_guests
from bot.matches.score_parsing import scores_aside
from bot.parsing import names
from bot.parsing.languages import found_in, means
from bot.parsing.lexicon import (
    PLAYER_KINDS,
    VERSUS,
    Kind,
    Token,
    joined,
    of_kind,
    without,
)
from bot.parsing.players import names_a_player
from bot.parsing.tokens import has_a_meaning, settle, token_for, with_names
from bot.parsing.when import is_about_time, split_off_when
from bot.replies.errors import cause
from bot.replies.text import escape, shortened
from rating.errors import Refused

NOT_YET = "*Not recorded yet.*"
_REFUSED = "*Nothing was recorded.*"
_MOST_TRIES = 32
_LONGEST_QUOTE = 200
_OFTEN_MISTYPED = "beat", "lost", "against", "versus", "with", "and", "won", "played", "yesterday"
_SMALL_TALK = Kind.WORD, Kind.ME, Kind.AND, Kind.WITH, Kind.PLAYED, Kind.AT, Kind.LINE_BREAK

Tokens = list[Token]


class Readings(NamedTuple):
    reports: list[Report]  # the likeliest first
    opening: str = ""  # the question's first words; empty if the report is clear


def read(text: str, context: Context, default_time: datetime) -> Readings:
    """Read a report, or guess at it. Without even a guess, the text's own refusal is raised."""

    def parsed(tries: Iterable[Tokens]) -> list[Report]:
        found = {}
        for one in islice(tries, _MOST_TRIES):
            with suppress(Refused):
                report = read_tokens(one, context, default_time)
                found[tuple(report.matches)] = report
        return list(found.values())[: names.MOST_GUESSES]

    words = with_names(text, context)
    tokens = settle(words)
    keywords = _word_as_a_name(words, context)
    readable = ((word, found) for word, tries in keywords if (found := parsed(tries)))
    word, as_a_name = next(readable, ("", []))
    try:
        as_typed = read_tokens(tokens, context, default_time)
    except Refused as refusal:
        if len(as_a_name) == 1:
            return Readings(as_a_name)
        if asks_not_to_count(tokens):
            raise Refusal(
                "Every recorded match is rated. If it should not count, don't report it."
            ) from refusal
        for opening, tries in _guesses(tokens, refusal, context):
            if reports := parsed(tries):
                return Readings(reports, opening)
        raise
    if as_a_name:
        return Readings([*as_a_name, as_typed], f"{NOT_YET} Is “{escape(word)}” a player?")
    if {"bracket", "guest"} & {ambiguity.kind for ambiguity in as_typed.ambiguities}:
        return Readings([*parsed([_without_asides(tokens, context)]), as_typed], NOT_YET)
    return Readings([as_typed])


def _word_as_a_name(words: Tokens, context: Context) -> Iterator[tuple[str, Iterator[Tokens]]]:
    """Try each keyword that is also someone's name, such as Win or Jan, as that person."""
    for at, token in enumerate(words):
        if token.kind is Kind.WORD and len(token.text) > 1 and has_a_meaning(token.text):
            people = map(token_for, names.called(token.text, context))
            yield token.text, (settle([*words[:at], one, *words[at + 1 :]]) for one in people)


def _guesses(
    tokens: Tokens, refusal: Refused, context: Context
) -> Iterator[tuple[str, Iterator[Tokens]]]:
    """Yield other ways to read the words, the least changed first, each with its question."""
    replacements = [_replacements(token, context) for token in tokens]
    for at, token in enumerate(tokens[:-1]):
        if token.kind is Kind.AT and not replacements[at + 1]:
            replacements[at] = []  # as in “at lunch”
    unsure = f"{_REFUSED} {escape(cause(refusal))}\nIs this what you meant?"
    if all(replacements):
        yield unsure, _each_way(replacements)

    end = max((at + 1 for at, one in enumerate(tokens) if one.kind not in _SMALL_TALK), default=0)
    unknown = [at for at, options in enumerate(replacements) if not options]
    is_uneven = len(of_kind(tokens[:end], *PLAYER_KINDS)) == 3
    is_uneven &= not any(token.kind is Kind.WITH or means("we", token.text) for token in tokens)
    for left_out in (range(end, len(tokens)), unknown, {*unknown, *range(end, len(tokens))}):
        dropped = [tokens[at] for at in sorted(left_out)]
        may_be_a_player = is_uneven and any(at < end for at in left_out)
        if dropped and not may_be_a_player and not any(map(_may_change_the_result, dropped)):
            quote = escape(shortened(joined(dropped), _LONGEST_QUOTE))
            kept = [options for at, options in enumerate(replacements) if at not in left_out]
            yield f"{NOT_YET} Shall I leave out “{quote}”, and rate this?", _each_way(kept)

    by_gist = f"{_REFUSED} I could read only part of that. Is this what you meant?"
    yield by_gist if unknown else unsure, _by_its_gist(tokens, unknown, context)


def _by_its_gist(tokens: Tokens, unknown: list[int], context: Context) -> Iterator[Tokens]:
    """Yield the gist with its score each way round, if nothing that it passes over matters."""
    side_a, side_b, goals = gist_of(tokens, context)
    when, rest = split_off_when(tokens)
    scores = of_kind(rest, Kind.SCORE, Kind.NUMBER, Kind.ODD_NUMBER)
    passed_over = [tokens[at] for at in unknown if tokens[at] in rest]
    is_safe = len(scores) == 1 and not any(map(_may_change_the_result, passed_over))
    from_vs_on = list(dropwhile(lambda one: one.kind is not Kind.VERSUS, tokens))
    lacks_a_side = from_vs_on and not names_a_player(from_vs_on)
    if goals and len(side_a) == len(side_b) and is_safe and not lacks_a_side:
        lineup = [*map(token_for, side_a), VERSUS, *map(token_for, side_b)]
        for a, b in (goals, goals[::-1]):
            yield [*lineup, Token(Kind.SCORE, f"{a}-{b}"), *when]


def _replacements(token: Token, context: Context) -> list[Tokens]:
    """List what may stand in a token's place. A word like nothing known gives an empty list."""
    is_a_name = token.kind is Kind.AT_NAME
    if token.kind is not Kind.WORD and not is_a_name:
        return [[token]]
    is_a_pronoun = means("we", token.text) or means("they", token.text)
    if is_a_pronoun or (is_a_name and names.certainly(token.text, context)):
        return [[token]]
    people = [list(map(token_for, side)) for side in names.guesses(token.text, context)]
    keywords = [word for word in _OFTEN_MISTYPED if is_a_slip(token.text.lower(), word)]
    return people + [settle(with_names(word, context)) for word in keywords if not is_a_name]


def _each_way(replacements: list[list[Tokens]]) -> Iterator[Tokens]:
    return (
        [token for replacement in way for token in replacement] for way in product(*replacements)
    )


def _may_change_the_result(token: Token) -> bool:
    is_struck_through = token.text.startswith("~")
    is_a_denial = means("not", token.text)
    return token.kind in PLAYER_KINDS - {Kind.ME} or (
        token.kind is Kind.WORD and (is_struck_through or is_a_denial or is_about_time(token.text))
    )


def asks_not_to_count(tokens: Tokens) -> bool:
    return found_in(joined(without(tokens, Kind.GUEST)).replace("’", "'"), "unrated")


def _without_asides(tokens: Tokens, context: Context) -> Tokens:
    """Read `guest:Ann/Bo` as two guests, and drop a half-time score or a series' tally."""
    kept: Tokens = []
    for line in split_lines(tokens):
        aside = scores_aside(line)
        for at, token in enumerate(line):
            if guests := two_guests(token, context):
                kept += (Token(Kind.GUEST, name) for name in guests)
            elif at not in aside:
                kept.append(token._replace(enclosed=token.kind is Kind.GUEST))
        kept.append(Token(Kind.LINE_BREAK, "\n"))
    return kept
