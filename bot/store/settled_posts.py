"""The scheduled posts that have been sent, or are not to be."""

from datetime import datetime

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.ladder import Ladder


def is_settled(db: Database, ladder: Ladder, kind: str, period: str) -> bool:
    this = "ladder_id = ? AND kind = ? AND period = ?"
    return db.table("settled_posts").count_where(this, [ladder.id, kind, period]) > 0


def settle(db: Database, ladder: Ladder, kind: str, period: str, now: datetime) -> None:
    row = ladder.id, kind, period, to_micros(now)
    db.execute("INSERT OR IGNORE INTO settled_posts VALUES (?, ?, ?, ?)", row)
