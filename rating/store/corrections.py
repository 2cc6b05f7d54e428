"""Changing matches in the log. Nothing is deleted: a correction keeps what the match said."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.entry import Action, Correction
from rating.ladder import Ladder
from rating.match import MAX_GAMES, Match, Player
from rating.store import people
from rating.store.database import named_rows
from rating.store.matches import MATCH_COLUMNS, SEATS, decode, encode

_THIS_MATCH = "ladder_id = ? AND number = ?"


def keep_trail(
    db: Database,
    ladder: Ladder,
    numbers: Sequence[int],
    action: Action,
    by: Player,
    now: datetime,
    *,
    is_amendment: bool = False,
) -> None:
    """Note what these matches say, before `action` changes them."""
    author = people.enrol(db, ladder, by)
    db.conn.executemany(
        f"""INSERT INTO corrections
            (match_id, action, made_by, made_at, is_amendment, {MATCH_COLUMNS})
        SELECT id, ?, ?, ?, ?, {MATCH_COLUMNS} FROM matches WHERE {_THIS_MATCH}""",
        [(action, author, to_micros(now), is_amendment, ladder.id, number) for number in numbers],
    )


def set_undone(db: Database, ladder: Ladder, numbers: Sequence[int], undone: bool) -> None:
    for number in numbers:
        (id_,) = db.execute(
            f"UPDATE matches SET undone = ? WHERE {_THIS_MATCH} RETURNING id",
            [undone, ladder.id, number],
        ).fetchone()
        db.execute("DELETE FROM ratings WHERE match_id = ?", [id_])


def rewrite(db: Database, ladder: Ladder, versions: dict[int, Match]) -> None:
    """Give each numbered match new contents."""
    rows = encode(db, ladder, list(versions.values()))
    db.conn.executemany(
        f"UPDATE matches SET ({MATCH_COLUMNS}) = (?, ?, ?, ?, ?, ?, ?) WHERE {_THIS_MATCH}",
        [(*row, ladder.id, number) for number, row in zip(versions, rows, strict=True)],
    )


def replace_player(
    db: Database, ladder: Ladder, numbers: Sequence[int], old: int, new: int
) -> None:
    seats = ", ".join(f"{seat} = iif({seat} = {old:d}, {new:d}, {seat})" for seat in SEATS)
    db.conn.executemany(
        f"UPDATE matches SET {seats} WHERE {_THIS_MATCH}",
        [(ladder.id, number) for number in numbers],
    )


def moved_by_link(db: Database, guest_id: int, target_id: int, others: Iterable[int]) -> list[int]:
    """The numbers of the matches that the guest's link moved, and that its target still has.

    `others` are guests with links of their own to the target, which may have moved a match since.
    """
    rows = db.execute(
        """WITH moved AS (
            SELECT number, made_at, :target IN (m.a1, m.a2, m.b1, m.b2) AS is_kept
            FROM corrections c JOIN matches m ON m.id = match_id
            WHERE action = 'link' AND :guest IN (c.a1, c.a2, c.b1, c.b2)
                AND (:guest IN (m.a1, m.a2, m.b1, m.b2)) IS NOT TRUE
                AND NOT EXISTS (SELECT 1 FROM corrections later, json_each(:others)
                    WHERE later.match_id = m.id AND later.id > c.id AND later.action = 'link'
                    AND value IN (later.a1, later.a2, later.b1, later.b2)))
        SELECT DISTINCT number FROM moved
        WHERE is_kept AND made_at = (SELECT max(made_at) FROM moved)""",
        {"guest": guest_id, "target": target_id, "others": json.dumps(list(others))},
    )
    return [number for (number,) in rows]


def undone_since(db: Database, ladder: Ladder, moment: datetime) -> list[int]:
    """The numbers of the reported matches that the latest few corrections undid since `moment`."""
    rows = db.execute(
        """SELECT number FROM (SELECT * FROM corrections ORDER BY id DESC LIMIT :few) c
        CROSS JOIN matches m ON m.id = match_id
        WHERE action = 'undo' AND made_at >= :since AND ladder_id = :ladder
            AND undone AND reporter_id IS NOT NULL""",
        {"few": 2 * MAX_GAMES, "since": to_micros(moment), "ladder": ladder.id},
    )
    return [number for (number,) in rows]


def trail(db: Database, ladder: Ladder, number: int) -> list[Correction]:
    rows = named_rows(
        db,
        f"""SELECT {MATCH_COLUMNS}, made_by, made_at, action FROM corrections
        WHERE match_id = (SELECT id FROM matches WHERE ladder_id = ? AND number = ?) ORDER BY id""",
        [ladder.id, number],
    ).fetchall()
    names = people.by_row_id(db, (row[who] for row in rows for who in (*SEATS, "made_by")))
    return [
        Correction(
            row["action"], names[row["made_by"]], from_micros(row["made_at"]), decode(row, names)
        )
        for row in rows
    ]


def kept_out_by_import(
    db: Database, ladder: Ladder, numbers: Collection[int]
) -> tuple[int, int] | None:
    """The first of these matches that an import keeps out of the log, and that import's number."""
    found: tuple[int, int] | None = db.execute(
        """SELECT m.number, i.number FROM matches m JOIN imports i ON
            (i.id = m.import_id AND undone_with IS NOT NULL)
            OR (undone_with IS NULL
                AND i.id IN (SELECT import_id FROM replacements WHERE match_id = m.id))
        WHERE m.ladder_id = ? AND m.number IN (SELECT value FROM json_each(?))""",
        [ladder.id, json.dumps(list(numbers))],
    ).fetchone()
    return found
