"""Text as Slack delivers it to tokens, each word with the meaning that it has there."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from bot.base import mrkdwn
from bot.base.context import Context
from bot.base.members import Directory
from bot.parsing import markup
from bot.parsing.languages import means, pattern
from bot.parsing.lexicon import Kind, Token, scan

_KEYWORDS = {
    kind: re.compile(pattern(kind.name.lower()), re.IGNORECASE)
    for kind in (
        *(Kind.ME, Kind.VERSUS, Kind.PLAYED, Kind.BEAT, Kind.LOST, Kind.DRAW),
        *(Kind.WITH, Kind.AND, Kind.AT, Kind.FILLER),
    )
}
_LONGEST_NAME = 5  # words


def tokenize(text: str, context: Context | None = None) -> list[Token]:
    """With a context, a member's name is not taken for the keyword that it looks like."""
    tokens: list[Token] = []
    for index, piece in enumerate(markup.pieces(text)):
        if index % 2:
            kind = Kind.MENTION if markup.MENTION.fullmatch(piece) else Kind.NOT_A_PERSON
            tokens.append(Token(kind, piece))
        else:
            tokens.extend(scan(piece, follows_token=index > 0))
    return _in_context(tokens, context.directory if context else Directory())


def untokenize(tokens: Iterable[Token]) -> str:
    """Text as Slack would deliver it, that gives these tokens."""

    def written(token: Token) -> str:
        if token.kind is Kind.GUEST:
            if token.enclosed or " " in token.text:
                return mrkdwn.typed_guest(token.text)
            return f"guest:{mrkdwn.encode(token.text)}"
        if token.kind in (Kind.MENTION, Kind.NOT_A_PERSON):
            return token.text
        return f"({token.text})" if token.enclosed else mrkdwn.encode(token.text)

    return " ".join(map(written, tokens))


def _in_context(tokens: list[Token], directory: Directory) -> list[Token]:
    """Settle what each word means, which may depend on its neighbours."""
    settled: list[Token] = []
    for token in _with_whole_names(tokens, directory):
        kind = token.kind
        if kind is Kind.WORD:
            kinds_before = [earlier.kind for earlier in settled[-3:]]
            kind = _keyword(token.text, kinds_before, directory)
        if kind is Kind.WORD and settled and is_unknown_at_name(settled[-1], directory):
            # `@Ana Berg` is one name, though misspelt. Left alone, `Berg` would be refused anyway.
            settled[-1] = Token(Kind.AT_NAME, f"{settled[-1].text} {token.text}")
        elif kind is not Kind.FILLER:
            settled.append(token._replace(kind=kind))
    return settled


def is_unknown_at_name(token: Token, directory: Directory) -> bool:
    return token.kind is Kind.AT_NAME and not directory.called(token.text.removeprefix("@"))


def _with_whole_names(tokens: list[Token], directory: Directory) -> Iterator[Token]:
    """Join `@Anna` and `Berg` into one token, where a member is called that."""
    rest = deque(tokens)
    while rest:
        token = rest.popleft()
        if token.kind is Kind.AT_NAME:
            following = islice(rest, _LONGEST_NAME)
            words = list(takewhile(lambda after: after.kind is Kind.WORD, following))
            for count in range(len(words), 0, -1):
                name = " ".join(part.text for part in (token, *words[:count]))
                if directory.called(name.removeprefix("@")):
                    token = Token(Kind.AT_NAME, name)
                    rest = deque(islice(rest, count, None))
                    break
        yield token


def _keyword(word: str, kinds_before: list[Kind], directory: Directory) -> Kind:
    """The kind of keyword that a word is here, or WORD if it is none."""
    kind = next((kind for kind, words in _KEYWORDS.items() if words.fullmatch(word)), Kind.WORD)
    # Only after "lost": on its own, "10-7 to @a" says that @a won.
    if Kind.LOST in kinds_before and means("to", word):
        kind = Kind.VERSUS
    if kind is Kind.WORD:
        return kind
    is_an_initial = word == "I" and kinds_before[-1:] == [Kind.GUEST]  # `guest:Tom I`, or me?
    is_a_name = len(word) > 1 and word.istitle() and directory.names.fitting(word)
    return Kind.WORD if is_an_initial or is_a_name else kind
