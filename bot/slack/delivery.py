"""One attempt to bring Slack's copy of one message up to date."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from bot.app import live
from bot.app.installation import Installation
from bot.base.reply import File
from bot.replies.blockkit import Message
from bot.slack.client import Client
from bot.slack.errors import CHANNEL_CODES, SlackError
from bot.store import outbox
from bot.store.outbox import Waiting
from rating.store.database import Store

T = TypeVar("T")

logger = logging.getLogger(__name__)

_MOST_UNANSWERED = 2  # Slack can't be told that a post is a repeat of one that it never answered
_DELETED = "message_not_found"
_FINAL_CODES = (
    _DELETED,
    "cant_update_message",
    "edit_window_closed",
    "is_inactive",
    "block_mismatch",
)
_LAYOUT_CODES = "invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long"


def deliver(client: Client, installation: Installation, id_: int, now: datetime) -> None:
    store = installation.store
    with store.reading() as db:
        if not (message := outbox.find(db, id_)):
            return
        content, reply = live.content_of(db, installation, message, now)
    ts = message.ts or _post(client, store, message, content, reply.file if reply else None)
    final_code = _update(client, message, content) if message.ts else None
    with store.writing() as db:
        # Deleting a board ends it, and one that can never be edited must not be posted for ever.
        if final_code and message.kind == "board" and (final_code == _DELETED or message.is_repost):
            outbox.remove(db, id_)
        # A new subject, such as a result, must be seen, and so must one that is still open.
        elif final_code and message.kind and (not message.shown or (reply and reply.is_open)):
            outbox.forget_place(db, id_)
        else:
            outbox.mark_shown(db, message, ts)


def _post(
    client: Client, store: Store, message: Waiting, content: Message, file: File | None
) -> str | None:
    if message.unanswered >= _MOST_UNANSWERED:
        logger.warning("Slack never answered a post in %s, so it may be missing.", message.channel)
        return None
    if message.unanswered:
        client.auth_test()  # the last try is not spent on a Slack that answers nothing
    _count_unanswered(store, message, +1)  # beforehand, so that a crash is counted too
    try:
        if file:
            client.upload(message.channel, file, content["text"], message.thread)
            # A file can't be updated, so a new version is sent anew.
            _count_unanswered(store, message, -1)
            return None
        return _or_summary(
            lambda shown: client.post(message.channel, shown, message.thread), content
        )
    except SlackError as error:
        if file and error.kind == "refused" and error.code not in CHANNEL_CODES:
            logger.warning("%s was left out. %s", file.name, error.remedy)
            return None
        if error.kind != "unanswered":
            _count_unanswered(store, message, -1)
        raise


def _count_unanswered(store: Store, message: Waiting, step: int) -> None:
    with store.writing(sync=False) as db:
        outbox.count_unanswered(db, message.id, step)


def _update(client: Client, message: Waiting, content: Message) -> str | None:
    """Slack's reason, if the message can never be changed again."""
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
