"""Ladders and their rules."""

import json
from collections.abc import Iterable
from datetime import date, time
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.closures import Closure, Closures
from rating.ladder import Ladder
from rating.rulebook import Rulebook, RuleValue
from rating.store.database import named_rows


def every(db: Database) -> list[Ladder]:
    """List the ladders, oldest first, so that the main ladder leads."""
    return [_ladder(dict(row)) for row in named_rows(db, "SELECT * FROM ladders ORDER BY id", [])]


def _ladder(row: dict[str, Any]) -> Ladder:
    """Each column is the field of the same name. Only those that need converting are listed."""
    connected_at = row["connected_at"]
    weekly_day = row.pop("weekly_day")
    row |= {
        "zone": ZoneInfo(row["zone"]),
        "connected_at": None if connected_at is None else from_micros(connected_at),
        "weekly_at": row["weekly_at"] and (weekly_day, time.fromisoformat(row["weekly_at"])),
        "king_at": row["king_at"] and time.fromisoformat(row["king_at"]),
        "is_zone_chosen": bool(row["is_zone_chosen"]),
    }
    return Ladder(**row)


def any_connected(db: Database) -> bool:
    """Whether the bot has ever run on this file, which may be of any format."""
    return db.table("ladders").count_where("connected_at IS NOT NULL") > 0


def save(db: Database, ladder: Ladder) -> None:
    weekly_day, weekly_at = ladder.weekly_at or (None, None)
    row = vars(ladder) | {
        "zone": ladder.zone.key,
        "connected_at": ladder.connected_at and to_micros(ladder.connected_at),
        "weekly_day": weekly_day,
        "weekly_at": weekly_at and f"{weekly_at:%H:%M}",
        "king_at": ladder.king_at and f"{ladder.king_at:%H:%M}",
    }
    db.table("ladders").update(ladder.id, row)


def with_id(db: Database, id_: int) -> Ladder:
    return next(ladder for ladder in every(db) if ladder.id == id_)


def add(db: Database, name: str, zone: ZoneInfo) -> Ladder:
    db.table("ladders").insert({"name": name, "zone": zone.key})
    return every(db)[-1]


def rulebook(db: Database, ladder: Ladder) -> Rulebook:
    rules = db.execute("SELECT name, numbers, since FROM rules WHERE ladder_id = ?", [ladder.id])
    closed = db.execute("SELECT first_day, last_day FROM closures WHERE ladder_id = ?", [ladder.id])
    return _rulebook(tuple(rules), tuple(closed), ladder.zone)


@lru_cache(maxsize=32)
def _rulebook(
    rules: tuple[tuple[str, str, int], ...], closed: tuple[tuple[str, str], ...], zone: ZoneInfo
) -> Rulebook:
    values = (
        RuleValue(name, tuple(json.loads(numbers)), from_micros(since))
        for name, numbers, since in rules
    )
    closures = (Closure(*map(date.fromisoformat, days)) for days in closed)
    return Rulebook(values, Closures.of(closures, zone))


def put_rules(db: Database, ladder: Ladder, values: Iterable[RuleValue]) -> None:
    """Store rule values. Each replaces any later values of its rule."""
    for value in values:
        key = [ladder.id, value.name, to_micros(value.since)]
        db.execute("DELETE FROM rules WHERE ladder_id = ? AND name = ? AND since >= ?", key)
        db.execute("INSERT INTO rules VALUES (?, ?, ?, ?)", [*key, json.dumps(value.numbers)])
