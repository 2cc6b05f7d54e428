"""What is wrong with the bot itself, and which of that the admins have yet to hear.

Alerts are kept in memory, as the database may be at fault, and are saved when that can be done.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass

from bot.store import alerts
from rating.errors import StoreError
from rating.store.database import BRIEF_WAIT_SECONDS, Store


@dataclass(frozen=True)
class Alert:
    key: str  # stays the same for as long as the fault lasts
    notice: str  # Slack's markup
    is_the_channel: bool = False  # the channel is at fault, so the alert can't be posted there
    has_lost_something: bool = False  # such an alert is told even if it has ended by then


class Alerts:
    def __init__(self, store: Store) -> None:
        self._store = store
        with store.reading() as db:
            self._saved = alerts.told(db)
        self._told = set(self._saved)
        self._untold: dict[str, Alert] = {}
        self._lock = threading.Lock()

    def report(self, alert: Alert) -> None:
        """Queue an alert for the admins, unless they have heard of it since it last ended."""
        with self._lock:
            if alert.key not in self._told:
                self._untold.setdefault(alert.key, alert)

    def end(self, key: str) -> None:
        with self._lock:
            self._told.discard(key)
            if key in self._untold and not self._untold[key].has_lost_something:
                del self._untold[key]

    def untold(self) -> list[Alert]:
        with self._lock:
            return list(self._untold.values())

    def mark_told(self, key: str) -> None:
        with self._lock:
            if self._untold.pop(key, None):  # or else it ended while it was being told
                self._told.add(key)

    def save(self) -> None:
        with self._lock:
            told = set(self._told)
        if told == self._saved:
            return
        with suppress(StoreError):
            with self._store.writing(BRIEF_WAIT_SECONDS) as db:
                alerts.set_told(db, told)
            self._saved = told


def post_key(channel: str) -> str:
    return f"post {channel}"


def channel_key(channel: str) -> str:
    return f"channel {channel}"


def post_given_up(channel: str, why: str) -> Alert:
    notice = f"*I gave up on a post in <#{channel}>.* {why} Every recorded match still counts."
    return Alert(post_key(channel), notice, has_lost_something=True)
