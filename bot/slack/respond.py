"""Answering whoever asked. If one way of sending a message fails, the next is tried."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.app.announce import Announcement
from bot.app.dispatch import Outcome
from bot.app.routing import Invocation
from bot.base.reply import Button, File, Note, Reply, say
from bot.replies import blockkit, errors, text
from bot.replies.blockkit import Message, Stamp
from bot.replies.text import escape
from bot.slack.client import NO_PREVIEWS, Client
from bot.slack.errors import SlackError
from bot.slack.forms import views
from bot.slack.origin import Origin
from rating.errors import StoreError

logger = logging.getLogger(__name__)
_Way = Callable[[Message], object]
_POINTER = Note("It is in your direct messages with me.")


@dataclass(frozen=True)
class _Responder:
    client: Client
    origin: Origin
    stamp: Stamp

    def answer(self, reply: Reply, invocation: Invocation, outcome: Outcome) -> None:
        origin = self.origin
        if outcome.failed:
            self.privately(reply)
        elif reply.file and reply.file.is_private:
            self._send_private_file(reply, reply.file)
        elif invocation.command.writes:
            self._in_place(reply)
        elif origin.shares and outcome.context:
            by = Note(f"Shared by {text.name(outcome.context.asker)}")
            self._share(reply.for_everyone().plus(by))
        elif reply.file:
            self._send_file(reply, reply.file, invocation)
        elif origin.via in ("mention", "direct"):
            if reply.form:  # only a click or a slash command can open one
                reply = reply.plus((Button("Open the form", invocation.line, "primary"),))
            in_thread = partial(self._post, thread=origin.thread or origin.message)
            self._deliver(reply, [in_thread, *self._private_ways(replacing=False)])
        else:
            self._in_place(self._with_share_button(reply, invocation))

    def acknowledge(self, announcement: Announcement, problem: SlackError | None) -> None:
        """Say what became of an announcement, unless it is right in front of the asker."""
        origin = self.origin
        channel = announcement.channel or ""
        is_at_hand = origin.via == "button" if announcement.is_update else not origin.thread
        is_in_sight = origin.channel == channel and is_at_hand
        if problem:
            self._in_place(_not_posted(announcement.reply, channel, problem.remedy))
        elif origin.on_private_message or not is_in_sight:
            self._in_place(_posted(announcement.reply, channel))

    def privately(self, reply: Reply) -> None:
        self._deliver(reply, self._private_ways(replacing=False))

    def _in_place(self, reply: Reply) -> None:
        """Answer privately, in place of the private message whose button was clicked, if any."""
        self._deliver(reply, self._private_ways(replacing=self.origin.on_private_message))

    def _with_share_button(self, reply: Reply, invocation: Invocation) -> Reply:
        if not invocation.command.shareable or self.origin.channel is None:
            return reply
        share = Button("Share", reply.shared_as or invocation.line, shares=True)
        *earlier, last = reply.parts
        buttons = [(*last, share)] if isinstance(last, tuple) else [last, (share,)]
        return replace(reply, parts=[*earlier, *buttons])

    def _share(self, reply: Reply) -> None:
        origin = self.origin
        if reply.file and origin.channel:
            self._upload(origin.channel, reply.file, reply, origin.thread)
        else:
            thread: Message = {"thread_ts": origin.thread} if origin.thread else {}
            by_url = partial(self._respond, response_type="in_channel", **thread)
            self._send_by_first_working([by_url, partial(self._post, thread=origin.thread)], reply)
        try:
            self.client.respond(origin.response_url or "", {"delete_original": True})
        except SlackError as error:
            logger.info("A private answer stays on show: %s", error.code)

    def _send_file(self, reply: Reply, file: File, invocation: Invocation) -> None:
        """A file in a channel is everyone's, so a private one goes to a direct message."""
        origin = self.origin
        is_for_everyone = origin.via == "mention" and invocation.command.shareable
        if origin.channel and (origin.via == "direct" or is_for_everyone):
            self._upload(origin.channel, file, reply, origin.thread or origin.message)
        else:
            self._upload_directly(file, reply)
            self.privately(self._with_share_button(reply.plus(_POINTER), invocation))

    def _send_private_file(self, reply: Reply, file: File) -> None:
        try:
            self._upload_directly(file, reply)
        except SlackError as error:
            self.privately(_not_uploaded(file, error))
        except (StoreError, OSError) as error:
            reason = errors.cause(error)
            logger.error("%s was not made. %s", file.name, reason)
            self.privately(say(f"*I couldn't make {escape(file.name)}.* {escape(reason)}"))
        else:
            if self.origin.via != "direct":
                self.privately(reply.plus(_POINTER))

    def _upload_directly(self, file: File, reply: Reply) -> None:
        client = self.client
        direct = client.retrying(lambda: client.conversations_open(users=self.origin.user))
        self._upload(direct["channel"]["id"], file, reply, None)

    def _upload(self, channel: str, file: File, reply: Reply, thread: str | None) -> None:
        please_wait = threading.Timer(
            self.client.timing.silence, self.privately, [say("⏳ One moment, that is on its way.")]
        )
        please_wait.start()
        try:
            content = file.content()
        finally:
            please_wait.cancel()
        ready = replace(file, content=lambda: content)
        self.client.retrying(lambda: self.client.upload(channel, ready, reply.summary, thread))

    def _private_ways(self, replacing: bool) -> list[_Way]:
        origin = self.origin
        ways: list[_Way] = []
        if origin.channel and origin.via == "direct":
            ways.append(partial(self._post, thread=origin.thread))
        elif origin.channel:
            ways.append(self._post_ephemeral)
        if origin.response_url:
            # A response URL answers in the channel itself, so in a thread it comes second.
            by_url = partial(self._respond, response_type="ephemeral", replace_original=replacing)
            ways.insert(1 if origin.thread and not replacing else 0, by_url)
        return [*ways, partial(self.client.post, origin.user)]

    def _respond(self, message: Message, **options: object) -> None:
        body = message | {"replace_original": False} | NO_PREVIEWS | options
        self.client.respond(self.origin.response_url or "", body)

    def _post(self, message: Message, thread: str | None) -> None:
        self.client.post(self.origin.channel or self.origin.user, message, thread)

    def _post_ephemeral(self, message: Message) -> None:
        origin = self.origin
        self.client.chat_postEphemeral(
            channel=origin.channel or "",
            user=origin.user,
            thread_ts=origin.thread,
            **NO_PREVIEWS,
            **message,
        )

    def _deliver(self, reply: Reply, ways: Sequence[_Way]) -> None:
        try:
            self._send_by_first_working(ways, reply)
        except SlackError as error:
            logger.error("I found no way to answer %s. %s", self.origin.user, error.remedy)

    def _send_by_first_working(self, ways: Sequence[_Way], reply: Reply) -> None:
        for message in blockkit.messages(reply, self.stamp):
            unanswered = 0
            for way in ways:
                try:
                    self.client.retrying(partial(way, message))
                    break
                except SlackError as error:
                    if error.kind == "unanswered":
                        unanswered += 1
                    if way is ways[-1] or unanswered > 1:  # each may have left a copy
                        raise


def show(
    client: Client,
    invocation: Invocation,
    origin: Origin,
    outcome: Outcome,
    problem: SlackError | None,
) -> None:
    """Tell the asker how a request went. `problem` is why its announcement is not yet posted."""
    context = outcome.context
    responder = _Responder(client, origin, Stamp.of(context) if context else Stamp())
    try:
        if outcome.answer:
            is_shown_as_view = context and views.show(client, outcome.answer, origin, context)
            if not is_shown_as_view:
                responder.answer(outcome.answer, invocation, outcome)
        if announcement := outcome.announcement:
            if not announcement.outbox_id:
                responder.privately(announcement.reply)
            elif problem or not outcome.answer:
                responder.acknowledge(announcement, problem)
    except SlackError as error:
        responder.privately(say(f"I couldn't send that. {escape(error.remedy)}"))
    except Exception:
        logger.exception("The answer to %r could not be shown", invocation.command.name)
        responder.privately(errors.fault(""))


def _not_uploaded(file: File, error: SlackError) -> Reply:
    return say(
        f"*Slack did not take {escape(file.name)}.* {escape(error.remedy)}",
        Note("Whoever hosts me can make a copy without Slack: `foosking backup FILE`."),
    )


def _posted(announcement: Reply, channel: str) -> Reply:
    where = f"{announcement.receipt}, and shown in <#{channel}>."
    return say(f"✅ {announcement.summary}", Note(where))


def _not_posted(announcement: Reply, channel: str, remedy: str) -> Reply:
    news = f"*{announcement.receipt}*, but I can't post it in <#{channel}> yet."
    parts = [f"{news} {escape(remedy)} I'll try again.", *announcement.parts]
    return Reply(f"{announcement.receipt}: {announcement.summary}", parts)
