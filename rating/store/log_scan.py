"""Reading the whole log, a slice at a time."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.highlights import Played
from rating.ladder import Ladder

SLICE = 1000  # matches, which take a few milliseconds to read


def slices(db: Database, ladder: Ladder, start: datetime, end: datetime) -> Iterator[list[Played]]:
    """The matches that stand in the span, in the order of play. No query stays open in between."""
    sql = """SELECT id, played_at, number, a1, a2, b1, b2, goals_a, goals_b,
            (before_a1 + ifnull(before_a2, before_a1)) / 2
                - (before_b1 + ifnull(before_b2, before_b1)) / 2,
            before_a1 + change_a, before_a2 + change_a, before_b1 + change_b, before_b2 + change_b
        FROM matches INDEXED BY matches_in_order CROSS JOIN ratings ON match_id = id
        WHERE ladder_id = :ladder AND NOT undone AND played_at >= :start AND played_at < :end
            AND (played_at > :start OR id > :after)
        ORDER BY played_at, id LIMIT :most"""
    values = {
        "ladder": ladder.id,
        "start": to_micros(start),
        "end": to_micros(end),
        "after": 0,
        "most": SLICE,
    }
    while rows := db.execute(sql, values).fetchall():
        yield list(map(_played, rows))
        last_id, last_played_at, *_ = rows[-1]
        values |= {"start": last_played_at, "after": last_id}


def _played(row: tuple[Any, ...]) -> Played:
    _, played_at, number, a1, a2, b1, b2, goals_a, goals_b, lead, *by_seat = row
    side_a = (a1, a2) if a2 else (a1,)
    side_b = (b1, b2) if b2 else (b1,)
    ratings_after = [rating for rating in by_seat if rating is not None]
    return Played(played_at, number, side_a, side_b, goals_a, goals_b, lead, ratings_after)
