"""The match log: adding to it and reading it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import MAX_GAMES, Match, Player
from rating.store import people
from rating.store.database import named_rows

SEATS = ("a1", "a2", "b1", "b2")
MATCH_COLUMNS = "played_at, a1, a2, b1, b2, goals_a, goals_b"

_NOT_UNDONE = "ladder_id = :ladder AND NOT undone"


def encode(db: Database, ladder: Ladder, matches: Sequence[Match]) -> list[tuple[int | None, ...]]:
    """Turn each match into the values of `MATCH_COLUMNS`, and enrol any new players."""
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
    sql = "SELECT ifnull(max(number), 0) FROM matches WHERE ladder_id = ?"
    return int(db.execute(sql, [ladder.id]).fetchone()[0])


def append(
    db: Database,
    ladder: Ladder,
    matches: Sequence[Match],
    now: datetime,
    *,
    reporter: Player | None = None,
    import_id: int | None = None,
) -> range:
    """Add one person's report, or imported matches that each stand alone. Returns their numbers."""
    rows = encode(db, ladder, matches)
    first = last_number(db, ladder) + 1
    numbers = range(first, first + len(matches))
    reporter_id = people.enrol(db, ladder, reporter) if reporter else None
    reported_at = to_micros(now)
    entered = reporter_id, reported_at, import_id
    db.conn.executemany(
        f"""INSERT INTO matches
        (ladder_id, number, report, reporter_id, reported_at, import_id, {MATCH_COLUMNS})
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (ladder.id, number, first if reporter else number, *entered, *row)
            for number, row in zip(numbers, rows, strict=True)
        ),
    )
    return numbers


def decode(cells: Sequence[Any], names: Mapping[int, Player]) -> Match:
    """The inverse of `encode`, for a row that starts with `MATCH_COLUMNS`."""
    played_at, a1, a2, b1, b2, goals_a, goals_b, *_ = cells
    side_a = (names[a1], names[a2]) if a2 else (names[a1],)
    side_b = (names[b1], names[b2]) if b2 else (names[b1],)
    return Match(side_a, side_b, goals_a, goals_b, from_micros(played_at))


def _select(db: Database, ladder: Ladder, clauses: str, **values: object) -> Iterator[Entry]:
    """Rows are fetched at once and decoded on demand, so that a long read holds up no commit."""
    sql = f"""SELECT {MATCH_COLUMNS}, reporter_id, reported_at, number, report, undone,
            before_a1, before_a2, before_b1, before_b2,
            ifnull(change_a, 0) AS change_a, ifnull(change_b, 0) AS change_b
        FROM matches LEFT JOIN ratings ON match_id = id WHERE {clauses}"""
    rows = named_rows(db, sql, {"ladder": ladder.id, **values}).fetchall()
    if not rows:
        return iter(())
    names = people.by_row_id(db, (row[who] for row in rows for who in (*SEATS, "reporter_id")))
    return (_entry(row, names) for row in rows)


def _entry(row: sqlite3.Row, names: Mapping[int, Player]) -> Entry:
    return Entry(
        number=row["number"],
        report=row["report"],
        match=decode(row, names),
        reporter=names.get(row["reporter_id"]),
        reported_at=from_micros(row["reported_at"]),
        undone=bool(row["undone"]),
        before_a=_present(row["before_a1"], row["before_a2"]),
        before_b=_present(row["before_b1"], row["before_b2"]),
        change_a=row["change_a"],
        change_b=row["change_b"],
    )


def _present(*ratings: float | None) -> tuple[float, ...]:
    return tuple(rating for rating in ratings if rating is not None)


def numbered(db: Database, ladder: Ladder, numbers: Iterable[int]) -> list[Entry]:
    clauses = """ladder_id = :ladder AND number IN (SELECT value FROM json_each(:numbers))
        ORDER BY number"""
    return list(_select(db, ladder, clauses, numbers=json.dumps(list(numbers))))


def rated(db: Database, ladder: Ladder) -> Iterator[Entry]:
    """Every match that stands, in the order that they are rated."""
    return _select(db, ladder, f"{_NOT_UNDONE} ORDER BY played_at, id")


def count(db: Database, ladder: Ladder, span: tuple[datetime, datetime] | None = None) -> int:
    """Undone matches are not counted."""
    wanted, values = _wanted(db, ladder, (), span)
    sql = f"SELECT count(*) FROM matches WHERE {wanted}"
    return int(db.execute(sql, {"ladder": ladder.id, **values}).fetchone()[0])


def between(
    db: Database, ladder: Ladder, start: datetime, end: datetime, *players: Player
) -> list[Entry]:
    """The matches that stand from `start` until `end`, of those that all these players were in."""
    wanted, values = _wanted(db, ladder, players, (start, end))
    return list(_select(db, ladder, f"{wanted} ORDER BY played_at, id", **values))


def _wanted(
    db: Database, ladder: Ladder, players: Sequence[Player], span: tuple[datetime, datetime] | None
) -> tuple[str, dict[str, int | None]]:
    values = {f"player{n}": people.row_id(db, ladder, player) for n, player in enumerate(players)}
    conditions = [_NOT_UNDONE, *(f":{player} IN (a1, a2, b1, b2)" for player in values)]
    if span:
        conditions.append("played_at >= :start AND played_at < :end")
        values |= {"start": to_micros(span[0]), "end": to_micros(span[1])}
    return " AND ".join(conditions), values


def latest(
    db: Database,
    ladder: Ladder,
    count: int,
    *players: Player,
    span: tuple[datetime, datetime] | None = None,
    before: Entry | None = None,
) -> list[Entry]:
    """The newest matches that stand, newest first, of those that all these players were in."""
    wanted, values = _wanted(db, ladder, players, span)
    if before:
        wanted += " AND played_at <= :at AND (played_at, number) < (:at, :number)"
        values |= {"at": to_micros(before.match.played_at), "number": before.number}
    newest = "ORDER BY played_at DESC, number DESC LIMIT :count"
    if players:
        by_seat = " UNION ALL ".join(
            f"""SELECT * FROM (SELECT id, played_at, number
            FROM matches INDEXED BY matches_by_{seat}
            WHERE {seat} = :player0 AND {wanted} {newest})"""
            for seat in SEATS
        )
        wanted = f"id IN (SELECT id FROM ({by_seat} {newest}))"
    return list(_select(db, ladder, f"{wanted} {newest}", count=count, **values))


def involving(db: Database, ladder: Ladder, player: Player) -> list[Entry]:
    """All of a player's matches, the undone ones too."""
    clauses = "ladder_id = :ladder AND :player IN (a1, a2, b1, b2) ORDER BY number"
    return list(_select(db, ladder, clauses, player=people.row_id(db, ladder, player)))


def last_report(db: Database, ladder: Ladder, reporter: Player) -> list[Entry]:
    """What still stands of the last report that this person made."""
    theirs = f"reporter_id = :reporter AND {_NOT_UNDONE}"
    clauses = f"""{theirs} AND number >= (
        SELECT report FROM matches WHERE {theirs} ORDER BY id DESC LIMIT 1) ORDER BY number"""
    return list(_select(db, ladder, clauses, reporter=people.row_id(db, ladder, reporter)))


def of_report(db: Database, ladder: Ladder, report: int) -> list[Entry]:
    """The games that were reported together, the undone ones too."""
    clauses = """ladder_id = :ladder AND number BETWEEN :report AND :report + :most
        AND report = :report ORDER BY number"""
    return list(_select(db, ladder, clauses, report=report, most=MAX_GAMES))


def not_followed(
    db: Database, ladder: Ladder, times: Iterable[datetime], apart_from: Iterable[int]
) -> set[int]:
    """The reports of these times whose players are in no later report but those in `apart_from`."""
    seats = " OR ".join(f"later.{seat} IN (m.a1, m.a2, m.b1, m.b2)" for seat in SEATS)
    rows = db.execute(
        f"""SELECT report FROM matches m INDEXED BY matches_in_order
        WHERE {_NOT_UNDONE} AND played_at IN (SELECT value FROM json_each(:times)) AND NOT EXISTS (
            SELECT 1 FROM matches later INDEXED BY matches_in_order
            WHERE {_NOT_UNDONE} AND played_at > m.played_at AND ({seats})
                AND report NOT IN (SELECT value FROM json_each(:apart)))""",
        {
            "ladder": ladder.id,
            "times": json.dumps([*map(to_micros, times)]),
            "apart": json.dumps([*apart_from]),
        },
    )
    return {report for (report,) in rows}


def player_ids(db: Database, ladder: Ladder, numbers: Iterable[int]) -> set[int]:
    rows = db.execute(
        """SELECT a1, a2, b1, b2 FROM matches
        WHERE ladder_id = ? AND number IN (SELECT value FROM json_each(?))""",
        [ladder.id, json.dumps(list(numbers))],
    )
    return {id_ for row in rows for id_ in row if id_}


def latest_played_at(db: Database, ladder: Ladder) -> datetime | None:
    sql = f"SELECT max(played_at) FROM matches WHERE {_NOT_UNDONE}"
    (micros,) = db.execute(sql, {"ladder": ladder.id}).fetchone()
    return None if micros is None else from_micros(micros)


def winning_scores(db: Database, ladder: Ladder, count: int) -> list[int]:
    rows = db.execute(
        f"""SELECT max(goals_a, goals_b) FROM matches WHERE {_NOT_UNDONE}
        ORDER BY played_at DESC LIMIT :count""",
        {"ladder": ladder.id, "count": count},
    )
    return [goals for (goals,) in rows]


def has_score(db: Database, ladder: Ladder, one: int, other: int) -> bool:
    sql = f"""SELECT 1 FROM matches WHERE {_NOT_UNDONE}
        AND (goals_a, goals_b) IN (VALUES (:one, :other), (:other, :one))"""
    return bool(db.execute(sql, {"ladder": ladder.id, "one": one, "other": other}).fetchone())
