"""Delivering the outbox: at once, and then again until Slack has taken each announcement."""

import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from slack_sdk import WebClient

from bot.slack.client import SlackTrouble, post
from bot.store import mail
from rating.errors import StoreError
from rating.store.database import Store

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 0.5
_WAIT_FOR_A_PERSON_SECONDS = 15
_LONGEST_BACKOFF_SECONDS = 30


class Courier:
    def __init__(self, client: WebClient, store: Store) -> None:
        self._client, self._store = client, store
        self._pool = ThreadPoolExecutor(16, "courier")
        self._sweeper = threading.Thread(target=self._keep_sweeping, name="outbox", daemon=True)
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._in_hand: set[int] = set()
        self._delivered: set[int] = set()  # but still in the outbox, as the database was busy
        self._held: dict[str, tuple[float, SlackTrouble]] = {}  # channel: until when, and why
        self._backoff: dict[str, float] = {}

    def start(self) -> None:
        self._sweeper.start()

    def stop(self) -> None:
        self._stopping.set()
        self._pool.shutdown()
        self._sweeper.join()

    def send(self, post_id: int, then: Callable[[SlackTrouble | None], object]) -> None:
        """Make a first attempt, and tell `then` how it went."""
        if self._claim(post_id):
            self._pool.submit(lambda: then(self._attempt(post_id, is_fresh=True)))
        else:
            then(None)

    def _claim(self, post_id: int) -> bool:
        with self._lock:
            is_free = post_id not in self._in_hand
            self._in_hand.add(post_id)
            return is_free

    def _attempt(self, post_id: int, *, is_fresh: bool = False) -> SlackTrouble | None:
        try:
            with self._store.reading() as db:
                queued = mail.queued(db, post_id)
            if queued and post_id not in self._delivered:
                self._post(*queued, is_fresh=is_fresh)
                self._delivered.add(post_id)
            if queued:
                with self._store.writing(_SWEEP_SECONDS) as db:
                    mail.dequeue(db, post_id)
            self._delivered.discard(post_id)
        except SlackTrouble as trouble:
            return trouble
        except StoreError as error:
            logger.debug("The outbox has to wait: %s", error)
        finally:
            self._in_hand.discard(post_id)
        return None

    def _post(self, channel: str, messages: str, *, is_fresh: bool) -> None:
        until, why = self._held.get(channel, (0, None))
        # Only a rate limit holds back a new result: the bot may have been invited just now.
        if why and time.monotonic() < until and (why.code == "ratelimited" or not is_fresh):
            raise SlackTrouble(why.code, passing=why.passing)
        try:
            for message in json.loads(messages):
                post_or_simplify(self._client, channel, message)
        except SlackTrouble as trouble:
            logger.warning("I can't post in %s yet, and will retry. %s", channel, trouble.remedy)
            self._held[channel] = time.monotonic() + self._delay(channel, trouble), trouble
            raise
        self._backoff.pop(channel, None)
        if why and why.code != "ratelimited":
            self._held.pop(channel, None)

    def _delay(self, channel: str, trouble: SlackTrouble) -> float:
        if trouble.code == "ratelimited":
            return trouble.retry_after
        if not trouble.passing:
            return _WAIT_FOR_A_PERSON_SECONDS
        self._backoff[channel] = min(self._backoff.get(channel, 0.25) * 2, _LONGEST_BACKOFF_SECONDS)
        return self._backoff[channel]

    def _keep_sweeping(self) -> None:
        """Retry one at a time, oldest first, so that a backlog reads in order."""
        seen_before: set[int] = set()
        while not self._stopping.wait(_SWEEP_SECONDS):
            try:
                with self._store.reading() as db:
                    waiting = mail.queued_ids(db)
                # A post that is new since the last sweep is about to have its first attempt.
                for post_id in sorted(seen_before.intersection(waiting)):
                    if not self._stopping.is_set() and self._claim(post_id):
                        self._attempt(post_id)
                seen_before = set(waiting)
            except StoreError as error:
                logger.debug("The outbox has to wait: %s", error)
            except Exception:
                logger.exception("The outbox could not be swept")


def post_or_simplify(client: WebClient, channel: str, message: dict[str, object]) -> str:
    """Should Slack ever reject the layout, the summary alone still tells the result."""
    try:
        return post(client, channel, message)
    except SlackTrouble as trouble:
        if trouble.code not in ("invalid_blocks", "msg_blocks_too_long"):
            raise
        logger.error("Slack rejected a message's layout: %s", trouble.code)
        return post(client, channel, {"text": message["text"]})
