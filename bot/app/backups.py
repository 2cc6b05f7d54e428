"""When the running bot makes a backup."""

import logging
from datetime import datetime, timedelta

from bot.app.installation import Installation
from bot.replies.errors import cause
from rating.errors import StoreError
from rating.store import backups, ladders, matches

logger = logging.getLogger(__name__)

_PAUSE = timedelta(minutes=10)  # between two backups, or two tries


class BackupKeeper:
    """Keeps the day's backup close behind the database. A failure is only logged."""

    def __init__(self, installation: Installation) -> None:
        self._store = installation.store
        self._zone = installation.ladder().zone  # kept, as a rescue can't look it up
        self._tried_at: datetime | None = None
        self._has_rescued = False
        backups.clear_drafts(self._store.path)

    def keep_up(self, now: datetime, *, is_stopping: bool = False) -> None:
        is_paused = self._tried_at is not None and abs(now - self._tried_at) < _PAUSE
        try:
            if not self._store.is_in_place():
                self._rescue(now)
            elif (is_stopping or not is_paused) and self._has_news():
                self._tried_at = now
                self._has_rescued = False
                backups.add(self._store, now.astimezone(self._zone))
        except (StoreError, OSError) as error:
            self._tried_at = now
            reason = cause(error) if isinstance(error, StoreError) else f"{error}."
            logger.error("No backup was made. %s", reason)

    def _has_news(self) -> bool:
        with self._store.reading() as db:
            every = ladders.every(db)
            has_matches = any(matches.last_number(db, ladder) for ladder in every)
        self._zone = every[0].zone
        return has_matches and not backups.is_up_to_date(self._store)

    def _rescue(self, now: datetime) -> None:
        """A file that has lost its name can be read for as long as the bot has it open."""
        if not self._has_rescued:
            self._has_rescued = True
            backups.add(self._store, now.astimezone(self._zone))
            folder = backups.folder_of(self._store.path)
            logger.warning("The database is gone from its place. All of it is saved in %s.", folder)
