"""What a database file holds, and what it has that another lacks. Files of any format will do."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.calendar import from_micros
from rating.store.files import opened

# Rows of these tables are never deleted, and these columns tell them from another history's.
_MARKS = {
    "matches": "id, ladder_id, reported_at",
    "corrections": "id, match_id, made_at",
    "cups": "id, ladder_id, made_at",
    "set_ratings": "id, ladder_id, made_at",
}


class Summary(NamedTuple):
    matches: int  # not counting those that were undone
    last_reported: datetime | None  # in the main ladder's zone


class Surplus(NamedTuple):
    """A surplus counts the rows that one file has and another lacks."""

    matches: int
    corrections: int
    cups: int
    set_ratings: int

    @property
    def is_nothing(self) -> bool:
        return not any(self)


def summary(path: Path) -> Summary:
    with opened(path) as db:
        (row,) = db.query(
            """SELECT count(*) AS matches, max(reported_at) AS last_reported,
                (SELECT zone FROM ladders ORDER BY id) AS zone
            FROM matches WHERE NOT undone"""
        )
    if not row["matches"]:
        return Summary(0, None)
    last_reported = from_micros(row["last_reported"]).astimezone(ZoneInfo(row["zone"]))
    return Summary(row["matches"], last_reported)


def surplus(path: Path, *, over: Path) -> Surplus:
    with opened(path) as db:
        db.attach("other", over)
        other_tables = [name for (name,) in db.execute("SELECT name FROM other.sqlite_schema")]
        counts = dict.fromkeys(_MARKS, 0)
        for table in counts.keys() & db.table_names():
            rows = f"SELECT {_MARKS[table]} FROM main.{table}"
            if table in other_tables:
                rows += f" EXCEPT SELECT {_MARKS[table]} FROM other.{table}"
            (counts[table],) = db.execute(f"SELECT count(*) FROM ({rows})").fetchone()
    return Surplus(**counts)
