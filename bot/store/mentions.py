"""How often the weekly post has mentioned each player since their last match."""

from collections.abc import Iterable
from datetime import datetime

from sqlite_utils import Database

from rating.instants import to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.standings import Record

_MOST_FOR_ONE_ABSENCE = 2


def take(db: Database, ladder: Ladder, due: Iterable[Record], now: datetime) -> set[Player]:
    """Those who may be mentioned once more, which is noted."""
    table, since = db.table("mentions"), "ladder_id = ? AND player = ? AND made_at > ?"
    allowed = {
        record.player
        for record in due
        if table.count_where(since, [ladder.id, record.player.key, to_micros(record.last_played)])
        < _MOST_FOR_ONE_ABSENCE
    }
    table.insert_all(
        {"ladder_id": ladder.id, "player": p.key, "made_at": to_micros(now)} for p in allowed
    )
    return allowed
