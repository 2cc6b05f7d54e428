"""Telling a mended version of an earlier sheet from another sheet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import datetime
from functools import cache

from bot.sheets.likeness import Run
from bot.sheets.lines import Key, Line, Stored


def _result(line: Line) -> Hashable:
    return line.result


def _meeting(line: Line) -> Hashable:
    return line.minute, line.second, line.sides


def _timed_score(line: Line) -> Hashable:
    return line.minute, line.score


# What a sheet keeps, row by row, when its dates, its winners or its names are mended.
_WHAT_STAYS: list[Key] = [
    _result,
    lambda line: (line.sides, line.score),
    lambda line: line.score,
]


def sheets_of(
    rows: Sequence[Line], stored: Sequence[Stored], same: Collection[int], *, is_undated: bool
) -> list[int]:
    """The sheets imported earlier that this file is a version of.

    `same` has the numbers of the matches that it repeats exactly.
    """
    sheets: dict[int, list[Stored]] = defaultdict(list)
    for match in stored:
        if match.sheet:
            sheets[match.sheet].append(match)

    @cache
    def run(key: Key) -> Run:
        return Run([key(row) for row in rows])

    def is_a_version(matches: list[Stored]) -> bool:
        half = min(len(rows), len(matches)) / 2
        if sum(match.number in same for match in matches) >= half:
            return True
        lines = sorted((match.versions[0] for match in matches), key=_in_order(is_undated))

        def theirs(key: Key) -> list[Hashable]:
            return [key(line) for line in lines]

        if not is_undated:
            if len(lines) == 1:  # a row that differs from a lone one is just another match
                return False
            if run(_meeting).overlap(theirs(_meeting)) >= half:
                return True
            if _has_the_same_times(rows, lines):
                return True
            if run(_timed_score).is_a_reordering_of(theirs(_timed_score)):
                return True
        results = theirs(_result)
        if run(_result).is_a_reordering_of(results) or run(_result).is_aligned_with(results):
            return True
        return any(run(key).surely_follows(theirs(key)) for key in _WHAT_STAYS)

    return [sheet for sheet, matches in sheets.items() if is_a_version(matches)]


def _has_the_same_times(rows: Sequence[Line], lines: Sequence[Line]) -> bool:
    """As a sheet has that was first read with the wrong columns."""
    if len(rows) != len(lines):
        return False
    times = [line.minute for line in lines]
    return len(set(times)) > 2 and times == [row.minute for row in rows]


def _in_order(is_undated: bool) -> Callable[[Line], tuple[datetime, int] | int]:
    """A sort key that puts stored lines in the order that a file's rows are in."""
    return lambda line: 0 if is_undated else (line.minute, line.second)
