"""Setting ratings without a match, and taking that back."""

from collections.abc import Mapping
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import FIRST_YEAR
from rating.entry import Change
from rating.errors import BadRating, ImpossibleDate
from rating.ladder import Ladder
from rating.match import Player
from rating.rulebook import RULE_KINDS
from rating.service.match_log import rerate_since
from rating.store import set_ratings


def enter(
    db: Database,
    ladder: Ladder,
    ratings: Mapping[Player, float],
    since: datetime,
    by: Player | None,
    now: datetime,
) -> tuple[int, Change]:
    """Set one or more ratings as a batch. Its number is what `set_undone` takes."""
    day = since.astimezone(ladder.zone).date()
    if since > now or day.year < FIRST_YEAR:
        raise ImpossibleDate("future" if since > now else "too early", day, None, ladder.zone)
    bounds = RULE_KINDS["start"]
    for rating in ratings.values():
        if not bounds.lowest <= rating <= bounds.highest:
            raise BadRating(rating)
    number = set_ratings.append(db, ladder, ratings, since, by, now)
    return number, _rerate(db, ladder, since, now)


def set_undone(db: Database, ladder: Ladder, number: int, undone: bool, now: datetime) -> Change:
    """Take back a batch that exists, or bring it back."""
    set_ratings.set_undone(db, ladder, number, undone)
    return _rerate(db, ladder, set_ratings.batch(db, ladder, number)[0].since, now)


def _rerate(db: Database, ladder: Ladder, since: datetime, now: datetime) -> Change:
    return rerate_since(db, ladder, "rating", [], since, now, set_ratings.player_ids(db, ladder))
