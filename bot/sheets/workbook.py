"""Excel and OpenDocument workbooks, read within a limit on memory."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator

from bot.base.refusal import Refusal
from bot.sheets.table import CHUNK_BYTES, MAX_UNPACKED_BYTES, Row, Table, check_length

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError
# Filled cells take room in the file too, so they earn their memory. Empty ones don't.
_MEMORY = 350_000_000
_MEMORY_PER_BYTE = 6
_SHEET_FILE = re.compile(r"xl/worksheets/[^/]+\.xml|content\.xml")
_ROW_END = re.compile(rb"</(?:\w+:)?(?:table-)?row>")
_VALUE = re.compile(rb">([^<\s][^<]*)</(?:\w+:)?[vtp]>")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, sheet: str | None, most_rows: int) -> list[Table]:
    memory = _MEMORY + _MEMORY_PER_BYTE * _checked_size(data, sheet, most_rows)
    arguments = str(memory), sheet or "", str(most_rows)
    done = subprocess.run(
        [sys.executable, "-P", "-m", "bot.sheets.workbook_process", *arguments],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    if done.returncode == -signal.SIGABRT:
        raise Refusal(
            "A sheet reaches too far to read, probably because of a stray cell (Ctrl+End goes to "
            "the last). Delete it, choose another sheet with --sheet, or copy the matches to a "
            "new file."
        )
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        # Calamine turns down a huge OpenDocument sheet in the same words as a damaged one.
        raise Refusal(
            "The workbook is damaged, has a password, or has a stray cell very far from the rest "
            f"({last_line.split(': ', 1)[-1]})."
        )
    sheets = json.loads(done.stdout)
    if isinstance(sheets, str):
        raise Refusal(sheets)
    return [
        Table(name, f"a workbook, sheet {name}", [Row(*row) for row in rows])
        for name, rows in sheets.items()
    ]


def _checked_size(data: bytes, sheet: str | None, most_rows: int) -> int:
    """The unpacked size of a workbook that is whole, and within the limits."""
    if not data.startswith(_ZIP):
        return len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size <= MAX_UNPACKED_BYTES:
                _check_lengths(archive, sheet, most_rows)
            if size <= MAX_UNPACKED_BYTES and (broken := archive.testzip()):
                raise zipfile.BadZipFile(f"{broken} is corrupt")
    except _DAMAGE as error:
        raise Refusal(f"The workbook is damaged, or has a password ({error}).") from error
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the sheet of matches as CSV."
        )
    return size


def _check_lengths(archive: zipfile.ZipFile, sheet: str | None, most_rows: int) -> None:
    """Counts rows as they unpack: calamine loads a whole sheet before it gives the first."""
    names = list(filter(_SHEET_FILE.fullmatch, archive.namelist()))
    if sheet and names != ["xl/worksheets/sheet1.xml"]:  # the long one may not be the one chosen
        return
    for name in names:
        # Most sheets are short even with their empty rows, and that is much quicker to tell.
        if sum(chunk.count(b"row>") for chunk in _chunks(archive, name)) <= most_rows:
            continue
        rows = 0
        for chunk in _chunks(archive, name):
            # A row of empty text repeats one value: that text's number in the workbook.
            rows += sum(len(set(_VALUE.findall(row))) > 1 for row in _ROW_END.split(chunk))
            check_length(rows, most_rows)


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        while chunk := member.read(CHUNK_BYTES):
            yield chunk
