"""The scheduled posts that are settled: queued, or passed over for having nothing to say."""

from sqlite_utils import Database

from rating.ladder import Ladder


def is_settled(db: Database, ladder: Ladder, kind: str, period: str) -> bool:
    this = "ladder_id = ? AND kind = ? AND period = ?"
    return db.table("settled_posts").count_where(this, [ladder.id, kind, period]) > 0


def settle(db: Database, ladder: Ladder, kind: str, period: str) -> None:
    db.table("settled_posts").insert({"ladder_id": ladder.id, "kind": kind, "period": period})
