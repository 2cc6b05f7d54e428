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
    """Return the ladder's secret, which is made on first use."""
    on_conflict = "REPLACE" if anew else "IGNORE"
    fresh = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    db.execute(f"INSERT OR {on_conflict} INTO screens VALUES (?, ?)", [ladder.id, fresh])
    return every_secret(db)[ladder.id]


def every_secret(db: Database) -> dict[int, str]:
    """Read the secrets by ladder id. The file may be of any format."""
    return {row["ladder_id"]: row["secret"] for row in db.table("screens").rows}


def replace_secrets(db: Database, by_ladder: Mapping[int, str]) -> None:
    db.execute("DELETE FROM screens")
    db.conn.executemany(
        "INSERT INTO screens SELECT id, ?2 FROM ladders WHERE id = ?1", by_ladder.items()
    )


def erase_secrets(db: Database) -> None:
    """Erase the secrets from the file's bytes, where deleted rows linger. This commits."""
    replace_secrets(db, {})
    db.commit()
    db.vacuum()


def ladder_id_for(db: Database, secret: str) -> int | None:
    """Find the ladder that has this secret, which may be typed in capitals."""
    for ladder_id, stored in every_secret(db).items():
        if secrets.compare_digest(stored.encode(), secret.lower().encode()):
            return ladder_id
    return None
