"""Questions about a ladder as a whole."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlite_utils import Database

from rating import matchmaking, scores, standings
from rating.calendar import FIRST_YEAR, Month, midnight
from rating.ladder import Ladder
from rating.match import Player, Side
from rating.matchmaking import Odds
from rating.period import Period
from rating.standings import Gain, Place, crowned, rank
from rating.store import ladders, matches, people, ratings
from rating.store.database import memo, past_revision, remembered

_FIRST_MONTH = Month(FIRST_YEAR - 1, 1)
_ranks_a_week_ago: dict[int, tuple[object, dict[str, int]]] = {}  # by ladder: inputs, then ranks


def board(db: Database, ladder: Ladder, now: datetime) -> list[Place]:
    """Every active player who has a match or a set rating, by shown rating."""
    answers = memo(db)
    key = ("board", ladder.id)
    since, until, rows = answers.get(key, (now, now, []))
    if not since <= now < until:
        rules = ladders.rulebook(db, ladder).at(now)
        rows = rank(ratings.records(db, ladder), rules, now)
        answers[key] = now, standings.next_penalty(rows, rules, now), rows
    return list(rows)


def real_ratings(
    db: Database, ladder: Ladder, players: Sequence[Player], now: datetime
) -> dict[Player, float]:
    """What each would bring to a match now: no penalty, and the starting rating if they are new."""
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


def a_week_ago(ladder: Ladder, now: datetime) -> datetime:
    """The midnight that began the day seven days ago."""
    return midnight(now.astimezone(ladder.zone).date() - timedelta(days=7), ladder.zone)


def ranks_a_week_ago(
    db: Database, ladder: Ladder, now: datetime, board: list[Place]
) -> dict[str, int]:
    """Last week's rank by player's key, among those who are on today's board."""
    then = a_week_ago(ladder, now)
    inputs = past_revision(db), then, {place.record.player.key for place in board}
    known_for, ranks = _ranks_a_week_ago.get(ladder.id, (None, {}))
    if known_for != inputs:
        rows = rank(
            ratings.records_at(db, ladder, then), ladders.rulebook(db, ladder).at(now), then
        )
        ranks = {place.player.key: place.rank for place in rows}
        _ranks_a_week_ago[ladder.id] = inputs, ranks
    return ranks


def reigning_kings(db: Database, ladder: Ladder, now: datetime) -> list[Player]:
    """The kings of last month."""
    last_month = Month.of(now, ladder.zone).plus(-1)
    return [gain.player for gain in kings(db, ladder, now, last_month).get(last_month, [])]


def odds(db: Database, ladder: Ladder, side_a: Side, side_b: Side, now: datetime) -> Odds:
    """The odds of a game to the ladder's usual winning score."""
    known = real_ratings(db, ladder, side_a + side_b, now)
    goals = scores.to_win(matches.winning_scores(db, ladder, scores.SAMPLE))
    return matchmaking.odds(ladders.rulebook(db, ladder).at(now), known, side_a, side_b, goals)
