"""A sheet as rows of text, the limits on its size, and what one cell holds."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.base.refusal import Refusal
from rating.match import tidy
from rating.scores import games_won

MAX_ROWS = 500_000
MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
SAMPLE_ROWS = 200
ROOM_FOR_TITLES = 50  # rows that may come before the first match

Score = tuple[int, int]
BadRows = list[tuple[int, str]]  # the line of each, and the cause

GOALS = re.compile(r"'?\+?(\d{1,9}(?:[.,．]\d+)?(?:[eE]\+?0?\d)?)")  # 10, 10.0, 1.0E+01
SCORE = re.compile(r"""['=("]*(\d{1,9})\s*[-–—−:/－：,]\s*(\d{1,9})[")]*""")
# Several scores, all written alike: 14/7 12:05 is a date and a time.
_GAMES = re.compile(
    "|".join(
        rf"[('\"]?{game}(?:(?:[\s,;/|&+()]|and)+{game}){{1,20}}[)\".,;]?"
        for game in (rf"\d{{1,3}} ?{dash} ?\d{{1,3}}" for dash in ("[-–—−]", ":", "/"))
    )
)
# A side's share of the win, alone or as in chess: 1, 0.5, 0-1.
_SHARE = r"['+]?(?:([01])(?:[.,]0+)?(?:[eE]\+?0+)?|0?[.,]50*|5[.,0]*[eE]-0?1|½|1/2)"
SHARE = re.compile(rf"{_SHARE}(?:\s*[-–:]\s*{_SHARE})?")
SPREADSHEET_ERROR = re.compile(r"#(?:REF|VALUE|DIV/0|NULL|NUM|SPILL|ERROR)!|#NAME\?")

# As programs write an empty cell. Case matters, because Nan and Na are people.
_NOBODY = {
    *("", "-", "--", "–", "—", "n/a", "N/A", "#N/A", "NA"),
    *("NaN", "nan", "None", "none", "NULL", "null", "\\N"),
}
# What is left of "Ann & Bo" when a name is missing.
HALF_A_SIDE = re.compile(r"^[&/]|^\+(?:\s|$)|[&/]$|(?<!\+)\+$|(?i:\s(?:and|og|och|und)$)")
RATING = re.compile(r"(\d[.,'’\s]?\d{3}|\d{3})(?:[.,](\d+))?")  # 980, 1310,5 and 1,310.5


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str  # the workbook's name for the sheet, or empty for a text file
    form: str  # how it was read, for the preview
    rows: list[Row]  # none is empty
    is_split_at_spaces: bool = False  # nothing else set its columns apart
    guessed_encoding: str = ""  # empty for Unicode, and where one was given


def check_length(rows: int, most_rows: int) -> None:
    if rows > most_rows + ROOM_FOR_TITLES:
        raise too_long(most_rows, "rows")


def too_long(most: int, things: str) -> Refusal:
    return Refusal(f"The file has over {most:,} {things}. Split it, and import each part.")


def column_letter(column: int) -> str:
    """A column's letter in a spreadsheet: A for 0, Z for 25, AA for 26."""
    rounds, place = divmod(column, 26)
    letter = chr(ord("A") + place)
    return column_letter(rounds - 1) + letter if rounds else letter


def read_goals(cell: str) -> int:
    found = GOALS.fullmatch(cell)
    if found and (goals := float(re.sub("[,．]", ".", found[1]))).is_integer():
        return int(goals)
    raise Refusal(f"“{cell[:40]}” is not a number of goals." if cell else "A score is missing.")


def is_scores(cell: str) -> bool:
    """Whether a cell holds a score such as 10-7, or several."""
    return bool(SCORE.fullmatch(cell) or _GAMES.fullmatch(cell))


def holds_scores(cell: str) -> bool:
    """Whether a cell holds a score, rather than one side's goals written as 10,0."""
    return is_scores(cell) and not re.fullmatch(r"\d+,0+", cell)


def read_scores(cell: str) -> list[Score]:
    """The score of each game in a cell."""
    if not _GAMES.fullmatch(cell):
        return [_read_score(cell)]
    numbers = list(map(int, re.findall(r"\d+", cell)))
    first, *rest = zip(numbers[::2], numbers[1::2], strict=True)
    if len(rest) > 1 and first == games_won(rest):  # 2-0 (10-4, 10-7)
        return rest
    if cell.find("(") > 0 and not cell.startswith("("):  # perhaps the score at half time
        raise Refusal(f"I can't tell which scores in “{cell[:40]}” are games.")
    return [first, *rest]


def _read_score(cell: str) -> tuple[int, int]:
    if found := SCORE.fullmatch(cell):
        return int(found[1]), int(found[2])
    if re.match(r"\d{4}-\d\d-\d\d|\d+-[A-Za-z]{3}|\d\d:\d\d:\d\d", cell):
        raise Refusal(f"The score is “{cell[:40]}”: a spreadsheet took it for a date or a time.")
    raise Refusal(
        f"“{cell[:40]}” is not a score such as 10-7." if cell else "The score is missing."
    )


def read_share(cell: str) -> float:
    if not (found := SHARE.fullmatch(cell)):
        raise Refusal(f"“{cell[:40]}” is not 1 for a win, 0.5 for a draw or 0 for a loss.")
    own, other = found.groups()  # each is 1, 0, or None for a half
    if own is None or own == other:
        return 0.5
    return float(own)


def is_nobody(cell: str) -> bool:
    return tidy(cell) in _NOBODY
