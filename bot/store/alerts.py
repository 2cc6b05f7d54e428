"""The alerts that the admins have been sent, and the latest crash."""

from collections.abc import Iterable
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros


def told(db: Database) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM told_alerts")}


def set_told(db: Database, keys: Iterable[str]) -> None:
    db.execute("DELETE FROM told_alerts")
    db.conn.executemany("INSERT INTO told_alerts VALUES (?)", [[key] for key in keys])


def crashed_at(db: Database) -> datetime | None:
    """When the bot last started after a run that had not ended cleanly."""
    [micros] = db.execute("SELECT crashed_at FROM installation").fetchone()
    return from_micros(micros) if micros else None


def set_crashed_at(db: Database, now: datetime) -> None:
    db.execute("UPDATE installation SET crashed_at = ?", [to_micros(now)])
