"""Comparing a file with the log, exactly: which rows are the same, new or missing. No I/O.

Each stored match accounts for one row at most, so identical rows are rematches.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.importing.model import Import
from bot.importing.store import StoredMatch
from bot.importing.twins.same_game import is_same_game

WALL_CLOCK = ZoneInfo("UTC")  # rows share one zone, so that equal clock times are equal


class ComparableRow(NamedTuple):
    """A row or a stored match, in a form that does not depend on how it was written."""

    minute: datetime | None  # on the wall clock; noon for a bare date, and None for a fixed one
    sides: Hashable
    goals: tuple[int, ...]
    second: int = 0

    @property
    def day(self) -> Hashable:
        return self.minute and self.minute.date()

    @property
    def undated(self) -> "ComparableRow":
        return ComparableRow(None, self.sides, self.goals)


class Stored(NamedTuple):
    """A match of the log, ready to be compared with a file."""

    match: StoredMatch
    origin: Import | None  # None if it was reported
    versions: list[ComparableRow]  # every row that stands for it; the last is what it says now


@dataclass(frozen=True)
class Comparison:
    """How a file differs from the log. A row is known by its place in the file."""

    sheets: list[int]  # those of which the file may be a version, likeliest first
    same: dict[int, Stored]
    missing: list[Stored]
    changed: dict[int, Stored]  # the new rows that a replacement takes for missing ones


_ROW = attrgetter("minute", "sides", "goals")
_RESULT = attrgetter("sides", "goals")
# What a mended row may still share with its match. The first that fits decides.
_UNCHANGED: Sequence[Callable[[ComparableRow], Hashable]] = (
    attrgetter("minute", "sides"),
    lambda row: (row.minute, *sorted(row.goals)),
    _RESULT,
    attrgetter("minute"),
)


def compare(
    rows: Sequence[ComparableRow], stored: Iterable[Stored], *, is_undated: bool
) -> Comparison:
    by_sheet: dict[int, list[Stored]] = defaultdict(list)
    reported = {}
    # Of two identical matches, the corrected one is the one whose row has been mended or deleted.
    for one in sorted(stored, key=attrgetter("match.is_corrected")):
        if one.origin:
            by_sheet[one.origin.sheet].append(one)
        elif not one.match.is_undone:
            reported[one.match.number] = one
    sheets = _sharing_rows(rows, by_sheet, is_undated=is_undated) or _sharing_days_or_results(
        rows, by_sheet
    )
    imported = {one.match.number: one for sheet in sheets for one in by_sheet[sheet]}

    left = dict(enumerate(rows))
    same = _pair(left, imported, lambda row: row)
    same |= _pair(left, imported, _ROW, _lacks_seconds)
    if same:  # a sheet whose rows a likelier one accounts for is another sheet
        paired = {one.origin.sheet for one in same.values() if one.origin}
        sheets = [sheet for sheet in sheets if sheet in paired]
    same |= _pair(left, reported, attrgetter("day", "sides", "goals"), _is_twin)

    earlier = [one for sheet in sheets for one in by_sheet[sheet] if not one.match.is_dropped]
    earlier.sort(key=attrgetter("match.number"))
    missing = {one.match.number: one for one in earlier if one.match.number in imported}
    found = Comparison(sheets, same, list(missing.values()), {})
    for key in _UNCHANGED:
        found.changed.update(_pair(left, missing, key))
    # An edited match is never removed, so it would stand beside its own row.
    edited = {number: one for number, one in missing.items() if one.match.is_edited}
    found.changed.update(_pair(left, edited, attrgetter("sides")))
    return found


def _sharing_rows(
    rows: Sequence[ComparableRow], by_sheet: dict[int, list[Stored]], *, is_undated: bool
) -> list[int]:
    """The sheets that have rows of the file, those with most first."""
    in_file = set(map(_ROW, rows))
    shared = {
        sheet: sum(not in_file.isdisjoint(map(_ROW, one.versions)) for one in matches)
        for sheet, matches in by_sheet.items()
    }
    ranked = sorted(
        filter(shared.get, shared), key=lambda sheet: (-shared[sheet], len(by_sheet[sheet]))
    )
    if is_undated:  # a bare result recurs in any season, so the others count only as a whole
        ranked[1:] = [sheet for sheet in ranked[1:] if shared[sheet] == len(by_sheet[sheet])]
    return ranked


def _sharing_days_or_results(
    rows: Sequence[ComparableRow], by_sheet: dict[int, list[Stored]]
) -> list[int]:
    """The sheets that share a day with the file, or differ from it in their dates alone."""
    days = {row.day for row in rows}
    results = Counter(map(_RESULT, rows))
    return [
        sheet
        for sheet, matches in by_sheet.items()
        if any(version.day in days for one in matches for version in one.versions)
        or Counter(_RESULT(one.versions[0]) for one in matches) == results
    ]


def _pair(
    rows: dict[int, ComparableRow],
    stored: dict[int, Stored],
    key: Callable[[ComparableRow], Hashable],
    fits: Callable[[ComparableRow, ComparableRow], bool] = lambda *_: True,
) -> dict[int, Stored]:
    """Give each row the first match with a version of the same key, and take both out."""
    by_key: dict[Hashable, deque[tuple[int, ComparableRow]]] = defaultdict(deque)
    for number, one in stored.items():
        for version in one.versions:
            by_key[key(version)].append((number, version))
    pairs = {}
    for place, row in list(rows.items()):
        candidates = by_key[key(row)]
        while candidates and candidates[0][0] not in stored:
            candidates.popleft()
        for number, version in candidates:
            if number in stored and fits(row, version):
                pairs[place] = stored.pop(number)
                del rows[place]
                break
    return pairs


def _lacks_seconds(row: ComparableRow, version: ComparableRow) -> bool:
    """Whether either time has no seconds, which saving a sheet again can drop."""
    return not (row.second and version.second)


def _is_twin(row: ComparableRow, report: ComparableRow) -> bool:
    return bool(
        row.minute and report.minute and is_same_game(row.minute, report.minute, WALL_CLOCK)
    )
