"""A game on its way to being a match: first a call for players, then a line-up."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from bot.base.reply import Subject
from rating.match import Player, Side, sides_of

GAME_LASTS = timedelta(hours=1)

Kind = Literal["call", "ladder", "league", "knockout"]  # once lined up, what it is played for
State = Literal["gathering", "waiting", "scored", "cancelled", "lapsed"]


@dataclass(frozen=True)
class Game:
    kind: Kind
    state: State
    opened_by: Player
    made_at: datetime
    lapses_at: datetime | None
    id: int = 0  # until it is stored
    # As a call:
    seats: int = 0
    seated: Side = ()
    invited: Side = ()
    starts_at: datetime | None = None
    keeps_pair: bool = False  # the first two who are seated play together
    # As a line-up:
    side_a: Side = ()
    side_b: Side = ()
    version: int = 0  # counts its changes, so that a score can't go to the wrong one
    match: int | None = None  # its number, once it is scored
    cup_id: int | None = None

    @property
    def players(self) -> Side:
        return self.seated if self.kind == "call" else self.side_a + self.side_b

    @property
    def subject(self) -> Subject:
        return Subject("game", self.id)

    @property
    def sides(self) -> frozenset[frozenset[Player]]:
        return sides_of(self.side_a, self.side_b)

    @property
    def is_full(self) -> bool:
        return len(self.seated) >= self.seats

    def with_sides(self, side_a: Side, side_b: Side) -> "Game":
        return replace(self, side_a=side_a, side_b=side_b, version=self.version + 1)

    def is_ready(self, now: datetime) -> bool:
        return self.is_full and not self.time(now)

    def time(self, now: datetime) -> datetime | None:
        """What the call is for: None once that is now."""
        return self.starts_at if self.starts_at and self.starts_at > now else None

    def has_run_out(self, now: datetime) -> bool:
        return bool(self.lapses_at and self.lapses_at <= now)

    def is_open(self, now: datetime) -> bool:
        return self.state in ("gathering", "waiting") and not self.has_run_out(now)
