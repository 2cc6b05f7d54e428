"""The words of each language, apart from the grammar. All are understood at once."""

import re
from collections.abc import Callable
from functools import cache

from bot.parsing.languages.danish import DANISH
from bot.parsing.languages.english import ENGLISH
from bot.parsing.languages.language import Language

LANGUAGES = ENGLISH, DANISH


@cache
def pattern(meaning: str) -> str:
    """Return a regular expression for a meaning's words, in every language."""
    words = _SHARED.get(meaning) or "|".join(language.words[meaning] for language in LANGUAGES)
    return f"(?:{spelt_out(words).replace(' ', ' +')})"


@cache
def spelt_out(regex: str) -> str:
    """Replace each `<meaning>` in a regular expression with that meaning's words."""
    return re.sub(r"(?<!\?P)<([a-z ]+)>", lambda found: pattern(found[1]), regex)


def found_in(text: str, meaning: str) -> bool:
    return bool(re.search(rf"\b{pattern(meaning)}\b", text, re.IGNORECASE))


def means(meaning: str, text: str) -> bool:
    return bool(re.fullmatch(pattern(meaning), text.strip(" .!?"), re.IGNORECASE))


def _numbered(names: Callable[[Language], str], first: int) -> dict[str, int]:
    return {
        name: number
        for language in LANGUAGES
        for number, name in enumerate(names(language).split(), first)
    }


def _shortened(names: dict[str, int]) -> dict[str, int]:
    return {name[:end]: n for name, n in names.items() for end in range(3, len(name) + 1)}


WEEKDAYS = _numbered(lambda language: language.weekdays, 0)
MONTHS = _numbered(lambda language: language.months, 1)
WEEKDAY_FORMS = _shortened({f"{name}s": number for name, number in WEEKDAYS.items()})
MONTH_FORMS = _shortened(MONTHS)
DAYS_AWAY = {"two days ago": -2, "yesterday": -1, "today": 0, "tomorrow": 1}
_SHARED = {
    "weekday": "|".join(WEEKDAY_FORMS),
    "month name": "|".join(MONTH_FORMS),
    "part of day": "<morning>|<afternoon>|<evening>",
    "count": r"\d{1,3}|<one>|<two>|<three>",
    "unit": "<day>|<week>|<month>|<quarter>|<year>",
}
COMMAND_WORDS = {
    alias: word
    for language in LANGUAGES
    for word, aliases in language.commands.items()
    for alias in aliases.split()
}
