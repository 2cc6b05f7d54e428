"""Questions about a ladder as a whole."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlite_utils import Database

from rating import matchmaking, scores, standings
from rating.calendar import FIRST_YEAR, Month, from_micros, midnight
from rating.ladder import Ladder
from rating.match import Player, Side
from rating.matchmaking import Odds
from rating.period import Period
from rating.rounding import whole
from rating.standings import Gain, Place, crowned, rank, shared_ranks
from rating.store import ladders, matches, people, ratings
from rating.store.database import remembered

_FIRST_MONTH = Month(FIRST_YEAR - 1, 1)


def board(db: Database, ladder: Ladder, now: datetime) -> list[Place]:
    """Every active player who has a match or a set rating, by shown rating."""
    records = remembered(db, ("records", ladder.id), lambda: ratings.records(db, ladder))
    return rank(records, ladders.rulebook(db, ladder).at(now), now)


def real_ratings(
    db: Database, ladder: Ladder, players: Sequence[Player], now: datetime
) -> dict[Player, float]:
    """A real rating has no idle penalty taken off. A new player has the starting rating."""
    start = ladders.rulebook(db, ladder).at(now).start
    ids = [people.row_id(db, ladder, player) for player in players]
    known = {record.player: record.rating for record in ratings.records(db, ladder, ids)}
    return {player: known.get(player, start) for player in players}


def gains(db: Database, ladder: Ladder, period: Period) -> list[Gain]:
    """The period's table: what each player won in it, highest first."""
    key = "gains", ladder.id, period
    return list(remembered(db, key, lambda: ratings.gains(db, ladder, period)))


def kings(
    db: Database, ladder: Ladder, now: datetime, since: Month = _FIRST_MONTH
) -> dict[Month, list[Gain]]:
    """The kings of the months that have ended, oldest first."""
    current = Month.of(now, ladder.zone)
    if since >= current:
        return {}

    def work_out() -> dict[Month, list[Gain]]:
        months = ratings.top_gains(db, ladder, since, current)
        return {month: crowned(best) for month, best in months.items()}

    return dict(remembered(db, ("kings", ladder.id, since, current), work_out))


def kings_in(
    db: Database, ladder: Ladder, now: datetime, period: Period
) -> dict[Month, list[Gain]]:
    """A period has the kings of its months that have ended. A day or a week has none."""
    return {
        month: crown
        for month, crown in kings(db, ladder, now).items()
        if period.is_whole_months and period.has(month.first_day)
    }


def leaders(db: Database, ladder: Ladder, now: datetime) -> list[Player]:
    rules = ladders.rulebook(db, ladder).at(now)
    return standings.leaders(ratings.best_first(db, ladder), rules, now)


def race_curves(
    db: Database, ladder: Ladder, period: Period, leaders: int
) -> dict[Player, list[tuple[datetime, float]]]:
    """The running sums of the period's leaders, from zero at its start."""
    start, end = period.span(ladder.zone)
    curves = {gain.player: [(start, 0.0)] for gain in gains(db, ladder, period)[:leaders]}
    for player, curve in curves.items():
        for entry in matches.between(db, ladder, start, end, player):
            curve.append((entry.match.played_at, curve[-1][1] + entry.change_for(player)))
    return curves


def usual_winning_score(db: Database, ladder: Ladder) -> int | None:
    return scores.usual(matches.winning_scores(db, ladder, scores.SAMPLE))


def month_leaders(db: Database, ladder: Ladder, now: datetime) -> list[Player]:
    month = Month.of(now, ladder.zone)
    best = ratings.top_gains(db, ladder, month, month.plus(1)).get(month, [])
    return [gain.player for gain in crowned(best)]


def ranks_a_week_ago(
    db: Database, ladder: Ladder, now: datetime, board: list[Place]
) -> dict[str, int]:
    """Rank the players of today's board, by key, as they stood at midnight seven days ago."""
    then = midnight(now.astimezone(ladder.zone).date() - timedelta(days=7), ladder.zone)

    def work_out() -> dict[str, int]:
        rules = ladders.rulebook(db, ladder).at(now)
        on_the_board = {place.record.player.key for place in board}
        keys = people.keys(db)
        shown = {
            keys[id_]: whole(rating - rules.penalty(from_micros(last_played), then))
            for id_, (rating, last_played) in ratings.ratings_at(db, ladder, then).items()
            if keys[id_] in on_the_board
        }
        best_first = sorted(shown, key=shown.__getitem__, reverse=True)
        return dict(zip(best_first, shared_ranks(map(shown.get, best_first)), strict=True))

    return remembered(db, ("ranks", ladder.id, then), work_out)


def reigning_kings(db: Database, ladder: Ladder, now: datetime) -> list[Player]:
    """The kings of last month."""
    last_month = Month.of(now, ladder.zone).plus(-1)
    return [gain.player for gain in kings(db, ladder, now, last_month).get(last_month, [])]


def odds(db: Database, ladder: Ladder, side_a: Side, side_b: Side, now: datetime) -> Odds:
    """The odds of a game to the ladder's usual winning score."""
    known = real_ratings(db, ladder, side_a + side_b, now)
    goals = scores.to_win(matches.winning_scores(db, ladder, scores.SAMPLE))
    return matchmaking.odds(ladders.rulebook(db, ladder).at(now), known, side_a, side_b, goals)
