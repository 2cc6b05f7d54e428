"""The scenes about the ladder: its results, the month's race, a new king, and further places."""

from collections.abc import Iterator, Sequence
from datetime import time

from sqlite_utils import Database

from bot.admin import post_times
from bot.base.context import Context
from bot.ladder import races
from bot.replies import text
from bot.web.race_chart import chart
from bot.web.scene import HONOURS_LAST, Scene, pages
from rating.rounding import tenths
from rating.service import queries
from rating.standings import Place, crowned, shared_ranks
from rating.store import matches

_RESULTS = 6
_RACERS_DRAWN = 4
_RACERS_LISTED = 8  # while there is no chart
_PLACES_A_COLUMN = 10


def results(db: Database, context: Context) -> Scene:
    entries = matches.latest(db, context.ladder, _RESULTS)
    return Scene("results", "results", "Latest results", "", {"entries": entries})


def race(db: Database, context: Context) -> Iterator[Scene]:
    month = context.this("month")
    gains = queries.gains(db, context.ladder, month)
    if not gains:
        return
    curves = queries.race_curves(db, context.ladder, month, _RACERS_DRAWN)
    drawn = chart(list(curves.values()), context.ladder.zone)
    shown = gains[: _RACERS_DRAWN if drawn else _RACERS_LISTED]
    ranks = shared_ranks(tenths(gain.points) for gain in shown)
    values = {"chart": drawn, "racers": list(zip(ranks, shown, strict=True))}
    title = f"The race for {month.first_day:%B}"
    yield Scene("race", "race", title, races.time_left(month, context), values)


def new_king(db: Database, context: Context) -> Iterator[Scene]:
    """A new king is shown from the hour of the king's post, or from midnight if that is off."""
    ladder = context.ladder
    at_midnight = post_times.Coronation(time(0), ladder.zone)
    coronation = post_times.coronation(ladder, context.settings) or at_midnight
    crowned_at = post_times.latest(coronation, context.now)
    if context.now - crowned_at >= HONOURS_LAST:
        return
    month = context.this("month").plus(-1)
    if kings := crowned(queries.gains(db, ladder, month)):
        values = {
            "sign": "crown",
            "winners": [(king.player,) for king in kings],
            "action": f"with {text.points(kings[0].points)} in the month",
        }
        title = f"{'King' if len(kings) == 1 else 'Kings'} of {month.first_day:%B}"
        yield Scene("honour", "king", title, "", values)


def further_places(places: Sequence[Place]) -> Iterator[Scene]:
    for number, page in enumerate(pages(places, 2 * _PLACES_A_COLUMN), 1):
        values = {"columns": pages(page, _PLACES_A_COLUMN)}
        note = f"from {text.ordinal(page[0].rank)} place"
        yield Scene("places", "places", "Further down the board", note, values, number)
