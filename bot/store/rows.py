"""Storing cups and games as rows. Each field is a column, stored as its type says."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people
from rating.store.database import named_rows

T = TypeVar("T")
_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def save(
    db: Database, ladder: Ladder, table: str, record: Any, row_ids: Mapping[Player, int] = {}
) -> Any:
    """Insert or update a record, and return it with its id.

    `row_ids` gives the row of any player who is not stored under their own, such as a linked guest.
    """
    row = {name: encode(db, ladder, value, row_ids) for name, value in vars(record).items()}
    row |= {"id": record.id or None, "ladder_id": ladder.id}
    columns = ", ".join(row)
    values = ", ".join(f":{name}" for name in row)
    sql = f"""INSERT INTO {table} ({columns}) VALUES ({values})
        ON CONFLICT (id) DO UPDATE SET ({columns}) = ({values}) RETURNING id"""
    return replace(record, id=db.execute(sql, row).fetchone()[0])


def encode(db: Database, ladder: Ladder, value: Any, row_ids: Mapping[Player, int] = {}) -> Any:
    if isinstance(value, Player):
        return row_ids.get(value) or people.enrol(db, ladder, value)
    if isinstance(value, tuple):
        return json.dumps(value, default=lambda item: encode(db, ladder, item, row_ids))
    return to_micros(value) if isinstance(value, datetime) else value


def select(
    db: Database, ladder: Ladder, table: str, type_: type[T], where: str, *values: object
) -> list[T]:
    """Read the ladder's records that meet the condition, oldest first."""
    fields = _types(type_)
    sql = f"SELECT {', '.join(fields)} FROM {table} WHERE ladder_id = ? AND {where} ORDER BY id"
    found = named_rows(db, sql, [ladder.id, *values]).fetchall()
    if not found:
        return []
    decode = decoder(db, ladder)
    return [type_(**{name: decode(fields[name], row[name]) for name in fields}) for row in found]


def decoder(db: Database, ladder: Ladder) -> Callable[[Any, Any], Any]:
    """Make a function that reads a cell as a type. A linked guest is read as their account."""

    @cache
    def player(row_id: int) -> Player:
        stored = people.by_row_id(db, [row_id])[row_id]
        return people.as_known(db, ladder, stored)

    def decode(hint: Any, cell: Any) -> Any:
        if get_origin(hint) is tuple:
            items = json.loads(cell) if isinstance(cell, str) else cell
            return tuple(decode(get_args(hint)[0], item) for item in items)
        if cell is not None and hint in (datetime, datetime | None):
            return from_micros(cell)
        return player(cell) if hint is Player else cell

    return decode
