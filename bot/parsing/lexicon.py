"""Cutting plain text into tokens. It drops only decoration: every word and number stays."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from bot.parsing.languages import DAYS_AWAY, MONTHS, WEEKDAYS, means, pattern, spelt_out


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
BEAT_OR_LOST = {Kind.BEAT, Kind.LOST}


class Token(NamedTuple):
    kind: Kind
    text: str
    enclosed: bool = False  # a guest in quotes, or a score in brackets

    def is_word(self, meaning: str) -> bool:
        return self.kind is Kind.WORD and means(meaning, self.text)


ME = Token(Kind.ME, "me")
VERSUS = Token(Kind.VERSUS, "vs")

# A name runs to the next space, or to a joining sign that is followed by another player.
_LINKS = "(?:{})".format("|".join(map(pattern, ("versus", "beat", "lost", "and", "with"))))
_GUEST = pattern("guest")
_NAME = rf"(?:(?![&+/](?:{_GUEST}:|@|\s|$))[^\s,;@])+"
_NAME_ENDS = ".!?:*_~`)]\"'”’"
_QUOTED = r"""["“”„][^"“”\n]*["“”]|['‘][^\n]*?['’](?!\w)|«[^»\n]*»"""
_NUMBER = r"\d{1,9}(?!\d)"
DASH = "[-\u2010-\u2015\u2212]"
_MONTH = "(?:{})\\b".format("|".join(f"{name}|{name[:3]}" for name in MONTHS))
_WEEKDAY = f"(?:(?:<last>|<next>) +)?(?:{'|'.join(WEEKDAYS)})s?"
_DAY = "|".join([_WEEKDAY, *map(pattern, DAYS_AWAY)])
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
    (Kind.DAY, spelt_out(rf"(?=\w)(?:{_DAY})(?: <part of day>)?\b")),
    (Kind.DAY, spelt_out(r"(?=\w)(?:for )?<count> <day> <ago>\b")),
    (Kind.CLOCK, spelt_out(r"<noon>\b")),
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
    "|".join(f"({regex})" for _, regex in _LEXICON).replace("DASH", DASH), re.IGNORECASE
)
_ZERO_WIDTH = re.compile("[\u200b\u200e\u200f\u2060-\u2069\ufeff]")


def scan(text: str, *, follows_token: bool) -> Iterator[Token]:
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


def of_kind(tokens: Iterable[Token], *kinds: Kind) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def without(tokens: Iterable[Token], *kinds: Kind) -> list[Token]:
    return [token for token in tokens if token.kind not in kinds]


def joined(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def numbers_in(token: Token) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", token.text)]


def separator(score: Token) -> str:
    return re.sub(DASH, "-", re.sub(r"[\d\s]", "", score.text)).lower()
