"""Excel and OpenDocument workbooks, read within a limit on memory."""

import io
import json
import os
import signal
import subprocess
import sys
import zipfile
import zlib

from bot.base.refusal import Refusal
from bot.sheets.table import MAX_UNPACKED_BYTES, Row, Table

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError
# Filled cells take room in the file too, so they earn their memory. Empty ones don't.
_MEMORY = 350_000_000
_MEMORY_PER_BYTE = 6


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, sheet: str | None) -> list[Table]:
    memory = _MEMORY + _MEMORY_PER_BYTE * _unpacked_size(data)
    done = subprocess.run(
        [sys.executable, "-P", "-m", "bot.sheets.workbook_process", str(memory), sheet or ""],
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


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(_ZIP):
        return len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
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
