"""Reading the match log."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from rating.match import Match, Player
from rating.rulebook import Rulebook
from rating.rules import Breakdown, rate
from rating.store import people
from rating.store.instants import from_micros, to_micros
from rating.store.ladders import Ladder
from rating.store.log import MATCH_COLUMNS, SEATS, Action

_STANDING = "ladder_id = :ladder AND NOT undone"
_BATCH = 2000


@dataclass(frozen=True, slots=True)
class Entry:
    """A match in the log. An undone one has no ratings, and moves nobody."""

    number: int
    report: int
    match: Match
    reporter: Player | None
    reported_at: datetime
    undone: bool
    before_a: tuple[float, ...]
    before_b: tuple[float, ...]
    change_a: float
    change_b: float

    def change_for(self, player: Player) -> float:
        return self.change_a if player in self.match.side_a else self.change_b

    def breakdown(self, rulebook: Rulebook) -> Breakdown:
        """The arithmetic that rated this match, done again by the same function."""
        rules = rulebook.at(self.match.played_at)
        return rate(rules, self.before_a, self.before_b, self.match.goals_a, self.match.goals_b)


@dataclass(frozen=True)
class Correction:
    action: Action
    by: Player
    at: datetime
    was: Match


def _match(row: Sequence[Any], names: Mapping[int, Player]) -> Match:
    played_at, a1, a2, b1, b2, goals_a, goals_b = row[:7]
    side_a = (names[a1], names[a2]) if a2 else (names[a1],)
    side_b = (names[b1], names[b2]) if b2 else (names[b1],)
    return Match(side_a, side_b, goals_a, goals_b, from_micros(played_at))


def _select(db: Database, ladder: Ladder, clauses: str, **values: object) -> Iterator[Entry]:
    cursor = db.execute(
        f"""SELECT {MATCH_COLUMNS}, reporter_id, reported_at, number, report, undone,
            before_a1, before_a2, before_b1, before_b2, ifnull(change_a, 0), ifnull(change_b, 0)
        FROM matches LEFT JOIN ratings ON match_id = id WHERE {clauses}""",
        {"ladder": ladder.id, **values},
    )
    while rows := cursor.fetchmany(_BATCH):
        names = people.by_row_id(db, (id_ for row in rows for id_ in (*row[1:5], row[7])))
        for row in rows:
            reporter, reported_at, number, report, undone, *before, change_a, change_b = row[7:]
            yield Entry(
                number=number,
                report=report,
                match=_match(row, names),
                reporter=names.get(reporter),
                reported_at=from_micros(reported_at),
                undone=bool(undone),
                before_a=tuple(rating for rating in before[:2] if rating is not None),
                before_b=tuple(rating for rating in before[2:] if rating is not None),
                change_a=change_a,
                change_b=change_b,
            )


def numbered(db: Database, ladder: Ladder, numbers: Iterable[int]) -> list[Entry]:
    clauses = """ladder_id = :ladder AND number IN (SELECT value FROM json_each(:numbers))
        ORDER BY number"""
    return list(_select(db, ladder, clauses, numbers=json.dumps(list(numbers))))


def standing(db: Database, ladder: Ladder) -> Iterator[Entry]:
    """Every match that stands, in the order that they are rated."""
    return _select(db, ladder, f"{_STANDING} ORDER BY played_at, id")


def between(
    db: Database, ladder: Ladder, start: datetime, end: datetime, player: Player | None = None
) -> list[Entry]:
    """The matches that stand from `start` to `end`, both included: all, or one player's."""
    clauses = f"""{_STANDING} AND played_at BETWEEN :start AND :end
        AND (:everyone OR :player IN (a1, a2, b1, b2)) ORDER BY played_at, id"""
    who = {"everyone": not player, "player": player and people.row_id(db, ladder, player)}
    return list(_select(db, ladder, clauses, start=to_micros(start), end=to_micros(end), **who))


def latest(db: Database, ladder: Ladder, count: int, player: Player | None = None) -> list[Entry]:
    """The newest matches that stand, newest first: the ladder's, or one player's."""
    newest = "ORDER BY played_at DESC, id DESC LIMIT :count"
    if player is None:
        return list(_select(db, ladder, f"{_STANDING} {newest}", count=count))
    by_seat = " UNION ALL ".join(
        f"SELECT * FROM (SELECT id FROM matches WHERE {seat} = :player AND {_STANDING} {newest})"
        for seat in SEATS
    )
    row_id = people.row_id(db, ladder, player)
    return list(_select(db, ladder, f"id IN ({by_seat}) {newest}", count=count, player=row_id))


def involving(db: Database, ladder: Ladder, player: Player) -> list[Entry]:
    """All of a player's matches, the undone ones too."""
    clauses = "ladder_id = :ladder AND :player IN (a1, a2, b1, b2) ORDER BY number"
    return list(_select(db, ladder, clauses, player=people.row_id(db, ladder, player)))


def last_report(db: Database, ladder: Ladder, reporter: Player) -> list[Entry]:
    """What still stands of the last report that this person made."""
    theirs = f"reporter_id = :reporter AND {_STANDING}"
    clauses = f"""{theirs} AND number >= (
        SELECT report FROM matches WHERE {theirs} ORDER BY id DESC LIMIT 1) ORDER BY number"""
    return list(_select(db, ladder, clauses, reporter=people.row_id(db, ladder, reporter)))


def trail(db: Database, ladder: Ladder, number: int) -> list[Correction]:
    rows = db.execute(
        f"""SELECT {MATCH_COLUMNS}, made_by, made_at, action FROM corrections
        WHERE match_id = (SELECT id FROM matches WHERE ladder_id = ? AND number = ?) ORDER BY id""",
        [ladder.id, number],
    ).fetchall()
    names = people.by_row_id(db, (id_ for row in rows for id_ in (*row[1:5], row[7])))
    return [
        Correction(row[9], names[row[7]], from_micros(row[8]), _match(row, names)) for row in rows
    ]


def every_version(db: Database, ladder: Ladder) -> Iterator[tuple[int, int | None, Match]]:
    """Number, fingerprint and contents of each match, as it is and as it ever was."""
    earlier = ", ".join(f"c.{column}" for column in MATCH_COLUMNS.split(", "))
    rows = db.execute(
        f"""SELECT {MATCH_COLUMNS}, number, fingerprint FROM matches WHERE ladder_id = :ladder
        UNION ALL
        SELECT {earlier}, number, NULL FROM corrections c JOIN matches m ON m.id = match_id
        WHERE ladder_id = :ladder AND action IN ('edit', 'link')""",
        {"ladder": ladder.id},
    )
    names = people.by_row_id(db, (id_ for (id_,) in db.execute("SELECT id FROM people")))
    return ((row[7], row[8], _match(row, names)) for row in rows)
