"""Who has retired or is away. An absence ends by itself with the player's next match."""

from datetime import datetime
from typing import Literal

from sqlite_utils import Database

from rating.instants import to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people


def begin(
    db: Database,
    ladder: Ladder,
    player: Player,
    kind: Literal["retired", "away"],
    now: datetime,
    until: datetime | None = None,
) -> None:
    row = [ladder.id, people.enrol(db, ladder, player), kind, to_micros(now)]
    db.execute("REPLACE INTO absences VALUES (?, ?, ?, ?, ?)", [*row, until and to_micros(until)])


def end(db: Database, ladder: Ladder, player: Player) -> None:
    theirs = [ladder.id, people.row_id(db, ladder, player)]
    db.table("absences").delete_where("ladder_id = ? AND player_id = ?", theirs)


def pass_on(db: Database, ladder: Ladder, from_id: int, to_id: int) -> None:
    """To someone with no match of their own, who is the same player under a new name."""
    db.execute(
        """REPLACE INTO absences SELECT ladder_id, :to, kind, since, until FROM absences
        WHERE ladder_id = :ladder AND player_id = :from
            AND NOT EXISTS (SELECT 1 FROM records WHERE ladder_id = :ladder AND player_id = :to)""",
        {"ladder": ladder.id, "from": from_id, "to": to_id},
    )
