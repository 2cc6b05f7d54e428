"""The outbox's table: a row for each message, which waits while Slack's copy is behind."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from bot.base.reply import Subject
from rating.calendar import to_micros
from rating.ladder import Ladder

_ABOUT = "ladder_id = ? AND kind = ? AND number = ?"


class Waiting(NamedTuple):
    """A message that Slack does not have yet, or has an older version of."""

    id: int
    ladder_id: int
    channel: str  # or the id of a direct message's reader
    ts: str | None  # None until it is posted
    thread: str | None
    content: str | None  # None if it has to be rendered from its subject
    kind: Any  # of its subject; None for a post that never changes
    number: int
    news: str
    version: int  # goes up with each change
    shown: int  # the version that Slack has
    unanswered: int  # the tries that Slack may have posted
    is_unconfirmed: bool  # Slack left it open whether the latest try was posted
    is_repost: bool
    unless_in: str | None  # the channel whose members have no need of this direct message

    @property
    def is_direct(self) -> bool:
        return self.channel.startswith(("U", "W"))


def add(
    db: Database,
    ladder: Ladder,
    content: str | None,
    now: datetime,
    subject: Subject | None = None,
    news: str = "",
    thread: Subject | None = None,
    channel: str | None = None,
) -> int:
    """Queue a message, and return its id. A live message uses `content` until it changes."""
    row = ladder.id, content, to_micros(now), *(subject or (None, None)), news, channel
    cursor = db.execute(
        f"""INSERT INTO outbox (ladder_id, content, made_at, kind, number, news, channel, thread_of)
        VALUES (?, ?, ?, ?, ?, ?, ?,
            (SELECT ifnull(thread_of, id) FROM outbox WHERE {_ABOUT}))""",  # threads don't nest
        [*row, ladder.id, *(thread or (None, None))],
    )
    return cursor.lastrowid or 0


def add_direct(
    db: Database, ladder: Ladder, user: str, content: str, now: datetime, unless_in: str | None
) -> None:
    db.execute(
        """INSERT INTO outbox (ladder_id, channel, content, made_at, unless_in)
        VALUES (?, ?, ?, ?, ?)""",
        [ladder.id, user, content, to_micros(now), unless_in],
    )


def mark_stale(
    db: Database, ladder: Ladder, subject: Subject, now: datetime, *, can_wait: bool = False
) -> int | None:
    """Have the subject's live message rendered again. Returns its id, if there is one."""
    rows = db.execute(
        f"""UPDATE outbox SET version = version + 1, content = NULL, made_at = ?,
            can_wait = ? AND (can_wait OR shown = version)
        WHERE {_ABOUT} RETURNING id""",
        [to_micros(now), can_wait, ladder.id, *subject],
    )
    return next((id_ for (id_,) in rows.fetchall()), None)


def waiting(db: Database, *, with_updates: bool = True) -> list[Waiting]:
    """List the messages that someone may be waiting for, oldest first."""
    return _select(db, "o.can_wait = 0 AND (? OR o.ts IS NULL) ORDER BY +o.id", with_updates)


def to_tidy(db: Database, most: int) -> list[Waiting]:
    """List the updates that nobody waits for, newest first, as those are the ones in sight."""
    return _select(db, "o.can_wait = 1 ORDER BY o.made_at DESC LIMIT ?", most)


def find(db: Database, id_: int) -> Waiting | None:
    return next(iter(_select(db, "o.id = ?", id_)), None)


def _select(db: Database, clauses: str, *values: int) -> list[Waiting]:
    """Find the messages that are behind in Slack, except replies to a post that still waits."""
    rows = db.query(
        f"""SELECT o.id, o.ladder_id, ifnull(o.channel, ladders.channel) AS channel, o.ts,
            iif(parent.channel = ladders.channel, parent.ts, NULL) AS thread,
            o.content, o.kind, o.number, o.news, o.version, o.shown,
            o.unanswered, o.is_unconfirmed, o.is_repost, o.unless_in
        FROM outbox o CROSS JOIN ladders ON ladders.id = o.ladder_id
        LEFT JOIN outbox parent ON parent.id = o.thread_of
        WHERE o.shown < o.version AND ifnull(o.channel, ladders.channel) IS NOT NULL
            AND (parent.ts IS NULL AND parent.shown < parent.version) IS NOT TRUE AND {clauses}""",
        values,
    )
    return [Waiting(**row) for row in rows]


def subject_at(db: Database, ladder: Ladder, channel: str | None, ts: str) -> Subject | None:
    sql = (
        "SELECT kind, number FROM outbox WHERE ts = ? AND channel = ? AND +ladder_id = ? AND number"
    )
    return next((Subject(**row) for row in db.query(sql, [ts, channel, ladder.id])), None)


def channel_of(db: Database, ladder: Ladder, subject: Subject) -> str | None:
    """Find the channel of the subject's live message. There is none until it is posted."""
    sql = f"SELECT channel FROM outbox WHERE {_ABOUT} AND +ts IS NOT NULL"
    return next((channel for (channel,) in db.execute(sql, [ladder.id, *subject])), None)


def is_posting(db: Database, since: datetime) -> bool:
    """Whether Slack may have a new live message whose `ts` we are about to learn."""
    sql = """SELECT 1 FROM outbox WHERE shown < version AND can_wait = 0 AND made_at > ?
        AND +ts IS NULL AND +kind IS NOT NULL AND NOT is_unconfirmed"""
    return bool(db.execute(sql, [to_micros(since)]).fetchone())


def confirm_posted(db: Database, ladder: Ladder, subject: Subject, channel: str, ts: str) -> None:
    """Take this message for the subject's, if Slack left it open whether that was posted."""
    db.execute(
        f"""UPDATE outbox SET channel = ?, ts = ?, is_unconfirmed = 0
        WHERE {_ABOUT} AND is_unconfirmed""",
        [channel, ts, ladder.id, *subject],
    )


def overwrite(
    db: Database, ladder: Ladder, channel: str, ts: str, content: str, now: datetime
) -> None:
    """Queue one update of a Slack message that the outbox has no row for."""
    id_ = add(db, ladder, content, now, channel=channel)
    db.execute("UPDATE outbox SET ts = ? WHERE id = ?", [ts, id_])


def hand_over(db: Database, ladder: Ladder, old: Subject, new: Subject, news: str) -> None:
    """Give the old subject's message to a new subject, which nobody has seen yet."""
    db.execute(
        f"""UPDATE outbox SET kind = ?, number = ?, news = ?, shown = 0,
            unanswered = 0, is_unconfirmed = 0
        WHERE {_ABOUT}""",
        [*new, news, ladder.id, *old],
    )


def forget_place(db: Database, id_: int) -> None:
    """Forget where a message is in Slack, so that it is posted anew."""
    anew = "channel = NULL, ts = NULL, unanswered = 0, can_wait = 0, is_repost = 1"
    db.execute(f"UPDATE outbox SET {anew} WHERE id = ?", [id_])


def remove(db: Database, id_: int) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", [id_])


def set_unanswered(db: Database, id_: int, tries: int, *, is_unconfirmed: bool) -> None:
    sql = "UPDATE outbox SET unanswered = ?, is_unconfirmed = ? WHERE id = ?"
    db.execute(sql, [tries, is_unconfirmed, id_])


def count_interrupted_tries(db: Database) -> None:
    """Count a try for each post that waits: in a crash, any may have been on its way."""
    unposted = "shown < version AND ts IS NULL"
    db.execute(f"UPDATE outbox SET unanswered = max(unanswered, 1) WHERE {unposted}")


def mark_shown(db: Database, message: Waiting, ts: str | None) -> None:
    """Note that Slack has this version. A subject that took it over meanwhile is still unseen."""
    db.execute(
        """UPDATE outbox SET shown = iif(kind IS :kind, :version, 0), channel = :channel, ts = :ts,
            content = NULL, is_unconfirmed = 0, is_repost = is_repost AND ts IS NULL
        WHERE id = :id""",
        message._asdict() | {"ts": ts},
    )


def channels_owed_before(db: Database, moment: datetime) -> set[str]:
    """The channels that still wait for a post that was queued before this moment."""
    old = _select(db, "o.ts IS NULL AND o.made_at < ?", to_micros(moment))
    return {message.channel for message in old if not message.is_direct}


def forget_before(db: Database, moment: datetime) -> None:
    """Delete old rows, except posted live messages: a subject can be corrected at any age."""
    old = "made_at < ? AND (kind IS NULL OR ts IS NULL)"
    db.table("outbox").delete_where(old, [to_micros(moment)])


def forget(db: Database, ladder: Ladder, subject: Subject) -> None:
    """Lose track of the subject's message, so that its next is a new post."""
    db.table("outbox").delete_where(_ABOUT, [ladder.id, *subject])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM outbox")
