"""The secret in the link to each ladder's web page."""

import secrets
from collections.abc import Mapping

from sqlite_utils import Database

from rating.ladder import Ladder

# A secret is read off a phone and typed with a remote. None of these looks like another, in
# either case, and twelve of them make 52 bits.
_ALPHABET = "acdefhjkmnprtwxy34679"
_LENGTH = 12


def secret_of(db: Database, ladder: Ladder, *, anew: bool = False) -> str:
    """The ladder's secret, made on first use."""
    if_there_is_one = "REPLACE" if anew else "IGNORE"
    fresh = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    db.execute(f"INSERT OR {if_there_is_one} INTO screens VALUES (?, ?)", [ladder.id, fresh])
    [secret] = db.execute("SELECT secret FROM screens WHERE ladder_id = ?", [ladder.id]).fetchone()
    return str(secret)


def every_secret(db: Database) -> dict[int, str]:
    """The secrets by ladder id, from a file of any format."""
    return {row["ladder_id"]: row["secret"] for row in db.table("screens").rows}


def replace_secrets(db: Database, by_ladder: Mapping[int, str]) -> None:
    db.execute("DELETE FROM screens")
    db.conn.executemany(
        "INSERT INTO screens SELECT id, ?2 FROM ladders WHERE id = ?1", by_ladder.items()
    )


def erase_secrets(db: Database) -> None:
    """From the file's bytes too, where deleted rows linger. It can't be done in a transaction."""
    replace_secrets(db, {})
    db.commit()
    db.vacuum()


def ladder_id_for(db: Database, secret: str) -> int | None:
    """The ladder that has this secret, in either case."""
    rows = db.execute("SELECT ladder_id, secret FROM screens").fetchall()
    for ladder_id, stored in rows:
        if secrets.compare_digest(stored.encode(), secret.lower().encode()):
            return int(ladder_id)
    return None
