"""Cups, their draws, and which matches were played for them."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlite_utils import Database

from bot.cups.cup import Cup
from bot.cups.standing import Result
from bot.store import rows
from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player, Side, sides_of
from rating.store import matches, people


def save(db: Database, ladder: Ladder, cup: Cup) -> Cup:
    # A place stays with the guest who entered, even while a link shows them as someone else.
    stored = db.execute("SELECT entrants, sides FROM cups WHERE id = ?", [cup.id]).fetchone() or ()
    ids = [id_ for sides in stored for side in json.loads(sides) for id_ in side]
    entered = dict(zip(rows.decoder(db, ladder)(Side, ids), ids, strict=True))
    saved: Cup = rows.save(db, ladder, "cups", cup, entered)
    return saved


def with_id(db: Database, ladder: Ladder, id_: int) -> Cup:
    return rows.select(db, ladder, "cups", Cup, "id = ?", id_)[0]


def leave_places_with(db: Database, ladder: Ladder, target: Player, guest: Player) -> None:
    """After an unlink: the guest's place in a cup stays with an account that has played in it."""
    target_id = people.enrol(db, ladder, target)
    guest_id = people.enrol(db, ladder, guest)
    found = db.execute(
        """SELECT id, entrants, sides FROM cups WHERE ladder_id = :ladder AND id IN (
            SELECT cup_id FROM cup_results JOIN matches ON ladder_id = :ladder AND number = match
            WHERE :target IN (a1, a2, b1, b2) AND NOT undone)""",
        {"ladder": ladder.id, "target": target_id},
    )
    for id_, *stored in found.fetchall():
        entrants, sides = (re.sub(rf"\b{guest_id}\b", str(target_id), ids) for ids in stored)
        db.table("cups").update(id_, {"entrants": entrants, "sides": sides})


def in_state(db: Database, ladder: Ladder, *states: str) -> list[Cup]:
    where = "state IN (SELECT value FROM json_each(?))"
    return rows.select(db, ladder, "cups", Cup, where, json.dumps(states))


def of_matches(db: Database, ladder: Ladder, numbers: Iterable[int]) -> list[Cup]:
    where = "id IN (SELECT cup_id FROM cup_results WHERE match IN (SELECT value FROM json_each(?)))"
    return rows.select(db, ladder, "cups", Cup, where, json.dumps(list(numbers)))


def with_imported_matches(db: Database, ladder: Ladder) -> list[Cup]:
    where = """state != 'cancelled' AND id IN (SELECT cup_id FROM cup_results
        JOIN matches ON matches.ladder_id = ? AND number = match WHERE import_id IS NOT NULL)"""
    return rows.select(db, ladder, "cups", Cup, where, ladder.id)


def add_result(
    db: Database, ladder: Ladder, cup: Cup, a: int, b: int, match: int | None, now: datetime
) -> int:
    """Store a result, and return its id. Without a match, `a` gets a walkover."""
    players = rows.encode(db, ladder, (cup.sides[a], cup.sides[b]))
    row = {"cup_id": cup.id, "a": a, "b": b, "match": match, "players": players}
    return db.table("cup_results").insert(row | {"made_at": to_micros(now)}).last_rowid or 0


def remove_walkover(db: Database, cup: Cup, id_: int) -> bool:
    sql = "DELETE FROM cup_results WHERE id = ? AND cup_id = ? AND match IS NULL"
    return db.execute(sql, [id_, cup.id]).rowcount > 0


def has_results(db: Database, cup: Cup, seed: int) -> bool:
    """Whether a side has any result, even an undone one, which a restore would bring back."""
    return db.table("cup_results").count_where("cup_id = ? AND ? IN (a, b)", [cup.id, seed]) > 0


def results(db: Database, ladder: Ladder, cup: Cup) -> Iterator[Result]:
    """A cup's results, less any match that is undone, or edited to have other players."""
    logged = list(db.table("cup_results").rows_where("cup_id = ?", [cup.id], "id"))
    entries = {e.number: e for e in matches.numbered(db, ladder, (r["match"] for r in logged))}
    decode = rows.decoder(db, ladder)
    for row in logged:
        id_ = row["id"]
        a = row["a"]
        b = row["b"]
        entry = entries.get(row["match"])
        if entry is None:
            yield Result(id_, a, b, 0, 0, from_micros(row["made_at"]), None)
            continue
        match = entry.match
        for side_a, side_b in (
            (cup.sides[a], cup.sides[b]),
            decode(tuple[Side, ...], row["players"]),
        ):
            if not entry.undone and match.sides == sides_of(side_a, side_b):
                goals = match.goals_of(side_a[0]), match.goals_of(side_b[0])
                yield Result(id_, a, b, *goals, match.played_at, entry.number)
                break
