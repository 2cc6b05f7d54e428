"""Plain questions, and the command that answers each. Only joining or leaving changes anything."""

import re

from bot.parsing.languages import LANGUAGES, MONTHS, pattern
from bot.parsing.markup import MENTION

_UNIT = "|".join(map(pattern, ("week", "month", "quarter", "year")))
_WHICH = f"{pattern('last')}|{pattern('this')}|i"
_PERIOD = (
    rf"\b(?!may (?:i|we)\b)(?:\d{{4}}(?:-\d\d)?|(?:{_WHICH}) (?:{_UNIT})"
    rf"|(?:q[1-4]|{'|'.join(MONTHS)})(?: \d{{4}})?|{pattern('yesterday')})\b"
)
_PLAYERS = rf"{MENTION.pattern}|{pattern('guest')}:\w+|(?<!\w)@[\w.-]*\w"
_PLAYERS_AND_PERIOD = f"{_PLAYERS}|{_PERIOD}"
_PLAYERS_OR_ME = rf"{_PLAYERS}|\b(?!i\b){pattern('me')}\b"
_MATCH_NUMBER = rf"#\d+|\b{pattern('match')} \d+"

# A topic, its command, and what to pass on to that. The first row that fits wins.
_ANSWERS = [
    ("call", "play", ""),
    ("in", "game join", ""),
    ("out", "leave", ""),
    ("queue", "queue", ""),
    ("today", "today", ""),
    ("mistake", "help", ""),
    ("join", "help join", ""),
    ("rivals", "rivals", _PLAYERS_AND_PERIOD),
    ("own figure", "stats", _PLAYERS),
    ("records", "records", ""),
    ("unanswerable", None, ""),
    ("idle", "week", ""),
    ("rule", "formula", ""),
    ("odds", "odds", rf"{_PLAYERS_OR_ME}|\b{pattern('versus')}\b"),
    ("teams", "teams", _PLAYERS_OR_ME),
    ("h2h", "h2h", _PLAYERS_AND_PERIOD),
    ("pairs", "pairs", _PLAYERS),
    ("why", "why", rf"{_MATCH_NUMBER}|(?:{_PLAYERS})(?!.*(?:{_MATCH_NUMBER}))"),
    ("arithmetic", "formula", ""),
    ("kings", "kings", ""),
    ("king", "king", _PERIOD),
    ("history", "history", _PLAYERS_AND_PERIOD),
    ("stats", "stats", _PLAYERS_AND_PERIOD),
    ("week", "week", ""),
    ("board", "board", _PERIOD),
    ("help", "help", ""),
    ("thanks", "thanks", ""),
]


def is_a_sentence(text: str) -> bool:
    """True for `why did I lose points?`, and False for `why 12` or `elo 1200 1400 win`."""
    return bool(re.match(rf"\W*\w+,? +{pattern('question verb')}\b", text, re.IGNORECASE))


def answering_command(text: str) -> str | None:
    """The command line that answers a plain question, if any does."""
    words = re.sub(rf"(?:{_PLAYERS})(?:['’]s)?", "SOMEONE", text).strip()  # a name is no keyword
    for topic, command, arguments in _ANSWERS:
        if not _is_about(topic, words):
            continue
        if command is None or (topic == "board" and _is_about_a_person(words)):
            return None
        found = re.finditer(arguments, text, re.IGNORECASE) if arguments else ()
        return " ".join([command, *(argument[0] for argument in found)])
    return None


def _is_about(topic: str, words: str) -> bool:
    marks = "|".join(language.topics[topic] for language in LANGUAGES).replace("PERIOD", _PERIOD)
    return bool(re.search(rf"\b(?:{marks})(?!\w)", words, re.IGNORECASE))


def _is_about_a_person(words: str) -> bool:
    return bool(re.search(r"\w['’]s rating", words, re.IGNORECASE))
