"""Looking up a cup's standing, its due games and its winners."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.cups import store
from bot.cups.cup import Cup
from bot.cups.standing import Result, Standing, standing_from
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.store.database import remembered


def standing(db: Database, ladder: Ladder, cup: Cup) -> Standing:
    return standing_from(cup, store.results(db, ladder, cup))


def due_fixture(db: Database, ladder: Ladder, cup: Cup, match: Match) -> tuple[int, int] | None:
    """The seeds of the match's sides, if a game between them is due."""
    wanted = _seeds(cup, match)
    due = standing(db, ladder, cup).due if None not in wanted else []
    return next((fixture for fixture in due if set(fixture) == wanted), None)


def played_so_far(db: Database, ladder: Ladder, cup: Cup, match: Match) -> Result | None:
    """The result so far between a match's sides in a cup, if more games can be added to it."""
    wanted = _seeds(cup, match)
    if None in wanted or cup.finished_at:
        return None
    begun = standing(db, ladder, cup).begun
    return next((one for one in begun if one.match and {one.a, one.b} == wanted), None)


def _seeds(cup: Cup, match: Match) -> set[int | None]:
    seeds = {frozenset(side): seed for seed, side in enumerate(cup.sides)}
    return {seeds.get(side) for side in match.sides}


def finished(db: Database, ladder: Ladder) -> list[Cup]:
    """The finished cups, in the order that they ended."""
    over = remembered(db, ("cups", ladder.id), lambda: store.in_state(db, ladder, "finished"))
    return sorted(over, key=lambda cup: cup.ended_at or cup.made_at)


def titles(db: Database, ladder: Ladder, player: Player) -> list[Cup]:
    return [cup for cup in finished(db, ladder) if any(player in cup.sides[s] for s in cup.winners)]


def played_for(db: Database, ladder: Ladder, numbers: Sequence[int]) -> list[tuple[Cup, Result]]:
    """The results that these matches count as in any cup, as it stands now."""
    return [
        (cup, result)
        for cup in store.of_matches(db, ladder, numbers)
        for result in standing(db, ladder, cup).begun
        if any(game.match in numbers for game in result.games)
    ]


def matches_entered(db: Database, ladder: Ladder, cup: Cup) -> set[int]:
    """The numbers of the matches that were played for a cup, even if they don't count now."""
    results = store.results(db, ladder, cup)
    return {game.match for result in results for game in result.games if game.match}
