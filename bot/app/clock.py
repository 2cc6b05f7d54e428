"""Recovering from a clock that was ahead for a while.

A clock that goes back may have been put right, or may be wrong now. So games and the date of the
first connection follow it at once, as little hangs on them. The rest follows only if it has come
back into days that the bot had leapt over.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from sqlite_utils import Database

from bot.app import announce, store
from bot.app.installation import Installation
from bot.base.context import Context
from bot.base.reply import Effect, Post, Refresh, Subject, say
from bot.play import store as games
from bot.play.queue import TURN_LASTS
from bot.replies import text
from bot.store import outbox
from rating.calendar import FOR_GOOD
from rating.ladder import Ladder
from rating.match import Player
from rating.service import match_log
from rating.store import backups, ladders, matches

logger = logging.getLogger(__name__)

_DAY = timedelta(days=1)
_LONGEST_MISTAKE = 7  # days run; a clock that was kept for longer than this was right
_THE_CLOCK = Player("clock", "the clock")


def has_leapt_back(days_run: Sequence[date], today: date) -> bool:
    """Whether today lies in a gap before the last few days run, which were then a mistake."""
    later = [day for day in days_run if day > today]
    has_run_before = len(later) < len(days_run)
    is_in_a_gap = today + _DAY not in later
    return 0 < len(later) <= _LONGEST_MISTAKE and has_run_before and is_in_a_gap


def recover(installation: Installation, now: datetime) -> None:
    """Note the day, and bring back to the present whatever a wrong clock left in the future."""
    with installation.store.reading() as db:
        days_run = store.latest_days_run(db, _LONGEST_MISTAKE + 1)
        ahead = [ladder for ladder in ladders.every(db) if _is_ahead(db, ladder, now)]
    for ladder in ahead:
        with installation.store.writing() as db:
            context = installation.context(db, ladders.with_id(db, ladder.id), now)
            announce.queue(db, context, _follow_the_clock(db, context))
    if has_leapt_back(days_run, now.date()):
        _take_back_the_leap(installation, now)
    elif all(day < now.date() for day in days_run):
        with installation.store.writing() as db:
            store.add_day_run(db, now.date())


def _is_ahead(db: Database, ladder: Ladder, now: datetime) -> bool:
    return _was_connected_later(ladder, now) or games.any_after(db, ladder, now + TURN_LASTS)


def _was_connected_later(ladder: Ladder, now: datetime) -> bool:
    return ladder.connected_at is not None and ladder.connected_at > now + _DAY


def _follow_the_clock(db: Database, context: Context) -> list[Effect]:
    if _was_connected_later(context.ladder, context.now):
        ladders.save(db, replace(context.ladder, connected_at=context.now))
    moved = games.bring_back_to(db, context.ladder, context.now)
    return [Refresh(Subject("game", game_id)) for game_id in moved]


def _take_back_the_leap(installation: Installation, now: datetime) -> None:
    logger.warning("The clock was ahead. What happened meanwhile is now dated today.")
    with installation.store.writing() as db:
        every = ladders.every(db)
        store.forget_the_future(db, now)
        for ladder in every:
            context = installation.context(db, ladder, now)
            _forget_early_reviews(db, context)
            announce.queue(db, context, _redate_matches(db, context))
    backups.redate_after(installation.store.path, now.astimezone(every[0].zone))


def _forget_early_reviews(db: Database, context: Context) -> None:
    """A month or a year that has not ended gets a post of its own when it does."""
    for first_unfinished in (
        Subject.of_month("king", context.month),
        Subject.of_month("race", context.month),
        Subject("year", context.month.year),
    ):
        outbox.forget_from(db, context.ladder, first_unfinished)


def _redate_matches(db: Database, context: Context) -> list[Effect]:
    ladder = context.ladder
    now = context.now
    misdated = matches.between(db, ladder, now + _DAY, FOR_GOOD)
    if not misdated:
        return []
    numbers = text.listing([f"#{entry.number}" for entry in misdated])
    news = f"⏰ My clock was wrong for a while, so I have dated {numbers} to today."
    for entry in misdated:
        match_log.edit(
            db, ladder, entry.number, replace(entry.match, played_at=now), _THE_CLOCK, now
        )
    return [Post(say(news))]
