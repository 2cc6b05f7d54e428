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
class Idle:
    penalised: list[Place]
    soon: list[tuple[Place, datetime]]  # with when their penalty starts, soonest first
    long_idle: int  # these are only counted
    long_idle_days: int


def review(board: Sequence[Place], rules: Rules, now: datetime) -> Idle:
    # A grace period longer than `LONG_IDLE` must not end without a warning.
    cutoff = now - max(LONG_IDLE, rules.idle_period + WEEK)
    recent = [place for place in board if place.record.last_played >= cutoff]
    deadlines = [
        (s, s.record.last_played + rules.idle_period) for s in recent if rules.idle_penalty
    ]
    return Idle(
        penalised=[place for place in recent if place.penalty],
        soon=sorted((d for d in deadlines if now <= d[1] <= now + WARN_AHEAD), key=lambda d: d[1]),
        long_idle=len(board) - len(recent),
        long_idle_days=(now - cutoff).days,
    )
