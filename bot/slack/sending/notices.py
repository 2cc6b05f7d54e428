"""Sending the bot's alerts to the admins, as notices.

A notice goes past the outbox, which a full disk would stop. Its own failure is only logged.
"""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.alerts import Alert, Alerts
from bot.app import store as engine_store
from bot.app.installation import Installation
from bot.base.members import Directory
from bot.base.reply import Note, say
from bot.replies import blockkit
from bot.replies.errors import cause
from bot.replies.text import escape
from bot.slack.client import Client
from bot.slack.errors import TOKEN_CODES, SlackError
from bot.store import admins
from bot.store import alerts as alert_store
from rating.errors import StoreError
from rating.store import ladders
from rating.store.database import BRIEF_WAIT_SECONDS

logger = logging.getLogger(__name__)

_DISK = "disk"
_DISK_CALM = timedelta(minutes=10)  # a nearly full disk takes some writes and not others
_ROOM_BYTES = 10 * 2**20
_TIME_TO_INVITE = timedelta(minutes=5)  # a new bot is often started before it is invited
_ONCE = Note("I say this once, and again only if it ends and comes back.")
_SECOND_COPY = Alert(
    "second copy",
    "*A second Foosking seems to be running.* Slack splits the reports between us, so each has "
    "only some of the matches. Whoever hosts me should stop the other copy.",
)


@dataclass
class _Progress:
    """How far one notice has come."""

    since: datetime
    has_arrived: dict[str, bool] = field(default_factory=dict)  # by reader or channel


class Notices:
    """This must be made before the outbox starts, which erases the sign of the last run's crash."""

    def __init__(
        self,
        client: Client,
        installation: Installation,
        directory: Directory,
        alerts: Alerts,
        clock: Callable[[], datetime],
    ) -> None:
        self._client = client
        self._settings = installation.settings
        self._store = installation.store
        self._directory = directory
        self._alerts = alerts
        self._clock = clock
        self._progress: dict[Alert, _Progress] = {}
        self._retry_at = 0.0
        self._disk_failed_at = clock()
        self._crashed_at = self._note_crash()
        self._named: list[str] = []
        self._channel: str | None = None
        self._look_up_readers()

    def count_connections(self, has_another: bool) -> None:
        """Take Slack's word on whether the app has a connection that is not ours."""
        counted = timedelta(seconds=self._client.timing.counted)
        may_be_our_last = self._crashed_at and abs(self._clock() - self._crashed_at) < counted
        if not has_another:
            self._alerts.end(_SECOND_COPY.key)
        elif not may_be_our_last:
            self._alerts.report(_SECOND_COPY)

    def send(self) -> None:
        self._look_up_readers()
        self._check_disk()
        now = self._clock()
        self._progress = {
            alert: self._progress.get(alert, _Progress(now)) for alert in self._alerts.untold()
        }
        for alert, progress in self._progress.items():
            try:
                if time.monotonic() >= self._retry_at and self._tell(alert, progress):
                    self._alerts.mark_told(alert.key)
            except SlackError as error:
                logger.info("A notice has to wait: %s", error.code)
                self._retry_at = time.monotonic() + error.retry_after
        self._alerts.save()

    def _note_crash(self) -> datetime | None:
        with self._store.reading() as db:
            if not engine_store.is_running(db):
                return alert_store.crashed_at(db)
        now = self._clock()
        with suppress(StoreError), self._store.writing(BRIEF_WAIT_SECONDS) as db:
            alert_store.set_crashed_at(db, now)
        return now

    def _look_up_readers(self) -> None:
        """The admins and the channel are remembered, for when the database is gone."""
        with suppress(StoreError), self._store.reading() as db:
            self._named = [admin.key for admin in admins.named(db, self._settings)]
            self._channel = ladders.every(db)[0].channel

    def _check_disk(self) -> None:
        now = self._clock()
        if fault := self._store.take_disk_fault():
            self._disk_failed_at = now
            notice = f"*I can't record matches.* {escape(cause(fault))}"
            self._alerts.report(Alert(_DISK, notice))
        elif abs(now - self._disk_failed_at) >= _DISK_CALM:
            with suppress(OSError):
                if shutil.disk_usage(self._store.path).free >= _ROOM_BYTES:
                    self._alerts.end(_DISK)

    def _tell(self, alert: Alert, progress: _Progress) -> bool:
        """Try the named admins, the channel, then Slack's admins. Return whether that is over."""
        if self._post(alert, progress, filter(self._is_here, self._named)):
            return True
        may_use_channel = not alert.is_the_channel
        if self._channel and may_use_channel and self._post(alert, progress, [self._channel]):
            return True
        if abs(self._clock() - progress.since) < _TIME_TO_INVITE or not self._directory.complete:
            return False
        slack_admins = [member.id for member in self._directory.members() if member.is_admin]
        if not self._post(alert, progress, filter(self._is_here, slack_admins)):
            logger.warning("I found nobody to tell of this alert: %s", alert.key)
        return True

    def _is_here(self, id_: str) -> bool:
        member = self._directory.member(id_)
        return member is None or member.may_be_admin

    def _post(self, alert: Alert, progress: _Progress, places: Iterable[str]) -> bool:
        """Post an alert wherever it has not been tried. Return whether anyone has it."""
        message = blockkit.message(say(f"⚠️ {alert.notice}", _ONCE), blockkit.Stamp())
        for place in places:
            if place in progress.has_arrived:
                continue
            try:
                self._client.post(place, message)
                progress.has_arrived[place] = True
            except SlackError as error:
                if error.kind in ("busy", "unreachable") or error.code in TOKEN_CODES:
                    raise
                logger.warning("A notice may not have reached %s: %s", place, error.code)
                progress.has_arrived[place] = error.kind == "unanswered"
        return any(progress.has_arrived.values())
