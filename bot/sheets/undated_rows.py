"""Finding an earlier import's run of rows in a file that has no dates to tell them by."""

from collections.abc import Hashable, Sequence
from itertools import product

Results = Sequence[Hashable]

# How far to look, in the run and in the file, for the place where they agree again. Nearest first.
_SKIPS = sorted(product(range(12), repeat=2), key=lambda skip: (max(skip), sum(skip)))
_ROWS_PER_BREAK = 3  # rows that agree by chance rarely do so for this long
_OPENING = 8


def repeated(run: Results, rows: Results) -> set[int]:
    """The places in `rows` that repeat `run`. The file may have grown, or been cut or mended."""
    starts = {
        (0, 0),
        (0, max(len(rows) - len(run), 0)),  # new rows were added at the top
        (0, _opening_of(run, within=rows)),
        (_opening_of(rows, within=run), 0),
    }
    return max((_follow(run, rows, *start) for start in sorted(starts)), key=len)


def _opening_of(part: Results, *, within: Results) -> int:
    opening = part[:_OPENING]
    places = range(len(within) if len(opening) >= _ROWS_PER_BREAK else 0)
    return next((at for at in places if within[at : at + len(opening)] == opening), 0)


def _follow(run: Results, rows: Results, in_run: int, in_rows: int) -> set[int]:
    """The rows that agree from here on, or none if that could be chance."""
    same, breaks = set(), 0
    while in_run < len(run) and in_rows < len(rows):
        breaks += run[in_run] != rows[in_rows]
        ahead = ((in_run + a, in_rows + b) for a, b in _SKIPS)
        agreeing = (
            (a, b) for a, b in ahead if a < len(run) and b < len(rows) and run[a] == rows[b]
        )
        if not (place := next(agreeing, None)):
            break
        same.add(place[1])
        in_run, in_rows = place[0] + 1, place[1] + 1
    is_whole = len(same) == len(run) and breaks <= len(run) // 2
    return same if is_whole or len(same) >= max(_ROWS_PER_BREAK * breaks, 2) else set()
