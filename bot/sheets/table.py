"""A sheet as rows of text, and the limits on its size."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.base.refusal import Refusal

MAX_ROWS = 500_000
MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
CHUNK_BYTES = 4_000_000
ROOM_FOR_TITLES = 50  # rows that may come before the first match


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many of its cells are not empty."""
        return len(self.cells) - self.cells.count("")

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str  # of a workbook's sheet; empty for a text file
    form: str  # how it was read, for the preview
    rows: list[Row]  # none is empty
    is_split_at_spaces: bool = False  # for want of anything that sets columns apart


def check_length(rows: int, most_rows: int) -> None:
    if rows > most_rows + ROOM_FOR_TITLES:
        raise too_long(most_rows, "rows")


def too_long(most: int, things: str) -> Refusal:
    return Refusal(f"The file has over {most:,} {things}. Split it, and import each part.")


def column_letter(column: int) -> str:
    """As in a spreadsheet: A for 0, Z for 25, AA for 26."""
    rounds, place = divmod(column, 26)
    letter = chr(ord("A") + place)
    return column_letter(rounds - 1) + letter if rounds else letter


def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
