"""The scheduled posts that have been sent, or are not to be."""

from datetime import datetime

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.ladder import Ladder


def is_settled(db: Database, ladder: Ladder, kind: str, period: str) -> bool:
    this = "ladder_id = ? AND kind = ? AND period = ?"
    return db.table("settled_posts").count_where(this, [ladder.id, kind, period]) > 0


def was_settled_after(
    db: Database, ladder: Ladder, kind: str, period: str, moment: datetime
) -> bool:
    later = "ladder_id = ? AND kind = ? AND period = ? AND made_at > ?"
    values = [ladder.id, kind, period, to_micros(moment)]
    return db.table("settled_posts").count_where(later, values) > 0


def settle(db: Database, ladder: Ladder, kind: str, period: str, now: datetime) -> None:
    row = ladder.id, kind, period, to_micros(now)
    db.execute("REPLACE INTO settled_posts VALUES (?, ?, ?, ?)", row)
