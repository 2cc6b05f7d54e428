"""Writing the match log. Nothing is deleted: a correction keeps what the match said before."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from sqlite_utils import Database

from rating.match import Match, Player
from rating.store import people
from rating.store.instants import to_micros
from rating.store.ladders import Ladder

Action = Literal["undo", "restore", "edit", "link"]

SEATS = ("a1", "a2", "b1", "b2")
MATCH_COLUMNS = "played_at, a1, a2, b1, b2, goals_a, goals_b"

_THIS_MATCH = "ladder_id = ? AND number = ?"


def _encode(db: Database, ladder: Ladder, matches: Sequence[Match]) -> list[tuple[int | None, ...]]:
    """The matches as `MATCH_COLUMNS`."""
    # Backwards, so that the first spelling of each name is the one that stays.
    players = {player.key: player for m in reversed(matches) for player in m.side_b + m.side_a}
    ids = {key: people.enrol(db, ladder, player) for key, player in players.items()}
    return [
        (
            to_micros(m.played_at),
            ids[m.side_a[0].key],
            ids[m.side_a[1].key] if len(m.side_a) == 2 else None,
            ids[m.side_b[0].key],
            ids[m.side_b[1].key] if len(m.side_b) == 2 else None,
            m.goals_a,
            m.goals_b,
        )
        for m in matches
    ]


def last_number(db: Database, ladder: Ladder) -> int:
    row = db.execute("SELECT max(number) FROM matches WHERE ladder_id = ?", [ladder.id]).fetchone()
    return int(row[0] or 0)


def append(
    db: Database,
    ladder: Ladder,
    matches: Sequence[Match],
    now: datetime,
    *,
    reporter: Player | None = None,
    fingerprints: Sequence[int | None] = (),
) -> range:
    """Add one person's report, or imported matches that each stand alone. Returns their numbers."""
    rows = _encode(db, ladder, matches)
    first = last_number(db, ladder) + 1
    numbers = range(first, first + len(matches))
    reporter_id = people.enrol(db, ladder, reporter) if reporter else None
    reported_at = to_micros(now)
    db.conn.executemany(
        f"""INSERT INTO matches
        (ladder_id, number, report, reporter_id, reported_at, fingerprint, {MATCH_COLUMNS})
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (ladder.id, number, first if reporter else number, reporter_id, reported_at, mark, *row)
            for number, mark, row in zip(
                numbers, fingerprints or [None] * len(rows), rows, strict=True
            )
        ),
    )
    return numbers


def keep_trail(
    db: Database, ladder: Ladder, numbers: Sequence[int], action: Action, by: Player, now: datetime
) -> None:
    """Note what these matches say, before `action` changes them."""
    author = people.enrol(db, ladder, by)
    db.conn.executemany(
        f"""INSERT INTO corrections (match_id, action, made_by, made_at, {MATCH_COLUMNS})
        SELECT id, ?, ?, ?, {MATCH_COLUMNS} FROM matches WHERE {_THIS_MATCH}""",
        [(action, author, to_micros(now), ladder.id, number) for number in numbers],
    )


def set_undone(db: Database, ladder: Ladder, numbers: Sequence[int], undone: bool) -> None:
    for number in numbers:
        (id_,) = db.execute(
            f"UPDATE matches SET undone = ? WHERE {_THIS_MATCH} RETURNING id",
            [undone, ladder.id, number],
        ).fetchone()
        db.execute("DELETE FROM ratings WHERE match_id = ?", [id_])


def rewrite(db: Database, ladder: Ladder, versions: dict[int, Match]) -> None:
    """Give each numbered match new contents."""
    rows = _encode(db, ladder, list(versions.values()))
    db.conn.executemany(
        f"UPDATE matches SET ({MATCH_COLUMNS}) = (?, ?, ?, ?, ?, ?, ?) WHERE {_THIS_MATCH}",
        [(*row, ladder.id, number) for number, row in zip(versions, rows, strict=True)],
    )
