"""“Oops”: showing the match that someone regrets, with the correction that their words suggest."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Reply, say
from bot.matches import corrections
from bot.matches.parsing import read_tokens
from bot.matches.proposals import typed_match
from bot.matches.score_parsing import with_goals_swapped
from bot.parsing import names
from bot.parsing.languages import means, pattern
from bot.parsing.lexicon import (
    BEAT_OR_LOST,
    PLAYER_KINDS,
    Kind,
    Token,
    joined,
    numbers_in,
    of_kind,
    without,
)
from bot.parsing.players import read_player
from bot.parsing.tokens import tokenize
from bot.parsing.when import split_off_when, take_when
from bot.play.game import substituted
from bot.replies import text
from rating.errors import Refused
from rating.match import Match, Player
from rating.store import matches

# A lone asterisk marks a correction in chat. Two of them are bold text.
_REGRET = re.compile(
    rf"\b(?:{pattern('regret')}|{pattern('reversed')}|{pattern('instead of')})\b"
    rf"|^\W*{pattern('no')}\b|^[^*]*(?:\d\*|\*\d)[^*]*$",
    re.IGNORECASE,
)


def is_meant(db: Database, context: Context, words: str) -> bool:
    """Tell whether the words sound like regret, just after the asker's own report."""
    plain = re.sub(rf"<[^<>]*>|(?:@|{pattern('guest')}:)\S+|{pattern('unrated')}", " ", words)
    return bool(_REGRET.search(plain) and corrections.fresh_report(db, context))


def show(db: Database, context: Context, words: str) -> Reply:
    ladder = context.ladder
    entries = corrections.fresh_report(db, context) or matches.latest(db, ladder, 1, context.asker)
    entries = entries or matches.last_report(db, ladder, context.asker)
    if not entries:
        raise Refusal("You have no match to put right. Give one's number.", instead="undo N")
    last = entries[-1]
    numbers = " ".join(str(entry.number) for entry in entries)
    buttons = [Button("Edit", f"form edit {last.number}"), Button("Undo", f"undo {numbers}")]
    lines = [
        "*Nothing is changed yet.* Is this wrong?",
        *(f"> {text.numbered(e)}" for e in entries),
    ]

    was = last.match
    with suppress(Refused):
        new = _corrected(was, tokenize(words, context), context)
        is_another = (new.result, new.played_at) != (was.result, was.played_at)
        if is_another and last.reported_at >= context.day_of(context.now)[0]:
            when = text.time(context, new.played_at) if new.played_at != was.played_at else ""
            lines += ["Should it be this?", f"> {text.dotted(text.result(new), when)}"]
            edit = f"edit {last.number} {typed_match(new.winners_first(), context, was.played_at)}"
            buttons.insert(0, Button("Yes, change it", edit, "primary"))
    return say(text.lines(lines), tuple(buttons))


def _corrected(match: Match, tokens: list[Token], context: Context) -> Match:
    when, tokens = split_off_when(tokens)
    with suppress(Refused):
        played_at, _ = take_when(when, context, match.played_at)
        match = replace(match, played_at=played_at)
    if not any(means("instead of", token.text) for token in tokens):
        with suppress(Refused):  # the whole report, typed again
            return read_tokens(without(tokens, Kind.WORD), context, match.played_at).matches[0]
    return _with_result(_with_players(match, tokens, context), tokens, context)


def _with_players(match: Match, tokens: list[Token], context: Context) -> Match:
    """Someone who is named and did not play takes the place of someone who is named and did."""
    named = [_player(token, context) for token in of_kind(tokens, *PLAYER_KINDS)]
    coming = [player for player in named if player not in match.players]
    others = [player for player in match.players if player != context.asker]
    denied = [
        _player(token, context)
        for word, token in pairwise(tokens)
        if means("instead of", word.text) and token.kind in PLAYER_KINDS
    ]
    going = [player for player in denied if player in match.players]
    going = going or [player for player in named if player in others] or others
    if len(coming) != 1 or len(going) != 1:
        return match
    side_a, side_b = (
        substituted(side, going[0], coming[0]) for side in (match.side_a, match.side_b)
    )
    return replace(match, side_a=side_a, side_b=side_b)


def _with_result(match: Match, tokens: list[Token], context: Context) -> Match:
    scores = [numbers_in(token) for token in of_kind(tokens, Kind.SCORE)]
    shown = match.winners_first()
    if new := [score for score in scores if score != [shown.goals_a, shown.goals_b]]:
        a, b = new[0]
        match = replace(shown if a > b else match, goals_a=a, goals_b=b)
    match = match.winners_first()
    turned = with_goals_swapped(match)

    subject = context.asker
    for token in tokens:
        if token.kind in PLAYER_KINDS:
            subject = _player(token, context)
        elif token.kind in BEAT_OR_LOST:
            agrees = (subject in match.side_a) == (token.kind is Kind.BEAT)
            return match if agrees else turned
    is_turned_already = any(a < b for a, b in new)
    says_reversed = re.search(pattern("reversed"), joined(tokens), re.IGNORECASE)
    return turned if says_reversed and not is_turned_already else match


def _player(token: Token, context: Context) -> Player:
    likely = names.guesses(token.text, context) if token.kind is Kind.AT_NAME else []
    return likely[0][0] if likely else read_player(token, context)
