"""Who runs the cup that a match was played for."""

from sqlite_utils import Database

from rating.calendar import to_micros
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people


def is_organiser_of(db: Database, ladder: Ladder, player: Player, entry: Entry) -> bool:
    """Whether the player runs the cup that the match was played for.

    A match from before the draw is left out, or anyone could start a cup to rewrite an old match.
    """
    sql = """SELECT 1 FROM cup_results JOIN cups ON cups.id = cup_id
        WHERE ladder_id = ? AND match = ? AND organiser = ?
        AND ifnull(drawn_at, cups.made_at) <= ?"""
    organiser = people.row_id(db, ladder, player)
    values = [ladder.id, entry.number, organiser, to_micros(entry.reported_at)]
    return db.execute(sql, values).fetchone() is not None
