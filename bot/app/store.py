"""What the engine remembers: requests handled, posts settled, its workspace and its runs."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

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


def settled_posts(db: Database) -> list[tuple[int, str, str]]:
    return db.execute("SELECT ladder_id, kind, period FROM settled_posts").fetchall()


def add_settled_posts(db: Database, posts: Iterable[tuple[int, str, str]]) -> None:
    db.conn.executemany(
        """INSERT OR IGNORE INTO settled_posts (ladder_id, kind, period)
        SELECT id, ?2, ?3 FROM ladders WHERE id = ?1""",
        posts,
    )


class Home(NamedTuple):
    """The workspace that a database belongs to."""

    id: str
    name: str


def home(db: Database) -> Home | None:
    """A database has no workspace until the bot has connected, nor in an earlier format."""
    for row in db.table("installation").rows:
        if row["workspace_id"]:
            return Home(row["workspace_id"], row["workspace_name"])
    return None


def set_home(db: Database, workspace: Home) -> None:
    db.execute("UPDATE installation SET (workspace_id, workspace_name) = (?, ?)", workspace)


def is_running(db: Database) -> bool:
    """A run counts as running until it has ended cleanly."""
    return bool(db.execute("SELECT is_running FROM installation").fetchone()[0])


def set_running(db: Database, running: bool) -> None:
    db.execute("UPDATE installation SET is_running = ?", [running])


def matches_after(db: Database, ladder: Ladder, moment: datetime) -> list[int]:
    """Return the numbers of the matches that are not undone and are dated after this moment."""
    sql = "SELECT number FROM matches WHERE ladder_id = ? AND NOT undone AND played_at > ?"
    return sorted(number for (number,) in db.execute(sql, [ladder.id, to_micros(moment)]))
