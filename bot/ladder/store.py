"""The live board as it was last worded, and whom the weekly post has mentioned."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.match import Player


@dataclass(frozen=True)
class LiveBoard:
    number: int  # from 1; each newly posted board takes the next
    text: str
    changed_at: datetime


def live_board(db: Database, ladder: Ladder) -> LiveBoard | None:
    sql = "SELECT number, text, changed_at FROM live_boards WHERE ladder_id = ?"
    for row in db.query(sql, [ladder.id]):
        return LiveBoard(row["number"], row["text"], from_micros(row["changed_at"]))
    return None


def save_live_board(db: Database, ladder: Ladder, board: LiveBoard) -> None:
    row = [ladder.id, board.number, board.text, to_micros(board.changed_at)]
    db.execute("REPLACE INTO live_boards VALUES (?, ?, ?, ?)", row)


def count_mentions(db: Database, ladder: Ladder, player: Player, since: datetime) -> int:
    return db.table("mentions").count_where(
        "ladder_id = ? AND player = ? AND made_at > ?", [ladder.id, player.key, to_micros(since)]
    )


def add_mentions(db: Database, ladder: Ladder, players: Iterable[Player], now: datetime) -> None:
    db.table("mentions").insert_all(
        {"ladder_id": ladder.id, "player": player.key, "made_at": to_micros(now)}
        for player in players
    )
