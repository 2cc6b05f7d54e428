"""The process that reads a workbook: the file on stdin, and its sheets or a refusal on stdout.

Calamine makes room for every cell up to the farthest, and aborts the process when it can't. Only
a process of its own can be given a limit and be outlived, whatever the format or the file claims.
"""

import io
import json
import os
import sys
from datetime import datetime, time, timedelta

from python_calamine import CalamineSheet, CalamineWorkbook

from bot.base.refusal import Refusal
from bot.replies.text import listing
from bot.sheets.table import Row, check_length
from rating.match import fold

_MAX_COLUMNS = 256  # or one stray cell would pad every row out to its column


def main(memory: int, sheet: str, most_rows: int) -> None:
    if sys.platform == "linux":  # other systems don't enforce it
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        names = _wanted(book.sheet_names, sheet)
        print(json.dumps({name: _rows(book.get_sheet_by_name(name), most_rows) for name in names}))
    except Refusal as refusal:
        print(json.dumps(refusal.cause))
    except MemoryError:
        os.abort()  # as calamine does


def _wanted(names: list[str], sheet: str) -> list[str]:
    wanted = [name for name in names if not sheet or fold(name) == fold(sheet)]
    if not wanted and sheet.isdecimal():
        wanted = names[int(sheet) - 1 : int(sheet)]
    if not wanted:
        raise Refusal(f"--sheet: there is no sheet {sheet}. The sheets are {listing(names)}.")
    return wanted


def _rows(sheet: CalamineSheet, most_rows: int) -> list[Row]:
    if sheet.start is None:
        return []
    margin = [""] * sheet.start[1]  # iter_rows keeps empty rows above, but not columns to the left
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            texts = [_text(c) if c != "" else "" for c in [*margin, *cells][:_MAX_COLUMNS]]
            if any(texts):
                rows.append(Row(line, texts))
            check_length(len(rows), most_rows)
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    # A workbook has no way to say that a time has no seconds, or a date no time.
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, datetime | time) and not (cell.second or cell.microsecond):
        return cell.isoformat(timespec="minutes")
    if isinstance(cell, timedelta):
        return f"a duration, {cell}"
    return str(cell).strip()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
