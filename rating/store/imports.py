"""Imports, and which of their matches stand.

A match is withdrawn while its import is undone, or while an import that replaces it stands. That
is kept apart from a person's undo of the match itself, which outlasts both.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.imports import Import, Source
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people
from rating.store.database import vacuum_after_commit
from rating.store.matches import MATCH_COLUMNS

# A match as `MATCH_COLUMNS`: when it was played, the four seats' row ids, and the goals.
Row = tuple[int, int, int | None, int, int | None, int, int]

_IS_REPLACED = """id IN (SELECT match_id FROM replacements JOIN imports ON imports.id = import_id
    WHERE undone_with IS NULL)"""
IS_LEFT_OUT = f"""(import_id IN (SELECT id FROM imports WHERE undone_with IS NOT NULL)
    OR {_IS_REPLACED}) IS TRUE"""


class StoredMatch(NamedTuple):
    number: int
    import_id: int | None  # None if it was reported
    entered_at: int
    versions: list[Row]  # as it was entered first, and as it is last
    is_corrected: bool  # a person has undone or edited it
    is_undone: bool


class Moved(NamedTuple):
    """What withdrawing and bringing back matches has touched."""

    since: datetime | None
    player_ids: set[int]


def every(db: Database, ladder: Ladder) -> list[Import]:
    """Oldest first."""
    added = dict(db.execute("SELECT import_id, count(*) FROM matches GROUP BY 1").fetchall())
    replaced: dict[int, dict[int, int]] = defaultdict(dict)
    for id_, earlier, count in db.execute(
        """SELECT r.import_id, imports.number, count(*) FROM replacements r
        JOIN matches ON matches.id = match_id JOIN imports ON imports.id = matches.import_id
        GROUP BY 1, 2"""
    ):
        replaced[id_][earlier] = count
    return [
        Import(
            id=row["id"],
            number=row["number"],
            sheet=row["sheet"],
            name=row["name"],
            made_at=from_micros(row["made_at"]),
            zone=ZoneInfo(row["zone"]),
            is_undated=bool(row["is_undated"]),
            beside=tuple(json.loads(row["beside"])),
            undone_with=row["undone_with"],
            added=added.get(row["id"], 0),
            replaced=sum(replaced[row["id"]].values()),
            replaces=tuple(replaced[row["id"]]),
        )
        for row in db.table("imports").rows_where("ladder_id = ?", [ladder.id], "number")
    ]


def add(db: Database, ladder: Ladder, source: Source, now: datetime) -> int:
    """Start an import, and return its row id."""
    earlier = list(db.table("imports").rows_where("ladder_id = ?", [ladder.id]))
    number = len(earlier) + 1
    row = {
        "ladder_id": ladder.id,
        "number": number,
        "sheet": source.sheet or number,
        "name": source.name,
        "made_at": to_micros(now),
        "zone": ladder.zone.key,
        "is_undated": source.is_undated,
        "beside": json.dumps([one["number"] for one in earlier if one["undone_with"] is None]),
    }
    return db.table("imports").insert(row).last_rowid or 0


def rename(db: Database, one: Import, name: str) -> None:
    db.table("imports").update(one.id, {"name": name})
    vacuum_after_commit(db)  # the old name may be that of someone who was forgotten


def add_replacements(db: Database, ladder: Ladder, import_id: int, numbers: Iterable[int]) -> None:
    db.execute(
        """INSERT INTO replacements SELECT id, ? FROM matches
        WHERE ladder_id = ? AND number IN (SELECT value FROM json_each(?))""",
        [import_id, ladder.id, json.dumps(list(numbers))],
    )


def set_undone_with(db: Database, these: Iterable[Import], number: int | None) -> None:
    for one in these:
        db.table("imports").update(one.id, {"undone_with": number})


def bring_matches_in_line(db: Database, ladder: Ladder, by: Player, now: datetime) -> Moved:
    """Withdraw the matches that the imports now leave out, and bring back the others."""
    values = {"ladder": ladder.id, "by": people.enrol(db, ladder, by), "now": to_micros(now)}
    touched = []
    for action, which in (
        ("undo", f"NOT undone AND {IS_LEFT_OUT}"),
        ("restore", f"is_withdrawn AND NOT {IS_LEFT_OUT}"),
    ):
        theirs = f"ladder_id = :ladder AND import_id IS NOT NULL AND {which}"
        db.execute(
            f"""INSERT INTO corrections (match_id, action, made_by, made_at, {MATCH_COLUMNS})
            SELECT id, '{action}', :by, :now, {MATCH_COLUMNS} FROM matches NOT INDEXED
            WHERE {theirs}""",
            values,
        )
        touched += db.execute(
            f"""UPDATE matches NOT INDEXED SET undone = :is_out, is_withdrawn = :is_out
            WHERE {theirs} RETURNING played_at, a1, a2, b1, b2""",
            values | {"is_out": action == "undo"},
        ).fetchall()
    db.execute("DELETE FROM ratings WHERE match_id IN (SELECT id FROM matches WHERE is_withdrawn)")
    if not touched:
        return Moved(None, set())
    times, *seats = zip(*touched, strict=True)
    return Moved(from_micros(min(times)), {id_ for seat in seats for id_ in set(seat) if id_})


def keeping_out(db: Database, ladder: Ladder, numbers: Collection[int]) -> tuple[int, int] | None:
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


def replacing_the_same(db: Database, one: Import) -> int | None:
    """The number of another import that stands, and replaces a match that this one does."""
    (number,) = db.execute(
        """SELECT min(number) FROM replacements own JOIN replacements other USING (match_id)
        JOIN imports ON id = other.import_id
        WHERE own.import_id = ?1 AND other.import_id != ?1 AND undone_with IS NULL""",
        [one.id],
    ).fetchone()
    return int(number) if number else None


def entered_again(db: Database, removing: Import, later: Import) -> bool:
    """Whether a match that one import had removed stands, beside a later import's copy of it."""
    found = db.execute(
        f"""SELECT {MATCH_COLUMNS} FROM matches
            WHERE NOT undone AND id IN (SELECT match_id FROM replacements WHERE import_id = ?1)
        EXCEPT SELECT {MATCH_COLUMNS} FROM matches WHERE import_id = ?1
        INTERSECT SELECT {MATCH_COLUMNS} FROM matches WHERE import_id = ?2 AND NOT undone""",
        [removing.id, later.id],
    )
    return bool(found.fetchall())


def with_a_linked_guest(db: Database, one: Import) -> tuple[int, str] | None:
    """A match of it that a link had to pass over, as it has both ends; and that guest's name."""
    found: tuple[int, str] | None = db.execute(
        """SELECT number, name FROM matches JOIN people ON people.id IN (a1, a2, b1, b2)
        WHERE import_id = ? AND NOT undone AND linked_to IS NOT NULL""",
        [one.id],
    ).fetchone()
    return found


def since(db: Database, ladder: Ladder, moment: datetime) -> list[int | None]:
    """The imports of the matches that stand from this moment on. None is for reported ones."""
    rows = db.execute(
        """SELECT DISTINCT imports.number FROM matches LEFT JOIN imports ON imports.id = import_id
        WHERE matches.ladder_id = ? AND NOT undone AND played_at >= ? ORDER BY 1""",
        [ladder.id, to_micros(moment)],
    )
    return [number for (number,) in rows]


def stored_matches(db: Database, ladder: Ladder) -> list[StoredMatch]:
    """Every match that no import keeps out, in the order of entry, with all it has ever said."""
    columns = ", ".join(f"c.{column}" for column in MATCH_COLUMNS.split(", "))
    earlier: dict[int, list[Row]] = defaultdict(list)
    for row in db.execute(
        f"""SELECT number, {columns} FROM corrections c JOIN matches ON matches.id = match_id
        WHERE ladder_id = ? AND action IN ('edit', 'unlink') ORDER BY c.id""",
        [ladder.id],
    ):
        earlier[row[0]].append(row[1:])
    edited = {
        id_ for (id_,) in db.execute("SELECT match_id FROM corrections WHERE action = 'edit'")
    }
    rows = db.execute(
        f"""SELECT id, number, import_id, reported_at, undone, {MATCH_COLUMNS} FROM matches
        WHERE ladder_id = ? AND NOT {IS_LEFT_OUT} ORDER BY number""",
        [ladder.id],
    )
    found = []
    for row in rows:
        id_, number, import_id, entered_at, is_undone = row[:5]
        versions = [*earlier.get(number, ()), row[5:]]
        is_corrected = is_undone or id_ in edited
        found.append(StoredMatch(number, import_id, entered_at, versions, is_corrected, is_undone))
    return found
