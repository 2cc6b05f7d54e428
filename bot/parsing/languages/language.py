from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    words: dict[str, str]  # by meaning, as regular expressions
    weekdays: str
    months: str
    commands: dict[str, str]  # other words for each word of a command's name
