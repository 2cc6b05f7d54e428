"""Accounts and guests, and their absences. Other tables refer to them by row id."""

import json
from collections.abc import Iterable
from datetime import datetime
from itertools import chain, count
from typing import Literal

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.ladder import Ladder
from rating.match import GUEST, MAX_GUEST_NAME, Account, Player, fold, guest
from rating.store.database import named_rows


def row_id(
    db: Database, ladder: Ladder, player: Player, *, follow_links: bool = True
) -> int | None:
    """For a linked guest, the id is that of the player at the end of their links."""
    sql = "SELECT id, linked_to FROM people WHERE key = ?1 AND ifnull(guest_of, ?2) = ?2"
    row = named_rows(db, sql, [player.key, ladder.id]).fetchone()
    while row and row["linked_to"] and follow_links:
        sql = "SELECT id, linked_to FROM people WHERE id = ?"
        row = named_rows(db, sql, [row["linked_to"]]).fetchone()
    return int(row["id"]) if row else None


def enrol(db: Database, ladder: Ladder, player: Player) -> int:
    """Return the player's row id, and add a row first if they have none."""
    return row_id(db, ladder, player) or int(
        db.execute(
            "INSERT INTO people (key, guest_of, name) VALUES (?, ?, ?) RETURNING id",
            [player.key, ladder.id if player.is_guest else None, player.name],
        ).fetchone()[0]
    )


def by_row_id(db: Database, ids: Iterable[int | None]) -> dict[int, Player]:
    rows = db.execute(
        "SELECT id, key, name FROM people WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(set(ids)))],
    )
    return {id_: Player(key, name) for id_, key, name in rows}


def everyone(db: Database) -> dict[int, Player]:
    return by_row_id(db, (id_ for (id_,) in db.execute("SELECT id FROM people")))


def keys(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT id, key FROM people"))


def link_ends(db: Database) -> dict[int, int]:
    """Map each linked guest's row id to that of the player at the end of their links."""
    return {id_: path[-1] for id_, path in _link_paths(db).items()}


def _link_paths(db: Database) -> dict[int, list[int]]:
    """For each linked guest, the row ids from their own to the end of their links."""
    links = dict(db.execute("SELECT id, linked_to FROM people WHERE linked_to").fetchall())

    def path(id_: int) -> list[int]:
        return [id_, *path(links[id_])] if id_ in links else [id_]

    return {id_: path(id_) for id_ in links}


def find(db: Database, ladder: Ladder, player: Player) -> Player | None:
    """A guest is found in their first spelling, or as the player they were linked to."""
    id_ = row_id(db, ladder, player)
    return by_row_id(db, [id_])[id_] if id_ else None


def guests_starting(db: Database, ladder: Ladder, name: str) -> list[Player]:
    """The ladder's guests, linked or not, whose names start with the first word of `name`."""
    rows = db.execute(
        """SELECT key, name FROM people WHERE key >= ?1 AND key < ?1 || char(0x10ffff)
        AND ifnull(guest_of, ?2) = ?2 AND active""",
        [GUEST + fold(name).partition(" ")[0].partition(".")[0], ladder.id],
    )
    return [Player(key, name) for key, name in rows]


def as_known(db: Database, ladder: Ladder, player: Player) -> Player:
    """Return the player that a guest's name now means. Accounts and new guests stay as given."""
    if not player.is_guest:
        return player
    return find(db, ladder, player) or player


def with_linked_guests(db: Database, ladder: Ladder, player: Player) -> list[int]:
    """The row ids of the player and of every guest who is linked to them."""
    sql = """WITH RECURSIVE same (id) AS (
        SELECT ? UNION SELECT people.id FROM people JOIN same ON linked_to = same.id)
        SELECT id FROM same"""
    return [id_ for (id_,) in db.execute(sql, [row_id(db, ladder, player) or 0])]


def accounts(db: Database) -> list[Account]:
    """An account has a Slack id, which guests and the console's user lack."""
    rows = db.execute("SELECT key, name, handle, active FROM people WHERE key GLOB '[UW]*'")
    return [Account(key, name, handle, bool(active)) for key, name, handle, active in rows]


def update_accounts(db: Database, changed: Iterable[Account]) -> None:
    """Only known accounts are updated, as the ladder keeps no list of the whole workspace."""
    db.conn.executemany(
        """UPDATE people SET name = :name, handle = :handle, active = :active
        WHERE key = :key AND (name, handle, active) != (:name, :handle, :active)""",
        [account._asdict() for account in changed],
    )


def make_guest(db: Database, account: Account) -> None:
    """Turn an account into a guest who, as an account does, belongs to every ladder."""
    name = account.name[: MAX_GUEST_NAME - 4]
    new = first_free_guest(db, chain([name], (f"{name} {number}" for number in count(2))))
    db.execute(
        "UPDATE people SET key = ?, name = ?, handle = '' WHERE key = ?",
        [new.key, new.name, account.key],
    )


def first_free_guest(db: Database, names: Iterable[str]) -> Player:
    """A guest by the first of these names that nobody has on any ladder."""
    guests = map(guest, names)
    return next(one for one in guests if not db.table("people").count_where("key = ?", [one.key]))


def set_muted(db: Database, id_: int, muted: bool) -> None:
    db.table("people").update(id_, {"muted": muted})


def muted_keys(db: Database) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM people WHERE muted")}


def link(db: Database, guest_id: int, target_id: int | None) -> None:
    db.table("people").update(guest_id, {"linked_to": target_id})


def rename(db: Database, id_: int, name: str) -> None:
    db.table("people").update(id_, {"name": name})


def fellow_guests(db: Database, guest_id: int) -> list[int]:
    """The other guests who are linked to the same player, less any that this guest's links pass."""
    paths = _link_paths(db)
    own = paths.get(guest_id, [guest_id])
    return [id_ for id_, path in paths.items() if id_ not in own and path[-1] == own[-1]]


def begin_absence(
    db: Database,
    ladder: Ladder,
    player: Player,
    kind: Literal["retired", "away"],
    now: datetime,
    until: datetime | None = None,
    starts: datetime | None = None,
) -> None:
    """Replace the player's absence. With `starts` and an end, no match cuts it short."""
    row = [ladder.id, enrol(db, ladder, player), kind]
    instants = [moment and to_micros(moment) for moment in (now, until, starts)]
    db.execute("REPLACE INTO absences VALUES (?, ?, ?, ?, ?, ?)", [*row, *instants])


def end_absence(db: Database, ladder: Ladder, player: Player) -> None:
    theirs = [ladder.id, row_id(db, ladder, player)]
    db.table("absences").delete_where("ladder_id = ? AND player_id = ?", theirs)


def pass_on_absence(db: Database, ladder: Ladder, from_id: int, to_id: int) -> None:
    """Copy an absence to someone with no match yet, who is the same player under a new name."""
    db.execute(
        """REPLACE INTO absences SELECT ladder_id, :to, kind, since, until, starts FROM absences
        WHERE ladder_id = :ladder AND player_id = :from
            AND NOT EXISTS (SELECT 1 FROM records WHERE ladder_id = :ladder AND player_id = :to)""",
        {"ladder": ladder.id, "from": from_id, "to": to_id},
    )
