"""Calls and line-ups. The scored ones stay, so that a late tap can be told what stands."""

import json
from datetime import datetime

from sqlite_utils import Database

from bot.play.game import Game
from rating.calendar import to_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people, rows

_IN_TIME = "(lapses_at <= ?) IS NOT TRUE"
_SEATS_ONE_OF = """EXISTS (SELECT 1 FROM json_each(json_array(json(side_a), json(side_b))) AS side,
    json_each(side.value) AS seat WHERE seat.value IN (SELECT value FROM json_each(?)))"""


def save(db: Database, ladder: Ladder, game: Game) -> Game:
    saved: Game = rows.save(db, ladder, "games", game)
    return saved


def find(db: Database, ladder: Ladder, id_: int) -> Game | None:
    return next(iter(_select(db, ladder, "id = ?", id_)), None)


def calls(db: Database, ladder: Ladder, now: datetime) -> list[Game]:
    return _select(db, ladder, f"state = 'gathering' AND {_IN_TIME}", to_micros(now))


def waiting(
    db: Database, ladder: Ladder, now: datetime, player: Player | None = None
) -> list[Game]:
    """Every line-up that waits for its score, or one player's."""
    where = f"state = 'waiting' AND {_IN_TIME}"
    if player is None:
        return _select(db, ladder, where, to_micros(now))
    ids = json.dumps(people.with_linked_guests(db, ladder, player))
    return _select(db, ladder, f"{where} AND {_SEATS_ONE_OF}", to_micros(now), ids)


def of_cup(db: Database, ladder: Ladder, now: datetime, cup_id: int) -> list[Game]:
    return [game for game in waiting(db, ladder, now) if game.cup_id == cup_id]


def run_out(db: Database, ladder: Ladder, now: datetime) -> list[Game]:
    """Those whose time is up, and that no tick has closed yet."""
    where = "state IN ('gathering', 'waiting') AND lapses_at <= ?"
    return _select(db, ladder, where, to_micros(now))


def _select(db: Database, ladder: Ladder, where: str, *values: object) -> list[Game]:
    return rows.select(db, ladder, "games", Game, where, *values)
