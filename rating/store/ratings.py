"""What is derived from the log: each match's ratings, and each player's tally month by month."""

import json
import math
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter

from sqlite_utils import Database

from rating.calendar import FOR_GOOD, Month, from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.period import Period
from rating.rulebook import THE_START
from rating.standings import Gain, Record
from rating.store import set_ratings
from rating.store.database import named_rows
from rating.store.matches import MATCH_COLUMNS, SEATS

# Match id, then `MATCH_COLUMNS`.
LogRow = tuple[int, int, int, int | None, int, int | None, int, int]
# Match id, the four seats' ratings before it, and each side's change.
RatingsRow = tuple[float | None, ...]
# Time, match id, player id, their rating before, their change, and their lead in goals.
Step = tuple[int, int, int, float, float, int]

_LATEST_TALLY = """people CROSS JOIN tallies ON ladder_id = :ladder AND player_id = people.id
    AND month = (
        SELECT max(month) FROM tallies WHERE ladder_id = :ladder AND player_id = people.id)"""
# A match ends an absence that has begun, unless that is a holiday with both its ends set.
_RECORDS = f"""SELECT key, name, active AND kind IS NOT 'retired' AS active,
        rating, won, lost, drawn, last_played,
        until, starts
    FROM records r JOIN people ON id = r.player_id AND r.ladder_id = :ladder
    LEFT JOIN absences a ON (a.ladder_id, a.player_id) = (r.ladder_id, id)
        AND (ifnull(starts, since) >= last_played OR won + lost + drawn = 0
            OR starts IS NOT NULL AND until < {to_micros(FOR_GOOD)})"""
# A tally's wins are a running total, so those before the period are taken off.
_GAINS_IN_MONTHS = """SELECT player_id, sum(month_gain) AS points, sum(month_matches) AS played,
        max(won) - ifnull((
            SELECT won FROM tallies WHERE ladder_id = :ladder AND player_id = t.player_id
                AND month < :first_month ORDER BY month DESC), 0) AS wins
    FROM tallies t INDEXED BY tallies_by_month
    WHERE ladder_id = :ladder AND month >= :first_month AND month < :month_after
    GROUP BY player_id"""
_EACH_SEAT = " UNION ALL ".join(
    f"""SELECT {own}{seat} AS player_id, change_{own} AS change, goals_{own} > goals_{other} AS win
    FROM matches INDEXED BY matches_in_order JOIN ratings ON match_id = id
    WHERE ladder_id = :ladder AND NOT undone AND played_at >= :start AND played_at < :end"""
    for own, other in ("ab", "ba")
    for seat in (1, 2)
)
_GAINS_IN_DAYS = f"""SELECT player_id, sum(change) AS points, count(*) AS played, sum(win) AS wins
    FROM ({_EACH_SEAT}) GROUP BY player_id"""
_THESE_PLAYERS = "WHERE people.id IN (SELECT value FROM json_each(:ids))"


@dataclass(slots=True)
class Tally:
    """A player's running totals. A replay updates one in place for every match."""

    rating: float
    won: int = 0
    lost: int = 0
    drawn: int = 0
    last_played: int = to_micros(THE_START)
    peak: float = -math.inf
    peak_at: int = 0
    month_gain: float = 0.0
    month_matches: int = 0


_columns = attrgetter(*(field.name for field in fields(Tally)))


def first_played(db: Database, ladder: Ladder, since: datetime) -> datetime | None:
    (micros,) = db.execute(
        "SELECT min(played_at) FROM matches WHERE ladder_id = ? AND NOT undone AND played_at >= ?",
        [ladder.id, to_micros(since)],
    ).fetchone()
    return None if micros is None else from_micros(micros)


def log_rows(db: Database, ladder: Ladder, start: datetime, end: datetime) -> list[LogRow]:
    return db.execute(
        f"""SELECT id, {MATCH_COLUMNS} FROM matches INDEXED BY matches_in_order
        WHERE ladder_id = ? AND NOT undone AND played_at >= ? AND played_at < ?
        ORDER BY played_at, id""",
        [ladder.id, to_micros(start), to_micros(end)],
    ).fetchall()


def steps(
    db: Database, ladder: Ladder, player_ids: Collection[int], start: datetime, end: datetime
) -> list[Step]:
    """What each of these players' matches in the span did to them, in the order of play."""
    by_seat = " UNION ALL ".join(
        f"""SELECT played_at, id, {seat}, before_{seat}, change_{seat[0]},
            {"goals_a - goals_b" if seat[0] == "a" else "goals_b - goals_a"}
        FROM matches INDEXED BY matches_by_{seat} CROSS JOIN ratings ON match_id = id
        WHERE {seat} IN (SELECT value FROM json_each(:ids)) AND ladder_id = :ladder
            AND NOT undone AND played_at >= :start AND played_at < :end"""
        for seat in SEATS
    )
    span = {"start": to_micros(start), "end": to_micros(end)}
    return sorted(db.execute(by_seat, _parameters(ladder, player_ids) | span))


def _parameters(ladder: Ladder, player_ids: Iterable[int | None]) -> dict[str, object]:
    return {"ladder": ladder.id, "ids": json.dumps(list(player_ids))}


def resume(
    db: Database, ladder: Ladder, month: Month, player_ids: Iterable[int | None]
) -> dict[int, Tally]:
    """These players' latest tallies, ready to take the matches of `month`."""
    sql = f"""SELECT player_id, rating, won, lost, drawn, last_played, peak, peak_at,
            iif(month = :month, month_gain, 0.0) AS month_gain,
            iif(month = :month, month_matches, 0) AS month_matches
        FROM {_LATEST_TALLY} {_THESE_PLAYERS}"""
    rows = db.query(sql, _parameters(ladder, player_ids) | {"month": str(month)})
    return {row.pop("player_id"): Tally(**row) for row in rows}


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


def forget_from(
    db: Database, ladder: Ladder, month: Month, player_ids: Collection[int]
) -> set[int]:
    """Drop these players' tallies of the month, and everyone's later ones. Returns their ids."""
    values = _parameters(ladder, player_ids) | {"month": str(month)}
    theirs = "month = :month AND player_id IN (SELECT value FROM json_each(:ids))"
    return {
        id_
        for which in (theirs, "month > :month")
        for (id_,) in db.execute(
            f"DELETE FROM tallies WHERE ladder_id = :ladder AND {which} RETURNING player_id", values
        )
    }


def forget_all(db: Database, ladder: Ladder) -> None:
    for table in ("tallies", "records"):
        db.table(table).delete_where("ladder_id = ?", [ladder.id])


def refresh_records(db: Database, ladder: Ladder, player_ids: Collection[int]) -> None:
    """Copy these players' latest tallies, and any later set ratings, to where the board reads."""
    values = _parameters(ladder, player_ids)
    db.execute(
        """DELETE FROM records
        WHERE ladder_id = :ladder AND player_id IN (SELECT value FROM json_each(:ids))""",
        values,
    )
    db.execute(
        f"""INSERT INTO records SELECT ladder_id, player_id, rating, won, lost, drawn, last_played
        FROM {_LATEST_TALLY} {_THESE_PLAYERS}""",
        values,
    )
    db.execute(
        f"""INSERT INTO records
        SELECT ladder_id, player_id, rating, 0, 0, 0, since FROM {set_ratings.STANDING}
        ON CONFLICT DO UPDATE SET rating = excluded.rating,
            last_played = iif(won + lost + drawn, last_played, excluded.last_played)
        WHERE excluded.last_played > last_played OR won + lost + drawn = 0""",
        values,
    )


def records(
    db: Database, ladder: Ladder, player_ids: Iterable[int | None] | None = None
) -> list[Record]:
    """The records of these players, or of everyone, if they have a match or a set rating."""
    whose = "" if player_ids is None else _THESE_PLAYERS
    rows = named_rows(db, f"{_RECORDS} {whose}", _parameters(ladder, player_ids or ()))
    return list(map(_record, rows))


def best_first(db: Database, ladder: Ladder) -> Iterator[Record]:
    """The records come by real rating, and are read only as far as they are wanted."""
    return map(_record, named_rows(db, f"{_RECORDS} ORDER BY rating DESC", {"ladder": ladder.id}))


def _record(row: sqlite3.Row) -> Record:
    return Record(
        Player(row["key"], row["name"]),
        bool(row["active"]),
        row["rating"],
        row["won"],
        row["lost"],
        row["drawn"],
        from_micros(row["last_played"]),
        from_micros(row["until"]) if row["until"] else None,
        from_micros(row["starts"]) if row["starts"] else None,
    )


def ratings_at(db: Database, ladder: Ladder, moment: datetime) -> dict[int, tuple[float, int]]:
    """Each player's rating just before `moment`, and when their idle time began, by row id."""
    played = _after_last_matches(db, ladder, moment)
    found = dict(played)
    for row in named_rows(
        db,
        """SELECT player_id, rating, since FROM set_ratings
        WHERE ladder_id = ? AND NOT undone AND since < ? ORDER BY since, id""",
        [ladder.id, to_micros(moment)],
    ):
        id_ = row["player_id"]
        if id_ not in played:
            found[id_] = row["rating"], row["since"]
        elif row["since"] > (last_played := played[id_][1]):
            found[id_] = row["rating"], last_played
    return found


def _after_last_matches(
    db: Database, ladder: Ladder, moment: datetime
) -> dict[int, tuple[float, int]]:
    """The log is read for the month of `moment` alone. Earlier months are in the tallies."""
    month = Month.of(moment, ladder.zone)
    start, _ = month.span(ladder.zone)
    this_month = db.execute(
        """SELECT played_at, a1, before_a1 + change_a, a2, before_a2 + change_a,
            b1, before_b1 + change_b, b2, before_b2 + change_b
        FROM matches INDEXED BY matches_in_order CROSS JOIN ratings ON match_id = id
        WHERE ladder_id = ? AND NOT undone AND played_at >= ? AND played_at < ?
        ORDER BY played_at, id""",
        [ladder.id, to_micros(start), to_micros(moment)],
    )
    found = {
        id_: (rating, played_at)
        for played_at, a1, after_a1, a2, after_a2, b1, after_b1, b2, after_b2 in this_month
        for id_, rating in ((a1, after_a1), (a2, after_a2), (b1, after_b1), (b2, after_b2))
        if id_
    }
    others = db.execute(
        """SELECT player_id, rating, last_played FROM people
        CROSS JOIN tallies ON ladder_id = :ladder AND player_id = people.id AND month = (
            SELECT max(month) FROM tallies
            WHERE ladder_id = :ladder AND player_id = people.id AND month < :month)
        WHERE people.id NOT IN (SELECT value FROM json_each(:ids))""",
        _parameters(ladder, found) | {"month": str(month)},
    )
    return found | {id_: (rating, last_played) for id_, rating, last_played in others}


def gains(db: Database, ladder: Ladder, period: Period) -> list[Gain]:
    """What each player won in the period, highest first."""
    start, end = period.span(ladder.zone)
    rows = named_rows(
        db,
        f"""SELECT key, name, points, played, wins
        FROM ({_GAINS_IN_MONTHS if period.is_whole_months else _GAINS_IN_DAYS})
        JOIN people ON id = player_id ORDER BY points DESC, name""",
        {
            "ladder": ladder.id,
            "first_month": str(period.first_month),
            "month_after": str(period.plus(1).first_month),
            "start": to_micros(start),
            "end": to_micros(end),
        },
    )
    return list(map(_gain, rows))


def _gain(row: sqlite3.Row) -> Gain:
    return Gain(Player(row["key"], row["name"]), row["points"], row["played"], row["wins"])


def top_gains(db: Database, ladder: Ladder, first: Month, end: Month) -> dict[Month, list[Gain]]:
    """Each month from `first` until `end` has the gains that could round to its best one."""
    rows = named_rows(
        db,
        # Stepping through the index a month at a time reads a few rows of each, not all of them.
        """WITH RECURSIVE months (label) AS (
            SELECT min(month) FROM tallies WHERE ladder_id = :ladder AND month >= :first
            UNION ALL
            SELECT (SELECT min(month) FROM tallies WHERE ladder_id = :ladder AND month > label)
            FROM months WHERE label < :end)
        SELECT label, key, name, month_gain AS points, month_matches AS played, 0 AS wins
        FROM months CROSS JOIN tallies INDEXED BY tallies_by_month
            ON ladder_id = :ladder AND month = label AND month_gain > (
                SELECT max(month_gain) - 0.11 FROM tallies
                WHERE ladder_id = :ladder AND month = label)
        CROSS JOIN people ON id = player_id
        WHERE label < :end ORDER BY label, month_gain DESC""",
        {"ladder": ladder.id, "first": str(first), "end": str(end)},
    )
    months: dict[Month, list[Gain]] = {}
    for row in rows:
        month = Month(*map(int, row["label"].split("-")))
        months.setdefault(month, []).append(_gain(row))
    return months


def checksum(db: Database, ladder: Ladder) -> int:
    """The checksum covers every derived figure. Six decimals allow for another maths library."""
    sources = "ratings JOIN matches ON id = match_id", "tallies", "records"
    return sum(
        hash(tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in row))
        for source in sources
        for row in db.execute(f"SELECT * FROM {source} WHERE ladder_id = ?", [ladder.id])
    )
