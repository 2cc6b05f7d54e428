"""Adding a sheet's matches to the log, each only once however often the sheet is imported."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import time
from functools import cache
from itertools import groupby
from operator import itemgetter

from sqlite_utils import Database

from bot.replies.errors import cause
from bot.sheets import undated_rows
from bot.sheets.rows import Found
from rating.calendar import NOON
from rating.errors import Refused
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.store import corrections, matches, people

Identify = Callable[[Match], Hashable]  # who played and the score, however they are written


@dataclass(frozen=True)
class Plan:
    new: list[Found]
    known: int
    bad: list[tuple[int, str]]  # line and cause


def plan(db: Database, ladder: Ladder, rows: Sequence[Found], *, is_undated: bool = False) -> Plan:
    """Each match in the log, even one undone or edited since, accounts for one row."""
    if not matches.last_number(db, ladder):
        return Plan(list(rows), 0, [])

    @cache
    def as_known(player: Player) -> Player:
        return people.as_known(db, ladder, player)

    def identify(match: Match) -> Hashable:
        sides = (match.side_a, match.goals_a), (match.side_b, match.goals_b)
        return frozenset((frozenset(map(as_known, side)), goals) for side, goals in sides)

    left = (_new_undated if is_undated else _new_dated)(db, ladder, rows, identify)
    new, bad = [], []
    for row in left:
        a, b = (tuple(map(as_known, side)) for side in (row.match.side_a, row.match.side_b))
        try:
            new.append(row._replace(match=replace(row.match, side_a=a, side_b=b)))
        except Refused as refusal:  # two names that are linked to one account
            bad.append((row.line, cause(refusal)))
    return Plan(new, len(rows) - len(left), bad)


def _new_undated(
    db: Database, ladder: Ladder, rows: Sequence[Found], identify: Identify
) -> list[Found]:
    """The same players often reach the same score again, so one row proves nothing: a run does."""
    left, results = list(rows), [identify(row.match) for row in rows]
    for _, imported in groupby(corrections.as_imported(db, ladder), key=itemgetter(0)):
        run = [match for _, match in imported]
        if len({match.played_at for match in run}) == 1:  # as --date leaves them
            known = undated_rows.repeated(list(map(identify, run)), results)
            left = [row for at, row in enumerate(left) if at not in known]
            results = [each for at, each in enumerate(results) if at not in known]
    return left


def _new_dated(
    db: Database, ladder: Ladder, rows: Sequence[Found], identify: Identify
) -> list[Found]:
    def exactly(match: Match) -> Hashable:
        return match.played_at.replace(microsecond=0), identify(match)

    def roughly(match: Match) -> Hashable:
        local = match.played_at.astimezone(ladder.zone).replace(second=0, microsecond=0)
        return local.date(), NOON if local.time() == time() else local.time(), identify(match)

    versions = list(corrections.every_version(db, ladder))
    claimed: set[int] = set()
    prints = [(number, fingerprint) for number, fingerprint, _ in versions]
    left = _unclaimed(rows, lambda row: [row.fingerprint], prints, claimed)
    # Matches that were reported here and then exported have no fingerprint.
    spare = ((number, exactly(match)) for number, _, match in versions if number not in claimed)
    left = _unclaimed(left, lambda row: [exactly(row.match)], spare, claimed)
    # Saving a sheet again can drop the seconds, or give a bare date the time 00:00.
    spare = ((number, roughly(match)) for number, _, match in versions if number not in claimed)
    return _unclaimed(
        left, lambda r: [] if r.is_to_the_second else [roughly(r.match)], spare, claimed
    )


def _unclaimed(
    rows: Sequence[Found],
    keys: Callable[[Found], Iterable[Hashable]],
    logged: Iterable[tuple[int, Hashable]],
    claimed: set[int],
) -> list[Found]:
    """The rows left when each has taken a numbered match by a key, and put it in `claimed`."""
    numbers: dict[Hashable, list[int]] = defaultdict(list)
    for number, its_key in logged:
        numbers[its_key].append(number)

    def claims(key: Hashable) -> bool:
        candidates = numbers.get(key, [])
        while candidates:
            if (number := candidates.pop()) not in claimed:
                claimed.add(number)
                return True
        return False

    return [row for row in rows if not any(map(claims, keys(row)))]
