"""When the running bot makes a backup, and what it tells the admins about them."""

import logging
import threading
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.alerts import Alert, Alerts
from bot.backups import folder as backups
from bot.backups.contents import Surplus
from bot.replies import text
from bot.replies.errors import cause
from bot.replies.text import escape
from rating.errors import StoreError
from rating.store import ladders, matches, set_ratings
from rating.store.database import Store

logger = logging.getLogger(__name__)

_PAUSE = timedelta(minutes=10)  # between two backups, or two tries
_FAILED = "backup"
_GONE = "database gone"


class BackupKeeper:
    """The keeper renews the day's backup soon after the database changes."""

    def __init__(self, store: Store, zone: ZoneInfo, alerts: Alerts) -> None:
        self._alerts = alerts
        self._store = store
        self._zone = zone  # kept, as a rescue can't look it up
        self._tried_at: datetime | None = None
        self._is_in_place = True
        self._adding = threading.Lock()
        backups.clear_drafts(self._store.path)
        # Another file can take the database's place only between two runs.
        if fuller := backups.holding_more(self._store.path, than=self._store.path):
            alerts.report(_database_is_behind(fuller))

    def keep_up(self, now: datetime) -> None:
        if self._tried_at is None or abs(now - self._tried_at) >= _PAUSE:
            self.catch_up(now)

    def catch_up(self, now: datetime) -> None:
        try:
            if self._store.is_in_place() and self._has_news(now):
                self._add(now)
                self._alerts.end(_FAILED)
        except (StoreError, OSError) as error:
            self._tried_at = now
            logger.error("No backup was made. %s", cause(error))
            notice = f"*I couldn't make a backup.* {escape(cause(error))} I'll keep trying."
            self._alerts.report(Alert(_FAILED, notice))
        self.rescue_if_gone(now)

    def rescue_if_gone(self, now: datetime) -> None:
        """A file that has lost its name can be read for as long as the bot has it open."""
        was_in_place = self._is_in_place
        self._is_in_place = self._store.is_in_place()
        if self._is_in_place:
            self._alerts.end(_GONE)
        elif was_in_place:
            self._rescue(now)

    def _rescue(self, now: datetime) -> None:
        try:
            self._add(now)
            outcome = f"It is saved in {backups.folder_of(self._store.path)}."
        except (StoreError, OSError) as error:
            outcome = f"No backup was made. {cause(error)}"
        logger.warning("The database is gone from its place. %s", outcome)
        notice = (
            f"*My database is gone from its place, so I can't record matches.* {escape(outcome)} "
            "Whoever hosts me can put it back, or stop me and run `foosking restore`."
        )
        self._alerts.report(Alert(_GONE, notice))

    def _add(self, now: datetime) -> None:
        self._tried_at = now
        with self._adding:
            backups.add(self._store, now.astimezone(self._zone))

    def _has_news(self, now: datetime) -> bool:
        with self._store.reading() as db:
            every = ladders.every(db)
            has_a_log = any(
                matches.last_number(db, ladder) or set_ratings.last_batch(db, ladder)
                for ladder in every
            )
        self._zone = every[0].zone
        today = now.astimezone(self._zone).date()
        return has_a_log and not backups.is_up_to_date(self._store, today)


def fuller_backup_key(backup: Path) -> str:
    return f"backup {backup.name}"


def _database_is_behind(fuller: dict[Path, Surplus]) -> Alert:
    newest = max(fuller)
    names = text.listing([path.name for path in fuller], most=len(fuller))
    notice = (
        f"*A backup has {describe_surplus(fuller[newest])} that my database lacks.* Was an old "
        "copy put in its place? To go back to the backup, whoever hosts me can stop me and run "
        f"`foosking restore {escape(str(newest))}`. "
        f"If this was meant, they can delete {escape(names)}, which I will keep until then."
    )
    return Alert(fuller_backup_key(newest), notice)


def describe_surplus(surplus: Surplus) -> str:
    counts = [
        (surplus.matches, "match", "matches"),
        (surplus.corrections, "correction", "corrections"),
        (surplus.cups, "cup", "cups"),
        (surplus.set_ratings, "set rating", "set ratings"),
    ]
    return text.listing([text.count(number, one, many) for number, one, many in counts if number])
