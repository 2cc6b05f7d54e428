"""A command's arguments: match numbers, ranges of them, and plain words."""

import re

from bot.base import mrkdwn
from bot.base.refusal import Refusal
from bot.parsing.languages import means, pattern
from bot.parsing.lexicon import DASH
from rating.match import MAX_GAMES, MAX_GOALS, tidy

DECIMAL = r"-?\d{1,9}(?:\.\d{1,9})?"
_STARTS_A_SCORE = r"[-–:/.]?\d|\s*[-–]\s*\d+(?![-–:\d])"
_DIGITS = rf"\d{{1,9}}(?!{_STARTS_A_SCORE})"
_MATCH_WORD = rf"(?:{pattern('match')}\s*)?"
_DOTS = r"(?:\.(?: ?\.)+|…)"
_PUNCTUATION = r"[\s,.:?]*"

_MATCH_NUMBER = re.compile(rf"{_MATCH_WORD}#?\s*({_DIGITS}){_PUNCTUATION}", re.IGNORECASE)
_RANGE = re.compile(
    rf"(?P<from>{pattern('from')}\s+)?{_MATCH_WORD}#?\s*(?P<first>\d{{1,9}})"
    rf"\s*(?:(?P<dots>{_DOTS})|{DASH}|{pattern('until')})\s*"
    rf"{_MATCH_WORD}#?\s*(?P<last>{_DIGITS}){_PUNCTUATION}",
    re.IGNORECASE,
)
_DOTS_IN_A_RANGE = re.compile(rf"\d\s*{_DOTS}")
_LEADING_MARKS = re.compile(r"^[\s*`]+")


def undecorated(text: str) -> str:
    """Strip the bold and code marks that pasting brings."""
    return " ".join(re.sub("[*`\u200b\u2060]", "", mrkdwn.decode(text)).split())


def take_match_number(text: str) -> tuple[int | None, str]:
    """Split off the number that opens the text. It is None if the text opens with none."""
    words = _LEADING_MARKS.sub("", text)
    if (found := _RANGE.match(words)) and _is_marked_as_range(found):
        raise Refusal("I can take one number here, not a range.")
    if found := _MATCH_NUMBER.match(words):
        return int(found[1]), words[found.end() :]
    return None, text


def read_number(text: str) -> int | None:
    """Read a text that is a single number. An empty text gives None."""
    number, rest = take_match_number(text)
    if rest.strip():
        raise Refusal(f"I expected only a number, not “{undecorated(text)}”.")
    if number == 0:
        raise Refusal("Numbers start at 1.")
    return number


def read_match_numbers(text: str, command: str) -> list[int]:
    """Read numbers and ranges, such as `3, 7..9 and 12`. `my last` gives an empty list."""
    words = undecorated(text)
    rest = words.rstrip("?!.")
    ranges = []
    while rest and not means("my last", rest):
        numbers, rest = _take_range(re.sub(f"^{pattern('and')} ", "", rest), command)
        ranges.append(numbers)

    # Dots that joined no two numbers were skipped as punctuation, as in `5..` and `1..3..5`.
    whole_ranges = [found for found in _RANGE.finditer(words) if found["dots"]]
    if len(_DOTS_IN_A_RANGE.findall(words)) > len(whole_ranges):
        raise Refusal("A range has a number at each end, as in 7..9.")
    count = sum(map(len, ranges))
    if count > MAX_GAMES:
        raise Refusal(f"I can take {MAX_GAMES} matches at a time, not {count}.")
    return list(dict.fromkeys(number for numbers in ranges for number in numbers))


def _take_range(text: str, command: str) -> tuple[range, str]:
    """Split off the range that opens the text. A lone number is a range of one."""
    if found := _RANGE.match(text):
        low, high = sorted([int(found["first"]), int(found["last"])])
        if high <= MAX_GOALS and not _is_marked_as_range(found):
            raise Refusal(
                f"I expected a match number, and “{found[0].strip(' ,.:?')}” may be a score. "
                f"For matches #{low} to #{high}, write {low}..{high}.",
                instead=f"{command} N",
            )
        return range(low, high + 1), text[found.end() :]
    number, rest = take_match_number(text)
    if number is None:
        # N rather than a number: a copied example must not undo somebody's match.
        raise Refusal(f"I expected a match number, not “{text}”.", instead=f"{command} N")
    return range(number, number + 1), rest


def _is_marked_as_range(found: re.Match[str]) -> bool:
    """`7..10`, `#7-#10` and `from 7 to 10` are ranges. `7-10` and `7 to 10` may be scores."""
    return bool(found["dots"] or found["from"]) or "#" in found[0]


def take_new_name(text: str) -> tuple[str, str]:
    """Split `OLD to NEW` into the old name as it was typed, and the new one as plain text."""
    found = re.fullmatch(r"(.+?) to (.+)", tidy(text), re.IGNORECASE)
    if not found:
        raise Refusal("Say which one, then “to”, then its new name.")
    return found[1], undecorated(found[2])
