"""Counting a recorded match for a cup afterwards, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Effect, Refresh, Reply, Response, Subject
from bot.cups import news, queries, steps
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.messages import command
from bot.cups.which_cup import choose, may_organise
from bot.play import results
from bot.replies.text import name
from bot.which_match import numbers_meant
from rating.entry import Entry
from rating.service import match_log
from rating.store import matches


def count(db: Database, context: Context, text: str) -> Response:
    cup, named = matches_meant(db, context, text, "cup count")
    entered = queries.matches_entered(db, context.ladder, cup)
    added = [entry for entry in named if entry.number not in entered] or named
    rated = [entry for entry in added if not entry.undone]
    if not rated:
        raise Refusal(f"Match #{added[0].number} is undone.")
    numbers = [entry.number for entry in added]
    for other in cups.of_matches(db, context.ladder, numbers):
        if taken := {*numbers} & queries.matches_entered(db, context.ladder, other):
            raise Refusal(f"Match #{min(taken)} counts for a cup already: {other.name}.")
    cups.remove_matches(db, cup, numbers)  # or a restore would have a game count twice
    counted = [*cup.counted]
    for series in steps.grouped_by_sides(added):
        counted += steps.enter(db, context, cup, series)
    settled = results.settle(db, context, rated, cup.id)
    followed = _advance_after_recount(db, context, cup, counted, added)
    rated_numbers = [entry.number for entry in rated]
    line = f"{name(context.asker)} counted {_named(rated_numbers)} for it."
    announcement = news.step(cup, line, command("uncount", cup, *numbers))
    return Done(announcement, [*map(Refresh, settled), *followed])


def uncount(db: Database, context: Context, text: str) -> Response:
    cup, named = matches_meant(db, context, text, "cup uncount")
    removed = cups.remove_matches(db, cup, (entry.number for entry in named))
    if not removed:
        raise Refusal(f"Match #{named[0].number} does not count for {cup.name}.")
    line = f"{name(context.asker)} took {_named(removed)} out of it. Ratings are unchanged."
    announcement = news.step(cup, line, command("count", cup, *removed))
    return Done(announcement, _advance_after_recount(db, context, cup, cup.counted, named))


def _advance_after_recount(
    db: Database, context: Context, cup: Cup, counted: Sequence[int], changed: Sequence[Entry]
) -> list[Effect]:
    """Advance the cup as after a correction, with no news of the changed matches themselves."""
    logged = {game.id for one in cups.results(db, context.ladder, cup) for game in one.games}
    was = replace(cup, counted=tuple(id_ for id_ in counted if id_ in logged))
    cards = [Refresh(Subject("report", entry.report)) for entry in changed]
    return [*cards, *steps.advance(db, context, was, is_correction=True)]


def matches_meant(db: Database, context: Context, text: str, typed: str) -> tuple[Cup, list[Entry]]:
    """The cup and the matches that a command names, each with the rest of its reported series."""
    cup, rest = choose(db, context, text, "running", "finished")
    named = match_log.find(db, context.ladder, numbers_meant(db, context, rest, typed))
    if not named:
        raise Refusal("I need a match's number.", instead=f"{typed} N")
    meant: dict[int, Entry] = {}
    for entry in named:
        check_button_is_current(context, entry.reported_at, f"match #{entry.number}")
        is_involved = context.asker in (entry.reporter, *entry.match.players)
        if not is_involved and not may_organise(context, cup):
            raise Refusal(
                "Only its reporter, its players, the cup's organiser and admins can say whether "
                f"match #{entry.number} counts."
            )
        report = matches.of_report(db, context.ladder, entry.report)
        meant |= {one.number: one for one in report if one.match.sides == entry.match.sides}
    return cup, [meant[number] for number in sorted(meant)]


def _named(numbers: Sequence[int]) -> str:
    noun = "matches" if len(numbers) > 1 else "match"
    return f"{noun} {news.numbered(numbers)}"


def offer(db: Database, context: Context, entries: Sequence[Entry]) -> Reply | None:
    """An offer to count matches for a cup, if their sides have a game due or played on in it."""
    if rematches := _rematches_of_a_cup_game(db, context, entries[-1]):
        return news.could_count([rematches], "Is your cup game a best of three?")
    could_count = [
        (cup, [series[0].number])
        for cup in cups.in_state(db, context.ladder, "running")
        for series in steps.grouped_by_sides(entries)
        if queries.due_fixture(db, context.ladder, cup, series[0].match)
    ]
    question = "These sides are due to meet in a cup: was this that game?"
    return news.could_count(could_count, question) if could_count else None


def _rematches_of_a_cup_game(
    db: Database, context: Context, last: Entry
) -> tuple[Cup, list[int]] | None:
    """A cup, and the one or two rematches that directly followed one of its games that day."""
    day_begins, _ = context.day_of(last.match.played_at)
    if not cups.has_results_since(db, day_begins):  # as on most days
        return None
    run = [last]
    while len(run) < 3 and (before := _game_before(db, context, run[0])):
        for cup, result in queries.played_for(db, context.ladder, [before.number]):
            winners = [game.winner for game in result.games]
            for entry in run[:-1]:
                match = entry.match.winners_first()
                winners.append(None if match.is_draw else cup.seed_of(match.side_a[0]))
            if not cup.finished_at and max(map(winners.count, (result.a, result.b))) < 2:
                return cup, [entry.number for entry in run]
        run.insert(0, before)
    return None


def _game_before(db: Database, context: Context, entry: Entry) -> Entry | None:
    """The earlier match that day between the same sides, if none of them has played since."""
    match = entry.match
    day, _ = context.day_of(match.played_at)
    previous = [
        earlier
        for player in match.players
        for earlier in matches.latest(db, context.ladder, 1, player, before=entry)
    ]
    is_rematch = previous and all(
        one.match.sides == match.sides and one.match.played_at >= day for one in previous
    )
    return previous[0] if is_rematch else None
