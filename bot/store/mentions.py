"""How often the weekly post has mentioned each player since their last match."""

from collections.abc import Iterable

from sqlite_utils import Database

from rating.instants import to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.standings import Record

_MOST_FOR_ONE_ABSENCE = 2


def take(db: Database, ladder: Ladder, due: Iterable[Record]) -> set[Player]:
    """Those who may be mentioned once more, which is counted."""
    table = db.table("mentions")
    so_far = {
        (row["player"], row["last_played"]): row["times"]
        for row in table.rows_where("ladder_id = ?", [ladder.id])
    }
    allowed, rows = set(), []
    for record in due:
        key, last_played = record.player.key, to_micros(record.last_played)
        if (times := so_far.get((key, last_played), 0) + 1) <= _MOST_FOR_ONE_ABSENCE:
            allowed.add(record.player)
            rows.append(
                {"ladder_id": ladder.id, "player": key, "last_played": last_played, "times": times}
            )
    table.insert_all(rows, replace=True)
    return allowed
