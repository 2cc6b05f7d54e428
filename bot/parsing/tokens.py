"""The tokenizer. It drops only decoration: every word and number becomes a token."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import islice, takewhile
from typing import NamedTuple

from bot.base import mrkdwn
from bot.base.members import Directory
from bot.parsing import markup
from bot.parsing.languages import MONTHS, WEEKDAYS, means, pattern


class Kind(Enum):
    MENTION = auto()
    AT_NAME = auto()
    GUEST = auto()
    ME = auto()
    NOT_A_PERSON = auto()  # @here, a group, a channel, a link
    VERSUS = auto()
    PLAYED = auto()
    BEAT = auto()
    LOST = auto()
    DRAW = auto()
    WITH = auto()
    AND = auto()
    DASH = auto()
    SCORE = auto()
    NUMBER = auto()
    ODD_NUMBER = auto()  # 10.5, 10--7, 1/2/3
    DATE = auto()
    DAY = auto()
    AT = auto()
    CLOCK = auto()
    LINE_BREAK = auto()
    WORD = auto()
    FILLER = auto()


PLAYER_KINDS = {Kind.MENTION, Kind.AT_NAME, Kind.GUEST, Kind.ME, Kind.NOT_A_PERSON}


class Token(NamedTuple):
    kind: Kind
    text: str
    enclosed: bool = False  # a guest in quotes, or a score in brackets


_KEYWORDS = {
    kind: re.compile(pattern(kind.name.lower()), re.IGNORECASE)
    for kind in (
        *(Kind.ME, Kind.VERSUS, Kind.PLAYED, Kind.BEAT, Kind.LOST, Kind.DRAW),
        *(Kind.WITH, Kind.AND, Kind.AT, Kind.FILLER),
    )
}
_LONGEST_NAME = 5  # words

# A name runs to the next space, or to a joining sign that is followed by another player.
_LINKS = "(?:{})".format("|".join(map(pattern, ("versus", "beat", "lost", "and", "with"))))
_GUEST = pattern("guest")
_NAME = rf"(?:(?![&+/](?:{_GUEST}:|@|\s|$))[^\s,;@])+"
_NAME_ENDS = ".!?:*_~`)]\"'”’"
_QUOTED = r"""["“”„][^"“”\n]*["“”]|['‘][^\n]*?['’](?!\w)|«[^»\n]*»"""
_NUMBER = r"\d{1,9}(?!\d)"
_DASH = "[-\u2010-\u2015\u2212]"
_MONTH = "(?:{})\\b".format("|".join(f"{name}|{name[:3]}" for name in MONTHS))
_NOT_A_SCORE = r"(?!\s*(?:DASH|[:/x])\s*\d|\.?\d)"

# The first pattern that fits wins.
_LEXICON: list[tuple[Kind, str]] = [
    (Kind.FILLER, r"(?m:^)\s*\d\d?[.)](?=\s|$)"),  # the number of a line in a list
    (Kind.LINE_BREAK, r"[\r\n;\u2028\u2029]"),
    (Kind.VERSUS, r":vs:|🆚|v/s\b"),
    (Kind.FILLER, r":[\w+'-]*[a-z][\w+'-]*:|(?<!\d):(?:[-+]1|100):|(?<!\S)/match\b"),
    (Kind.GUEST, rf"{_GUEST} ?:(?: *(?:{_QUOTED})|(?: +(?!{_LINKS}\b)(?=[^\W\d]))?{_NAME}|)"),
    (Kind.AT_NAME, rf"@{_NAME}"),
    (Kind.DATE, r"\d{4}(?:DASH|[/.])\d\d?(?:DASH|[/.])\d\d?(?!\d)(?:T(?=\d))?"),
    (Kind.DATE, rf"(?:{pattern('the')} ?)?\d\d?(?:\.|st|nd|rd|th)? ?{_MONTH}(?: \d{{4}}\b)?"),
    (Kind.DATE, rf"{_MONTH} \d\d?(?:st|nd|rd|th)?\b{_NOT_A_SCORE}(?:,? \d{{4}}\b)?"),
    (Kind.DAY, rf"(?:{pattern('last')} +)?(?:{'|'.join(WEEKDAYS)})s?\b"),
    (Kind.DAY, rf"(?:{pattern('today')}|{pattern('yesterday')}|{pattern('tomorrow')})\b"),
    (Kind.WORD, r"[12]v[12]\b"),
    (Kind.CLOCK, r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d:\d\d(?!\d)"),
    (
        Kind.SCORE,
        rf"{_NUMBER}[^\S\n]*(?:DASH|[:/x]|{pattern('to')})[^\S\n]*{_NUMBER}"
        r"(?!(?:DASH|[:/.])+\d)",
    ),
    (Kind.ODD_NUMBER, r"(?:DASH)?\d+(?:(?:DASH|[:/.])+\d+)+|DASH\d+|\d{10,}"),
    (Kind.NUMBER, _NUMBER),
    (Kind.LOST, rf"{pattern('beaten by')}\b(?! *\d)"),
    (Kind.WITH, r"w/"),
    (Kind.AND, r"[&+]"),
    (Kind.DASH, "DASH"),
    (Kind.WORD, r"~[^~\n]*~?"),  # what is struck through must not count, nor vanish unseen
    (
        Kind.WORD,
        rf"(?:{pattern('draw')}|{pattern('with')}|{pattern('versus')})(?![\w'’-])",
    ),  # some are two words
    (Kind.WORD, r"[^\W\d_](?:[^\W_]|['’_-](?=[^\W_]))*"),
    (Kind.FILLER, r"(?s:.)"),  # spaces, punctuation, emoji
]
_SCANNER = re.compile(
    "|".join(f"({regex})" for _, regex in _LEXICON).replace("DASH", _DASH), re.IGNORECASE
)
_ZERO_WIDTH = re.compile("[\u200b\u200e\u200f\u2060-\u2069\ufeff]")


def tokenize(text: str, directory: Directory | None = None) -> list[Token]:
    """With a directory, a member's name is not taken for the keyword that it looks like."""
    tokens: list[Token] = []
    for index, piece in enumerate(markup.pieces(text)):
        if index % 2:
            kind = Kind.MENTION if markup.MENTION.fullmatch(piece) else Kind.NOT_A_PERSON
            tokens.append(Token(kind, piece))
        else:
            tokens.extend(_scan(piece, follows_token=index > 0))
    return _in_context(tokens, directory or Directory())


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


def _scan(text: str, *, follows_token: bool) -> Iterator[Token]:
    text = _ZERO_WIDTH.sub("", unicodedata.normalize("NFC", text)).replace("\xa0", " ")
    # The padding keeps a piece that follows a mention from looking like the start of a line.
    for found in _SCANNER.finditer("|" + text if follows_token else text):
        assert found.lastindex  # each pattern of the lexicon is one group
        kind, _ = _LEXICON[found.lastindex - 1]
        if kind is not Kind.FILLER:
            yield _token(kind, found)


def _token(kind: Kind, found: re.Match[str]) -> Token:
    word = found[0]
    if kind is Kind.SCORE:
        return Token(kind, word, enclosed=_has_open_bracket(found.string[: found.start()]))
    if kind is Kind.AT_NAME:
        name = word.removeprefix("@")
        return Token(kind, "@" + (name.rstrip(_NAME_ENDS) or name))
    if kind is Kind.GUEST:
        name = word.partition(":")[2].strip()
        if re.fullmatch(_QUOTED, name):
            return Token(kind, name[1:-1], enclosed=True)
        return Token(kind, name.rstrip(_NAME_ENDS))
    return Token(kind, word)


def _has_open_bracket(text: str) -> bool:
    last_opening = max(text.rfind("("), text.rfind("["))
    last_closing = max(text.rfind(")"), text.rfind("]"))
    return last_opening > last_closing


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


def numbers_in(token: Token) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", token.text)]


def separator(score: Token) -> str:
    return re.sub(_DASH, "-", re.sub(r"[\d\s]", "", score.text)).lower()
