"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from datetime import datetime, time, timedelta

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from bot.refusal import Refusal
from bot.sheets.table import MAX_UNPACKED_BYTES, Row, Table, check_length, column_number
from rating.match import fold

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError
_MAX_CELLS = 50_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, sheet: str | None) -> list[Table]:
    try:
        if data.startswith(_ZIP):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        wanted = [name for name in names if sheet is None or fold(name) == fold(sheet)]
        if sheet and not wanted and sheet.isdecimal():
            wanted = names[int(sheet) - 1 : int(sheet)]
        if not wanted:
            raise Refusal(
                f"--sheet: there is no sheet {sheet}. The sheets are: {', '.join(names)}."
            )
        return [_table(book.get_sheet_by_name(name)) for name in wanted]
    except _DAMAGE as error:
        raise Refusal(f"The workbook is damaged, or has a password ({error}).") from error


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Save the sheet of matches as CSV."
            )
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', member.read(4096))
            # The reader makes room for every cell up to the farthest, even if that one is a stray.
            if corner and (column_number(corner[1].decode()) + 1) * int(corner[2]) > _MAX_CELLS:
                raise Refusal(
                    f"A sheet reaches to cell {corner[1].decode()}{int(corner[2])}, which is too "
                    "far. Save the sheet of matches as CSV."
                )


def _table(sheet: CalamineSheet) -> Table:
    check_length(sheet.height)
    rows = (
        Row(line, [_text(cell) for cell in cells])
        for line, cells in enumerate(sheet.to_python(skip_empty_area=False), 1)
    )
    return Table(sheet.name, f"a workbook, sheet {sheet.name}", [r for r in rows if any(r.cells)])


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
