"""Who is idle or about to be, and what happened in the last seven days."""

from calendar import SATURDAY
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from rating.calendar import Month, midnight
from rating.elo import expected_score
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player
from rating.rules import Rules
from rating.standings import Gain, Standing

WEEK = timedelta(days=7)
LONG_IDLE = timedelta(days=28)
NUDGE_AHEAD = timedelta(days=3)


@dataclass(frozen=True)
class Week:
    penalised: list[Standing]
    soon: dict[date, list[Player]]  # by the day that their penalty starts
    long_idle: int
    to_nudge: frozenset[Player]
    matches: int
    top_mover: tuple[Player, float] | None
    upset: tuple[Entry, float] | None  # and the chance that the winners had
    month: Month
    race: list[Gain]


def review(
    board: list[Standing],
    played: list[Entry],
    race: list[Gain],
    muted: set[str],
    rules: Rules,
    ladder: Ladder,
    now: datetime,
) -> Week:
    # A grace period longer than `LONG_IDLE` must not end without a warning.
    cutoff = now - max(LONG_IDLE, rules.idle_period + WEEK)
    recent = [standing for standing in board if standing.record.last_played >= cutoff]
    deadlines = {
        standing.player: standing.record.last_played + rules.idle_period
        for standing in sorted(recent, key=lambda standing: standing.record.last_played)
        if rules.idle_penalty
    }
    horizon = max(_next_weekend(now, ladder), now + NUDGE_AHEAD)
    soon: dict[date, list[Player]] = {}
    for player, deadline in deadlines.items():
        if now <= deadline <= horizon:
            soon.setdefault(deadline.astimezone(ladder.zone).date(), []).append(player)

    return Week(
        penalised=[standing for standing in recent if standing.penalty],
        soon=soon,
        long_idle=len(board) - len(recent),
        to_nudge=frozenset(
            player
            for player, deadline in deadlines.items()
            # A week without matches was a holiday, and nobody is nagged for that.
            if played and deadline <= now + NUDGE_AHEAD
            if not player.is_guest and player.key not in muted
        ),
        matches=len(played),
        top_mover=_top_mover(played),
        upset=_biggest_upset(played),
        month=Month.of(now, ladder.zone),
        race=race,
    )


def _next_weekend(now: datetime, ladder: Ladder) -> datetime:
    today = now.astimezone(ladder.zone).date()
    return midnight(today + timedelta(days=(SATURDAY - today.weekday()) % 7 or 7), ladder.zone)


def _top_mover(played: list[Entry]) -> tuple[Player, float] | None:
    sums: dict[Player, float] = defaultdict(float)
    for entry in played:
        for player in entry.match.players:
            sums[player] += entry.change_for(player)
    return max(((p, s) for p, s in sums.items() if s > 0), key=lambda item: item[1], default=None)


def _biggest_upset(played: list[Entry]) -> tuple[Entry, float] | None:
    upsets = []
    for entry in played:
        a, b = (sum(side) / len(side) for side in (entry.before_a, entry.before_b))
        winners, losers = (a, b) if entry.match.goals_a > entry.match.goals_b else (b, a)
        if winners < losers and not entry.match.is_draw:
            upsets.append((entry, expected_score(winners, losers)))
    return min(upsets, key=lambda upset: upset[1], default=None)
