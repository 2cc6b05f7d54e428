"""Excel and OpenDocument workbooks."""

import io
import zipfile
from contextlib import suppress
from datetime import datetime, time, timedelta

from python_calamine import CalamineSheet, CalamineWorkbook

from bot.base.refusal import Refusal, Unclear
from bot.importing.sheets.table import MAX_UNPACKED_BYTES, Row, Table, check_length
from bot.replies.text import listing
from rating.match import fold

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# Filled cells take room in the file too, so they earn their memory. Empty ones don't.
_MEMORY = 350_000_000
_MEMORY_PER_BYTE = 6
_MAX_COLUMNS = 256  # or one stray cell would pad every row out to its column


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def unpacked_size(data: bytes) -> int:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())
    return len(data)


def memory_for(data: bytes) -> int:
    """How many bytes of memory a workbook may take to read."""
    size = unpacked_size(data)
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the sheet of matches as CSV."
        )
    return _MEMORY + _MEMORY_PER_BYTE * size


def read_workbook(data: bytes, sheet: str | None, most_rows: int) -> list[Table]:
    """Read the chosen sheet, or else all. This may abort the process: use the sandbox."""
    try:
        if data.startswith(_ZIP) and (broken := zipfile.ZipFile(io.BytesIO(data)).testzip()):
            raise zipfile.BadZipFile(f"{broken} is corrupt")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            Table(name, f"a workbook, sheet {name}", _rows(book.get_sheet_by_name(name), most_rows))
            for name in _wanted(book.sheet_names, sheet or "")
        ]
    except (Refusal, MemoryError):
        raise
    except BaseException as error:  # calamine's panics are no `Exception`
        # It turns down a huge OpenDocument sheet in the same words as a damaged one.
        raise Refusal(
            "The workbook is damaged, has a password, or has a stray cell very far from the rest "
            f"({error})."
        ) from None


def _wanted(names: list[str], sheet: str) -> list[str]:
    wanted = [name for name in names if not sheet or fold(name) == fold(sheet)]
    if not wanted and sheet.isdecimal():
        wanted = names[int(sheet) - 1 : int(sheet)]
    if not wanted:
        raise Unclear(f"There is no sheet {sheet}.", f"Choose among {listing(names)}")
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
