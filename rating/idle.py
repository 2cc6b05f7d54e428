"""Who has an idle penalty, or is about to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from rating.rules import Rules
from rating.standings import Place

WEEK = timedelta(days=7)
LONG_IDLE = timedelta(days=28)
WARN_AHEAD = timedelta(days=3)


@dataclass(frozen=True)
class Deadline:
    """The moment at which a player's idle penalty starts."""

    place: Place
    at: datetime


@dataclass(frozen=True)
class Idle:
    penalised: list[Place]
    soon: list[Deadline]  # soonest first
    newly_long_idle: int  # they are counted in the week that they drop off the list
    long_idle_days: int

    @property
    def to_warn(self) -> list[Place]:
        return self.penalised + [deadline.place for deadline in self.soon]


def review(board: Sequence[Place], rules: Rules, now: datetime) -> Idle:
    # A grace period longer than `LONG_IDLE` must not end without a warning.
    long_idle = max(LONG_IDLE, rules.idle_period + WEEK)
    closures = rules.closures
    idle_times = [(place, closures.open_time(place.record.last_played, now)) for place in board]
    recent = [place for place, idle in idle_times if idle <= long_idle]
    deadlines = [Deadline(place, rules.play_by(place.record.last_played)) for place in recent]
    horizon = closures.deadline(now, WARN_AHEAD)
    soon = [deadline for deadline in deadlines if now <= deadline.at <= horizon]
    soon.sort(key=lambda deadline: deadline.at)
    return Idle(
        penalised=[place for place in recent if place.penalty],
        soon=soon if rules.idle_penalty else [],
        newly_long_idle=sum(long_idle < idle <= long_idle + WEEK for _, idle in idle_times),
        long_idle_days=long_idle.days,
    )
