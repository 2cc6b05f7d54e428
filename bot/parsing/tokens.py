"""Turning Slack's text into tokens, each word with the meaning that it has there."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import islice, takewhile

from bot.base import mrkdwn
from bot.base.context import Context
from bot.parsing import markup, names
from bot.parsing.languages import LANGUAGES, means, pattern
from bot.parsing.lexicon import Kind, Token, scan
from bot.parsing.when import is_about_time
from rating.match import Player

_KEYWORDS = {
    kind: re.compile(pattern(kind.name.lower()), re.IGNORECASE)
    for kind in (
        *(Kind.ME, Kind.VERSUS, Kind.PLAYED, Kind.BEAT, Kind.LOST, Kind.DRAW),
        *(Kind.WITH, Kind.AND, Kind.AT, Kind.FILLER),
    )
}
_ANY_WORD = re.compile("|".join(map(pattern, LANGUAGES[0].words)), re.IGNORECASE)
_LONGEST_NAME = 5  # words


def tokenize(text: str, context: Context | None = None) -> list[Token]:
    """With a context, the words of someone's name are one token, with or without an @."""
    return settle(with_names(text, context) if context else _scanned(text))


def token_for(player: Player) -> Token:
    if player.is_guest:
        return Token(Kind.GUEST, player.name, enclosed=True)
    return Token(Kind.MENTION, f"<@{player.key}>")


def untokenize(tokens: Iterable[Token]) -> str:
    """Write tokens out as the text that Slack would deliver for them."""

    def written(token: Token) -> str:
        if token.kind is Kind.GUEST:
            if token.enclosed or " " in token.text:
                return mrkdwn.typed_guest(token.text)
            return f"guest:{mrkdwn.encode(token.text)}"
        if token.kind in (Kind.MENTION, Kind.NOT_A_PERSON):
            return token.text
        return f"({token.text})" if token.enclosed else mrkdwn.encode(token.text)

    return " ".join(map(written, tokens))


def _scanned(text: str) -> list[Token]:
    tokens: list[Token] = []
    for index, piece in enumerate(markup.pieces(text)):
        if index % 2:
            kind = Kind.MENTION if markup.MENTION.fullmatch(piece) else Kind.NOT_A_PERSON
            tokens.append(Token(kind, piece))
        else:
            tokens.extend(scan(piece, follows_token=index > 0))
    return tokens


def with_names(text: str, context: Context) -> list[Token]:
    """Scan the text, and make each name one token. Keywords are still plain words."""
    tokens: list[Token] = []
    rest = deque(_scanned(text))
    while rest:
        token = rest.popleft()
        is_a_surname = token.kind is Kind.WORD and tokens and tokens[-1].kind is Kind.GUEST
        if token.kind in (Kind.AT_NAME, Kind.WORD) and not is_a_surname:
            following = islice(rest, _LONGEST_NAME)
            words = [token, *takewhile(lambda after: after.kind is Kind.WORD, following)]
            if name := _opening_name([word.text for word in words], context):
                token = Token(Kind.AT_NAME, " ".join(name))
                rest = deque(islice(rest, len(name) - 1, None))
        tokens.append(token)
    return tokens


def _opening_name(words: list[str], context: Context) -> list[str]:
    """Return the longest run of these words that is someone's name, or a mistyped @name."""
    first = words[0]
    for count in range(len(words), 0, -1):
        *_, last = name = words[:count]
        may_be_meant = (count > 1 and len(last) > 1) or not has_a_meaning(last)
        if may_be_meant and names.called(" ".join(name), context):
            return name
    if first.startswith("@"):  # `@Ana Berg` is one name, though misspelt
        return [first, *takewhile(lambda word: not has_a_meaning(word), words[1:])]
    return []


def has_a_meaning(word: str) -> bool:
    return bool(_ANY_WORD.fullmatch(word)) or is_about_time(word)


def settle(words: list[Token]) -> list[Token]:
    """Give each keyword its kind, which may depend on its neighbours, and drop the fillers."""
    settled: list[Token] = []
    for token in words:
        kind = token.kind
        if kind is Kind.WORD:
            kind = _keyword(token.text, [earlier.kind for earlier in settled[-_LONGEST_NAME:]])
        if kind is not Kind.FILLER:
            settled.append(token._replace(kind=kind))
    return settled


def _keyword(word: str, kinds_before: list[Kind]) -> Kind:
    """Return the kind of keyword that a word is in this place, or WORD if it is none."""
    # Only after "lost": on its own, "10-7 to @a" says that @a won.
    if Kind.LOST in kinds_before and Kind.VERSUS not in kinds_before and means("to", word):
        return Kind.VERSUS
    if word == "I" and kinds_before[-1:] == [Kind.GUEST]:  # `guest:Tom I`, or me?
        return Kind.WORD
    return next((kind for kind, words in _KEYWORDS.items() if words.fullmatch(word)), Kind.WORD)
