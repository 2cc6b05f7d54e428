"""A file that was sent to the bot, read in a process of its own so that no file can harm it."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal
from bot.base.reply import Outline
from bot.sheets.layout import Hints
from bot.sheets.rows import Found

TOO_MUCH = (
    "The file takes too much time or memory to read. Save only the sheet of matches as CSV, and "
    "send me that."
)


@dataclass(frozen=True)
class Order:
    """What the process is asked to do."""

    hints: Hints
    zone: ZoneInfo
    now: datetime
    seconds: float
    wants_outline: bool  # rather than matches


@dataclass(frozen=True)
class Sheet:
    """What came of reading a file."""

    name: str = ""
    problem: str = ""  # why it could not be read
    outline: Outline | None = None
    description: Sequence[str] = ()
    found: Sequence[Found] = ()
    bad: Sequence[tuple[int, str]] = ()
    is_undated: bool = False
    is_one_sided: bool = False


def read_apart(content: bytes, order: Order) -> Sheet:
    with tempfile.TemporaryDirectory(prefix="foosking-") as folder:
        path = Path(folder, "sheet")
        path.write_bytes(content)
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", "bot.sheets.upload_process", path],
                input=pickle.dumps(order),
                capture_output=True,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                timeout=order.seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Refusal(TOO_MUCH) from None
    if done.returncode < 0:  # a limit ended it
        raise Refusal(TOO_MUCH)
    if done.returncode:
        raise RuntimeError(f"The reader failed:\n{done.stderr.decode(errors='replace')}")
    sheet: Sheet = pickle.loads(done.stdout)
    return sheet
