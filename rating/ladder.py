"""A ladder: a pool of players with its own ratings, rules, time zone and king."""

from dataclasses import dataclass
from datetime import datetime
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

    @property
    def is_main(self) -> bool:
        """Whether it is the first ladder, whose channel and zone are settings."""
        return self.id == 1

    @property
    def is_closed(self) -> bool:
        return bool(self.connected_at and not self.channel)

    @property
    def is_connected(self) -> bool:
        return bool(self.channel and self.connected_at)
