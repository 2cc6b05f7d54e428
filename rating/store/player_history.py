"""Reading the log from one player's side. Rows stay plain numbers, because a career is long."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from rating.instants import from_micros
from rating.ladder import Ladder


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
    """All of a player's matches, or those that another player was in too."""
    select = """goals_{own}, goals_{other}, {own}{beside}, {other}1, {other}2 FROM matches
        WHERE (:also IS NULL OR :also IN (a1, a2, b1, b2))"""
    rows = _in_any_seat(db, select, ladder=ladder.id, player=player_id, also=with_id)
    return Appearances(*list(zip(*rows, strict=True))[1:])


def ratings(db: Database, ladder: Ladder, player_id: int | None) -> list[tuple[datetime, float]]:
    """The player's rating after each match."""
    select = "before_{own}{seat} + change_{own} FROM matches, ratings WHERE match_id = id"
    rows = _in_any_seat(db, select, ladder=ladder.id, player=player_id)
    return [(from_micros(played_at), rating) for played_at, _, rating in rows]
