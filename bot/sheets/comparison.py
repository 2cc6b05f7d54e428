"""Comparing a file with what is stored: which rows are the same, changed, new or gone. No I/O.

Each stored match accounts for one row at most, so identical rows are rematches.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from bot.sheets.likeness import Run
from bot.sheets.lines import Key, Line, Seats, Stored
from bot.sheets.versions import doubtful_sheets_of, sheets_of
from rating.twins import is_same_game


@dataclass
class Comparison:
    """Rows go by their places in the file."""

    same: dict[int, Stored] = field(default_factory=dict)
    changed: dict[int, Stored] = field(default_factory=dict)
    gone: list[Stored] = field(default_factory=list)
    sheets: list[int] = field(default_factory=list)  # those that the file is a version of


def compare(
    rows: Sequence[Line], stored: Sequence[Stored], zone: ZoneInfo, *, is_undated: bool
) -> Comparison:
    pairing = _Pairing(rows)
    found = Comparison()
    if not is_undated:
        found.same |= pairing.pair(stored, lambda line: line)
        found.same |= pairing.pair(stored, _to_the_minute, _lacks_seconds)
    same = {match.number for match in found.same.values()}
    found.sheets = sheets_of(rows, stored, same, is_undated=is_undated)
    if is_undated:
        undated = [match for match in stored if match.is_undated and match.sheet in found.sheets]
        found.same |= pairing.pair(undated, lambda line: line.result)
        # Their rows count as changed, so that a person decides.
        found.sheets = found.sheets or doubtful_sheets_of(rows, stored)
    else:
        found.same |= _twins(pairing, stored, zone)

    earlier = [match for match in stored if match.sheet in found.sheets]
    found.changed = _changed(rows, pairing, earlier, len(found.same), is_undated=is_undated)
    found.gone = [match for match in pairing.unpaired(earlier) if not match.is_corrected]
    return found


class _Pairing:
    """Pairs rows with stored matches, each once."""

    def __init__(self, rows: Sequence[Line]) -> None:
        self._rows = dict(enumerate(rows))
        self._taken: set[int] = set()

    @property
    def rows_left(self) -> Iterable[Line]:
        return self._rows.values()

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


def _changed(
    rows: Sequence[Line],
    pairing: _Pairing,
    earlier: Sequence[Stored],
    same: int,
    *,
    is_undated: bool,
) -> dict[int, Stored]:
    """The rows left that are mended versions of earlier matches, when `same` rows are unchanged."""
    is_mostly_the_same = 2 * same >= len(rows)
    cut_off = _cut_off(rows, pairing, earlier) if is_mostly_the_same and not is_undated else set()
    mendable = [match for match in earlier if match.number not in cut_off]
    uncorrected = [match for match in mendable if not match.is_corrected]
    changed: dict[int, Stored] = {}
    for key, is_sure in _ways_to_change(is_undated=is_undated):
        # A row that is paired with a corrected match is dropped, so that must not be chance.
        spares_corrected = same > 0 and not is_sure
        changed |= pairing.pair(uncorrected if spares_corrected else mendable, key)
    if not same:  # every row has changed, and some in two ways
        changed |= pairing.pair(mendable, lambda line: (line.sides, line.score))
        changed |= pairing.pair(mendable, lambda line: line.score)
    return changed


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


def _cut_off(rows: Sequence[Line], pairing: _Pairing, earlier: Sequence[Stored]) -> set[int]:
    """The numbers of the matches outside the file's dates, unless it has given them new dates.

    A file of the last months lacks old matches, and its new rows repeat some results by chance.
    """
    first = min(row.minute for row in rows)
    last = max(row.minute for row in rows)
    outside = [
        match
        for match in pairing.unpaired(earlier)
        if not first <= match.versions[0].minute <= last
    ]
    results_left = Run([row.result for row in pairing.rows_left])
    found_again = results_left.overlap([match.versions[0].result for match in outside])
    return set() if found_again >= len(outside) * 2 / 3 else {match.number for match in outside}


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
