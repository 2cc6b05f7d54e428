"""The ratings that admins have set. Those that were entered together are a numbered batch."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.entry import SetRating
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people

STANDING = """set_ratings WHERE ladder_id = :ladder AND NOT undone
    AND player_id IN (SELECT value FROM json_each(:ids)) ORDER BY since, id"""

Timelines = dict[int, list[tuple[int, float]]]  # by row id: each instant and rating, oldest first


def last_batch(db: Database, ladder: Ladder) -> int:
    sql = "SELECT ifnull(max(batch), 0) FROM set_ratings WHERE ladder_id = ?"
    return int(db.execute(sql, [ladder.id]).fetchone()[0])


def append(
    db: Database,
    ladder: Ladder,
    ratings: Mapping[Player, float],
    since: datetime,
    by: Player | None,
    now: datetime,
) -> int:
    """Store the ratings as one batch, and return its number."""
    number = last_batch(db, ladder) + 1
    author = by and people.enrol(db, ladder, by)
    shared = ladder.id, number, to_micros(since), author, to_micros(now)
    db.conn.executemany(
        """INSERT INTO set_ratings
            (ladder_id, batch, since, made_by, made_at, rating, named_id, player_id)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)""",
        [(*shared, rating, people.enrol(db, ladder, one)) for one, rating in ratings.items()],
    )
    return number


def set_undone(db: Database, ladder: Ladder, number: int, undone: bool) -> None:
    sql = "UPDATE set_ratings SET undone = ? WHERE ladder_id = ? AND batch = ?"
    db.execute(sql, [undone, ladder.id, number])


def follow_links(db: Database, ladder: Ladder) -> list[datetime]:
    """Move each set rating to whoever its player now is. Returns the instants of those moved."""
    ends = people.link_ends(db)
    moved = []
    for row in list(db.table("set_ratings").rows_where("ladder_id = ?", [ladder.id])):
        meant = ends.get(row["named_id"], row["named_id"])
        if meant != row["player_id"]:
            db.table("set_ratings").update(row["id"], {"player_id": meant})
            moved.append(from_micros(row["since"]))
    return moved


def player_ids(db: Database, ladder: Ladder) -> set[int]:
    sql = "SELECT player_id FROM set_ratings WHERE ladder_id = ?"
    return {id_ for (id_,) in db.execute(sql, [ladder.id])}


def timelines(db: Database, ladder: Ladder, ids: Iterable[int]) -> Timelines:
    found = defaultdict(list)
    values = {"ladder": ladder.id, "ids": json.dumps(list(ids))}
    for id_, since, rating in db.execute(
        f"SELECT player_id, since, rating FROM {STANDING}", values
    ):
        found[id_].append((since, rating))
    return found


def batch(db: Database, ladder: Ladder, number: int) -> list[SetRating]:
    return _read(db, "ladder_id = ? AND batch = ? ORDER BY id", [ladder.id, number])


def imported(db: Database, ladder: Ladder) -> dict[int, dict[Player, float]]:
    """The ratings of each imported table that stands, by its batch's number, oldest first."""
    tables: dict[int, dict[Player, float]] = defaultdict(dict)
    for one in _read(db, "ladder_id = ? AND made_by IS NULL AND NOT undone", [ladder.id]):
        tables[one.batch][one.player] = one.rating
    return dict(sorted(tables.items()))


def latest(db: Database, ladder: Ladder, player: Player, until: datetime) -> SetRating | None:
    """Find the player's last set rating that stands, up to and including `until`."""
    found = _read(
        db,
        """ladder_id = ? AND player_id = ? AND NOT undone AND since <= ?
        ORDER BY since DESC, id DESC LIMIT 1""",
        [ladder.id, people.row_id(db, ladder, player), to_micros(until)],
    )
    return next(iter(found), None)


def _read(db: Database, which: str, values: list[Any]) -> list[SetRating]:
    rows = list(db.table("set_ratings").rows_where(which, values))
    names = people.by_row_id(db, (row[key] for row in rows for key in ("player_id", "made_by")))
    return [
        SetRating(
            batch=row["batch"],
            player=names[row["player_id"]],
            rating=row["rating"],
            since=from_micros(row["since"]),
            by=names.get(row["made_by"]),
            made_at=from_micros(row["made_at"]),
            undone=bool(row["undone"]),
        )
        for row in rows
    ]
