"""Reading a new cup's kind, a cup's name, and the word `cup` in a report."""

import re
from collections.abc import Sequence
from typing import TypeVar, get_args

from bot.base import mrkdwn
from bot.base.refusal import Refusal
from bot.cups.cup import MAX_NAME, Cup, Format, Pairing
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means, pattern
from rating.match import fold, tidy

Word = TypeVar("Word", bound=str)

_QUOTES = "\"“”'"
_KINDS = (*get_args(Format), *get_args(Pairing))
_ANY_KIND = "|".join(map(pattern, ("cup", *get_args(Format))))
_MORE_NAME = re.compile(rf" (?!(?i:{'|'.join(map(pattern, _KINDS))})\b)\S")
_ONLY_A_NAME = re.compile(rf"(?:Single|Double) (?!(?i:{_ANY_KIND})\b)\S")  # "Double Trouble"
# The first two alternatives only step over places where `cup` would be part of a name.
_CUP_WORD = re.compile(
    rf"""<[^<>]*>|:\s*(?:["“][^"“”]*["”]|\w+)|(?P<cup>(?<![^\s,(])(?:{_ANY_KIND})(?![^\s).,;!]))""",
    re.IGNORECASE,
)


def read_kind(text: str) -> tuple[str, Format | None, Pairing | None]:
    """The words of a cup's name, and the last format and the last pairing that the text has."""
    text = re.sub(r"\b(round) (robin)\b", r"\1-\2", undecorated(text), flags=re.IGNORECASE)
    _check_is_no_other_format(text)
    name = ""
    format_: Format | None = None
    pairing: Pairing | None = None
    for word in reversed(text.split()):
        rest = f"{word} {name}"
        before = format_, pairing
        format_ = format_ or _meaning(word, get_args(Format))
        if not _ONLY_A_NAME.match(rest):
            pairing = pairing or _meaning(word, get_args(Pairing))
        is_a_kind = (format_, pairing) != before
        # "Singles Cup" and "the league of fun" are names as well as kinds.
        fits_the_name = word.istitle() or (name and text.islower())
        if fits_the_name or not is_a_kind:
            name = rest
    return name, format_, pairing


def read_name(text: str) -> str:
    name = tidy(text).strip(_QUOTES + " ")
    if not 1 <= len(name) <= MAX_NAME or name[0] in "#@<":
        raise Refusal(
            f"A cup needs a name of up to {MAX_NAME} characters, that starts with neither # nor @.",
            instead="cup new Summer Cup league singles",
        )
    return name


def _check_is_no_other_format(text: str) -> None:
    if re.search(r"\bdouble[ -]round-?robin", text, re.IGNORECASE):
        raise Refusal("I can't run a double round robin: in a league, the sides meet once.")
    other = re.search(rf"\b{pattern('other format')}\b", text, re.IGNORECASE)
    # "Swiss Cheese Cup" is a name.
    if other and (other[0].islower() or not _MORE_NAME.match(text, other.end())):
        raise Refusal(
            f"I can't run “{other[0]}”: a cup is a knockout or a league. For changing partners, "
            "use Rotate, and “today” keeps the table.",
            instead="today",
        )


def _meaning(word: str, meanings: Sequence[Word]) -> Word | None:
    return next((meaning for meaning in meanings if means(meaning, word)), None)


def take_cup(text: str, cups: Sequence[Cup]) -> tuple[Cup | None, str]:
    """The cup whose name or `#id` the text opens with, and the rest. A name's start will do."""
    first, *rest = text.split(maxsplit=1) or [""]
    if re.fullmatch(r"#\d+", first):
        if cup := next((cup for cup in cups if f"#{cup.id}" == first), None):
            return cup, "".join(rest)
        raise Refusal("I know of no such cup.")
    words = text.split()
    typed = [fold(mrkdwn.decode(word).strip(_QUOTES + "*")) for word in words]
    for count in range(min(len(words), MAX_NAME), 0, -1):
        fitting = [cup for cup in cups if [*_words(cup), cup.format][:count] == typed[:count]]
        whole = [cup for cup in fitting if len(_words(cup)) <= count]
        if whole or len(fitting) == 1:
            return (whole or fitting)[-1], " ".join(words[count:])
    return None, text


def _words(cup: Cup) -> list[str]:
    return [word.strip(_QUOTES + "*") for word in fold(cup.name).split()]


def split_at_cup(text: str) -> tuple[str, str] | None:
    """The text before and after the word `cup`, or a format's name, if a report has one."""
    found = next((found for found in _CUP_WORD.finditer(text) if found["cup"]), None)
    return (text[: found.start()], text[found.end() :]) if found else None
