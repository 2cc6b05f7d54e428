"""Comparing a file with what is stored: which rows are the same, changed, new or gone. No I/O.

Each stored match accounts for one row at most, so identical rows are rematches.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.sheets.likeness import Run
from rating.twins import is_same_game

Seats = tuple[int, ...]  # a side, as its players' ids in order


class Line(NamedTuple):
    """A row or a stored match, in a form that does not depend on how it was written."""

    minute: datetime  # on the wall clock; noon for a bare date
    second: int
    sides: tuple[Seats, Seats]  # in order
    goals: tuple[int, int]  # of those sides

    @property
    def result(self) -> Hashable:
        return self.sides, self.goals

    @property
    def score(self) -> tuple[int, int]:
        """Whoever won."""
        return max(self.goals), min(self.goals)


class Stored(NamedTuple):
    number: int
    sheet: int | None  # None if it was reported rather than imported
    is_undated: bool
    versions: list[Line]  # as it was entered first, and as it is now last
    is_corrected: bool  # a person has undone or edited it
    is_undone: bool


@dataclass
class Comparison:
    """Rows go by their places in the file."""

    same: dict[int, Stored] = field(default_factory=dict)
    changed: dict[int, Stored] = field(default_factory=dict)
    gone: list[Stored] = field(default_factory=list)
    sheets: list[int] = field(default_factory=list)  # those that the file is a version of


Key = Callable[[Line], Hashable]


def compare(
    rows: Sequence[Line], stored: Sequence[Stored], zone: ZoneInfo, *, is_undated: bool
) -> Comparison:
    pairing = _Pairing(rows)
    found = Comparison()
    if not is_undated:
        found.same |= pairing.pair(stored, lambda line: line)
        found.same |= pairing.pair(stored, _to_the_minute, _lacks_seconds)
    found.sheets = _sheets_of(rows, stored, found, is_undated=is_undated)
    earlier = [match for match in stored if match.sheet in found.sheets]
    if is_undated:
        undated = [match for match in earlier if match.is_undated]
        found.same |= pairing.pair(undated, lambda line: line.result)
    else:
        found.same |= _twins(pairing, stored, zone)

    for key, is_sure in _ways_to_change(is_undated=is_undated):
        # A row that is paired with a corrected match is dropped, so that must not be chance.
        spares_corrected = bool(found.same) and not is_sure
        candidates = [match for match in earlier if not (match.is_corrected and spares_corrected)]
        found.changed |= pairing.pair(candidates, key)
    found.gone = [match for match in pairing.unpaired(earlier) if not match.is_corrected]
    return found


class _Pairing:
    """Pairs rows with stored matches, each once."""

    def __init__(self, rows: Sequence[Line]) -> None:
        self._rows = dict(enumerate(rows))
        self._taken: set[int] = set()

    def unpaired(self, stored: Iterable[Stored]) -> list[Stored]:
        return [match for match in stored if match.number not in self._taken]

    def pair(
        self,
        stored: Iterable[Stored],
        key: Key,
        fits: Callable[[Line, Line], bool] = lambda *_: True,
    ) -> dict[int, Stored]:
        """Give each row that is left the first match left with a version of the same key."""
        if not self._rows:
            return {}
        by_key: dict[Hashable, deque[tuple[Stored, Line]]] = defaultdict(deque)
        for match in self.unpaired(stored):
            for version in match.versions:
                by_key[key(version)].append((match, version))
        pairs = {}
        for place, row in self._rows.items() if by_key else ():
            candidates = by_key.get(key(row))
            while candidates and candidates[0][0].number in self._taken:
                candidates.popleft()
            for match, version in candidates or ():
                if match.number not in self._taken and fits(row, version):
                    self._taken.add(match.number)
                    pairs[place] = match
                    break
        for place in pairs:
            del self._rows[place]
        return pairs


def _to_the_minute(line: Line) -> Hashable:
    return line.minute, line.result


def _lacks_seconds(row: Line, version: Line) -> bool:
    """Saving a sheet again can drop them."""
    return not (row.second and version.second)


def _twins(pairing: _Pairing, stored: Sequence[Stored], zone: ZoneInfo) -> dict[int, Stored]:
    """The rows that were reported in Slack as well."""

    def is_twin(row: Line, report: Line) -> bool:
        return is_same_game(
            row.minute.replace(tzinfo=zone), report.minute.replace(tzinfo=zone), zone
        )

    reported = [match for match in stored if match.sheet is None and not match.is_undone]
    return pairing.pair(reported, lambda line: (line.minute.date(), line.result), is_twin)


def _ways_to_change(*, is_undated: bool) -> list[tuple[Key, bool]]:
    """What stays the same when a row is mended, likeliest first, and whether that is sure."""

    def when(line: Line) -> Hashable:
        return None if is_undated else line.minute

    return [
        (lambda line: (when(line), line.sides, line.score), True),  # the winner
        (lambda line: (when(line), line.sides), not is_undated),  # the score
        (lambda line: (when(line), _winners(line), line.score), True),  # the losers' names
        (lambda line: (when(line), _losers(line), line.score), True),  # the winners' names
        (lambda line: line.result, False),  # the date
        (lambda line: (when(line), line.score), False),  # names on both sides
        (when, False),
    ]


def _winners(line: Line) -> Seats:
    return line.sides[0] if line.goals[0] >= line.goals[1] else line.sides[1]


def _losers(line: Line) -> Seats:
    return line.sides[1] if line.goals[0] >= line.goals[1] else line.sides[0]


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


def _sheets_of(
    rows: Sequence[Line], stored: Sequence[Stored], found: Comparison, *, is_undated: bool
) -> list[int]:
    """The sheets imported earlier that this file is a version of."""
    sheets: dict[int, list[Stored]] = defaultdict(list)
    for match in stored:
        if match.sheet:
            sheets[match.sheet].append(match)
    same = {match.number for match in found.same.values()}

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
