"""Cups, their draws, and which matches were played for them."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from sqlite_utils import Database

from bot.base.refusal import Refusal
from bot.cups.cup import Cup
from bot.cups.standing import Result, as_one_result
from bot.store import rows
from rating.calendar import from_micros, to_micros
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player, Side, sides_of
from rating.store import matches, people


def save(db: Database, ladder: Ladder, cup: Cup) -> Cup:
    if cup.state != "cancelled":
        _check_nobody_is_in_twice(cup)
    # A place stays with the guest who entered, even while a link shows them as someone else.
    stored = db.execute("SELECT entrants, sides FROM cups WHERE id = ?", [cup.id]).fetchone() or ()
    ids = [id_ for sides in stored for side in json.loads(sides) for id_ in side]
    entered = dict(zip(rows.decoder(db, ladder)(Side, ids), ids, strict=True))
    saved: Cup = rows.save(db, ladder, "cups", cup, entered)
    return saved


def _check_nobody_is_in_twice(cup: Cup) -> None:
    for player, places in Counter(cup.players).items():
        if places > 1:
            raise Refusal(
                f"{cup.name} would have {player.name} twice, as one of its guests has been "
                "linked. An admin can unlink that guest."
            )


def with_id(db: Database, ladder: Ladder, id_: int) -> Cup:
    return rows.select(db, ladder, "cups", Cup, "id = ?", id_)[0]


def keep_places_after_unlink(db: Database, ladder: Ladder, target: Player, guest: Player) -> None:
    """Give an unlinked guest's place in a cup to the account, if that has played in the cup."""
    target_id = people.enrol(db, ladder, target)
    guest_id = people.enrol(db, ladder, guest)
    found = db.execute(
        """SELECT id, entrants, sides FROM cups WHERE ladder_id = :ladder AND id IN (
            SELECT cup_id FROM cup_results JOIN matches ON ladder_id = :ladder AND number = match
            WHERE :target IN (a1, a2, b1, b2) AND NOT undone)""",
        {"ladder": ladder.id, "target": target_id},
    )
    for id_, *stored in found.fetchall():
        if any(re.search(rf"\b{target_id}\b", ids) for ids in stored):
            continue  # the account has a place of its own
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


def remove_matches(db: Database, cup: Cup, numbers: Iterable[int]) -> list[int]:
    """Take these matches out of the cup, and return those that were in it."""
    sql = """DELETE FROM cup_results
        WHERE cup_id = ? AND match IN (SELECT value FROM json_each(?)) RETURNING match"""
    return sorted(number for (number,) in db.execute(sql, [cup.id, json.dumps(list(numbers))]))


def mark_best_of_three(db: Database, result_ids: Iterable[int]) -> None:
    """Mark the games that made a series a best of three, so that the mark goes if they do."""
    for id_ in result_ids:
        db.table("cup_results").update(id_, {"is_best_of_three": True})


def unmark_best_of_three(db: Database, cup: Cup, a: int, b: int) -> None:
    sql = "UPDATE cup_results SET is_best_of_three = 0 WHERE (cup_id, a, b) = (?, ?, ?)"
    db.execute(sql, [cup.id, a, b])


def matches_of(db: Database, result_ids: Iterable[int]) -> list[int]:
    sql = """SELECT match FROM cup_results
        WHERE id IN (SELECT value FROM json_each(?)) AND match IS NOT NULL"""
    return [number for (number,) in db.execute(sql, [json.dumps(list(result_ids))])]


def add_title(db: Database, cup: Cup) -> int:
    """Note that the cup announces new champions, and return that announcement's id."""
    return db.table("cup_titles").insert({"cup_id": cup.id}).last_rowid or 0


def latest_title(db: Database, cup: Cup) -> int | None:
    sql = "SELECT max(id) FROM cup_titles WHERE cup_id = ?"
    id_: int | None = db.execute(sql, [cup.id]).fetchone()[0]
    return id_


def of_title(db: Database, ladder: Ladder, title_id: int) -> Cup:
    return with_id(db, ladder, db.table("cup_titles").get(title_id)["cup_id"])


def has_results_since(db: Database, moment: datetime) -> bool:
    sql = "SELECT 1 FROM cup_results WHERE made_at >= ?"
    return bool(db.execute(sql, [to_micros(moment)]).fetchone())


def has_results(db: Database, cup: Cup, seed: int) -> bool:
    """Whether a side has any result, even an undone one, which a restore would bring back."""
    return db.table("cup_results").count_where("cup_id = ? AND ? IN (a, b)", [cup.id, seed]) > 0


def results(db: Database, ladder: Ladder, cup: Cup) -> list[Result]:
    """A cup's results. Two sides' games make one if they share a report or a best of three."""
    logged = list(db.table("cup_results").rows_where("cup_id = ?", [cup.id], "id"))
    entries = {e.number: e for e in matches.numbered(db, ladder, (r["match"] for r in logged))}
    best_of_threes = {(row["a"], row["b"]) for row in logged if row["is_best_of_three"]}
    decode = rows.decoder(db, ladder)
    series: dict[object, list[Result]] = {}
    for row in logged:
        seeds = row["a"], row["b"]
        entry = entries.get(row["match"])
        if entry is None:
            walkover = Result(row["id"], *seeds, 0, 0, from_micros(row["made_at"]), None)
            series[row["id"]] = [walkover]
            continue
        sides_now = cup.sides[row["a"]], cup.sides[row["b"]]
        if goals := _goals(entry, sides_now, decode(tuple[Side, ...], row["players"])):
            is_marked = seeds in best_of_threes
            at = entry.match.played_at
            game = Result(row["id"], *seeds, *goals, at, entry.number, is_best_of_three=is_marked)
            series.setdefault(seeds if is_marked else (entry.report, seeds), []).append(game)
    return [as_one_result(games) for games in series.values()]


def _goals(entry: Entry, *line_ups: tuple[Side, Side]) -> tuple[int, int] | None:
    """Each side's goals, or None if the match is undone or was edited to have other players."""
    for side_a, side_b in line_ups:
        if not entry.undone and entry.match.sides == sides_of(side_a, side_b):
            return entry.match.goals_of(side_a[0]), entry.match.goals_of(side_b[0])
    return None
