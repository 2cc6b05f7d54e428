"""The requests that were handled, so that one delivered twice counts once."""

from datetime import datetime

from sqlite_utils import Database

from rating.instants import to_micros

# Every request passes here, and the table API would inspect the schema each time.


def was_handled(db: Database, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM handled_requests WHERE key = ?", [key]).fetchone())


def mark_handled(db: Database, key: str, now: datetime) -> None:
    db.execute("INSERT OR IGNORE INTO handled_requests VALUES (?, ?)", [key, to_micros(now)])


def forget_before(db: Database, moment: datetime) -> None:
    db.table("handled_requests").delete_where("made_at < ?", [to_micros(moment)])
