"""What the engine has done already: requests handled, and scheduled posts settled."""

from datetime import datetime

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.ladder import Ladder

# Every request passes here, and the table API would inspect the schema each time.


def was_handled(db: Database, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM handled_requests WHERE key = ?", [key]).fetchone())


def mark_handled(db: Database, key: str, now: datetime) -> None:
    db.execute("INSERT OR IGNORE INTO handled_requests VALUES (?, ?)", [key, to_micros(now)])


def forget_before(db: Database, moment: datetime) -> None:
    db.table("handled_requests").delete_where("made_at < ?", [to_micros(moment)])


def is_settled(db: Database, ladder: Ladder, kind: str, period: str) -> bool:
    this = "ladder_id = ? AND kind = ? AND period = ?"
    return db.table("settled_posts").count_where(this, [ladder.id, kind, period]) > 0


def settle(db: Database, ladder: Ladder, kind: str, period: str) -> None:
    db.table("settled_posts").insert({"ladder_id": ladder.id, "kind": kind, "period": period})
