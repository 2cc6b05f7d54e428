"""The process that reads a file that was sent: an `Order` on stdin, and a `Sheet` on stdout."""

import gc
import math
import os
import pickle
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from bot.base.refusal import Refusal
from bot.replies.errors import cause
from bot.sheets import preview
from bot.sheets.outline import outline_of
from bot.sheets.reading import read_file
from bot.sheets.upload import TOO_MUCH, Order, Sheet
from rating.errors import Refused

MOST_ROWS = 50_000
_MEMORY = 1_000_000_000
_MOST_UNPACKED_BYTES = 100_000_000  # the process for a larger workbook would want over `_MEMORY`


def main(path: Path) -> None:
    order: Order = pickle.load(sys.stdin.buffer)
    _limit(order.seconds)
    gc.disable()  # it would scan the growing list of rows again and again, and free nothing
    try:
        sheet = _read(path, order)
    except Refused as refusal:
        sheet = Sheet(problem=cause(refusal))
    except MemoryError:
        os.abort()
    pickle.dump(sheet, sys.stdout.buffer)


def _limit(seconds: float) -> None:
    """A workbook's process inherits these, so it ends even if this one is killed."""
    if sys.platform == "linux":  # other systems don't enforce them
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds), math.ceil(seconds)))


def _read(path: Path, order: Order) -> Sheet:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise Refusal(TOO_MUCH)
    if order.wants_outline:
        return Sheet(outline=outline_of(path.read_bytes(), order.hints, MOST_ROWS))
    reading = read_file(path, order.hints, order.zone, order.now, most_rows=MOST_ROWS)
    return Sheet(
        description=preview.describe(reading, order.zone),
        found=reading.found,
        bad=reading.bad,
        is_undated=reading.layout.is_undated,
        is_one_sided=reading.is_one_sided,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
