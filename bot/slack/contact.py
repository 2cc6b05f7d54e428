"""Whether the bot has lost Slack, and since when."""

import time
from collections.abc import Callable, Hashable
from datetime import datetime
from threading import Lock

from bot.slack.timing import Timing


class Contact:
    """A connection counts once it has lasted, as Slack may say hello and then refuse it."""

    def __init__(self, timing: Timing, clock: Callable[[], datetime]) -> None:
        self._timing = timing
        self._clock = clock
        self._counts_from: dict[Hashable, float] = {}  # by open connection
        self._ended_at = clock()  # until the first connection, Slack is lost since the start
        self._blip_ends = time.monotonic() + timing.blip
        self._lock = Lock()

    def note_hello(self, connection: Hashable) -> None:
        with self._lock:
            self._counts_from.setdefault(connection, time.monotonic() + self._timing.steady)

    def note_end(self, connection: Hashable) -> None:
        with self._lock:
            counts_from = self._counts_from.pop(connection, None)
            if counts_from is not None and counts_from <= time.monotonic():
                self._ended_at = self._clock()
                self._blip_ends = time.monotonic() + self._timing.blip

    def lost_at(self) -> datetime | None:
        """When Slack was lost. A blip, such as a routine reconnection, does not count as a loss."""
        with self._lock:
            now = time.monotonic()
            is_connected = any(since <= now for since in self._counts_from.values())
            return None if is_connected or now < self._blip_ends else self._ended_at
