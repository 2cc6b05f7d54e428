"""A ladder: a pool of players with its own ratings, rules, time zone and king."""

from dataclasses import dataclass
from datetime import datetime, time
from zoneinfo import ZoneInfo

MAX_NAME = 40


@dataclass(frozen=True)
class Ladder:
    id: int
    name: str
    zone: ZoneInfo
    channel: str | None
    connected_at: datetime | None
    tables: int = 1
    weekly_at: tuple[int, time] | None = (0, time(9))  # Monday is 0, and None is off
    king_at: time | None = time(9)
    is_zone_chosen: bool = False  # a person chose the zone, so it is not guessed anew

    @property
    def is_main(self) -> bool:
        """The first ladder is the main one, and its channel is FOOSKING_CHANNEL."""
        return self.id == 1

    @property
    def is_closed(self) -> bool:
        return bool(self.connected_at and not self.channel)

    @property
    def is_connected(self) -> bool:
        return bool(self.channel and self.connected_at)
