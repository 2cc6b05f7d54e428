"""Deriving ratings from the log.

Each month's tallies are a checkpoint. A change to the past replays from the start of its month,
and new matches at the end of the log carry on from the latest tallies. Both do the same sums in
the same order as a replay from scratch, so all three agree to the last bit.
"""

from bisect import bisect_right
from collections.abc import Callable
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import Month
from rating.rulebook import THE_START, Rulebook
from rating.rules import rate
from rating.store import ladders, ratings
from rating.store.instants import to_micros
from rating.store.ladders import Ladder
from rating.store.ratings import LogRow, RatingsRow, Tally

Progress = Callable[[int], object]  # is told how many more matches have been rated


def rerate(
    db: Database, ladder: Ladder, since: datetime = THE_START, progress: Progress | None = None
) -> None:
    """Rate again everything played from `since` on."""
    month = Month.of(since, ladder.zone)
    ratings.forget_from(db, ladder, month)
    _rate_months(db, ladder, month.span(ladder.zone)[0], 0, progress)
    ratings.refresh_records(db, ladder)


def rate_newest(db: Database, ladder: Ladder, since: datetime, first_number: int) -> None:
    """Rate the matches from `first_number` on, none of them played before the log's last."""
    ratings.refresh_records(db, ladder, _rate_months(db, ladder, since, first_number, None))


def _rate_months(
    db: Database, ladder: Ladder, since: datetime, first_number: int, progress: Progress | None
) -> set[int]:
    """Returns the row ids of those who played."""
    rulebook = ladders.rulebook(db, ladder)
    players: dict[int, Tally] = {}
    while first := ratings.first_played(db, ladder, since):
        month = Month.of(first, ladder.zone)
        since = month.span(ladder.zone)[1]
        rows = ratings.log_rows(db, ladder, first, since, first_number)
        playing = {id_ for row in rows for id_ in row[2:6] if id_}
        for tally in players.values():
            tally.month_gain, tally.month_matches = 0.0, 0
        players |= ratings.resume(db, ladder, month, playing - players.keys())
        rated = _rate_rows(rulebook, rows, players)
        ratings.save(db, ladder, month, {id_: players[id_] for id_ in playing}, rated)
        if progress:
            progress(len(rows))
    return set(players)


def _rate_rows(
    rulebook: Rulebook, rows: list[LogRow], players: dict[int, Tally]
) -> list[RatingsRow]:
    era_starts = [to_micros(start) for start in rulebook.starts]
    ratings: list[RatingsRow] = []
    for match_id, played_at, a1, a2, b1, b2, goals_a, goals_b in rows:
        rules = rulebook.eras[bisect_right(era_starts, played_at) - 1]
        for id_ in (a1, a2, b1, b2):
            if id_ and id_ not in players:
                players[id_] = Tally(rules.start)
        side_a = (players[a1], players[a2]) if a2 else (players[a1],)
        side_b = (players[b1], players[b2]) if b2 else (players[b1],)
        before_a = (side_a[0].rating, side_a[-1].rating) if a2 else (side_a[0].rating,)
        before_b = (side_b[0].rating, side_b[-1].rating) if b2 else (side_b[0].rating,)

        breakdown = rate(rules, before_a, before_b, goals_a, goals_b)

        _count(side_a, breakdown.change_a, goals_a - goals_b, played_at)
        _count(side_b, breakdown.change_b, goals_b - goals_a, played_at)
        by_seat = (*before_a, None)[:2] + (*before_b, None)[:2]
        ratings.append((match_id, *by_seat, breakdown.change_a, breakdown.change_b))
    return ratings


def _count(side: tuple[Tally, ...], change: float, lead: int, played_at: int) -> None:
    for tally in side:
        tally.rating += change
        tally.month_gain += change
        tally.month_matches += 1
        tally.last_played = played_at
        if tally.rating > tally.peak:
            tally.peak, tally.peak_at = tally.rating, played_at
        if lead > 0:
            tally.won += 1
        elif lead < 0:
            tally.lost += 1
        else:
            tally.drawn += 1
