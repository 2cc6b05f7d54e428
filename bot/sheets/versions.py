"""Telling a mended version of an earlier sheet from another sheet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import datetime
from functools import cache

from bot.sheets.likeness import Pair, Run, are_of_a_size, share_beyond_chance
from bot.sheets.lines import Key, Line, Stored
from rating.calendar import NOON


def sheets_of(
    rows: Sequence[Line], stored: Sequence[Stored], same: Collection[int], *, is_undated: bool
) -> list[int]:
    """The sheets imported earlier that this file is a version of.

    `same` has the numbers of the matches that it repeats exactly.
    """
    file = _File(rows)

    def is_a_version(matches: list[Stored]) -> bool:
        if file.is_half_of(matches, sum(match.number in same for match in matches)):
            return True
        lines = [match.versions[0] for match in matches]
        if is_undated:
            return file.has_the_results_of(lines)
        lines.sort(key=_moment)
        if len(lines) == 1:
            return file.has_the_time_of(lines[0])
        return file.has_the_times_of(lines) or file.has_the_results_of(lines)

    return [sheet for sheet, matches in _by_sheet(stored).items() if is_a_version(matches)]


def doubtful_sheets_of(rows: Sequence[Line], stored: Sequence[Stored]) -> list[int]:
    """The sheets whose results an undated file repeats, whether or not by chance."""
    results = Run([row.result for row in rows])
    return [
        sheet
        for sheet, matches in _by_sheet(stored).items()
        if results.is_a_reordering_of([match.versions[0].result for match in matches])
    ]


def _by_sheet(stored: Sequence[Stored]) -> dict[int, list[Stored]]:
    sheets: dict[int, list[Stored]] = defaultdict(list)
    for match in stored:
        if match.sheet:
            sheets[match.sheet].append(match)
    return sheets


class _File:
    """What a file may still share with a sheet, after it has been mended."""

    def __init__(self, rows: Sequence[Line]) -> None:
        self._rows = rows
        self._run = cache(lambda key: Run([key(row) for row in rows]))
        self._pairs = cache(lambda key: [key(row) for row in rows])

    def is_half_of(self, theirs: Collection[object], shared: int) -> bool:
        """Whether so many rows are half of the file or of the sheet."""
        return 2 * shared >= min(len(self._rows), len(theirs))

    def has_the_time_of(self, lone: Line) -> bool:
        """A row that differs from a lone one is another match, unless both have one time of day."""
        return lone.minute.time() != NOON and self._shares_half([lone], _meeting)

    def has_the_times_of(self, lines: Sequence[Line]) -> bool:
        to_the_second = [_moment(line) for line in lines if line.second]
        return (
            self._shares_half(lines, _meeting)
            or self.is_half_of(lines, self._run(_moment).overlap(to_the_second))
            or self._has_every_time_of(lines)
            or self._is_a_reordering_of(lines, _timed_score)
            or self._shares_beyond_chance(lines, _timed_score)
            or self._shares_beyond_chance(lines, _dated_score)
        )

    def has_the_results_of(self, lines: Sequence[Line]) -> bool:
        # A long file has every result of a few players, so it says nothing of a short one.
        is_of_a_size = are_of_a_size(len(self._rows), len(lines))
        return (
            self._is_a_reordering_of(lines, _result)
            or self._run(_result).is_aligned_with([_result(line) for line in lines])
            or any(self._follows(lines, key) for key in (_result, _sides_and_score, _score))
            or (is_of_a_size and self._shares_beyond_chance(lines, _sides_and_score))
        )

    def _has_every_time_of(self, lines: Sequence[Line]) -> bool:
        """As a sheet has that was first read with the wrong columns."""
        if len(self._rows) != len(lines):
            return False
        times = [line.minute for line in lines]
        return len(set(times)) > 2 and times == [row.minute for row in self._rows]

    def _shares_half(self, lines: Sequence[Line], key: Key) -> bool:
        return self.is_half_of(lines, self._run(key).overlap([key(line) for line in lines]))

    def _is_a_reordering_of(self, lines: Sequence[Line], key: Key) -> bool:
        return self._run(key).is_surely_a_reordering_of([key(line) for line in lines])

    def _follows(self, lines: Sequence[Line], key: Key) -> bool:
        return self._run(key).surely_follows([key(line) for line in lines])

    def _shares_beyond_chance(self, lines: Sequence[Line], key: Callable[[Line], Pair]) -> bool:
        return share_beyond_chance(self._pairs(key), [key(line) for line in lines])


def _moment(line: Line) -> tuple[datetime, int]:
    return line.minute, line.second


def _meeting(line: Line) -> Hashable:
    return line.minute, line.second, line.sides


def _result(line: Line) -> Hashable:
    return line.result


def _score(line: Line) -> Hashable:
    return line.score


def _timed_score(line: Line) -> Pair:
    return line.minute, line.score


def _dated_score(line: Line) -> Pair:
    return line.minute.date(), line.score


def _sides_and_score(line: Line) -> Pair:
    return line.sides, line.score
