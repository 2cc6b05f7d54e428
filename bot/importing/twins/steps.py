"""Finding imported matches that were also reported, undoing them, and bringing them back."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.importing.twins import store
from bot.importing.twins.same_game import is_same_game
from bot.importing.twins.store import Candidate
from rating.calendar import NOON, from_micros, instant
from rating.entry import Change
from rating.ladder import Ladder
from rating.match import Player
from rating.service import match_log
from rating.store import matches

_READING_TO_IMPORT = timedelta(minutes=10)  # a preview waits for its answer


def find(db: Database, ladder: Ladder) -> dict[int, int]:
    """Map the number of each imported twin that stands to that of its reported match."""
    settled = store.undone(db, ladder)
    taken = {number for twin in settled for number in (twin.imported, twin.reported)}
    reported = [one for one in store.reported_near_imports(db, ladder) if one.number not in taken]
    if not reported:
        return {}
    results = {one.result for one in reported}
    imported = [
        one
        for one in store.imported_near_reports(db, ladder)
        if one.result in results and one.number not in taken
    ]
    reports = _by_result_and_day(reported, ladder.zone)
    found: dict[int, int] = {}
    for key, alike in _by_result_and_day(imported, ladder.zone).items():
        if key in reports:
            found.update(_paired(alike, reports[key], ladder.zone))
    return found


def _by_result_and_day(
    candidates: Sequence[Candidate], zone: ZoneInfo
) -> dict[Hashable, list[Candidate]]:
    groups: dict[Hashable, list[Candidate]] = defaultdict(list)
    for one in candidates:
        groups[one.result, from_micros(one.played_at).astimezone(zone).date()].append(one)
    return groups


def _paired(
    imported: Sequence[Candidate], reported: Sequence[Candidate], zone: ZoneInfo
) -> Iterator[tuple[int, int]]:
    """Twins among one day's matches with one result. Each match is in one pair at most."""
    # A twin that was undone by hand keeps its report, or its import's rematch would take that.
    standing_imports = {one.reported_at for one in imported if not one.undone}
    times = {one: _time_of(one, zone) for one in imported if one.reported_at in standing_imports}

    def priority(one: Candidate) -> tuple[bool, bool]:
        fits_all_day = times[one].astimezone(zone).time() == NOON
        return not one.undone, fits_all_day

    free = {one.number: from_micros(one.played_at) for one in reported}
    for one in sorted(times, key=priority):
        fitting = (number for number, at in free.items() if is_same_game(times[one], at, zone))
        if number := next(fitting, None):
            del free[number]
            if not one.undone:
                yield one.number, number


def _time_of(imported: Candidate, zone: ZoneInfo) -> datetime:
    """When an imported match was played. One that has no time of day counts as at noon."""
    played_at = from_micros(imported.played_at)
    # A bare date of today, before noon, was stored as the moment of its import.
    if from_micros(imported.reported_at) - played_at <= _READING_TO_IMPORT:
        return instant(played_at.astimezone(zone).date(), NOON, zone)
    return played_at


def undo(
    db: Database, ladder: Ladder, found: Mapping[int, int], by: Player, now: datetime
) -> Change:
    change = match_log.undo(db, ladder, list(found), by, now)
    store.note_undone(db, ladder, found)
    return change


def restore_parted(
    db: Database, ladder: Ladder, unlinking: Change, by: Player, now: datetime
) -> Change | None:
    """Bring back the undone twins to which an unlink has given other players than their reports."""
    moved = {entry.number for entry in unlinking.entries}
    touched = [twin for twin in store.undone(db, ladder) if moved.intersection(twin)]
    entries = matches.numbered(db, ladder, (number for twin in touched for number in twin))
    sides = {entry.number: entry.match.sides for entry in entries}
    parted = [twin.imported for twin in touched if sides[twin.imported] != sides[twin.reported]]
    return match_log.restore(db, ladder, parted, by, now) if parted else None
