"""What the bot must remember across a restart: what it has heard, asked, and still has to say."""

from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from rating.store.instants import from_micros, to_micros
from rating.store.ladders import Ladder


@dataclass(frozen=True)
class Question:
    id: int
    command: str
    doubts: frozenset[str]
    asked_at: datetime
    answered: bool


def was_handled(db: Database, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM handled_requests WHERE key = ?", [key]).fetchone())


def mark_handled(db: Database, key: str, now: datetime) -> None:
    db.execute("INSERT OR IGNORE INTO handled_requests VALUES (?, ?)", [key, to_micros(now)])


def queue(db: Database, ladder: Ladder, message: str, now: datetime) -> int:
    (id_,) = db.execute(
        "INSERT INTO outbox (ladder_id, message, made_at) VALUES (?, ?, ?) RETURNING id",
        [ladder.id, message, to_micros(now)],
    ).fetchone()
    return int(id_)


def queued_ids(db: Database) -> list[int]:
    return [id_ for (id_,) in db.execute("SELECT id FROM outbox ORDER BY id")]


def queued(db: Database, id_: int) -> tuple[str, str] | None:
    """The channel and the message, unless it has been delivered."""
    row = db.execute(
        """SELECT channel, message FROM outbox JOIN ladders ON ladders.id = ladder_id
        WHERE outbox.id = ?""",
        [id_],
    ).fetchone()
    return (row[0], row[1]) if row else None


def dequeue(db: Database, id_: int) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", [id_])


def ask(
    db: Database, ladder: Ladder, asker: str, command: str, doubts: frozenset[str], now: datetime
) -> int:
    (id_,) = db.execute(
        """INSERT INTO questions (ladder_id, asker, command, doubts, made_at)
        VALUES (?, ?, ?, ?, ?) RETURNING id""",
        [ladder.id, asker, command, " ".join(sorted(doubts)), to_micros(now)],
    ).fetchone()
    return int(id_)


def question(db: Database, ladder: Ladder, asker: str, id_: int | None) -> Question | None:
    """A question put to this person: the one with this id, or else their latest."""
    row = db.execute(
        """SELECT id, command, doubts, made_at, answered FROM questions
        WHERE ladder_id = ? AND asker = ? AND id = ifnull(?, id) ORDER BY id DESC""",
        [ladder.id, asker, id_],
    ).fetchone()
    if row is None:
        return None
    return Question(row[0], row[1], frozenset(row[2].split()), from_micros(row[3]), bool(row[4]))


def mark_answered(db: Database, id_: int) -> None:
    db.execute("UPDATE questions SET answered = 1 WHERE id = ?", [id_])


def is_settled(db: Database, ladder: Ladder, kind: str, period: str) -> bool:
    sql = "SELECT 1 FROM settled_posts WHERE ladder_id = ? AND kind = ? AND period = ?"
    return bool(db.execute(sql, [ladder.id, kind, period]).fetchone())


def settle(db: Database, ladder: Ladder, kind: str, period: str) -> None:
    """Note that a scheduled post was sent, or that there was nothing to say."""
    db.execute("INSERT OR IGNORE INTO settled_posts VALUES (?, ?, ?)", [ladder.id, kind, period])


def forget_before(db: Database, moment: datetime) -> None:
    for table in ("handled_requests", "questions", "outbox"):
        db.execute(f"DELETE FROM {table} WHERE made_at < ?", [to_micros(moment)])
