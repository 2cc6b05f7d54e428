"""What is derived from the log: each match's ratings, and each player's tally month by month."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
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
RatingsRow = tuple[int, float, float | None, float, float | None, float, float]

_LATEST_TALLY = """people CROSS JOIN tallies ON ladder_id = :ladder AND player_id = people.id
    AND month = (
        SELECT max(month) FROM tallies WHERE ladder_id = :ladder AND player_id = people.id)"""


@dataclass(slots=True)
class Tally:
    """A player's running totals. A replay updates one in place for every match."""

    rating: float
    won: int = 0
    lost: int = 0
    drawn: int = 0
    last_played: int = 0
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
        f"""SELECT player_id, rating, won, lost, drawn, last_played,
            iif(month = :month, month_gain, 0.0), iif(month = :month, month_matches, 0)
        FROM {_LATEST_TALLY} WHERE people.id IN (SELECT value FROM json_each(:ids))""",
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
        "INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((ladder.id, player_id, label, *_columns(tally)) for player_id, tally in tallies.items()),
    )


def forget_from(db: Database, ladder: Ladder, month: Month) -> None:
    db.execute("DELETE FROM tallies WHERE ladder_id = ? AND month >= ?", [ladder.id, str(month)])


def records(db: Database, ladder: Ladder) -> list[Record]:
    """Everyone with a match that stands."""
    rows = db.execute(
        f"SELECT key, name, active, rating, won, lost, drawn, last_played FROM {_LATEST_TALLY}",
        {"ladder": ladder.id},
    )
    return [
        Record(Player(key, name), bool(active), rating, won, lost, drawn, from_micros(last))
        for key, name, active, rating, won, lost, drawn, last in rows
    ]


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
        """WITH best AS (
            SELECT month, max(month_gain) AS gain FROM tallies
            WHERE ladder_id = :ladder AND month >= :first AND month < :end GROUP BY month)
        SELECT best.month, key, name, month_gain, month_matches
        FROM best CROSS JOIN tallies ON ladder_id = :ladder AND tallies.month = best.month
            AND month_gain > best.gain - 0.11
        CROSS JOIN people ON id = player_id ORDER BY best.month, month_gain DESC""",
        {"ladder": ladder.id, "first": str(first), "end": str(end)},
    )
    months: dict[Month, list[Gain]] = {}
    for label, key, name, points, matches in rows:
        month = Month(int(label[:4]), int(label[5:]))
        months.setdefault(month, []).append(Gain(Player(key, name), points, matches))
    return months


def checksum(db: Database, ladder: Ladder) -> int:
    """Differs if any derived figure differs. Six decimals allow for another maths library."""
    rows = db.execute(
        """SELECT match_id, before_a1, before_a2, before_b1, before_b2, change_a, change_b, 0, 0
        FROM ratings JOIN matches ON id = match_id WHERE ladder_id = :ladder
        UNION ALL
        SELECT player_id, month, rating, won, lost, drawn, last_played, month_gain, month_matches
        FROM tallies WHERE ladder_id = :ladder""",
        {"ladder": ladder.id},
    )
    return sum(
        hash(tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in row))
        for row in rows
    )
