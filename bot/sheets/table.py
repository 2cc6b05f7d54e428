"""A sheet as rows of text, and the limits on its size."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.base.refusal import Refusal

MAX_ROWS = 500_000
MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
ROOM_FOR_TITLES = 50  # rows that may come before the first match


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str  # of a workbook's sheet; empty for a text file
    form: str  # how it was read, for the preview
    rows: list[Row]  # none is empty


def check_length(rows: int) -> None:
    if rows > MAX_ROWS + ROOM_FOR_TITLES:
        raise Refusal(f"The file has over {MAX_ROWS:,} rows. Split it, and import each part.")


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
