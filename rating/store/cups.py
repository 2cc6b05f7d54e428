"""Cups, their draws, and which matches were played for them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime

from sqlite_utils import Database

from rating.cup_standing import Result
from rating.cups import Cup
from rating.instants import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player, Side, sides_of
from rating.store import matches, people

_SIDES, _NUMBERS, _INSTANTS = ("entrants", "sides"), ("counted", "winners"), ("made_at", "ended_at")


def save(db: Database, ladder: Ladder, cup: Cup) -> Cup:
    row = {field.name: getattr(cup, field.name) for field in fields(cup)}
    # A place stays with the guest who entered, even while a link shows them as someone else.
    entered = _entered(db, ladder, cup.id)
    row |= {name: _encode(db, ladder, row[name], entered) for name in _SIDES}
    row |= {name: json.dumps(row[name]) for name in _NUMBERS}
    row |= {name: row[name] and to_micros(row[name]) for name in _INSTANTS}
    row |= {"ladder_id": ladder.id, "organiser": people.enrol(db, ladder, cup.organiser)}
    table = db.table("cups")
    if row.pop("id"):
        table.update(cup.id, row)
    return cup if cup.id else replace(cup, id=table.insert(row).last_rowid or 0)


def find(db: Database, ladder: Ladder, id_: int) -> Cup | None:
    return next(_select(db, ladder, "id = ?", id_), None)


def in_state(db: Database, ladder: Ladder, *states: str) -> list[Cup]:
    """Oldest first."""
    return list(
        _select(db, ladder, "state IN (SELECT value FROM json_each(?))", json.dumps(states))
    )


def of_matches(db: Database, ladder: Ladder, numbers: Iterable[int]) -> list[Cup]:
    theirs = (
        "id IN (SELECT cup_id FROM cup_results WHERE match IN (SELECT value FROM json_each(?)))"
    )
    return list(_select(db, ladder, theirs, json.dumps(list(numbers))))


def add_result(
    db: Database, ladder: Ladder, cup: Cup, a: int, b: int, match: int | None, now: datetime
) -> int:
    """Without a match, `a` gets a walkover."""
    players = _encode(db, ladder, (cup.sides[a], cup.sides[b]), {})
    row = {"cup_id": cup.id, "a": a, "b": b, "match": match, "players": players}
    return db.table("cup_results").insert(row | {"made_at": to_micros(now)}).last_rowid or 0


def remove_walkover(db: Database, cup: Cup, id_: int) -> bool:
    sql = "DELETE FROM cup_results WHERE id = ? AND cup_id = ? AND match IS NULL"
    return db.execute(sql, [id_, cup.id]).rowcount > 0


def results(db: Database, ladder: Ladder, cup: Cup) -> Iterator[Result]:
    """As the log has them now, less any match that is undone, or edited to have other players."""
    rows = list(db.table("cup_results").rows_where("cup_id = ?", [cup.id], "id"))
    entries = {e.number: e for e in matches.numbered(db, ladder, (row["match"] for row in rows))}
    for row in rows:
        id_, a, b, entry = row["id"], row["a"], row["b"], entries.get(row["match"])
        if entry is None:
            yield Result(id_, a, b, 0, 0, from_micros(row["made_at"]), None)
            continue
        match = entry.match
        for side_a, side_b in (cup.sides[a], cup.sides[b]), _decode(db, ladder, row["players"]):
            if not entry.undone and match.sides == sides_of(side_a, side_b):
                goals = match.goals_of(side_a[0]), match.goals_of(side_b[0])
                yield Result(id_, a, b, *goals, match.played_at, entry.number)
                break


def _select(db: Database, ladder: Ladder, where: str, *values: object) -> Iterator[Cup]:
    sql = f"SELECT * FROM cups WHERE ladder_id = ? AND {where} ORDER BY id"
    for row in list(db.query(sql, [ladder.id, *values])):
        del row["ladder_id"]
        row |= {name: _decode(db, ladder, row[name]) for name in _SIDES}
        row |= {name: tuple(json.loads(row[name])) for name in _NUMBERS}
        row |= {name: row[name] and from_micros(row[name]) for name in _INSTANTS}
        (row["organiser"],) = people.side(db, ladder, [row["organiser"]])
        yield Cup(**row)


def _encode(db: Database, ladder: Ladder, sides: Sequence[Side], rows: Mapping[Player, int]) -> str:
    return json.dumps(
        [[rows.get(p) or people.enrol(db, ladder, p) for p in side] for side in sides]
    )


def _entered(db: Database, ladder: Ladder, cup_id: int) -> dict[Player, int]:
    stored = db.execute("SELECT entrants, sides FROM cups WHERE id = ?", [cup_id]).fetchone() or ()
    ids = [id_ for sides in stored for side in json.loads(sides) for id_ in side]
    return dict(zip(people.side(db, ladder, ids), ids, strict=True))


def _decode(db: Database, ladder: Ladder, stored: str) -> tuple[Side, ...]:
    sides = json.loads(stored)
    players = iter(people.side(db, ladder, [id_ for side in sides for id_ in side]))
    return tuple(tuple(next(players) for _ in side) for side in sides)
