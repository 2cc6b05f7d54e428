"""Sending the scheduled posts that are due."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from slack_sdk import WebClient

from bot import schedule
from bot.installation import Installation
from bot.replies import blockkit
from bot.slack.client import SlackTrouble
from bot.slack.directory import Roster
from bot.slack.outbox import post_or_simplify
from bot.slack.respond import upload
from rating.errors import StoreError
from rating.store import ratings

logger = logging.getLogger(__name__)

_MEMBER_WAIT_SECONDS = 10


class Crier:
    def __init__(
        self,
        client: WebClient,
        installation: Installation,
        roster: Roster,
        clock: Callable[[], datetime],
    ) -> None:
        self._client, self._installation, self._roster, self._clock = (
            client,
            installation,
            roster,
            clock,
        )
        self._sent: set[tuple[int, str, str]] = set()  # in case the database can't take note
        self._not_before = 0.0

    def tick(self) -> None:
        """A post that fails stays due, so the next tick tries it again."""
        if self._clock().timestamp() < self._not_before:
            return
        for post in schedule.due(self._installation, self._clock()):
            try:
                self._send(post)
            except SlackTrouble as trouble:
                logger.warning("The %s post has to wait. %s", post.kind, trouble.remedy)
                self._not_before = self._clock().timestamp() + trouble.retry_after
            except StoreError as error:
                logger.warning("%s", error)
            except Exception:
                logger.exception("The %s post failed", post.kind)

    def _send(self, post: schedule.Post) -> None:
        key, channel = (post.ladder.id, post.kind, post.period), post.ladder.channel or ""
        if post.kind == "weekly":
            self._confirm_players(post)
        reply = (
            None if key in self._sent else schedule.compose(self._installation, post, self._clock())
        )
        messages = blockkit.messages(reply, post.ladder.id) if reply else []
        threads = [post_or_simplify(self._client, channel, message) for message in messages]
        self._sent.add(key)
        with suppress(StoreError):  # the next tick takes note instead
            schedule.settle(self._installation, post)
        if reply and reply.file:
            try:
                upload(self._client, reply.file, channel, threads[0])
            except SlackTrouble as trouble:
                logger.warning("The %s post went without its chart. %s", post.kind, trouble.remedy)

    def _confirm_players(self, post: schedule.Post) -> None:
        """Someone may have left while the bot was down, and must not be warned."""
        with self._installation.store.reading() as db:
            records = ratings.records(db, post.ladder)
        records.sort(key=lambda record: record.last_played, reverse=True)
        accounts = [r.player.key for r in records if r.active and not r.player.is_guest]
        self._roster.await_list(1)
        self._roster.confirm(accounts, _MEMBER_WAIT_SECONDS)
