"""Calls and line-ups. The scored ones stay, so that a late tap can be told what stands."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from bot.play.game import Game
from rating.instants import from_micros, to_micros
from rating.ladder import Ladder
from rating.store import people

_SIDES = "seated", "invited", "side_a", "side_b"
_INSTANTS = "made_at", "lapses_at", "starts_at"


def save(db: Database, ladder: Ladder, game: Game) -> Game:
    row = {field.name: getattr(game, field.name) for field in fields(game)}
    row |= {name: json.dumps([people.enrol(db, ladder, p) for p in row[name]]) for name in _SIDES}
    row |= {name: row[name] and to_micros(row[name]) for name in _INSTANTS}
    row |= {"ladder_id": ladder.id, "opened_by": people.enrol(db, ladder, game.opened_by)}
    stored = db.table("games").insert(row | {"id": game.id or None}, replace=True)
    return replace(game, id=game.id or stored.last_rowid or 0)


def find(db: Database, ladder: Ladder, id_: int) -> Game | None:
    return next(iter(_select(db, ladder, "id = ?", id_)), None)


def on_the_clock(db: Database, ladder: Ladder) -> list[Game]:
    """Those that can lapse, with any that have run out since the last tick."""
    return _select(db, ladder, "state IN ('call', 'waiting') AND lapses_at IS NOT NULL")


def calls(db: Database, ladder: Ladder, now: datetime) -> list[Game]:
    return _in_time(_select(db, ladder, "state = 'call'"), now)


def waiting(db: Database, ladder: Ladder, now: datetime, cup_id: int | None = None) -> list[Game]:
    """One cup's, or else the friendlies."""
    return _in_time(_select(db, ladder, "state = 'waiting' AND cup_id IS ?", cup_id), now)


def _in_time(games: Iterable[Game], now: datetime) -> list[Game]:
    return [game for game in games if not game.has_run_out(now)]


def _select(db: Database, ladder: Ladder, where: str, *values: object) -> list[Game]:
    sql = f"SELECT * FROM games WHERE ladder_id = ? AND {where} ORDER BY id"
    return [_game(db, ladder, row) for row in db.query(sql, [ladder.id, *values])]


def _game(db: Database, ladder: Ladder, row: dict[str, Any]) -> Game:
    del row["ladder_id"]
    row |= {name: people.side(db, ladder, json.loads(row[name])) for name in _SIDES}
    row |= {name: row[name] and from_micros(row[name]) for name in _INSTANTS}
    (row["opened_by"],) = people.side(db, ladder, [row["opened_by"]])
    return Game(**row)
