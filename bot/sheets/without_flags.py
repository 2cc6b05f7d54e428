"""The reader's advice names the terminal's flags. In Slack, the Columns form stands for them."""

import re

_FLAG = r"--(?:side-[ab]|score-[ab]|dates?|year|sheet|encoding)\b(?: (?:[dmy]{3}|[\w-]*\d)\b)?"
_FLAGS = rf"{_FLAG}(?:(?:,| and| or)? {_FLAG})*"
_REWORDINGS = {
    # The form lists the columns itself.
    r"(?s)(I can't tell which columns hold [^.]*\.).*": r"\1 Choose them under Columns.",
    r"\nTo rate the teams, add .*": "\nTo rate the teams, keep them as the sides there.",
    r"add --encoding .*": "choose its encoding under Columns.",
    rf", as in {_FLAGS}": " there",
    rf"in both {_FLAGS}": "on both sides, under Columns",
    rf":\n +{_FLAG}.*": " under Columns.",
    rf"(?m)^{_FLAG}: t": "T",
    rf"(?:with|using) {_FLAGS}": "under Columns",
    rf"use {_FLAGS}": "set it under Columns",
    r"(its|the) --(encoding|year|sheet)": r"\1 \2 under Columns",
    _FLAGS: "Columns",
}


def without_flags(advice: str) -> str:
    for pattern, words in _REWORDINGS.items():
        advice = re.sub(pattern, words, advice)
    return advice
