"""Queueing what the calendar calls for.

Nothing is remembered but a table of settled posts. Each tick works out the latest due time from
the calendar, so downtime, restarts and summer time need no cases of their own.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlite_utils import Database

from bot.admin import post_times
from bot.app import announce, clock, help, store
from bot.app.announce import Announcement
from bot.app.installation import Installation
from bot.base.context import Context
from bot.base.reply import Effect, Live, Post, Subject
from bot.base.settings import Settings
from bot.ladder import live_board, weekly_post
from bot.play import turns
from bot.store import outbox, questions, settled_posts
from rating.calendar import Month
from rating.errors import StoreError
from rating.ladder import Ladder
from rating.period import Period
from rating.service import queries
from rating.store import ladders

logger = logging.getLogger(__name__)

_MEMORY = timedelta(days=7)  # of requests handled, questions asked and posts undelivered


@dataclass(frozen=True)
class _DuePost:
    kind: str
    period: str
    write: Callable[[Database, Context], list[Effect]]  # gives none if there is nothing to say


def tick(installation: Installation, now: datetime) -> None:
    clock.follow(installation, now)
    _queue_due_posts(installation, now)
    catch_up(installation, now)


def catch_up(installation: Installation, now: datetime) -> list[Announcement]:
    """Bring games and live boards up to date, without a write if they are."""
    with installation.store.reading() as db:
        contexts = [installation.context(db, ladder, now) for ladder in ladders.every(db)]
        behind = [c for c in contexts if turns.is_behind(db, c) or live_board.is_behind(db, c)]
    announcements = []
    for context in behind:
        with installation.store.writing() as db:
            is_stale = live_board.is_behind(db, context)
            effects = live_board.catch_up(db, context) if is_stale else []
            announcements += announce.queue(db, context, effects)  # which also moves the queue on
    return announcements


def _queue_due_posts(installation: Installation, now: datetime) -> None:
    with installation.store.reading() as db:
        due = [
            (ladder, post)
            for ladder in ladders.every(db)
            for post in _due_posts(db, ladder, installation.settings, now)
        ]
    for ladder, post in due:
        try:
            with installation.store.writing() as db:
                context = installation.context(db, ladder, now)
                announce.queue(db, context, post.write(db, context))
                settled_posts.settle(db, ladder, post.kind, post.period, now)
        except StoreError:
            raise
        except Exception:  # one post's failure must not cost the others
            logger.exception("The %s post failed", post.kind)


def forget_old(installation: Installation, now: datetime) -> set[str]:
    """Drop old requests, questions and unsent posts. Return the channels that lose a post."""
    with installation.store.writing() as db:
        owed = outbox.channels_owed_before(db, now - _MEMORY)
        for table in (store, questions, outbox):
            table.forget_before(db, now - _MEMORY)
    return owed


def _due_posts(
    db: Database, ladder: Ladder, settings: Settings, now: datetime
) -> Iterator[_DuePost]:
    """Yield the latest post of each kind, if it is still owed."""
    if not ladder.is_connected:
        return
    if not settled_posts.is_settled(db, ladder, "welcome", "once"):
        yield _DuePost("welcome", "once", lambda _, context: [Post(help.welcome(context))])

    if king := post_times.coronation(ladder, settings):
        due_at = post_times.latest(king, now)
        if _is_owed(db, ladder, king, due_at, now):
            yield _DuePost(king.kind, king.period(due_at), partial(_king, king.month(due_at)))

    if weekly := post_times.weekly(ladder, settings):
        due_at = post_times.latest(weekly, now)
        if _is_owed(db, ladder, weekly, due_at, now):
            yield _DuePost(weekly.kind, weekly.period(due_at), partial(_weekly, due_at))


def _is_owed(
    db: Database, ladder: Ladder, series: post_times.Series, due_at: datetime, now: datetime
) -> bool:
    """A post that was settled in what is still the future is owed again."""
    return post_times.is_owed(db, ladder, series, due_at) or settled_posts.was_settled_after(
        db, ladder, series.kind, series.period(due_at), now + clock.WELL_AHEAD
    )


def _weekly(due_at: datetime, db: Database, context: Context) -> list[Effect]:
    if post_times.is_dropped(context.rules.closures, due_at, context.now):
        return []
    post = weekly_post.weekly_post(db, context, mentioning=True)
    return [Post(post)] if post else []


def _king(month: Month, db: Database, context: Context) -> list[Effect]:
    """A month ends with a coronation and its chart, and December also with a year in review."""
    subjects = []
    if queries.gains(db, context.ladder, Period.of_month(month)):
        subjects += [Subject.of_month("king", month), Subject.of_month("race", month)]
    if month.number == 12 and queries.gains(db, context.ladder, Period.of_year(month.year)):
        subjects.append(Subject("year", month.year))
    for subject in subjects:  # a clock that was ahead may have posted it early
        outbox.forget(db, context.ladder, subject)
    return [Live(subject) for subject in subjects]
