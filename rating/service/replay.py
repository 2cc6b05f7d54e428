"""Deriving ratings from the log.

A change at any moment winds back the players whom it can reach: to their tallies of the month
before, plus the stored changes of their matches since. Then it rates on from there. That does the
same sums in the same order as a replay from scratch, so the two agree to the last bit.

A tally knows only of matches. A set rating takes its place when the player's next match is rated.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import Month, to_micros
from rating.ladder import Ladder
from rating.rulebook import THE_START, Rulebook
from rating.rules import rate
from rating.store import ladders, ratings, set_ratings
from rating.store.ratings import LogRow, RatingsRow, Tally
from rating.store.set_ratings import Timelines

Progress = Callable[[int], object]  # is told how many more matches have been rated


def rebuild(db: Database, ladder: Ladder) -> None:
    """Throw away everything that is derived, and derive it again from the log."""
    ratings.forget_all(db, ladder)
    reached = rerate(db, ladder, THE_START, set_ratings.player_ids(db, ladder))
    ratings.refresh_records(db, ladder, reached)


def rerate(
    db: Database,
    ladder: Ladder,
    since: datetime,
    former_players: Iterable[int] = (),
    progress: Progress | None = None,
) -> set[int]:
    """Rate again everything played from `since` on. Returns the row ids of those it reached.

    `former_players` were in matches of that time which have changed or no longer stand, or
    have a set rating that may have changed.
    """
    rulebook = ladders.rulebook(db, ladder)
    month = Month.of(since, ladder.zone)
    start, end = month.span(ladder.zone)
    rows = ratings.log_rows(db, ladder, since, end)
    playing = _playing(rows).union(former_players)
    reached = ratings.forget_from(db, ladder, month, playing) | playing
    players = ratings.resume(db, ladder, month, playing)
    for played_at, _, id_, before, change, lead in ratings.steps(db, ladder, playing, start, since):
        tally = players.setdefault(id_, Tally(before))
        tally.rating = before  # which may have been set
        _count((tally,), change, lead, played_at)

    while True:
        rated = _rate_rows(rulebook, rows, players, set_ratings.timelines(db, ladder, playing))
        tallies = {id_: tally for id_, tally in players.items() if tally.month_matches}
        ratings.save(db, ladder, month, tallies, rated)
        if progress:
            progress(len(rows))
        if not (first := ratings.first_played(db, ladder, end)):
            return reached.union(players)
        month = Month.of(first, ladder.zone)
        start, end = month.span(ladder.zone)
        rows = ratings.log_rows(db, ladder, start, end)
        for tally in tallies.values():
            tally.month_gain = 0.0
            tally.month_matches = 0
        playing = _playing(rows)
        players |= ratings.resume(db, ladder, month, playing - players.keys())


def _playing(rows: list[LogRow]) -> set[int]:
    return {id_ for row in rows for id_ in row[2:6] if id_}


def _rate_rows(
    rulebook: Rulebook, rows: list[LogRow], players: dict[int, Tally], timelines: Timelines
) -> list[RatingsRow]:
    era_starts = [to_micros(start) for start in rulebook.starts]
    ratings: list[RatingsRow] = []
    for match_id, played_at, a1, a2, b1, b2, goals_a, goals_b in rows:
        rules = rulebook.eras[bisect_right(era_starts, played_at) - 1]
        for id_ in (a1, a2, b1, b2):
            if id_ and id_ not in players:
                players[id_] = Tally(rules.start)
            if id_ in timelines:
                _take_set_rating(players[id_], timelines[id_], played_at)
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


def _take_set_rating(tally: Tally, timeline: list[tuple[int, float]], played_at: int) -> None:
    for since, rating in timeline:
        if tally.last_played < since <= played_at:
            tally.rating = rating


def _count(side: tuple[Tally, ...], change: float, lead: int, played_at: int) -> None:
    for tally in side:
        tally.rating += change
        tally.month_gain += change
        tally.month_matches += 1
        tally.last_played = played_at
        if tally.rating > tally.peak:
            tally.peak = tally.rating
            tally.peak_at = played_at
        if lead > 0:
            tally.won += 1
        elif lead < 0:
            tally.lost += 1
        else:
            tally.drawn += 1
