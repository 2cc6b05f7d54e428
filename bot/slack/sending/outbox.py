"""The one way out to a channel: when each waiting message is sent, and tried again."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime
from typing import NamedTuple

from bot.alerts import Alerts
from bot.app.installation import Installation
from bot.replies.errors import cause
from bot.slack.client import Client
from bot.slack.errors import CHANNEL_CODES, TOKEN_CODES, SlackError
from bot.slack.sending.sender import Sender
from bot.store import outbox
from bot.store.outbox import Waiting
from rating.errors import StoreError

logger = logging.getLogger(__name__)

Watcher = Callable[[SlackError | None], object]

_UPDATES_A_MINUTE = 45
_KEPT_FOR_TAPS = 15  # of those, which tidying never uses
_UPDATES = "updates"  # they share one rate limit, while posts have one for each channel


class _Hold(NamedTuple):
    """A pause in sending, and the failure that caused it, if one did."""

    until: float = 0
    failures: int = 0
    error: SlackError | None = None


def _channel_queue(message: Waiting) -> str:
    """Messages that share a rate limit share a queue: one for each channel, and one for updates."""
    return _UPDATES if message.ts else message.channel


class Outbox:
    def __init__(
        self,
        client: Client,
        installation: Installation,
        alerts: Alerts,
        clock: Callable[[], datetime],
    ) -> None:
        self._client = client
        self._clock = clock
        self._sender = Sender(client, installation, alerts)
        self._unconfirmed_since: dict[int, float] = {}
        self._store = installation.store
        self._timing = client.timing
        self._thread = threading.Thread(target=self._run, name="outbox", daemon=True)
        self._senders = ThreadPoolExecutor(16, "outbox")
        self._woken = threading.Event()
        self._stopping = False
        self._sending: set[int] = set()
        self._holds: dict[int | str, _Hold] = {}  # on one message, or on a whole channel queue
        self._watchers: deque[tuple[int, Watcher]] = deque()
        self._updated_at = deque([-60.0], _UPDATES_A_MINUTE)

    def start(self) -> None:
        self._sender.start()
        self._thread.start()

    def stop(self) -> None:
        """Send what can be sent, and hear Slack's answers, so that a restart repeats nothing."""
        self._stopping = True
        self.wake()
        self._thread.join()
        self._senders.shutdown()
        self._sender.stop()

    def wake(self) -> None:
        self._woken.set()

    def watch(self, id_: int, watcher: Watcher) -> None:
        """Send a message now, and tell the watcher once it is shown, or why it has to wait."""
        for key, hold in self._holds.copy().items():
            if hold.error and hold.error.code in CHANNEL_CODES:  # we may just have been invited
                self._holds.pop(key, None)
        self._watchers.append((id_, watcher))
        self.wake()

    def _run(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            is_last = self._stopping and not self._sending
            is_idle = True
            try:
                is_idle = not self._send_what_is_due()
            except StoreError:
                pass  # the tick logs it, and less often
            except Exception:
                logger.exception("The outbox could not be read")
            if is_last and is_idle:
                return

    def _send_what_is_due(self) -> bool:
        watched = len(self._watchers)  # any that come later may be about what this read misses
        used = sum(at > time.monotonic() - 60 for at in self._updated_at)
        may_tidy = not self._sending and used < _UPDATES_A_MINUTE - _KEPT_FOR_TAPS
        with self._store.reading() as db:
            # At the cap, whoever waits for an update gets their receipt without it.
            waiting = {m.id: m for m in outbox.waiting(db, with_updates=used < _UPDATES_A_MINUTE)}
            untidy = outbox.to_tidy(db, _UPDATES_A_MINUTE) if may_tidy else []
        self._tell_watchers(watched, waiting)

        sent = [self._start_sending(message) for message in waiting.values()]
        if any(sent):
            return True
        # Only one is tidied at a time, so that a tap cuts in.
        return any(self._start_sending(message) for message in untidy)

    def _tell_watchers(self, count: int, waiting: dict[int, Waiting]) -> None:
        """Tell the first `count` watchers if their message is shown or held up. Others wait on."""
        for _ in range(count):
            id_, watcher = self._watchers.popleft()
            if id_ not in waiting:
                watcher(None)
            elif error := self._hold_for(waiting[id_]).error:
                watcher(error)
            else:
                self._watchers.append((id_, watcher))

    def _start_sending(self, message: Waiting) -> bool:
        is_free = message.id not in self._sending and self._client.is_open()
        if not is_free or self._hold_for(message).until > time.monotonic():
            return False
        if message.is_unconfirmed and not self._has_slack_recovered(message):
            return False
        self._sending.add(message.id)
        if message.ts:
            self._count_update()
        wait([self._senders.submit(self._attempt, message)], self._timing.head_start)
        return True

    def _has_slack_recovered(self, message: Waiting) -> bool:
        """An unconfirmed post has one try left, which must not be spent on the same outage."""
        since = self._unconfirmed_since.setdefault(message.id, time.monotonic())
        has_taken_another = self._client.last_post_sent_at > since
        return has_taken_another or time.monotonic() > since + self._timing.ambiguity

    def _hold_for(self, message: Waiting) -> _Hold:
        holds = (self._holds.get(key, _Hold()) for key in (message.id, _channel_queue(message)))
        return max(holds, key=lambda hold: hold.until)

    def _count_update(self) -> None:
        self._updated_at.append(time.monotonic())
        if len(self._updated_at) == _UPDATES_A_MINUTE:
            self._holds[_UPDATES] = _Hold(self._updated_at[0] + 60)

    def _attempt(self, message: Waiting) -> None:
        try:
            self._sender.deliver(message.id, self._clock())
        except Exception as failure:
            self._after_failure(message, _as_slack_error(failure))
        else:
            self._after_success(message)
        finally:
            self._sending.discard(message.id)
            self.wake()

    def _after_failure(self, message: Waiting, error: SlackError) -> None:
        key = _channel_queue(message) if _blocks_whole_queue(message, error) else message.id
        failures = self._holds.get(key, _Hold()).failures + 1
        if error.kind == "unanswered" and not message.ts:
            self._unconfirmed_since[message.id] = time.monotonic()
        until = time.monotonic() + self._timing.backoff(failures, error.retry_after)
        self._holds[key] = _Hold(until, failures, error)
        if failures == 1:
            logger.warning("A message for %s has to wait. %s", message.channel, error.remedy)

    def _after_success(self, message: Waiting) -> None:
        self._unconfirmed_since.pop(message.id, None)
        for key, hold in self._holds.copy().items():
            is_over = hold.until <= time.monotonic()
            # Another's failure is remembered, so that its next pause is longer.
            is_anothers_failure = hold.error and key not in (message.id, _channel_queue(message))
            if is_over and not is_anothers_failure:
                self._holds.pop(key, None)
        if message.ts:  # whatever changes meanwhile is folded into one update
            self._holds[message.id] = _Hold(time.monotonic() + self._timing.update)


def _blocks_whole_queue(message: Waiting, error: SlackError) -> bool:
    """A failure blocks a queue if the messages behind would surely fail in the same way."""
    if error.code in CHANNEL_CODES:
        return not message.ts
    is_cut_off = error.kind == "unreachable" and error.code != "not Slack"  # a filter's page
    return is_cut_off or error.code in ("ratelimited", *TOKEN_CODES)


def _as_slack_error(failure: Exception) -> SlackError:
    if isinstance(failure, SlackError):
        return failure
    if isinstance(failure, StoreError):
        return SlackError("busy", "database", remedy=cause(failure))
    logger.error("A message could not be rendered or sent", exc_info=failure)
    return SlackError("busy", "fault", remedy="Something went wrong on my side.")
