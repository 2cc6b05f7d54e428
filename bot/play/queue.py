"""Whose turn it is, worked out from the games in the order that they joined the queue."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

TURN_LASTS = timedelta(minutes=15)


class Turn(NamedTuple):
    game_id: int
    players: frozenset[int]
    table_at: datetime | None  # when it got a table
    place: int = 0  # in line, as its message last said


class QueueOrder(NamedTuple):
    expired: list[Turn]  # these give their table up
    starting: list[Turn]  # these get a table now
    waiting: list[Turn]  # the next game comes first
    playing: list[Turn]  # these have a table, and include those that are starting


def order(turns: Iterable[Turn], tables: int, now: datetime) -> QueueOrder:
    """Give out the tables first come, first served, but skip a game whose player is at a table."""
    found = QueueOrder([], [], [], [])
    playing = found.playing
    for turn in sorted(turns, key=lambda turn: not turn.table_at):
        has_busy_player = any(turn.players & other.players for other in playing)
        if turn.table_at and now - turn.table_at >= TURN_LASTS:
            found.expired.append(turn)
        elif turn.table_at:
            playing.append(turn)
        elif len(playing) < tables and not has_busy_player:
            playing.append(turn)
            found.starting.append(turn)
        else:
            found.waiting.append(turn)
    return found
