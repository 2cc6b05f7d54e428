"""The queue as time would have left it, for a page that has no bot to move the games on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from sqlite_utils import Database

from bot.app.installation import Installation
from bot.base.context import Context
from bot.play import store as games
from bot.play import turns
from bot.play.queue import TURN_LASTS
from rating.ladder import Ladder

_LONG_AGO = datetime.fromtimestamp(0, UTC)


@contextmanager
def caught_up(installation: Installation, ladder: Ladder, now: datetime) -> Iterator[Database]:
    """Yield the database with the games moved on. That is then rolled back, and nobody is told."""
    with installation.store.reading() as db:
        context = installation.context(db, ladder, now)
        if not turns.is_behind(db, context):
            yield db
            return
    with installation.store.writing() as db:
        _pass_the_time(db, context)
        yield db
        db.rollback()


def _pass_the_time(db: Database, context: Context) -> None:
    """Time passes step by step, or the next game's turn would begin anew at every look."""
    moment = _LONG_AGO
    while moment < context.now:
        moment = min([context.now, *_changes_after(db, context.ladder, moment)])
        turns.keep_order(db, replace(context, now=moment))


def _changes_after(db: Database, ladder: Ladder, moment: datetime) -> list[datetime]:
    """The queue changes when a turn ends, and when a full booking joins it."""
    front = games.turns(db, ladder, ladder.tables)
    ends = [turn.table_at + TURN_LASTS for turn in front if turn.table_at]
    starts = [call.starts_at for call in games.calls(db, ladder, moment) if call.is_full]
    return [change for change in (*ends, *starts) if change and change > moment]
