"""Recorded matches that may be the very game that is being reported or restored."""

from collections.abc import Iterator
from datetime import timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.play.game import Game
from bot.replies import text
from bot.replies.text import name
from rating.entry import Entry
from rating.match import Match
from rating.service import match_log
from rating.store import corrections

_REPEAT = timedelta(minutes=10)
_RIVAL_REPORT = timedelta(minutes=3)
_ONE_TURN = timedelta(minutes=20)  # a late score is dated to the start of its game
_SAME_DAY = timedelta(hours=12)


def of_report(
    db: Database, context: Context, match: Match, game: Game | None, editing: Entry | None
) -> Iterator[tuple[str, str]]:
    """A doubt and its sentence for each match that this one may repeat or contradict."""
    for other in match_log.with_same_sides(db, context.ladder, match, _SAME_DAY):
        if editing and other.number == editing.number:
            continue
        if game and _was_another_game(other, game, context):
            continue
        is_near = abs(other.match.played_at - match.played_at) <= _REPEAT
        if other.match.result == match.result:
            if is_near or (not editing and _is_suspect(other, match, game, context)):
                yield "repeat", _maybe_a_repeat(other, context)
        elif not editing and _is_a_rival_report(other, match, game, context):
            yield "rival", _maybe_the_same_game(other)


def of_undone(db: Database, context: Context, entry: Entry) -> Entry | None:
    """A match that was reported after this one was undone, and seems to have taken its place."""
    trail = corrections.trail(db, context.ladder, entry.number)
    undone_at = max((step.at for step in trail if step.action == "undo"), default=None)
    if not entry.undone or undone_at is None:
        return None
    for other in match_log.with_same_sides(db, context.ladder, entry.match, _SAME_DAY):
        is_alike = (
            other.match.result == entry.match.result
            or other.reported_at - undone_at <= _REPEAT
            or abs(other.match.played_at - entry.match.played_at) <= _ONE_TURN
        )
        if other.reported_at > undone_at and is_alike:
            return other
    return None


def _was_another_game(other: Entry, game: Game, context: Context) -> bool:
    """Whether it was recorded before this game began, and the reporter can't be mixing them up."""
    is_named = not context.is_typed or context.thread_of("game") == game.id
    was_over_before = other.reported_at <= (game.table_at or game.made_at)
    return was_over_before and (is_named or other.reporter == context.asker)


def _is_suspect(other: Entry, match: Match, game: Game | None, context: Context) -> bool:
    """Whether it was only just reported, or was played since this game's turn began."""
    if game and game.table_at and other.match.played_at >= game.table_at:
        return True
    is_own_backlog = other.reporter == context.asker and _is_dated(match, game, context)
    return context.typed_at - other.reported_at <= _REPEAT and not is_own_backlog


def _is_dated(match: Match, game: Game | None, context: Context) -> bool:
    """Whether its reporter wrote when it was played."""
    return match.played_at not in (context.typed_at, game and game.table_at)


def _is_a_rival_report(other: Entry, match: Match, game: Game | None, context: Context) -> bool:
    is_by_another = other.reporter not in (None, context.asker)
    is_fresh = context.typed_at - other.reported_at <= _RIVAL_REPORT
    is_near = abs(other.match.played_at - match.played_at) <= _RIVAL_REPORT
    return is_by_another and is_fresh and (is_near or not _is_dated(match, game, context))


def _maybe_the_same_game(entry: Entry) -> str:
    who = name(entry.reporter) if entry.reporter else "Someone"
    return f"{who} has just reported these sides: {text.numbered(entry)}. Was this another game?"


def _maybe_a_repeat(entry: Entry, context: Context) -> str:
    reported = f", reported by {name(entry.reporter)}" if entry.reporter else ""
    return (
        f"Match #{entry.number} ({text.time(context, entry.match.played_at)}{reported}) "
        "has the same players and score. Was this another game?"
    )
