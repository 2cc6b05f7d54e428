"""What the engine remembers: requests handled, posts settled, its workspace and its runs."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from sqlite_utils import Database

from rating.calendar import to_micros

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
    """None until the bot has connected, and in a file of an earlier format."""
    for row in db.table("installation").rows:
        if row["workspace_id"]:
            return Home(row["workspace_id"], row["workspace_name"])
    return None


def set_home(db: Database, workspace: Home) -> None:
    db.execute("UPDATE installation SET (workspace_id, workspace_name) = (?, ?)", workspace)


def is_running(db: Database) -> bool:
    """Whether the latest run has not ended cleanly."""
    return bool(db.execute("SELECT is_running FROM installation").fetchone()[0])


def set_running(db: Database, running: bool) -> None:
    db.execute("UPDATE installation SET is_running = ?", [running])


def latest_days_run(db: Database, most: int) -> list[date]:
    rows = db.execute("SELECT day FROM days_run ORDER BY day DESC LIMIT ?", [most])
    return [date.fromisoformat(day) for (day,) in rows]


def add_day_run(db: Database, day: date) -> None:
    db.execute("INSERT OR IGNORE INTO days_run VALUES (?)", [day.isoformat()])


# Each of these says when something happened, so none can be in the future.
_STAMPS = {
    "matches": ("reported_at",),
    "corrections": ("made_at",),
    "absences": ("since",),
    "cups": ("made_at", "ended_at", "finished_at", "reminded_at", "drawn_at"),
    "cup_results": ("made_at",),
    "handled_requests": ("made_at",),
    "questions": ("made_at",),
    "outbox": ("made_at",),
    "live_boards": ("changed_at",),
    "imports": ("made_at",),
    "traces": ("made_at",),
    "installation": ("crashed_at",),
}


def forget_the_future(db: Database, now: datetime) -> None:
    """Date to now what a wrong clock dated later, and forget the posts that it called for."""
    micros = to_micros(now)
    for table, columns in _STAMPS.items():
        for column in columns:
            db.execute(f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1", [micros])
    db.execute("UPDATE matches SET played_at = ?1 WHERE played_at > ?1 AND undone", [micros])
    db.execute("DELETE FROM settled_posts WHERE made_at > ?", [micros])
    db.execute("DELETE FROM mentions WHERE made_at > ?", [micros])
    db.execute("DELETE FROM days_run WHERE day > ?", [now.date().isoformat()])
