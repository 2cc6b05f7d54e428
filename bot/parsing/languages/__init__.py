"""The words of each language, apart from the grammar. All are understood at once."""

import re
from collections.abc import Callable

from bot.parsing.languages.danish import DANISH
from bot.parsing.languages.english import ENGLISH
from bot.parsing.languages.language import Language

LANGUAGES = ENGLISH, DANISH


def pattern(meaning: str) -> str:
    """A regular expression for a meaning's words, in every language."""
    words = "|".join(language.words[meaning] for language in LANGUAGES)
    return f"(?:{words.replace(' ', ' +')})"


def means(meaning: str, text: str) -> bool:
    return bool(re.fullmatch(pattern(meaning), text.strip(" .!?"), re.IGNORECASE))


def _numbered(names: Callable[[Language], str], first: int) -> dict[str, int]:
    return {
        name: number
        for language in LANGUAGES
        for number, name in enumerate(names(language).split(), first)
    }


WEEKDAYS = _numbered(lambda language: language.weekdays, 0)
MONTHS = _numbered(lambda language: language.months, 1)
COMMAND_WORDS = {
    alias: word
    for language in LANGUAGES
    for word, aliases in language.commands.items()
    for alias in aliases.split()
}
