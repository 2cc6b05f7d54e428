"""The outbox's table: a row for each channel message, which waits while Slack's copy is behind."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from rating.instants import to_micros
from rating.ladder import Ladder

Subject = tuple[str, int]

_ABOUT = "ladder_id = ? AND kind = ? AND number = ?"


class Waiting(NamedTuple):
    id: int
    ladder_id: int
    channel: str
    ts: str | None  # None until it is posted
    thread: str | None
    content: str | None  # None if it has to be rendered from its subject
    kind: Any
    number: int
    news: str
    version: int
    shown: int
    unanswered: int


def add_post(
    db: Database,
    ladder: Ladder,
    content: str,
    thread: Subject | None,
    channel: str | None,
    now: datetime,
) -> int:
    cursor = db.execute(
        f"""INSERT INTO outbox (ladder_id, content, channel, made_at, thread_of)
        VALUES (?, ?, ?, ?, (SELECT id FROM outbox WHERE {_ABOUT}))""",
        [ladder.id, content, channel, to_micros(now), ladder.id, *(thread or (None, None))],
    )
    return cursor.lastrowid or 0


def add_live(
    db: Database,
    ladder: Ladder,
    subject: Subject,
    news: str,
    content: str | None,
    thread: Subject | None,
    now: datetime,
) -> int:
    """`content` is how it looks now, which saves rendering it again unless it changes first."""
    cursor = db.execute(
        f"""INSERT INTO outbox (ladder_id, kind, number, news, content, made_at, thread_of)
        VALUES (?, ?, ?, ?, ?, ?, (SELECT id FROM outbox WHERE {_ABOUT}))""",
        [ladder.id, *subject, news, content, to_micros(now), ladder.id, *(thread or (None, None))],
    )
    return cursor.lastrowid or 0


def mark_stale(db: Database, ladder: Ladder, subject: Subject, now: datetime) -> int | None:
    """Returns the id of the subject's live message, if it has one."""
    rows = db.execute(
        f"""UPDATE outbox SET version = version + 1, content = NULL, made_at = ?
        WHERE {_ABOUT} RETURNING id""",
        [to_micros(now), ladder.id, *subject],
    )
    return next((id_ for (id_,) in rows.fetchall()), None)


def hand_over(db: Database, ladder: Ladder, old: Subject, new: Subject, news: str) -> None:
    """The message goes on with a subject that nobody has seen yet."""
    db.execute(
        f"""UPDATE outbox SET kind = ?, number = ?, news = ?, shown = 0, unanswered = 0
        WHERE {_ABOUT}""",
        [*new, news, ladder.id, *old],
    )


def forget_place(db: Database, id_: int) -> None:
    db.execute("UPDATE outbox SET channel = NULL, ts = NULL, unanswered = 0 WHERE id = ?", [id_])


def waiting(db: Database, id_: int | None = None) -> list[Waiting]:
    """All, oldest first, or the one with this id. A reply waits for its thread to be posted."""
    rows = db.execute(
        f"""SELECT o.id, o.ladder_id, ifnull(o.channel, ladders.channel) AS place, o.ts,
            iif(parent.channel = ladders.channel, parent.ts, NULL),
            o.content, o.kind, o.number, o.news, o.version, o.shown, o.unanswered
        FROM outbox o JOIN ladders ON ladders.id = o.ladder_id
        LEFT JOIN outbox parent ON parent.id = o.thread_of
        WHERE o.shown < o.version AND place IS NOT NULL AND parent.shown IS NOT 0
        {"AND o.id = :id" if id_ else ""} ORDER BY o.id""",
        {"id": id_},
    )
    return list(map(Waiting._make, rows))


def count_unanswered(db: Database, id_: int, step: int) -> None:
    db.execute("UPDATE outbox SET unanswered = unanswered + ? WHERE id = ?", [step, id_])


def mark_shown(db: Database, message: Waiting, ts: str | None) -> None:
    """A subject that took the message over while it was on its way has still not been seen."""
    db.execute(
        """UPDATE outbox SET shown = iif(kind IS :kind, :version, 0), channel = :channel, ts = :ts,
            content = NULL
        WHERE id = :id""",
        message._asdict() | {"ts": ts},
    )


def forget_before(db: Database, moment: datetime) -> None:
    """A live message that was posted is kept, as its subject can be corrected at any age."""
    old = "made_at < ? AND (kind IS NULL OR ts IS NULL)"
    db.table("outbox").delete_where(old, [to_micros(moment)])
