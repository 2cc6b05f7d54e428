"""Reading the flags that name columns, such as --side-a."""

import re
from dataclasses import dataclass

from bot.base.refusal import Refusal
from bot.replies.text import listing
from bot.sheets.cells import GOALS
from bot.sheets.dates import is_a_date
from bot.sheets.layout import Source
from bot.sheets.layout_advice import COLUMNS_SHOWN, brief
from bot.sheets.recognition import Columns
from bot.sheets.table import Row, column_letter, column_number
from rating.match import fold


@dataclass(frozen=True)
class FlagReader:
    """Turns a flag's text into the columns, or the fixed value, that it names."""

    header: Row | None
    width: int

    def columns(self, flag: str, text: str) -> Columns:
        is_one_heading = self.header and _position(self.header, text) is not None
        names = [text] if is_one_heading else text.split(",")
        return tuple(_column(flag, name.strip(), self.header, self.width) for name in names)

    def scores(self, flag: str, text: str) -> tuple[Source, ...]:
        return (text,) if GOALS.fullmatch(text) else self.columns(flag, text)

    def when(self, text: str) -> tuple[Source, ...]:
        return (text,) if is_a_date(text) else self.columns("--date", text)[:2]


def _position(header: Row, name: str) -> int | None:
    found = [
        number for number, cell in enumerate(header.cells) if cell and fold(cell) == fold(name)
    ]
    if len(found) > 1:
        letters = listing(list(map(column_letter, found)))
        raise Refusal(f"Columns {letters} are each called {name}. Name the one you mean by letter.")
    return found[0] if found else None


def _column(flag: str, name: str, header: Row | None, width: int) -> int:
    if header and (position := _position(header, name)) is not None:
        return position
    if re.fullmatch("[A-Za-z]{1,2}", name) and column_number(name) < width:
        return column_number(name)
    headings = [brief(cell) for cell in header.cells if cell] if header else []
    names = listing(headings, COLUMNS_SHOWN) or f"A to {column_letter(width - 1)}"
    raise Refusal(f"{flag}: there is no column “{name}”. The columns are {names}.")
