"""A ladder's bests, of all time or of a period.

They are found by walking the log when someone asks, so that a report pays nothing for them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from sqlite_utils import Database

from rating import highlights
from rating.calendar import FOR_GOOD, Month, from_micros
from rating.entry import Entry
from rating.highlights import Best, RunningBests
from rating.ladder import Ladder
from rating.match import Player
from rating.period import Period
from rating.rounding import whole
from rating.rulebook import THE_START
from rating.service import queries
from rating.standings import Gain
from rating.store import matches, people
from rating.store.database import let_commits_pass, remembered, revision
from rating.store.log_scan import slices


@dataclass(frozen=True)
class Bests:
    rating: Best | None
    streak: Best | None
    upset: Entry | None  # the least likely win, even if that was not unlikely
    month: Best | None  # of the months that have ended
    eggs: Best | None
    games_in_a_day: Best | None
    # When each player first reached their own best.
    peaked_at: Mapping[Player, datetime]
    best_months: Mapping[Player, Month]
    busiest_days: Mapping[Player, date]


def of_ladder(db: Database, ladder: Ladder, now: datetime) -> Bests:
    def work_out() -> Bests:
        return _bests(db, ladder, _walk_whole_log(db, ladder), queries.kings(db, ladder, now))

    return remembered(db, ("bests", ladder.id, Month.of(now, ladder.zone)), work_out)


def of_period(db: Database, ladder: Ladder, now: datetime, period: Period) -> Bests:
    running = RunningBests(ladder.zone)
    for log in slices(db, ladder, *period.span(ladder.zone)):
        running.add(log)
    return _bests(db, ladder, running, queries.kings_in(db, ladder, now, period))


def _bests(
    db: Database, ladder: Ladder, running: RunningBests, kings: Mapping[Month, list[Gain]]
) -> Bests:
    players = people.by_row_id(db, running.most_games)
    upsets = matches.numbered(db, ladder, [running.upset] if running.upset else [])
    month_gains: dict[Player, float] = {}
    best_months = {}
    for ended, crown in kings.items():
        for gain in crown:
            if gain.points > month_gains.get(gain.player, 0):
                month_gains[gain.player] = gain.points
                best_months[gain.player] = ended

    def best(figures: Mapping[int, float]) -> Best | None:
        return highlights.best({players[id_]: figure for id_, figure in figures.items()})

    return Bests(
        rating=best({id_: whole(peak) for id_, peak in running.peaks.items()}),
        streak=best(running.longest_streaks),
        upset=next(iter(upsets), None),
        month=highlights.best(month_gains),
        eggs=best(running.eggs),
        games_in_a_day=best(running.most_games),
        peaked_at={players[id_]: from_micros(at) for id_, at in running.peaked_at.items()},
        best_months=best_months,
        busiest_days={players[id_]: day for id_, day in running.busiest_days.items()},
    )


def _walk_whole_log(db: Database, ladder: Ladder) -> RunningBests:
    """Commits pass during the walk, so it starts again if one of them has changed the log."""
    while True:
        revision_before = revision(db)
        running = RunningBests(ladder.zone)
        for log in slices(db, ladder, THE_START, FOR_GOOD):
            let_commits_pass(db)
            running.add(log)
        if revision(db) == revision_before:
            return running
