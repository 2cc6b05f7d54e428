"""Which scheduled posts are due.

Nothing is remembered but a table of settled posts. Each tick works out the latest due time from
the calendar, so downtime, restarts and clock changes need no cases of their own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial

from sqlite_utils import Database

from bot.installation import Installation
from bot.replies import charts, posts
from bot.replies.admin import on_ladder
from bot.replies.model import Reply
from bot.replies.text import Voice
from bot.settings import Settings
from bot.store import mail
from rating.calendar import Month, instant
from rating.stats import race_curves
from rating.store import ladders, ratings
from rating.store.ladders import Ladder
from rating.week import review


@dataclass(frozen=True)
class Post:
    ladder: Ladder
    kind: str
    period: str
    word: Callable[[Database, Voice], Reply | None]  # None if there is nothing to say


def due(installation: Installation, now: datetime) -> list[Post]:
    with installation.store.reading() as db:
        return [
            post
            for ladder in ladders.every(db)
            for post in _latest_posts(ladder, installation.settings, now)
            if not mail.is_settled(db, ladder, post.kind, post.period)
        ]


def compose(installation: Installation, post: Post, now: datetime) -> Reply | None:
    """Worded when it is sent, so that a late post is still true."""
    with installation.store.reading() as db:
        reply = post.word(db, Voice(installation.settings, post.ladder, now))
        return on_ladder(reply, post.ladder) if reply and len(ladders.every(db)) > 1 else reply


def settle(installation: Installation, post: Post) -> None:
    with installation.store.writing() as db:
        mail.settle(db, post.ladder, post.kind, post.period)


def _latest_posts(ladder: Ladder, settings: Settings, now: datetime) -> Iterator[Post]:
    if not ladder.channel or not ladder.connected_at:
        return
    yield Post(ladder, "welcome", "once", lambda _, voice: posts.welcome(voice))

    if settings.king_at is not None:
        month = Month.of(now, ladder.zone)
        if instant(month.first_day, settings.king_at, ladder.zone) > now:
            month = month.plus(-1)
        if instant(month.first_day, settings.king_at, ladder.zone) >= ladder.connected_at:
            yield Post(ladder, "king", str(month.plus(-1)), partial(_king, month.plus(-1)))

    if settings.weekly_at is not None:
        due_at = _latest_weekly(ladder, *settings.weekly_at, now)
        if due_at >= ladder.connected_at:
            # Keyed by week, so that moving the day or the hour repeats nothing.
            yield Post(ladder, "weekly", f"{due_at.astimezone(ladder.zone):%G-W%V}", _weekly)


def _latest_weekly(ladder: Ladder, weekday: int, clock: time, now: datetime) -> datetime:
    today = now.astimezone(ladder.zone).date()
    day = today - timedelta(days=(today.weekday() - weekday) % 7)
    if instant(day, clock, ladder.zone) > now:
        day -= timedelta(days=7)
    return instant(day, clock, ladder.zone)


def _weekly(db: Database, voice: Voice) -> Reply | None:
    week = review(db, voice.ladder, voice.now)
    return posts.weekly(week, voice, mentions=True) if week else None


def _king(month: Month, db: Database, voice: Voice) -> Reply | None:
    race = ratings.gains(db, voice.ladder, month)
    if not race:
        return None
    curves = race_curves(db, voice.ladder, month, charts.MOST_LINES)
    return posts.coronation(month, race, charts.race(month, curves, voice.ladder.zone))
