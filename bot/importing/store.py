"""Imports, and which of their matches stand.

A match is withdrawn while its import is undone, or while an import that replaces it stands. That
is kept apart from a person's undo of the match itself, which outlasts both.

A row that a later file has changed is an amendment, and its match keeps its number. The match says
what the latest import that stands says of it, unless a person has edited it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.importing.model import Import, ImportedFile
from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.store import people
from rating.store.database import vacuum_after_commit
from rating.store.matches import MATCH_COLUMNS, decode, encode

# A match as `MATCH_COLUMNS`: when it was played, the four seats' row ids, and the goals.
Version = tuple[int, int, int | None, int, int | None, int, int]

_IS_REPLACED = """id IN (SELECT match_id FROM replacements JOIN imports ON imports.id = import_id
    WHERE undone_with IS NULL)"""
IS_LEFT_OUT = f"""(import_id IN (SELECT id FROM imports WHERE undone_with IS NOT NULL)
    OR {_IS_REPLACED}) IS TRUE"""
_IS_EDITED = """matches.id IN
    (SELECT match_id FROM corrections WHERE action = 'edit' AND NOT is_amendment)"""
_STANDS = "import_id IN (SELECT id FROM imports WHERE undone_with IS NULL)"


class StoredMatch(NamedTuple):
    number: int
    import_id: int  # 0 if it was reported
    entered_at: int
    is_undone: bool
    is_edited: bool
    is_dropped: bool  # its sheet has been replaced by one without it
    versions: list[Version]  # the last is what it says now

    @property
    def is_corrected(self) -> bool:
        return self.is_undone or self.is_edited


def every(db: Database, ladder: Ladder) -> list[Import]:
    """The ladder's imports, oldest first."""
    added = Counter(dict(db.execute("SELECT import_id, count(*) FROM matches GROUP BY 1")))
    replaced: dict[int, dict[int, int]] = defaultdict(dict)
    for id_, earlier, count, amended in db.execute(
        """SELECT r.import_id, imports.number, count(*), sum(is_amended) FROM (
            SELECT match_id, import_id, 0 AS is_amended FROM replacements
            UNION ALL SELECT match_id, import_id, 1 FROM amendments WHERE a1) r
        JOIN matches ON matches.id = match_id JOIN imports ON imports.id = matches.import_id
        WHERE r.import_id != imports.id GROUP BY 1, 2"""
    ):
        replaced[id_][earlier] = count
        added[id_] += amended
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
            added=added[row["id"]],
            replaced=sum(replaced[row["id"]].values()),
            replaces=tuple(replaced[row["id"]]),
        )
        for row in db.table("imports").rows_where("ladder_id = ?", [ladder.id], "number")
    ]


def add(db: Database, ladder: Ladder, source: ImportedFile, now: datetime) -> int:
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


def add_amendments(
    db: Database, ladder: Ladder, import_id: int, amended: Mapping[int, Match | None]
) -> None:
    """Store the changed rows. A match's first amendment also keeps its original, for an undo."""
    db.conn.executemany(
        f"""INSERT OR IGNORE INTO amendments SELECT match, origin, {MATCH_COLUMNS} FROM (
            SELECT 1e18 AS turn, {MATCH_COLUMNS} FROM matches WHERE ladder_id = ?1 AND number = ?2
            UNION ALL SELECT id, {MATCH_COLUMNS} FROM corrections
                WHERE match_id = (SELECT id FROM matches WHERE ladder_id = ?1 AND number = ?2)
            ORDER BY turn LIMIT 1),
        (SELECT id AS match, import_id AS origin FROM matches
            WHERE ladder_id = ?1 AND number = ?2)""",
        [(ladder.id, number) for number in amended],
    )
    rows = iter(encode(db, ladder, [match for match in amended.values() if match]))
    db.conn.executemany(
        """INSERT INTO amendments SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM matches
        WHERE ladder_id = ? AND number = ?""",
        [
            (import_id, *(next(rows) if match else [None] * 7), ladder.id, number)
            for number, match in amended.items()
        ],
    )


def amended_by(db: Database, import_ids: Iterable[int]) -> dict[int, Match]:
    """What the matches that these imports have amended should now say, by their numbers."""
    rows = db.execute(
        f"""SELECT number, said.* FROM (
            SELECT {MATCH_COLUMNS}, match_id, max(import_id) FROM amendments
            WHERE a1 AND {_STANDS} GROUP BY match_id) said
        JOIN matches ON id = match_id
        WHERE NOT {_IS_EDITED} AND id IN (SELECT match_id FROM amendments
            WHERE a1 AND import_id IN (SELECT value FROM json_each(?)))""",
        [json.dumps(list(import_ids))],
    )
    names = people.everyone(db)
    names |= {id_: names[end] for id_, end in people.link_ends(db).items()}
    return {number: decode(row, names) for number, *row in rows}


def set_undone_with(db: Database, these: Iterable[Import], number: int | None) -> None:
    for one in these:
        db.table("imports").update(one.id, {"undone_with": number})


def bring_matches_in_line(
    db: Database, ladder: Ladder, by: Player, now: datetime
) -> tuple[datetime, set[int]]:
    """Withdraw the matches that the imports now leave out, and bring back the others.

    Returns the time from which the log must be rated again, and the row ids of their players.
    """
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
        return now, set()
    times, *seats = zip(*touched, strict=True)
    return from_micros(min(times)), {id_ for seat in seats for id_ in set(seat) if id_}


def days(db: Database, one: Import) -> set[date]:
    """The days on which an import has added, mended or removed matches."""
    rows = db.execute(
        """SELECT played_at FROM matches
            WHERE import_id = ?1 OR id IN (SELECT match_id FROM replacements WHERE import_id = ?1)
        UNION SELECT played_at FROM amendments WHERE import_id = ?1 AND a1""",
        [one.id],
    )
    return {from_micros(played_at).astimezone(one.zone).date() for (played_at,) in rows}


def corrected_since(db: Database, one: Import) -> int | None:
    """A match that an undone import would remove again, though a person has corrected it since."""
    (number,) = db.execute(
        f"""SELECT min(number) FROM replacements r JOIN matches ON id = match_id
        WHERE r.import_id = ? AND ({_IS_EDITED} OR undone AND NOT is_withdrawn)""",
        [one.id],
    ).fetchone()
    return int(number) if number else None


def with_a_linked_guest(db: Database, one: Import) -> tuple[int, str] | None:
    """The number of a match of this import that a link passed over, and the guest's name.

    A link passes over a match that has both the guest and their account.
    """
    found: tuple[int, str] | None = db.execute(
        """SELECT number, name FROM matches JOIN people ON people.id IN (a1, a2, b1, b2)
        WHERE import_id = ? AND NOT undone AND linked_to IS NOT NULL""",
        [one.id],
    ).fetchone()
    return found


def stored_matches(db: Database, ladder: Ladder) -> list[StoredMatch]:
    """Every match that no import keeps out, in the order of entry, with each row that means it."""
    earlier: dict[int, list[Version]] = defaultdict(list)
    for match_id, *version in db.execute(
        f"""SELECT match_id, {MATCH_COLUMNS} FROM corrections c
        WHERE action IN ('edit', 'unlink') AND id > (SELECT ifnull(max(id), 0) FROM corrections
            WHERE match_id = c.match_id AND is_amendment)
        UNION ALL SELECT match_id, {MATCH_COLUMNS} FROM amendments WHERE a1 AND {_STANDS}
            AND match_id IN (SELECT id FROM matches WHERE {_IS_EDITED})"""
    ):
        earlier[match_id].append(tuple(version))
    rows = db.execute(
        f"""SELECT id, number, ifnull(import_id, 0), reported_at, undone, {_IS_EDITED},
            id IN (SELECT match_id FROM amendments WHERE a1 IS NULL AND {_STANDS}), {MATCH_COLUMNS}
        FROM matches WHERE ladder_id = ? AND NOT {IS_LEFT_OUT} ORDER BY number""",
        [ladder.id],
    )
    return [
        StoredMatch(
            number, import_id, entered_at, undone, edited, dropped, [*earlier[id_], tuple(latest)]
        )
        for id_, number, import_id, entered_at, undone, edited, dropped, *latest in rows
    ]
