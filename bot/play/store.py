"""Calls and line-ups. The scored ones stay, so that a late tap can be told what stands."""

import json
from datetime import datetime

from sqlite_utils import Database

from bot.play.game import OPEN, WAITING, Game
from bot.play.queue import Turn
from bot.store import rows
from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.store import matches, people

_IN_TIME = "((lapses_at <= ?) IS NOT TRUE OR must_be_played)"
_IN_QUEUE = "state IN ('queued', 'playing') ORDER BY state = 'queued', queued_at, id LIMIT ?"
_LAST_STAMP = "max(made_at, ifnull(queued_at, 0), ifnull(table_at, 0))"
_STAMPED_LATER = f"ladder_id = :ladder AND state IN {OPEN} AND {_LAST_STAMP} > :moment"


def save(db: Database, ladder: Ladder, game: Game) -> None:
    rows.save(db, ladder, "games", game)


def next_id(db: Database) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) + 1 FROM games").fetchone()[0])


def find(db: Database, ladder: Ladder, id_: int) -> Game | None:
    return next(iter(_select(db, ladder, "id = ?", id_)), None)


def with_id(db: Database, ladder: Ladder, id_: int) -> Game:
    return _select(db, ladder, "id = ?", id_)[0]


def calls(db: Database, ladder: Ladder, now: datetime) -> list[Game]:
    return _select(db, ladder, f"state = 'gathering' AND {_IN_TIME}", to_micros(now))


def waiting(db: Database, ladder: Ladder, now: datetime, *players: Player) -> list[Game]:
    """Every line-up that waits for its score, or those that have any of these players."""
    ids = [id_ for player in players for id_ in people.with_linked_guests(db, ladder, player)]
    patterns = [f"*[^0-9]{id_}[^0-9]*" for id_ in ids] or ["*"]
    theirs = " OR ".join(["side_a || side_b GLOB ?"] * len(patterns))
    where = f"state IN {WAITING} AND {_IN_TIME} AND ({theirs})"
    return _select(db, ladder, where, to_micros(now), *patterns)


def any_waiting(db: Database, ladder: Ladder) -> bool:
    sql = f"SELECT 1 FROM games WHERE ladder_id = ? AND state IN {WAITING}"
    return bool(db.execute(sql, [ladder.id]).fetchone())


def scored_by(db: Database, ladder: Ladder, number: int) -> Game | None:
    return next(iter(_select(db, ladder, "match = ?", number)), None)


def reopened_by(db: Database, ladder: Ladder, number: int) -> Game | None:
    """The game that waits for a score again since this match was undone."""
    return next(iter(_select(db, ladder, f"state IN {WAITING} AND undone_match = ?", number)), None)


def any_for_match(db: Database, ladder: Ladder, number: int) -> bool:
    """Whether this match closed a game, or reopened one when it was undone."""
    return bool(_select(db, ladder, "? IN (match, undone_match)", number))


def note_joining(db: Database, ladder: Ladder, player: Player) -> None:
    row = ladder.id, people.enrol(db, ladder, player), matches.last_number(db, ladder)
    db.execute("REPLACE INTO joins VALUES (?, ?, ?)", row)


def last_match_at_joining(db: Database, ladder: Ladder, player: Player) -> int:
    """The ladder's last match number when this player last lined up or joined a game."""
    theirs = [ladder.id, people.row_id(db, ladder, player)]
    found = db.table("joins").rows_where("ladder_id = ? AND player_id = ?", theirs)
    return max((row["last_match"] for row in found), default=0)


def of_cup(db: Database, ladder: Ladder, now: datetime, cup_id: int) -> list[Game]:
    where = f"state IN {WAITING} AND {_IN_TIME} AND cup_id = ?"
    return _select(db, ladder, where, to_micros(now), cup_id)


def run_out(db: Database, ladder: Ladder, now: datetime) -> list[Game]:
    """The calls and games whose time is up, and that no tick has closed yet."""
    where = f"state IN {OPEN} AND lapses_at <= ?"
    return _select(db, ladder, where, to_micros(now))


def any_after(db: Database, ladder: Ladder, moment: datetime) -> bool:
    """Whether an open game was made, queued or given the table after this moment."""
    values = {"ladder": ladder.id, "moment": to_micros(moment)}
    return bool(db.execute(f"SELECT 1 FROM games WHERE {_STAMPED_LATER}", values).fetchone())


def bring_back_to(db: Database, ladder: Ladder, moment: datetime) -> list[int]:
    """Date the open games that are stamped later to this moment, and return their ids.

    Their starts and deadlines move back by as much.
    """
    changed = db.execute(
        f"""UPDATE games SET made_at = min(made_at, :moment),
            queued_at = min(queued_at, :moment),
            table_at = min(table_at, :moment),
            starts_at = starts_at - ({_LAST_STAMP} - :moment),
            lapses_at = lapses_at - ({_LAST_STAMP} - :moment)
        WHERE {_STAMPED_LATER} RETURNING id""",
        {"ladder": ladder.id, "moment": to_micros(moment)},
    )
    return [id_ for (id_,) in changed]


def turns(db: Database, ladder: Ladder, most: int) -> list[Turn]:
    """The front of the queue. Every change reads it, so no game is decoded."""
    players = """SELECT json_group_array(ifnull(linked_to, people.id)) FROM people WHERE people.id
        IN (SELECT value FROM json_each(side_a) UNION SELECT value FROM json_each(side_b))"""
    sql = f"SELECT id, ({players}), table_at, place FROM games WHERE ladder_id = ? AND {_IN_QUEUE}"
    return [
        Turn(id_, frozenset(json.loads(ids)), at and from_micros(at), place)
        for id_, ids, at, place in db.execute(sql, [ladder.id, most])
    ]


def queued_since(db: Database, ladder: Ladder, now: datetime, moment: datetime) -> list[Game]:
    where = f"state IN ('queued', 'playing') AND {_IN_TIME} AND ifnull(queued_at, made_at) >= ?"
    return _select(db, ladder, where, to_micros(now), to_micros(moment))


def mark_last(db: Database, ladder: Ladder) -> list[int]:
    """Note which game joined the queue last, and return the ids of the games that this changes."""
    queued = "ladder_id = :ladder AND state IN ('queued', 'playing')"
    last = f"SELECT id FROM games WHERE {queued} ORDER BY queued_at DESC, id DESC LIMIT 1"
    changed = db.execute(
        f"""UPDATE games SET is_last = NOT is_last
        WHERE {queued} AND is_last != (id = ({last})) RETURNING id""",
        {"ladder": ladder.id},
    )
    return [id_ for (id_,) in changed]


def queue_length(db: Database, ladder: Ladder) -> int:
    return db.table("games").count_where("ladder_id = ? AND state = 'queued'", [ladder.id])


def fingerprint(db: Database, ladder: Ladder) -> str:
    """A text that changes whenever the queue or a call does."""
    sql = """SELECT group_concat(id || state || side_a || side_b || seated) FROM games
        WHERE ladder_id = ? AND state IN ('gathering', 'queued', 'playing')"""
    return str(db.execute(sql, [ladder.id]).fetchone()[0])


def set_place(db: Database, id_: int, place: int) -> None:
    db.execute("UPDATE games SET place = ? WHERE id = ?", [place, id_])


def _select(db: Database, ladder: Ladder, where: str, *values: object) -> list[Game]:
    return rows.select(db, ladder, "games", Game, where, *values)
