"""Reading the whole log, a slice at a time."""

from collections.abc import Iterator
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.highlights import Played
from rating.ladder import Ladder

SLICE = 1000  # matches, which take a few milliseconds to read


def slices(db: Database, ladder: Ladder, start: datetime, end: datetime) -> Iterator[list[Played]]:
    """The matches that stand in the span, in the order of play. No query stays open in between."""
    sql = """SELECT id, played_at, number, a1, a2, b1, b2, goals_a, goals_b,
            (before_a1 + ifnull(before_a2, before_a1)) / 2
                - (before_b1 + ifnull(before_b2, before_b1)) / 2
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
        yield [
            Played(at, number, (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,), a, b, lead)
            for _, at, number, a1, a2, b1, b2, a, b, lead in rows
        ]
        last_id, last_played_at, *_ = rows[-1]
        values |= {"start": last_played_at, "after": last_id}


def peaks(
    db: Database, ladder: Ladder, start: datetime, end: datetime
) -> dict[int, tuple[float, int]]:
    """Each player's highest rating after a match of the span, and when they first reached it."""
    sql = """SELECT player, rating, played_at FROM (
        SELECT *, row_number() OVER (PARTITION BY player ORDER BY rating DESC, played_at) AS place
        FROM (SELECT played_at,
                CASE seat WHEN 1 THEN a1 WHEN 2 THEN a2 WHEN 3 THEN b1 ELSE b2 END AS player,
                CASE seat WHEN 1 THEN before_a1 WHEN 2 THEN before_a2 WHEN 3 THEN before_b1
                    ELSE before_b2 END + iif(seat < 3, change_a, change_b) AS rating
            FROM matches CROSS JOIN ratings ON match_id = id
            CROSS JOIN (SELECT column1 AS seat FROM (VALUES (1), (2), (3), (4)))
            WHERE ladder_id = ? AND NOT undone AND played_at >= ? AND played_at < ?))
        WHERE place = 1 AND player IS NOT NULL"""
    rows = db.execute(sql, [ladder.id, to_micros(start), to_micros(end)])
    return {player: (rating, at) for player, rating, at in rows}
