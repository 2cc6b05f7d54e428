"""The tokenizer. It drops only decoration: every word and number becomes a token."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from bot.parsing import markup
from rating.calendar import WEEKDAYS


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


_VOCABULARY = {
    Kind.ME: "i me myself",
    Kind.VERSUS: "vs v versus against x",
    Kind.PLAYED: "played",
    Kind.BEAT: "beat beats defeated defeats def won win wins over crushed destroyed egged",
    Kind.LOST: "lost lose loses loss",
    Kind.DRAW: "draw drew drawn tie tied",
    Kind.WITH: "with",
    Kind.AND: "and",
    Kind.DAY: "today yesterday",
    Kind.AT: "at",
    Kind.FILLER: "on then score just",  # few, because a dropped word might have been a player
}
_WORDS = {word: kind for kind, words in _VOCABULARY.items() for word in words.split()}

# A name runs to the next space, or to a joining sign that is followed by another player.
_NAME = r"(?:(?![&+/](?:guest:|@|\s|$))[^\s,;@])+"
_NAME_ENDS = ".!?:*_~`)]\"'”’"
_QUOTED = r"""["“”„][^"“”\n]*["“”]|['‘][^\n]*?['’](?!\w)|«[^»\n]*»"""
_NUMBER = r"\d{1,9}(?!\d)"
_DASH = "[-\u2010-\u2015\u2212]"

# The first pattern that fits wins.
_LEXICON: list[tuple[Kind, str]] = [
    (Kind.FILLER, r"(?m:^)\s*\d\d?[.)](?=\s|$)"),  # the number of a line in a list
    (Kind.LINE_BREAK, r"[\r\n;\u2028\u2029]"),
    (Kind.VERSUS, r":vs:|🆚|v/s\b"),
    (Kind.FILLER, r":[\w+'-]*[a-z][\w+'-]*:|(?<!\d):(?:[-+]1|100):|(?<!\S)/match\b|\ba(?= draw)"),
    (Kind.GUEST, rf"guest ?:(?: *(?:{_QUOTED})|(?: +(?!vs?\b)(?=[^\W\d]))?{_NAME}|)"),
    (Kind.AT_NAME, rf"@{_NAME}"),
    (Kind.DATE, r"\d{4}(?:DASH|[/.])\d\d?(?:DASH|[/.])\d\d?(?!\d)(?:T(?=\d))?"),
    (Kind.DAY, rf"(?:last +)?(?:{'|'.join(WEEKDAYS)})\b"),
    (Kind.WORD, r"[12]v[12]\b"),
    (Kind.CLOCK, r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d:\d\d(?!\d)"),
    (Kind.SCORE, rf"{_NUMBER}[^\S\n]*(?:DASH|[:/x]|to)[^\S\n]*{_NUMBER}(?!(?:DASH|[:/.])+\d)"),
    (Kind.ODD_NUMBER, r"(?:DASH)?\d+(?:(?:DASH|[:/.])+\d+)+|DASH\d+|\d{10,}"),
    (Kind.NUMBER, _NUMBER),
    (Kind.LOST, r"(?:(?:was|were|got) +)?(?:beaten|defeated|beat) +by\b(?! *\d)"),
    (Kind.WITH, r"w/"),
    (Kind.AND, r"[&+]"),
    (Kind.DASH, "DASH"),
    (Kind.WORD, r"~[^~\n]*~?"),  # what is struck through must not count, nor vanish unseen
    (Kind.WORD, r"[^\W\d_](?:[^\W_]|['’_-](?=[^\W_]))*"),
    (Kind.FILLER, r"(?s:.)"),  # spaces, punctuation, emoji
]
_SCANNER = re.compile(
    "|".join(f"({pattern})" for _, pattern in _LEXICON).replace("DASH", _DASH), re.IGNORECASE
)
_ZERO_WIDTH = re.compile("[\u200b\u200e\u200f\u2060-\u2069\ufeff]")


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for index, piece in enumerate(markup.pieces(text)):
        if index % 2:
            kind = Kind.MENTION if markup.MENTION.fullmatch(piece) else Kind.NOT_A_PERSON
            tokens.append(Token(kind, piece))
        else:
            tokens.extend(_scan(piece, follows_token=index > 0))
    return _in_context(tokens)


def _scan(text: str, *, follows_token: bool) -> Iterator[Token]:
    text = _ZERO_WIDTH.sub("", unicodedata.normalize("NFC", text)).replace("\xa0", " ")
    # The padding keeps a piece that follows a mention from looking like the start of a line.
    for found in _SCANNER.finditer("|" + text if follows_token else text):
        kind, word = _LEXICON[(found.lastindex or 0) - 1][0], found[0]
        if kind is Kind.WORD:
            kind = _WORDS.get(word.casefold(), Kind.WORD)
        elif kind is Kind.AT_NAME:
            word = "@" + (word[1:].rstrip(_NAME_ENDS) or word[1:])
        elif kind is Kind.GUEST:
            word = word.partition(":")[2].strip()
            word = word[1:-1] if re.fullmatch(_QUOTED, word) else word.rstrip(_NAME_ENDS)
        if kind is not Kind.FILLER:
            yield Token(kind, word)


def _in_context(tokens: list[Token]) -> list[Token]:
    """Settle the words whose meaning depends on what came before."""
    settled: list[Token] = []
    for token in tokens:
        kinds_before = [earlier.kind for earlier in settled[-2:]]
        if token == (Kind.ME, "I") and kinds_before[-1:] == [Kind.GUEST]:
            # In `guest:Tom I`, it may be Tom's initial as well as the speaker.
            settled.append(Token(Kind.WORD, token.text))
        elif token.kind is not Kind.WORD:
            settled.append(token)
        elif token.text.lower() == "to" and Kind.LOST in kinds_before:
            # Only after "lost": on its own, "10-7 to @a" says that @a won.
            settled.append(Token(Kind.VERSUS, token.text))
        elif kinds_before[-1:] == [Kind.AT_NAME]:
            # `@Anna Berg` is one name. Were `Berg` left alone, it would be refused anyway.
            settled[-1] = Token(Kind.AT_NAME, f"{settled[-1].text} {token.text}")
        else:
            settled.append(token)
    return settled


def numbers_in(token: Token) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", token.text)]


def separator(score: Token) -> str:
    return re.sub(_DASH, "-", re.sub(r"[\d\s]", "", score.text)).lower()
