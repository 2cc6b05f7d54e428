"""Where imported and reported matches overlap, and which were undone as twins."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from bot.importing.store import IS_LEFT_OUT
from rating.calendar import to_micros
from rating.ladder import Ladder

_LONGEST_DAY = timedelta(hours=25) // timedelta.resolution


class Candidate(NamedTuple):
    """A match as bare numbers, which are much quicker to compare than entries."""

    number: int
    played_at: int
    reported_at: int
    undone: bool
    result: frozenset[tuple[int, int, int]]  # each side's row ids, and its goals


class UndoneTwin(NamedTuple):
    imported: int
    reported: int


def imported_near_reports(db: Database, ladder: Ladder) -> list[Candidate]:
    imported = "reporter_id IS NULL AND NOT is_withdrawn"
    return _overlapping(db, ladder, imported, "reporter_id IS NOT NULL")


def reported_near_imports(db: Database, ladder: Ladder) -> list[Candidate]:
    return _overlapping(db, ladder, "reporter_id IS NOT NULL AND NOT undone", "reporter_id IS NULL")


def _overlapping(db: Database, ladder: Ladder, wanted: str, others: str) -> list[Candidate]:
    """The wanted matches, from a day before the first of the others to a day after the last."""
    first, last = db.execute(
        f"""SELECT min(played_at), max(played_at) FROM matches
        WHERE ladder_id = ? AND NOT undone AND {others}""",
        [ladder.id],
    ).fetchone()
    if first is None:
        return []
    rows = db.execute(
        f"""SELECT number, played_at, reported_at, undone,
            min(a1, ifnull(a2, a1)), max(a1, ifnull(a2, a1)), goals_a,
            min(b1, ifnull(b2, b1)), max(b1, ifnull(b2, b1)), goals_b
        FROM matches WHERE ladder_id = ? AND {wanted} AND played_at BETWEEN ? AND ?
        ORDER BY played_at, number""",
        [ladder.id, first - _LONGEST_DAY, last + _LONGEST_DAY],
    )
    return [
        Candidate(
            number, played, reported, undone, frozenset({(a1, a2, goals_a), (b1, b2, goals_b)})
        )
        for number, played, reported, undone, a1, a2, goals_a, b1, b2, goals_b in rows
    ]


def note_undone(db: Database, ladder: Ladder, twins: Mapping[int, int]) -> None:
    """Mark the latest correction of each imported match as the undoing of a reported one's twin."""
    db.conn.executemany(
        """INSERT INTO undone_twins (correction_id, reported)
        SELECT max(c.id), ? FROM matches m JOIN corrections c ON match_id = m.id
        WHERE ladder_id = ? AND number = ?""",
        [(reported, ladder.id, imported) for imported, reported in twins.items()],
    )


def undone(db: Database, ladder: Ladder, at: datetime | None = None) -> list[UndoneTwin]:
    """The twins that were undone, ever or at one moment, and have stayed so."""
    rows = db.execute(
        f"""SELECT number, reported FROM undone_twins
        CROSS JOIN corrections c ON c.id = correction_id CROSS JOIN matches m ON m.id = match_id
        WHERE m.id IN (SELECT id FROM matches WHERE id = match_id AND NOT {IS_LEFT_OUT})
            AND ladder_id = ? AND undone AND made_at = ifnull(?, made_at) AND NOT EXISTS (
            SELECT 1 FROM corrections later
            WHERE later.match_id = m.id AND later.id > c.id AND later.action = 'restore')""",
        [ladder.id, at and to_micros(at)],
    )
    return [UndoneTwin(*row) for row in rows]
