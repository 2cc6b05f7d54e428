"""Having a recorded match count for a cup after all, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Refresh, Reply, Response, Subject
from bot.cups import news, queries, steps
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.which_cup import choose, may_run
from bot.play import results
from bot.replies.text import listing, name
from bot.which_match import numbers_meant
from rating.entry import Entry
from rating.service import match_log
from rating.store import matches


def count(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(db, context, text, "running")
    series = _series_meant(db, context, cup, rest, "cup count")
    rated = [entry for entry in series if not entry.undone]
    if not rated:
        raise Refusal(f"Match #{series[0].number} is undone.")
    numbers = {entry.number for entry in series}
    for other in cups.of_matches(db, context.ladder, numbers):
        if numbers & queries.matches_entered(db, context.ladder, other):
            raise Refusal(f"Match #{rated[0].number} counts for a cup already: {other.name}.")
    cups.remove_matches(db, cup, numbers)  # or a restore would have a game count twice
    steps.count_for(db, context, cup, series)
    settled = results.settle(db, context, rated, cup.id)
    line = f"{name(context.asker)} counted {_named(rated)} for it."
    announcement = news.step(cup, line, f"cup uncount #{cup.id} {rated[0].number}")
    return Done(announcement, [*map(Refresh, settled), *steps.advance(db, context, cup)])


def uncount(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(db, context, text, "running", "finished")
    series = _series_meant(db, context, cup, rest, "cup uncount")
    numbers = {entry.number for entry in series}
    if cup not in cups.of_matches(db, context.ladder, numbers):
        raise Refusal(f"Match #{series[0].number} does not count for {cup.name}.")
    cups.remove_matches(db, cup, numbers)
    # The announcement says that these are gone, so the correction's own news need not.
    kept = tuple(id_ for id_ in cup.counted if cups.has_result(db, id_))
    followed = steps.advance(db, context, replace(cup, counted=kept), is_correction=True)
    line = f"{name(context.asker)} took {_named(series)} out of it. Ratings are unchanged."
    announcement = news.step(cup, line, f"cup count #{cup.id} {series[0].number}")
    return Done(announcement, [Refresh(Subject("report", series[0].report)), *followed])


def _series_meant(db: Database, context: Context, cup: Cup, text: str, command: str) -> list[Entry]:
    """The match that is named, with its report's other games between the same sides."""
    named = match_log.find(db, context.ladder, numbers_meant(db, context, text, command))
    if len({(entry.report, entry.match.sides) for entry in named}) != 1:
        raise Refusal("I need one match's number.", instead=f"{command} N")
    entry = named[0]
    check_button_is_current(context, entry.reported_at, f"match #{entry.number}")
    if context.asker not in (entry.reporter, *entry.match.players) and not may_run(context, cup):
        raise Refusal(
            "Only its reporter, its players, the cup's organiser and admins can say whether "
            f"match #{entry.number} counts."
        )
    report = matches.of_report(db, context.ladder, entry.report)
    return [other for other in report if other.match.sides == entry.match.sides]


def _named(series: list[Entry]) -> str:
    noun = "matches" if len(series) > 1 else "match"
    return f"{noun} {listing([f'#{entry.number}' for entry in series])}"


def offer(db: Database, context: Context, entries: Sequence[Entry]) -> Reply | None:
    """A question for the reporter, if these sides are due to meet in a cup."""
    first_of_each_series = {entry.match.sides: entry for entry in reversed(entries)}
    could_count = [
        (cup, entry.number)
        for cup in cups.in_state(db, context.ladder, "running")
        for entry in reversed(first_of_each_series.values())
        if queries.due_fixture(db, context.ladder, cup, entry.match)
    ]
    return news.could_count(could_count) if could_count else None
