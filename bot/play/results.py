"""Closing a game with its result, and opening it again when that is undone."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Effect, Live, Refresh, Subject
from bot.play import steps, turns
from bot.play import store as games
from bot.play.game import Game, State
from bot.play.queue import TURN_LASTS
from rating.entry import Change, Entry
from rating.store import matches


def close(db: Database, context: Context, game: Game, entry: Entry) -> Subject:
    scored = replace(_with_sides_of(entry, game), state="scored", match=entry.number)
    games.save(db, context.ladder, scored)
    return game.subject


def tell_those_left_out(context: Context, game: Game, entry: Entry) -> list[Effect]:
    left_out = tuple(player for player in game.players if player not in entry.match.players)
    words = f"your game was recorded as #{entry.number}, with someone else in your place."
    return steps.tell_others(context, game, left_out, words)


def settle(db: Database, context: Context, entries: Sequence[Entry], cup_id: int) -> list[Subject]:
    """Close the games of this cup that have these matches' sides."""
    return [
        close(db, context, game, entry)
        for game in games.of_cup(db, context.ladder, context.now, cup_id)
        for entry in [entry for entry in entries if entry.match.sides == game.sides][:1]
    ]


def follow(db: Database, context: Context, change: Change) -> list[Effect]:
    """Reopen the games whose scores were undone, and close those whose scores are back."""
    effects: list[Effect] = []
    if change.action == "undo":
        for report in sorted({entry.report for entry in change.entries}):
            effects += _reopen(db, context, matches.of_report(db, context.ladder, report))
    if change.action == "restore":
        for entry in change.entries:
            if game := games.reopened_by(db, context.ladder, entry.number):
                effects.append(Refresh(close(db, context, game, entry)))
    return effects


def _reopen(db: Database, context: Context, report: Sequence[Entry]) -> list[Effect]:
    effects: list[Effect] = []
    still_recorded = {entry.match.sides for entry in report if not entry.undone}
    for entry in report:
        game = games.scored_by(db, context.ladder, entry.number)
        # A game that must be played falls due again by itself.
        if not game or game.must_be_played or entry.match.sides in still_recorded:
            continue
        lapses_at = steps.last_score_at(context, game.table_at or game.queued_at)
        if context.now < lapses_at:
            # A game that was scored before its turn gets its place in line back.
            state: State = "unscored" if game.table_at else "queued"
            if not game.is_for_cup:
                game = _with_sides_of(entry, game)
            game = replace(
                game, state=state, match=None, undone_match=entry.number, lapses_at=lapses_at
            )
            games.save(db, context.ladder, game)
            effects.append(Live(game.subject))
            if _is_still_its_turn(db, context, game):
                effects += turns.give_table_back(db, context, game)
    return effects


def _is_still_its_turn(db: Database, context: Context, game: Game) -> bool:
    if game.table_at is None or context.now - game.table_at >= TURN_LASTS:
        return False
    played_since = matches.count(db, context.ladder, (game.table_at, context.now))
    return played_since < context.ladder.tables


def _with_sides_of(entry: Entry, game: Game) -> Game:
    match = entry.match
    if game.sides == match.sides:
        return game
    return replace(game.with_sides(match.side_a, match.side_b), pairs=())
