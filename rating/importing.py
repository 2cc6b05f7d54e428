"""Adding a sheet's matches to the log, each only once however often the sheet is imported."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from sqlite_utils import Database

from rating import replay
from rating.errors import Refusal
from rating.match import Match, Player
from rating.sheets.rows import Found
from rating.store import entries, log, people
from rating.store.database import prepare_for_bulk
from rating.store.ladders import Ladder


@dataclass(frozen=True)
class Plan:
    new: list[Found]
    known: int
    bad: list[tuple[int, str]]  # line and cause


def plan(db: Database, ladder: Ladder, rows: Sequence[Found]) -> Plan:
    """Each match in the log, even one undone or edited since, accounts for one row."""
    if not log.last_number(db, ladder):
        return Plan(list(rows), 0, [])

    @cache
    def as_known(player: Player) -> Player:
        return people.as_known(db, ladder, player)

    def contents(match: Match) -> Hashable:
        sides = (match.side_a, match.goals_a), (match.side_b, match.goals_b)
        to_the_second = match.played_at.replace(microsecond=0)
        return to_the_second, frozenset((frozenset(map(as_known, s)), g) for s, g in sides)

    numbers: dict[Hashable, list[int]] = defaultdict(list)
    for number, fingerprint, match in entries.every_version(db, ladder):
        numbers[fingerprint].append(number)
        numbers[contents(match)].append(number)  # for matches reported here and then exported
    claimed: set[int] = set()

    def claim(key: Hashable) -> bool:
        candidates = numbers.get(key, [])
        while candidates:
            if (number := candidates.pop()) not in claimed:
                claimed.add(number)
                return True
        return False

    unmatched = [row for row in rows if not claim(row.fingerprint)]
    new, bad = [], []
    for row in (row for row in unmatched if not claim(contents(row.match))):
        a, b = (tuple(map(as_known, side)) for side in (row.match.side_a, row.match.side_b))
        try:
            new.append(row._replace(match=replace(row.match, side_a=a, side_b=b)))
        except Refusal as refusal:  # two names that are linked to one account
            bad.append((row.line, refusal.cause))
    return Plan(new, len(claimed), bad)


def add(
    db: Database,
    ladder: Ladder,
    rows: Sequence[Found],
    now: datetime,
    progress: replay.Progress | None = None,
) -> None:
    if rows:
        prepare_for_bulk(db)
        matches = [row.match for row in rows]
        log.append(db, ladder, matches, now, fingerprints=[row.fingerprint for row in rows])
        replay.rerate(db, ladder, min(match.played_at for match in matches), progress)
