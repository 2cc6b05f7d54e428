"""Bringing a cup in line with the log after any change, and saying what that did."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Effect, Live, Post, Refresh, Subject
from bot.cups import news, queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.overview import round_name
from bot.cups.standing import Standing, round_size
from bot.cups.which_cup import may_organise
from bot.play import steps as game_steps
from bot.play import store as games
from bot.play.game import Game
from bot.replies.text import escape, name
from rating.entry import Change, Entry
from rating.match import sides_of
from rating.store import matches


def follow(db: Database, context: Context, change: Change) -> list[Effect]:
    """Advance each cup that has one of the changed matches, or one of the linked players."""
    if change.action == "unlink":
        for guest, account in change.links.items():
            cups.keep_places_after_unlink(db, context.ladder, account, guest)
    if change.action == "import":  # which does not list its matches
        affected = cups.with_imported_matches(db, context.ladder)
    else:
        affected = cups.of_matches(db, context.ladder, (entry.number for entry in change.entries))
    if linked := change.linked:
        every = cups.in_state(db, context.ladder, "open", "running", "finished")
        affected += (cup for cup in every if linked & {*cup.players} and cup not in affected)
    effects: list[Effect] = [Refresh(cup.subject) for cup in affected]
    for cup in affected:
        if cup.state in ("running", "finished"):
            effects += advance(db, context, cup, is_correction=change.action != "record")
    return effects


def advance(
    db: Database, context: Context, was: Cup, *, is_correction: bool = False
) -> list[Effect]:
    """Store a drawn cup as its results now have it, and announce what that changes."""
    standing = queries.standing(db, context.ladder, was)
    cup = replace(
        was,
        state="finished" if standing.is_over else "running",
        counted=standing.counted,
        winners=standing.winners,
        ended_at=_ended_at(was, standing, context) if standing.is_over else None,
    )
    cups.save(db, context.ladder, cup)
    effects: list[Effect] = [Refresh(cup.subject)]
    effects += _relabelled_cards(db, context, was, cup)
    if is_correction:
        logged = cups.results(db, context.ladder, cup)
        if reply := news.corrected(was, cup, logged):
            effects.append(Post(reply))
    effects += _bring_games_in_line(db, context, cup, standing, is_correction=is_correction)
    return effects + _announce_title(db, was, cup)


def _relabelled_cards(db: Database, context: Context, was: Cup, cup: Cup) -> list[Refresh]:
    """A refresh for the card of each match that has begun or ceased to count."""
    numbers = cups.matches_of(db, {*was.counted} ^ {*cup.counted})
    reports = {entry.report for entry in matches.numbered(db, context.ladder, numbers)}
    return [Refresh(Subject("report", report)) for report in sorted(reports)]


def _announce_title(db: Database, was: Cup, cup: Cup) -> list[Effect]:
    """Keep the latest champions' post true, and give new champions one of their own."""
    effects: list[Effect] = []
    if was.winners and (earlier := cups.latest_title(db, cup)):
        effects.append(Refresh(Subject("title", earlier)))
    if cup.winners and cup.winners != was.winners:
        title = Subject("title", cups.add_title(db, cup))
        effects += [Live(title), Live(Subject("bracket", cup.id))]
    return effects


def _ended_at(cup: Cup, standing: Standing, context: Context) -> datetime:
    if cup.finished_at:
        return cup.finished_at
    if cup.withdrawn:  # a withdrawal has no time of its own
        return cup.ended_at or context.now
    return max(result.at for result in standing.results)


def _bring_games_in_line(
    db: Database, context: Context, cup: Cup, standing: Standing, *, is_correction: bool
) -> list[Effect]:
    """Call off the games that are no longer due. A knockout's new ones go in its thread."""
    due = {sides_of(cup.sides[a], cup.sides[b]): (a, b) for a, b in standing.due}
    effects: list[Effect] = []
    for game in games.of_cup(db, context.ladder, context.now, cup.id):
        if not due.pop(game.sides, None):
            effects += call_off(db, context, cup, game)
    if not cup.is_knockout:
        return effects
    playing_on = [] if is_correction else [(one.a, one.b) for one in standing.open_series]
    for a, b in due.values():
        game = new_game(db, context, cup, a, b)
        games.save(db, context.ladder, game)
        stage = f"the {round_name(round_size(cup, a, b))} of {escape(cup.name)}"
        effects.append(Live(game.subject, thread=cup.subject))
        if (a, b) not in playing_on:  # those who play on are at the table, and need no ping
            words = f"your game in {stage} is due."
            effects += game_steps.tell(context, game, game.players, words)
    return effects


def call_off(db: Database, context: Context, cup: Cup, game: Game) -> list[Effect]:
    """Cancel a game that is no longer due. Whoever expected to play it is told."""
    effects = game_steps.update(db, context, replace(game, state="cancelled"))
    if game.is_in_queue or game.must_be_played:
        words = f"your game in {escape(cup.name)} is off, after a change by {name(context.asker)}."
        effects += game_steps.tell_others(context, game, game.players, words)
    return effects


def new_game(db: Database, context: Context, cup: Cup, a: int, b: int) -> Game:
    game = Game(games.next_id(db), "lineup", "due", context.asker, context.now, cup_id=cup.id)
    return replace(game, side_a=cup.sides[a], side_b=cup.sides[b], must_be_played=cup.is_knockout)


def count_for(db: Database, context: Context, cup: Cup, entries: Sequence[Entry]) -> None:
    """Enter a report's matches in the cup. Those between the same sides settle one game."""
    for series in grouped_by_sides(entries):
        if not queries.due_fixture(db, context.ladder, cup, series[0].match):
            raise _not_due(cup)
        enter(db, context, cup, series)


def grouped_by_sides(entries: Sequence[Entry]) -> list[list[Entry]]:
    every = dict.fromkeys(entry.match.sides for entry in entries)
    return [[entry for entry in entries if entry.match.sides == sides] for sides in every]


def enter(db: Database, context: Context, cup: Cup, series: Sequence[Entry]) -> list[int]:
    """Store two sides' matches as cup results, and return the results' ids.

    Matches from several reports make a best of three.
    """
    match = series[0].match
    so_far = queries.played_so_far(db, context.ladder, cup, match)
    due = queries.due_fixture(db, context.ladder, cup, match)
    fixture = (so_far.a, so_far.b) if so_far else due
    if not fixture:
        raise _not_due(cup)
    ids = []
    for entry in series:
        _check_may_count(context, cup, entry)
        ids.append(cups.add_result(db, context.ladder, cup, *fixture, entry.number, context.now))
    if so_far or len({entry.report for entry in series if not entry.undone}) > 1:
        cups.mark_best_of_three(db, ids)
    return ids


def _not_due(cup: Cup) -> Refusal:
    return Refusal(f"Not every game there is due in {cup.name}, where two sides meet once.")


def _check_may_count(context: Context, cup: Cup, entry: Entry) -> None:
    is_early = cup.was_drawn_after(min(entry.match.played_at, entry.reported_at))
    is_clock_wrong = cup.was_drawn_after(context.now)
    if is_early and not is_clock_wrong and not may_organise(context, cup):
        raise Refusal(
            f"That match is from before the draw of {cup.name}, so only its organiser, "
            f"{cup.organiser.name}, and admins can count it."
        )
