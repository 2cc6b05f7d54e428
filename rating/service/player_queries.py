"""Questions about players. All are answered from the log, so corrections flow into them."""

from collections import Counter
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import Month
from rating.instants import from_micros
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.stats import FORM_LENGTH, Balance, Career, Rivalry, result_letter, standout
from rating.store import matches, people, player_history, ratings


def career(db: Database, ladder: Ladder, player: Player, now: datetime) -> Career | None:
    player_id = people.row_id(db, ladder, player)
    games = player_history.appearances(db, ladder, player_id)
    if not games.numbers:
        return None
    (tally,) = ratings.resume(db, ladder, Month.of(now, ladder.zone), [player_id]).values()
    results = "".join(map(result_letter, games.scored, games.conceded))

    def standing_out(ids: tuple[int | None, ...], direction: int) -> tuple[Player, Balance] | None:
        found = standout(ids, results * (len(ids) // len(results)), direction)
        return found and (people.by_row_id(db, [found[0]])[found[0]], found[1])

    scores = Counter(zip(games.scored, games.conceded, strict=True))
    return Career(
        rating=tally.rating,
        peak=tally.peak,
        peak_at=from_micros(tally.peak_at),
        results=results,
        eggs_given=sum(times for (own, other), times in scores.items() if other == 0 < own),
        eggs_taken=sum(times for (own, other), times in scores.items() if own == 0 < other),
        best_partner=standing_out(games.partners, +1),
        nemesis=standing_out(games.opponents + games.other_opponents, -1),
        crowns=[
            month
            for month, crown in queries.kings(db, ladder, now).items()
            if any(gain.player == player for gain in crown)
        ],
    )


def rivalry(db: Database, ladder: Ladder, player: Player, other: Player) -> Rivalry:
    """Two players' record against and with each other, from the first one's side."""
    player_id, other_id = (people.row_id(db, ladder, person) or 0 for person in (player, other))
    games = player_history.appearances(db, ladder, player_id, other_id)
    scores = list(zip(games.scored, games.conceded, games.partners, strict=True))
    against = [(own, other) for own, other, partner in scores if partner != other_id]
    together = [(own, other) for own, other, partner in scores if partner == other_id]
    latest = matches.numbered(db, ladder, games.numbers[-FORM_LENGTH:])
    return Rivalry(
        against=Balance.of(result_letter(*score) for score in against),
        together=Balance.of(result_letter(*score) for score in together),
        goals=(sum(own for own, _ in against), sum(other for _, other in against)),
        latest=sorted(latest, key=lambda e: (e.match.played_at, e.number), reverse=True),
    )


def rating_curve(db: Database, ladder: Ladder, player: Player) -> list[tuple[datetime, float]]:
    return player_history.ratings(db, ladder, people.row_id(db, ladder, player))
