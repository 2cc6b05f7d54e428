"""Reading the log from one player's side. Rows stay plain numbers, because a career is long."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from rating.calendar import FOR_GOOD, to_micros
from rating.ladder import Ladder
from rating.period import Span
from rating.rulebook import THE_START
from rating.stats import Appearance, Balance, Partnership
from rating.store import people
from rating.store.database import named_rows


class Appearances(NamedTuple):
    """Columns with a cell for each match, oldest first. The last three hold row ids."""

    numbers: tuple[int, ...] = ()
    scored: tuple[int, ...] = ()
    conceded: tuple[int, ...] = ()
    partners: tuple[int | None, ...] = ()
    opponents: tuple[int | None, ...] = ()
    other_opponents: tuple[int | None, ...] = ()


def _in_any_seat(db: Database, select: str, **values: int | None) -> list[tuple[Any, ...]]:
    """Run `select` for each of the four seats, and put its rows in the order of play."""
    union = " UNION ALL ".join(
        f"""SELECT played_at, number, {select} AND ladder_id = :ladder AND NOT undone
        AND {{own}}{{seat}} = :player""".format(own=own, other=other, seat=seat, beside=3 - seat)
        for own, other in ("ab", "ba")
        for seat in (1, 2)
    )
    return sorted(db.execute(union, values))


def appearances(
    db: Database, ladder: Ladder, player_id: int | None, with_id: int | None = None
) -> Appearances:
    """Read all of a player's matches. `with_id` keeps those that another player was in."""
    select = """goals_{own}, goals_{other}, {own}{beside}, {other}1, {other}2 FROM matches
        WHERE (:also IS NULL OR :also IN (a1, a2, b1, b2))"""
    rows = _in_any_seat(db, select, ladder=ladder.id, player=player_id, also=with_id)
    return Appearances(*list(zip(*rows, strict=True))[1:])


def with_changes(
    db: Database, ladder: Ladder, player_id: int, span: Span | None, with_id: int | None = None
) -> list[Appearance]:
    """A player's matches come oldest first. `with_id` keeps those that another player was in."""
    select = """goals_{own}, goals_{other}, change_{own}, {other}1, {other}2
        FROM matches CROSS JOIN ratings ON match_id = id
        WHERE (:also IS NULL OR :also IN (a1, a2, b1, b2))
            AND played_at >= :start AND played_at < :end"""
    start, end = map(to_micros, span or (THE_START, FOR_GOOD))
    values = {"ladder": ladder.id, "player": player_id, "also": with_id, "start": start, "end": end}
    return [
        Appearance(number, scored, conceded, change, tuple(opponents))
        for _, number, scored, conceded, change, *opponents in _in_any_seat(db, select, **values)
    ]


def results_newest_first(db: Database, ladder: Ladder, player_id: int | None) -> Iterator[int]:
    """The player's lead in each match, read only as far as it is wanted."""
    by_seat = (
        db.execute(
            f"""SELECT played_at, number, goals_{own} - goals_{other} FROM matches
            WHERE {own}{seat} = ? AND ladder_id = ? AND NOT undone ORDER BY 1 DESC, 2 DESC""",
            [player_id, ladder.id],
        )
        for own, other in ("ab", "ba")
        for seat in (1, 2)
    )
    return (lead for *_, lead in heapq.merge(*by_seat, reverse=True))


def partnerships(
    db: Database, ladder: Ladder, span: tuple[datetime, datetime] | None = None
) -> list[Partnership]:
    """Every pair that has played together, most points first."""
    sides = " UNION ALL ".join(
        f"""SELECT min({own}1, {own}2) AS one, max({own}1, {own}2) AS other,
            goals_{own} - goals_{other} AS lead, change_{own} AS change
        FROM matches JOIN ratings ON match_id = id WHERE ladder_id = :ladder AND {own}2
        {"AND NOT undone AND played_at >= :start AND played_at < :end" if span else ""}"""
        for own, other in ("ab", "ba")
    )
    values = {"ladder": ladder.id}
    if span:
        values |= {"start": to_micros(span[0]), "end": to_micros(span[1])}
    sql = f"""SELECT one, other, sum(lead > 0) AS won, sum(lead < 0) AS lost,
            sum(lead = 0) AS drawn, sum(change) AS points
        FROM ({sides}) GROUP BY one, other ORDER BY points DESC"""
    rows = named_rows(db, sql, values).fetchall()
    names = people.everyone(db)
    return [
        Partnership(
            players=(names[row["one"]], names[row["other"]]),
            balance=Balance(row["won"], row["lost"], row["drawn"]),
            points=row["points"],
        )
        for row in rows
    ]
