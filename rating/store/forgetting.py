"""Taking a person's names and id out of the ladder's tables, while their matches stay."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import MAX_GUEST_NAME, Player, guest, tidy
from rating.store import people
from rating.store.database import vacuum_after_commit


class Trace(NamedTuple):
    """A salted hash, by which a forgotten player is recognised when their name comes up again."""

    player_id: int
    ladder_id: int | None
    salt: str
    digest: str
    made_at: int

    @property
    def forgotten_at(self) -> datetime:
        return from_micros(self.made_at)

    def fits(self, player_key: str, ladder_id: int | None) -> bool:
        """Whether this is that player's trace. A trace with no ladder fits on every ladder."""
        is_here = self.ladder_id in (None, ladder_id)
        return is_here and self.digest == _digest(self.salt, player_key)


class Forgotten(NamedTuple):
    former: Player  # who has their matches now
    words: set[str]  # their id, and all that they were called


def _digest(salt: str, key: str) -> str:
    return hashlib.sha256(f"{salt}{key}".encode()).hexdigest()


def _rows_of(db: Database, player_id: int) -> list[dict[str, Any]]:
    """The player's own row comes first, and then those of the guests who are linked to them."""
    linked = [id_ for id_, end in people.link_ends(db).items() if end == player_id]
    return [db.table("people").get(id_) for id_ in (player_id, *linked)]


def names_of(db: Database, player_id: int, other_names: Iterable[str]) -> set[str]:
    stored = (row[column] for row in _rows_of(db, player_id) for column in ("name", "handle"))
    return {*other_names, *stored} - {""}


def other_guests(db: Database, ladder: Ladder, player_id: int) -> list[Player]:
    """The ladder's guests who are linked to nobody, apart from this player."""
    sql = """SELECT key, name FROM people WHERE key GLOB 'guest:*' AND linked_to IS NULL
        AND ifnull(guest_of, ?1) = ?1 AND id != ?2"""
    return [Player(key, name) for key, name in db.execute(sql, [ladder.id, player_id])]


def forget(db: Database, player_id: int, other_names: Iterable[str], now: datetime) -> Forgotten:
    """Turn the player, and every guest who is linked to them, into one former player."""
    rows = _rows_of(db, player_id)
    names = names_of(db, player_id, other_names)
    for row in rows:
        _leave_trace(db, player_id, row["key"], row["guest_of"], now)
    for key in _unused_guest_keys(db, names):
        _leave_trace(db, player_id, key, None, now)

    former = people.first_free_guest(db, (f"Former player {number}" for number in count(1)))
    for row in rows:
        key = former.key if row["id"] == player_id else f"{former.key} #{row['id']}"
        nobody = {"key": key, "name": former.name, "handle": "", "guest_of": None, "muted": False}
        db.table("people").update(row["id"], nobody | {"active": False})
        db.table("absences").delete_where("player_id = ?", [row["id"]])
    vacuum_after_commit(db)
    return Forgotten(former, names if rows[0]["guest_of"] else {*names, rows[0]["key"]})


def _unused_guest_keys(db: Database, names: Iterable[str]) -> set[str]:
    """The guest keys that a sheet would give these names, less any that another guest has."""
    keys = {guest(name).key for name in names if 0 < len(tidy(name)) <= MAX_GUEST_NAME}
    return {key for key in keys if not db.table("people").count_where("key = ?", [key])}


def _leave_trace(
    db: Database, player_id: int, key: str, ladder_id: int | None, now: datetime
) -> None:
    salt = secrets.token_hex(16)
    trace = Trace(player_id, ladder_id, salt, _digest(salt, key), to_micros(now))
    db.table("traces").insert(trace._asdict())


def traces(db: Database) -> list[Trace]:
    """The traces come oldest first. A file of a format without them has none."""
    return [Trace(**row) for row in db.table("traces").rows]


def former_players(db: Database) -> set[Player]:
    return set(people.by_row_id(db, (trace.player_id for trace in traces(db))).values())


def who_was(
    db: Database, ladder: Ladder, players: Iterable[Player]
) -> dict[Player, tuple[Player, datetime]]:
    """Map each forgotten one of these players to their former player, and when that was made."""
    every = traces(db)
    if not every:
        return {}
    formers = people.by_row_id(db, (trace.player_id for trace in every))
    return {
        player: (formers[trace.player_id], trace.forgotten_at)
        for player in players
        for trace in reversed(every)  # so that the first time they were forgotten counts
        if trace.fits(player.key, ladder.id)
    }


def remembered_despite(db: Database, later_traces: Iterable[Trace]) -> set[int]:
    """The row ids of those whom a later state of this database has forgotten."""
    unknown = set(later_traces) - set(traces(db))
    ends = people.link_ends(db)
    return {
        ends.get(row["id"], row["id"])
        for row in db.table("people").rows
        if any(trace.fits(row["key"], row["guest_of"]) for trace in unknown)
    }
