"""What is derived from the log: each match's ratings, and each player's tally month by month."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from sqlite_utils import Database

from rating.calendar import Month
from rating.match import Player
from rating.store.instants import from_micros, to_micros
from rating.store.ladders import Ladder
from rating.store.log import MATCH_COLUMNS

# Match id, then `MATCH_COLUMNS`.
LogRow = tuple[int, int, int, int | None, int, int | None, int, int]
# Match id, the four seats' ratings before it, and each side's change.
RatingsRow = tuple[float | None, ...]

_LATEST_TALLY = """people CROSS JOIN tallies ON ladder_id = :ladder AND player_id = people.id
    AND month = (
        SELECT max(month) FROM tallies WHERE ladder_id = :ladder AND player_id = people.id)"""
_THESE_PLAYERS = "WHERE people.id IN (SELECT value FROM json_each(:ids))"


@dataclass(slots=True)
class Tally:
    """A player's running totals. A replay updates one in place for every match."""

    rating: float
    won: int = 0
    lost: int = 0
    drawn: int = 0
    last_played: int = 0
    peak: float = -math.inf
    peak_at: int = 0
    month_gain: float = 0.0
    month_matches: int = 0


_columns = attrgetter(*(field.name for field in fields(Tally)))


class Record(NamedTuple):
    """Where a player stands after their latest match."""

    player: Player
    active: bool
    rating: float
    won: int
    lost: int
    drawn: int
    last_played: datetime

    @property
    def matches(self) -> int:
        return self.won + self.lost + self.drawn


class Gain(NamedTuple):
    """A player's sum of changes in one month."""

    player: Player
    points: float
    matches: int


def first_played(db: Database, ladder: Ladder, since: datetime) -> datetime | None:
    (micros,) = db.execute(
        "SELECT min(played_at) FROM matches WHERE ladder_id = ? AND NOT undone AND played_at >= ?",
        [ladder.id, to_micros(since)],
    ).fetchone()
    return None if micros is None else from_micros(micros)


def log_rows(
    db: Database, ladder: Ladder, start: datetime, end: datetime, first_number: int
) -> list[LogRow]:
    return db.execute(
        f"""SELECT id, {MATCH_COLUMNS} FROM matches INDEXED BY matches_in_order
        WHERE ladder_id = ? AND NOT undone AND played_at >= ? AND played_at < ? AND number >= ?
        ORDER BY played_at, id""",
        [ladder.id, to_micros(start), to_micros(end), first_number],
    ).fetchall()


def resume(
    db: Database, ladder: Ladder, month: Month, player_ids: Iterable[int | None]
) -> dict[int, Tally]:
    """These players' latest tallies, ready to take the matches of `month`."""
    rows = db.execute(
        f"""SELECT player_id, rating, won, lost, drawn, last_played, peak, peak_at,
            iif(month = :month, month_gain, 0.0), iif(month = :month, month_matches, 0)
        FROM {_LATEST_TALLY} {_THESE_PLAYERS}""",
        {"ladder": ladder.id, "month": str(month), "ids": json.dumps(list(player_ids))},
    )
    return {row[0]: Tally(*row[1:]) for row in rows}


def save(
    db: Database,
    ladder: Ladder,
    month: Month,
    tallies: Mapping[int, Tally],
    ratings: Iterable[RatingsRow],
) -> None:
    label = str(month)
    db.conn.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", ratings)
    db.conn.executemany(
        "INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((ladder.id, player_id, label, *_columns(tally)) for player_id, tally in tallies.items()),
    )


def forget_from(db: Database, ladder: Ladder, month: Month) -> None:
    db.execute("DELETE FROM tallies WHERE ladder_id = ? AND month >= ?", [ladder.id, str(month)])


def refresh_records(db: Database, ladder: Ladder, player_ids: Iterable[int] | None = None) -> None:
    """Copy these players' latest tallies, or everyone's, to where the board reads them."""
    values = {"ladder": ladder.id, "ids": json.dumps(list(player_ids or ()))}
    if player_ids is None:
        db.execute("DELETE FROM records WHERE ladder_id = :ladder", values)
    db.execute(
        f"""INSERT OR REPLACE INTO records
        SELECT ladder_id, player_id, rating, won, lost, drawn, last_played FROM {_LATEST_TALLY}
        {"" if player_ids is None else _THESE_PLAYERS}""",
        values,
    )


def records(db: Database, ladder: Ladder) -> list[Record]:
    """Everyone with a match that stands."""
    rows = db.execute(
        """SELECT key, name, active, rating, won, lost, drawn, last_played
        FROM records JOIN people ON id = player_id WHERE ladder_id = ?""",
        [ladder.id],
    )
    return list(map(_record, rows))


@lru_cache(maxsize=1024)  # nearly every command reads them all, and few change in between
def _record(row: tuple[str, str, int, float, int, int, int, int]) -> Record:
    key, name, active, rating, won, lost, drawn, last_played = row
    return Record(
        Player(key, name), bool(active), rating, won, lost, drawn, from_micros(last_played)
    )


def gains(db: Database, ladder: Ladder, month: Month) -> list[Gain]:
    """Highest first."""
    rows = db.execute(
        """SELECT key, name, month_gain, month_matches
        FROM tallies INDEXED BY tallies_by_month JOIN people ON id = player_id
        WHERE ladder_id = ? AND month = ? ORDER BY month_gain DESC""",
        [ladder.id, str(month)],
    )
    return [Gain(Player(key, name), points, matches) for key, name, points, matches in rows]


def top_gains(db: Database, ladder: Ladder, first: Month, end: Month) -> dict[Month, list[Gain]]:
    """For each month from `first` until `end`, those close enough to the best to round to it."""
    rows = db.execute(
        # Stepping through the index a month at a time reads a few rows of each, not all of them.
        """WITH RECURSIVE months (label) AS (
            SELECT min(month) FROM tallies WHERE ladder_id = :ladder AND month >= :first
            UNION ALL
            SELECT (SELECT min(month) FROM tallies WHERE ladder_id = :ladder AND month > label)
            FROM months WHERE label < :end)
        SELECT label, key, name, month_gain, month_matches
        FROM months CROSS JOIN tallies INDEXED BY tallies_by_month
            ON ladder_id = :ladder AND month = label AND month_gain > (
                SELECT max(month_gain) - 0.11 FROM tallies
                WHERE ladder_id = :ladder AND month = label)
        CROSS JOIN people ON id = player_id
        WHERE label < :end ORDER BY label, month_gain DESC""",
        {"ladder": ladder.id, "first": str(first), "end": str(end)},
    )
    months: dict[Month, list[Gain]] = {}
    for label, key, name, points, matches in rows:
        month = Month(int(label[:4]), int(label[5:]))
        months.setdefault(month, []).append(Gain(Player(key, name), points, matches))
    return months


def checksum(db: Database, ladder: Ladder) -> int:
    """Differs if any derived figure differs. Six decimals allow for another maths library."""
    sources = "ratings JOIN matches ON id = match_id", "tallies", "records"
    return sum(
        hash(tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in row))
        for source in sources
        for row in db.execute(f"SELECT * FROM {source} WHERE ladder_id = ?", [ladder.id])
    )
