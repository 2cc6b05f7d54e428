"""The secret in the link to each ladder's web page."""

import secrets
from collections.abc import Mapping

from sqlite_utils import Database

from rating.ladder import Ladder

_SECRET_BYTES = 16


def secret_of(db: Database, ladder: Ladder, *, anew: bool = False) -> str:
    """Made when it is first asked for. In hex, as it may have to be typed with a remote control."""
    row = ladder.id, secrets.token_hex(_SECRET_BYTES)
    db.execute(f"INSERT OR {'REPLACE' if anew else 'IGNORE'} INTO screens VALUES (?, ?)", row)
    return str(db.execute("SELECT secret FROM screens WHERE ladder_id = ?", row[:1]).fetchone()[0])


def every_secret(db: Database) -> dict[int, str]:
    """By ladder, from a file of any format."""
    return {row["ladder_id"]: row["secret"] for row in db.table("screens").rows}


def replace_secrets(db: Database, by_ladder: Mapping[int, str]) -> None:
    db.execute("DELETE FROM screens")
    db.conn.executemany(
        "INSERT INTO screens SELECT id, ?2 FROM ladders WHERE id = ?1", by_ladder.items()
    )


def ladder_id_for(db: Database, secret: str) -> int | None:
    rows = db.execute("SELECT ladder_id, secret FROM screens").fetchall()
    return next(
        (id_ for id_, its in rows if secrets.compare_digest(its.encode(), secret.encode())), None
    )
