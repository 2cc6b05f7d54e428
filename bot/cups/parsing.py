"""A new cup, a cup's name, and the word `cup` in a report."""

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
_ANY_KIND = "|".join(map(pattern, ("cup", *get_args(Format))))
# The first two alternatives only step over places where the word would be part of a name.
_THE_WORD = re.compile(
    rf"""<[^<>]*>|:\s*(?:["“][^"“”]*["”]|\w+)|(?P<cup>(?<![^\s,(])(?:{_ANY_KIND})(?![^\s).,;!]))""",
    re.IGNORECASE,
)


def read_new_cup(text: str) -> tuple[str, Format, Pairing]:
    """A name, with the format and the pairing after it or among its words."""
    text = re.sub(r"\b(round) (robin)\b", r"\1-\2", undecorated(text), flags=re.IGNORECASE)
    words, format_, pairing = _take_settings(text.split())
    name = read_name(" ".join(words))
    _check_is_no_other_format(text, name)
    return name, format_ or "knockout", pairing or "drawn"


def read_name(text: str) -> str:
    name = tidy(text).strip(_QUOTES + " ")
    if not 1 <= len(name) <= MAX_NAME or name[0] in "#@<":
        raise Refusal(
            f"A cup needs a name of up to {MAX_NAME} characters, that starts with neither # nor @.",
            instead="cup new Summer Cup league singles",
        )
    return name


def _take_settings(words: list[str]) -> tuple[list[str], Format | None, Pairing | None]:
    """The words of the name, and the last format and the last pairing that were among them."""
    name: list[str] = []
    format_: Format | None = None
    pairing: Pairing | None = None
    for word in reversed(words):
        # A word is no part of the name if it follows it, or stands out from it in lower case.
        is_last = all(_meaning(later, get_args(Format)) for later in name)
        is_apart = is_last or (word.islower() and not words[0].islower())
        as_format = _meaning(word, get_args(Format))
        as_pairing = _meaning(word, get_args(Pairing))
        if as_format and not format_:
            format_ = as_format
            if word.istitle() or not is_apart:  # "Office League" is a name as well
                name.insert(0, word)
        elif as_pairing and is_apart and not pairing:
            pairing = as_pairing
        else:
            name.insert(0, word)
    return name, format_, pairing


def _check_is_no_other_format(text: str, name: str) -> None:
    other = re.search(rf"\b{pattern('other format')}\b", text, re.IGNORECASE)
    if other and (other[0].islower() or name.endswith(other[0])):  # "Swiss Cheese Cup" is a name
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
    """What stands before and after the word, if a report has it."""
    found = next((found for found in _THE_WORD.finditer(text) if found["cup"]), None)
    return (text[: found.start()], text[found.end() :]) if found else None
