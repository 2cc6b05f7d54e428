"""Files that hold a history but are not tables, so that a refusal can say what they are."""

import re
from collections.abc import Sequence

from bot.base.refusal import Refusal
from bot.sheets.table import ROOM_FOR_TITLES, Row

_OPENINGS = {
    "JSON": r'\s*(?:\[\s*)*\{\s*["}]|\s*\[\s*(?:[\["]|\]\s*$)',
    "a database": r"SQLite format 3\0|\0\x01\0\0Standard (?:Jet|ACE) DB|PGDMP",
    "a database dump": r"(?:\s|--.*\n|/\*.*\n)*(?:PRAGMA|BEGIN;|BEGIN TRANSACTION|CREATE TABLE"
    r"|DROP TABLE|INSERT INTO)",
    "a web page or XML": r"(?i)\s*<(?:\?xml|!doctype|html|table)",
    "a PDF": r"%PDF-",
}
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp][Mm])?"
_CHAT_LINE = re.compile(
    rf"^\[[^\]]*{_CLOCK}\]"  # [12:30] Ann: …
    rf"|{_CLOCK}\]?\s+(?:- )?[^\W\d][^:\d]*: "  # 12:30 - Ann: …
    rf"|^[^\W\d]\D*\s\[?{_CLOCK}\]?$"  # Ann 12:30 PM, above her message
    r"|(?:^|\s)/(?:match|foos)\b|@\w.*\s(?:vs?\.?|beat|mod|slog)\s|^[^\W\d][^:\d]*: \D.*\d-\d"
)


def check_opening(start: str) -> None:
    for kind, opening in _OPENINGS.items():
        if re.match(opening, start[:4096]):
            raise _refusal(kind)


def check_is_not_chat(rows: Sequence[Row]) -> None:
    """Only for a file in which no columns were found: a table's rows can look like this too."""
    lines = [" ".join(row.cells)[:200] for row in rows[:ROOM_FOR_TITLES]]
    if sum(bool(_CHAT_LINE.search(line)) for line in lines) * 4 > len(lines):
        raise _refusal("pasted chat")


def _refusal(kind: str) -> Refusal:
    return Refusal(
        f"This looks like {kind}, and I read only tables. "
        "Save the matches as CSV or a workbook: one a row, with date, sides and score."
    )
