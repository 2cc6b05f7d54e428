"""Bringing Slack's copy of one message up to date, without posting it over and over."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import TypeVar

from sqlite_utils import Database

from bot.alerts import Alert, Alerts, channel_key, post_given_up, post_key
from bot.app import live
from bot.app import store as engine_store
from bot.app.installation import Installation
from bot.base.reply import File, Reply
from bot.replies.blockkit import Message
from bot.replies.text import escape
from bot.slack.client import Client
from bot.slack.errors import CHANNEL_CODES, FILE_HOST, TOKEN_CODES, SlackError
from bot.slack.sending.channel_members import ChannelMembers
from bot.store import outbox
from bot.store.outbox import Waiting
from rating.errors import StoreError

T = TypeVar("T")
_Note = Callable[[Database], None]  # writes down what became of a message

logger = logging.getLogger(__name__)

_MOST_UNANSWERED = 2  # Slack can't be told that a post is a repeat of one that it never answered
_STOP_WAIT_SECONDS = 1
_DELETED = "message_not_found"
_FINAL_CODES = (
    _DELETED,
    "cant_update_message",
    "edit_window_closed",
    "is_inactive",
    "block_mismatch",
)
_SHUT_OUT_CODES = *CHANNEL_CODES, "restricted_action", "restricted_action_read_only_channel"
_LAYOUT_CODES = "invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long"


class Sender:
    """Sends messages, and notes in the outbox what became of them.

    A post's first try is not noted beforehand, which spares every report a commit. Instead, a
    start after a crash counts one try for each post that waits.
    """

    def __init__(self, client: Client, installation: Installation, alerts: Alerts) -> None:
        self._alerts = alerts
        self._client = client
        self._installation = installation
        self._store = installation.store
        self._members = ChannelMembers(client)
        # What the database could not take. It is noted before that message is sent again.
        self._unnoted: dict[int, _Note] = {}

    def start(self) -> None:
        with suppress(StoreError), self._store.writing() as db:  # each report will tell of it
            if engine_store.is_running(db):
                outbox.count_interrupted_tries(db)
            engine_store.set_running(db, True)

    def stop(self) -> None:
        with suppress(StoreError), self._store.writing(_STOP_WAIT_SECONDS) as db:
            for note in self._unnoted.values():
                note(db)
            engine_store.set_running(db, False)

    def deliver(self, id_: int, now: datetime) -> None:
        if id_ in self._unnoted:
            self._note(id_, self._unnoted[id_])
            return
        with self._store.reading() as db:
            message = outbox.find(db, id_)
            if not message:
                return
            content, reply = live.content_of(db, self._installation, message, now)
        if message.ts:
            final_code = _update(self._client, message, content)
            self._note(id_, _after_update(message, reply, final_code))
        elif message.is_direct:
            self._post_directly(message, content)
        else:
            self._post(message, content, reply.file if reply else None)

    def _post_directly(self, message: Waiting, content: Message) -> None:
        drop = partial(outbox.remove, id_=message.id)
        if message.unless_in and message.channel in self._members.of(message.unless_in):
            self._note(message.id, drop)
            return
        try:
            self._post(message, content, None)
        except SlackError as error:
            if error.kind != "refused" or error.code in TOKEN_CODES:
                raise
            # Its reader may have left the workspace, which no retry would mend.
            logger.warning("Slack refused a direct message to %s: %s", message.channel, error.code)
            self._note(message.id, drop)

    def _post(self, message: Waiting, content: Message, file: File | None) -> None:
        if message.unanswered >= _MOST_UNANSWERED:
            logger.warning("Slack never answered a post in %s. It may be missing.", message.channel)
            if not message.is_direct:
                why = "Slack never answered, so it may be missing."
                self._alerts.report(post_given_up(message.channel, why))
            self._note(message.id, partial(outbox.mark_shown, message=message, ts=None))
            return
        is_last_try = message.unanswered == _MOST_UNANSWERED - 1
        if is_last_try:
            self._client.auth_test()  # it is not spent on a Slack that answers nothing
            with self._store.writing() as db:  # beforehand, so that a crash is counted too
                outbox.set_unanswered(db, message.id, _MOST_UNANSWERED, is_unconfirmed=False)

        def uncount(db: Database) -> None:
            outbox.set_unanswered(
                db, message.id, message.unanswered, is_unconfirmed=message.is_unconfirmed
            )

        def count(db: Database) -> None:
            outbox.set_unanswered(db, message.id, message.unanswered + 1, is_unconfirmed=True)

        def mark_shown(db: Database) -> None:
            uncount(db)  # a file can't be updated, so its next version needs tries of its own
            outbox.mark_shown(db, message, ts)

        try:
            ts = _send(self._client, message, content, file)
        except SlackError as error:
            if error.kind == "unanswered" and not is_last_try:
                self._note(message.id, count)
            elif error.kind != "unanswered" and is_last_try:
                self._note(message.id, uncount)
            if error.code in _SHUT_OUT_CODES and not message.is_direct:
                self._alerts.report(_shut_out(message.channel, error))
            if error.code == FILE_HOST:
                notice = f"*I can't post pictures.* {escape(error.remedy)} Results still go out."
                self._alerts.report(Alert(FILE_HOST, notice))
            raise
        if file:
            self._alerts.end(FILE_HOST)
        self._alerts.end(channel_key(message.channel))
        self._alerts.end(post_key(message.channel))
        self._note(message.id, mark_shown)

    def _note(self, id_: int, note: _Note) -> None:
        self._unnoted[id_] = note
        with self._store.writing() as db:
            note(db)
        del self._unnoted[id_]


def _shut_out(channel: str, error: SlackError) -> Alert:
    notice = f"*I can't post in <#{channel}>.* {escape(error.remedy)} Its posts wait for 7 days."
    return Alert(channel_key(channel), notice, is_the_channel=True)


def _after_update(message: Waiting, reply: Reply | None, final_code: str | None) -> _Note:
    if final_code and message.kind:
        # Deleting a board ends it, and one that can never be edited must not be posted for ever.
        if message.kind == "board" and (final_code == _DELETED or message.is_repost):
            return partial(outbox.remove, id_=message.id)
        # A new subject, such as a result, must be seen, and so must one that is still open.
        if not message.shown or (reply and reply.is_open):
            return partial(outbox.forget_place, id_=message.id)
    return partial(outbox.mark_shown, message=message, ts=message.ts)


def _send(client: Client, message: Waiting, content: Message, file: File | None) -> str | None:
    """Post a message, and return its `ts`. A file has none."""
    if not file:
        post = partial(client.post, message.channel, thread=message.thread)
        return _or_summary(post, content)
    try:
        client.upload(message.channel, file, content["text"], message.thread)
    except SlackError as error:
        if error.code == "ratelimited":  # files have a limit of their own, so no post need wait
            raise SlackError("busy", "too many files", error.retry_after) from error
        if error.kind != "refused" or error.code in CHANNEL_CODES:
            raise
        logger.warning("%s was left out. %s", file.name, error.remedy)
    return None


def _update(client: Client, message: Waiting, content: Message) -> str | None:
    """Update the message. Returns Slack's reason if it can never be changed again."""
    place: Message = {"channel": message.channel, "ts": message.ts, "parse": "none", "blocks": []}
    try:
        _or_summary(lambda shown: client.chat_update(**place | shown), content)
    except SlackError as error:
        if error.code not in _FINAL_CODES:
            raise
        logger.info("A message in %s stays as it is: %s", message.channel, error.code)
        return error.code
    return None


def _or_summary(send: Callable[[Message], T], content: Message) -> T:
    """Should Slack ever reject the layout, the summary alone still tells the result."""
    try:
        return send(content)
    except SlackError as error:
        if error.code not in _LAYOUT_CODES:
            raise
        logger.error("Slack rejected a message's layout: %s", error.code)
        return send({"text": content["text"]})
