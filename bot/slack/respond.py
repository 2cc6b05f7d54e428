"""Getting an answer to whoever asked, by the next way if one fails."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from slack_sdk import WebClient

from bot.replies import blockkit
from bot.replies.blockkit import Message
from bot.replies.model import File, Reply
from bot.replies.text import escape
from bot.slack import client
from bot.slack.client import SlackTrouble, calling_slack, patiently

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    """Where a request came from, and so which ways lead back."""

    via: Literal["command", "button", "mention", "direct", "home", "form"]
    user: str
    team: str | None = None
    channel: str | None = None
    response_url: str | None = None
    trigger_id: str | None = None
    thread: str | None = None  # the one it was said in
    message: str | None = None  # a mention's own ts, under which a thread can start


@dataclass(frozen=True)
class Answers:
    client: WebClient
    origin: Origin
    ladder_id: int

    def privately(self, reply: Reply, *, replacing: bool = False) -> None:
        self._deliver(reply, self._private_ways(replacing))

    def in_thread(self, reply: Reply) -> None:
        """Where the bot was spoken to, for all there to read."""
        origin = self.origin
        post = partial(client.post, self.client, origin.channel or origin.user)
        self._deliver(reply, [partial(post, thread=self.thread), *self._private_ways(False)])

    def in_channel(self, reply: Reply) -> None:
        """For all to read. Raises `SlackTrouble` if it can't be."""
        origin = self.origin
        ways: list[Callable[[Message], object]] = []
        if origin.response_url:
            ways.append(partial(self._respond, response_type="in_channel", replace_original=False))
        ways.append(partial(client.post, self.client, origin.channel or origin.user))
        for message in blockkit.messages(reply, self.ladder_id):
            _by_any(ways, message)

    def remove_original(self) -> None:
        try:
            self._respond({}, delete_original=True)
        except SlackTrouble as trouble:
            logger.info("A private answer stays on show: %s", trouble.code)

    def direct_channel(self) -> str:
        opened = patiently(lambda: self.client.conversations_open(users=self.origin.user))
        return str(opened["channel"]["id"])

    @property
    def thread(self) -> str | None:
        return self.origin.thread or self.origin.message

    def _private_ways(self, replacing: bool) -> list[Callable[[Message], object]]:
        origin = self.origin
        ways: list[Callable[[Message], object]] = []
        if origin.response_url:
            ways.append(
                partial(self._respond, response_type="ephemeral", replace_original=replacing)
            )
        if origin.channel and origin.via == "direct":
            ways.append(partial(client.post, self.client, origin.channel, thread=origin.thread))
        elif origin.channel:
            ways.append(self._whisper)
        return [*ways, partial(client.post, self.client, origin.user)]

    def _respond(self, message: Message, **options: object) -> None:
        client.respond(self.origin.response_url or "", message | options)

    def _whisper(self, message: Message) -> None:
        origin = self.origin
        with calling_slack():
            self.client.chat_postEphemeral(
                channel=origin.channel or "", user=origin.user, thread_ts=origin.thread, **message
            )

    def _deliver(self, reply: Reply, ways: list[Callable[[Message], object]]) -> None:
        try:
            for message in blockkit.messages(reply, self.ladder_id):
                _by_any(ways, message)
        except SlackTrouble as trouble:
            logger.error("I found no way to answer %s. %s", self.origin.user, trouble.remedy)


def _by_any(ways: list[Callable[[Message], object]], message: Message) -> None:
    for way in ways:
        try:
            patiently(partial(way, message))
        except SlackTrouble:
            if way is ways[-1]:
                raise
        else:
            return


def upload(
    client: WebClient, file: File, channel: str, thread: str | None, comment: str = ""
) -> None:
    content = file.content()
    patiently(
        lambda: client.files_upload_v2(
            channel=channel,
            thread_ts=thread,
            file=content,
            filename=file.name,
            title=escape(file.title),
            initial_comment=comment or None,
        )
    )
