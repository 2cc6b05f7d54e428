"""Accounts and guests. Other tables refer to them by row id."""

import json
from collections.abc import Iterable, Sequence

from sqlite_utils import Database

from rating.ladder import Ladder
from rating.match import Account, Player, Side


def row_id(
    db: Database, ladder: Ladder, player: Player, *, follow_links: bool = True
) -> int | None:
    """A linked guest answers with the row at the end of their links."""
    row = db.execute(
        "SELECT id, linked_to FROM people WHERE key = ? AND ifnull(guest_of, 0) = ?",
        [player.key, ladder.id if player.is_guest else 0],
    ).fetchone()
    while row and row[1] and follow_links:
        row = db.execute("SELECT id, linked_to FROM people WHERE id = ?", [row[1]]).fetchone()
    return int(row[0]) if row else None


def enrol(db: Database, ladder: Ladder, player: Player) -> int:
    """The player's row id, made on first sight."""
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


def find(db: Database, ladder: Ladder, player: Player) -> Player | None:
    """A guest in their first spelling, or whoever they were linked to."""
    id_ = row_id(db, ladder, player)
    return by_row_id(db, [id_])[id_] if id_ else None


def as_known(db: Database, ladder: Ladder, player: Player) -> Player:
    return (player.is_guest and find(db, ladder, player)) or player


def side(db: Database, ladder: Ladder, ids: Sequence[int]) -> Side:
    """These rows' players, or whoever they have been linked to since."""
    names = by_row_id(db, ids) if ids else {}
    return tuple(as_known(db, ladder, names[id_]) for id_ in ids)


def accounts(db: Database) -> list[Account]:
    """Those with a Slack id: neither guests, nor the console."""
    rows = db.execute("SELECT key, name, handle, active FROM people WHERE key GLOB '[UW]*'")
    return [Account(key, name, handle, bool(active)) for key, name, handle, active in rows]


def update_accounts(db: Database, changed: Iterable[Account]) -> None:
    """Only accounts that the ladder already knows: it keeps no list of the whole workspace."""
    db.conn.executemany(
        """UPDATE people SET name = :name, handle = :handle, active = :active
        WHERE key = :key AND (name, handle, active) != (:name, :handle, :active)""",
        [account._asdict() for account in changed],
    )


def set_muted(db: Database, id_: int, muted: bool) -> None:
    db.table("people").update(id_, {"muted": muted})


def muted_keys(db: Database) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM people WHERE muted")}


def link(db: Database, guest_id: int, target_id: int | None) -> None:
    db.table("people").update(guest_id, {"linked_to": target_id})


def rename(db: Database, id_: int, name: str) -> None:
    db.table("people").update(id_, {"name": name})


def has_own_first_name(db: Database, ladder: Ladder, player: Player) -> bool:
    """Whether nobody else on the ladder goes by it."""
    sql = """SELECT 1 FROM people INDEXED BY people_by_name
        CROSS JOIN records ON ladder_id = :ladder AND player_id = id
        WHERE name COLLATE NOCASE >= :first AND name COLLATE NOCASE < :first || '!'
            AND key != :key"""
    first = player.first_name
    spellings = [first] if first.isascii() else [first, first.lower(), first.upper()]  # for NOCASE
    return not any(
        db.execute(sql, {"ladder": ladder.id, "first": spelling, "key": player.key}).fetchone()
        for spelling in spellings
    )


def fellow_guests(db: Database, guest_id: int) -> list[int]:
    """The others whose links end where this guest's do, less those that these pass through."""
    links = dict(db.execute("SELECT id, linked_to FROM people WHERE linked_to").fetchall())

    def path(id_: int) -> list[int]:
        return [id_, *path(links[id_])] if id_ in links else [id_]

    own = path(guest_id)
    return [id_ for id_ in links if id_ not in own and path(id_)[-1] == own[-1]]
