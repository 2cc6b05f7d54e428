"""What the bot does about things that are dated ahead of its clock.

It can't know whether the clock is wrong now or was wrong then. So games and the start of the
schedule follow the clock, as no history hangs on them, and matches are left to the admins.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from bot.alerts import Alert, Alerts
from bot.app import announce, store
from bot.app.installation import Installation
from bot.base.context import Context
from bot.base.reply import Effect, Refresh, Subject
from bot.play import store as games
from bot.play.queue import TURN_LASTS
from bot.replies import text
from rating.ladder import Ladder
from rating.store import ladders

WELL_AHEAD = timedelta(days=1)


def follow(installation: Installation, now: datetime) -> None:
    with installation.store.reading() as db:
        ahead = [ladder for ladder in ladders.every(db) if _is_ahead(db, ladder, now)]
    for ladder in ahead:
        with installation.store.writing() as db:
            context = installation.context(db, ladders.with_id(db, ladder.id), now)
            announce.queue(db, context, _move_back_to_now(db, context))


def _is_ahead(db: Database, ladder: Ladder, now: datetime) -> bool:
    return _was_connected_later(ladder, now) or games.any_after(db, ladder, now + TURN_LASTS)


def _was_connected_later(ladder: Ladder, now: datetime) -> bool:
    return ladder.connected_at is not None and ladder.connected_at > now + WELL_AHEAD


def _move_back_to_now(db: Database, context: Context) -> list[Effect]:
    if _was_connected_later(context.ladder, context.now):
        ladders.save(db, replace(context.ladder, connected_at=context.now))
    moved = games.bring_back_to(db, context.ladder, context.now)
    return [Refresh(Subject("game", game_id)) for game_id in moved]


def report_matches_ahead(installation: Installation, alerts: Alerts, now: datetime) -> None:
    with installation.store.reading() as db:
        for ladder in ladders.every(db):
            key = f"clock {ladder.id}"
            if numbers := store.matches_after(db, ladder, now + WELL_AHEAD):
                alerts.report(Alert(key, _notice(ladder, numbers, now, installation)))
            else:
                alerts.end(key)


def _notice(ladder: Ladder, numbers: list[int], now: datetime, installation: Installation) -> str:
    today = text.long_date(now.astimezone(ladder.zone).date())
    which = text.listing([f"#{number}" for number in numbers])
    command = installation.settings.command
    return (
        f"*Either my clock or a match's date is wrong.* My clock says {today}, and the ladder "
        f"{text.escape(ladder.name)} has {which} dated later. I have changed no match. "
        "If the clock is wrong, whoever hosts me should set it. If it is right, use "
        f"`{command} edit {numbers[0]} today` or `{command} undo {numbers[0]}` for each."
    )
