"""Match numbers, and words as they were before pasting."""

import re

from bot.base import mrkdwn
from bot.base.refusal import Refusal
from bot.parsing.languages import means, pattern
from rating.match import MAX_GAMES

DECIMAL = r"-?\d{1,9}(?:\.\d{1,9})?"
_STARTS_A_SCORE = r"[-–:/.]?\d|\s*[-–]\s*\d+(?![-–:\d])"
_MATCH_NUMBER = rf"(?:{pattern('match')}\s*)?#?\s*(\d{{1,9}})(?!{_STARTS_A_SCORE})[\s,.:?]*"


def undecorated(text: str) -> str:
    """Plain words, without the bold and code marks that pasting brings."""
    return " ".join(re.sub("[*`\u200b\u2060]", "", mrkdwn.decode(text)).split())


def take_match_number(text: str) -> tuple[int | None, str]:
    found = re.match(rf"[\s*`]*{_MATCH_NUMBER}", text, re.IGNORECASE)
    return (int(found[1]), text[found.end() :]) if found else (None, text)


def read_match_numbers(text: str, command: str) -> list[int]:
    numbers, rest = [], undecorated(text).rstrip("?!.")
    run = re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", rest)  # for menus, whose options are short
    if run and 0 <= int(run[2]) - int(run[1]) < MAX_GAMES:
        return list(range(int(run[1]), int(run[2]) + 1))
    while rest and not means("my last", rest):
        number, rest = take_match_number(re.sub(f"^{pattern('and')} ", "", rest))
        if number is None:
            # N rather than a number: a copied example must not undo somebody's match.
            raise Refusal(f"I expected a match number, not “{rest}”.", instead=f"{command} N")
        numbers.append(number)
    if len(numbers) > MAX_GAMES:
        raise Refusal(f"I can take {MAX_GAMES} matches at a time, not {len(numbers)}.")
    return numbers
