"""When the running bot makes a backup."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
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
        self._is_in_place = True
        self._adding = threading.Lock()
        backups.clear_drafts(self._store.path)

    def keep_up(self, now: datetime) -> None:
        if self._tried_at is None or abs(now - self._tried_at) >= _PAUSE:
            self.catch_up(now)

    def catch_up(self, now: datetime) -> None:
        with self._logging_failure(now):
            if self._store.is_in_place() and self._has_news():
                self._add(now)
        self.rescue_if_gone(now)

    def rescue_if_gone(self, now: datetime) -> None:
        """A file that has lost its name can be read for as long as the bot has it open."""
        was_in_place = self._is_in_place
        self._is_in_place = self._store.is_in_place()
        if was_in_place and not self._is_in_place:
            with self._logging_failure(now):
                self._add(now)
                folder = backups.folder_of(self._store.path)
                logger.warning("The database is gone from its place. It is saved in %s.", folder)

    def _add(self, now: datetime) -> None:
        self._tried_at = now
        with self._adding:
            backups.add(self._store, now.astimezone(self._zone))

    @contextmanager
    def _logging_failure(self, now: datetime) -> Iterator[None]:
        try:
            yield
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
