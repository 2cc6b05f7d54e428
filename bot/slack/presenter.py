"""Showing a command's outcome in the way that suits where it was asked."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from slack_sdk import WebClient

from bot.commands.dispatch import Outcome
from bot.commands.registry import CONFIRM, HOME
from bot.commands.routing import Call
from bot.replies import blockkit, errors
from bot.replies.model import Button, File, Reply
from bot.slack import form
from bot.slack.client import SlackTrouble, calling_slack, patiently
from bot.slack.outbox import Courier
from bot.slack.respond import Answers, Origin, upload

logger = logging.getLogger(__name__)

_BLOCKS_IN_A_VIEW = 100


@dataclass(frozen=True)
class Job:
    call: Call
    origin: Origin
    key: str | None = None  # the same for every delivery of one request
    ladder_id: int | None = None
    shares: bool = False
    refreshes_home: bool = False


def home_job(user: str, ladder_id: int | None) -> Job:
    return Job(Call(HOME, ""), Origin("home", user), ladder_id=ladder_id)


def log_failure(future: Future[Any]) -> None:
    if not future.cancelled() and (error := future.exception()):
        logger.error("A request was left unfinished", exc_info=error)


class Presenter:
    def __init__(self, client: WebClient, courier: Courier) -> None:
        self._client, self._courier = client, courier
        self._pool = ThreadPoolExecutor(16, "answers")

    def stop(self) -> None:
        self._pool.shutdown()

    def present(self, job: Job, outcome: Outcome) -> None:
        """After a change this returns at once, so that the next report does not wait for Slack."""

        def show_later(problem: SlackTrouble | None) -> None:
            self._pool.submit(self._show, job, outcome, problem).add_done_callback(log_failure)

        if outcome.post_id:
            self._courier.send(outcome.post_id, show_later)
        elif job.call.command.writes:
            show_later(None)
        else:
            self._show(job, outcome, None)

    def _show(self, job: Job, outcome: Outcome, problem: SlackTrouble | None) -> None:
        answers = Answers(self._client, job.origin, outcome.ladder.id if outcome.ladder else 0)
        try:
            if outcome.post_id:
                _acknowledge(job, outcome, problem, answers)
            elif not self._shown_as_view(job, outcome, answers):
                _answer(job, outcome, answers)
        except SlackTrouble as slack_trouble:
            answers.privately(errors.not_delivered(slack_trouble.remedy))
        except Exception:
            logger.exception("The answer to %r could not be shown", job.call.command.name)
            answers.privately(errors.fault(""))

    def _shown_as_view(self, job: Job, outcome: Outcome, answers: Answers) -> bool:
        origin, reply, ladder = job.origin, outcome.reply, outcome.ladder
        from_home = origin.via == "home"
        if from_home and job.call.command is HOME:
            self._publish_home(origin.user, reply, answers.ladder_id)
            return True
        if reply.form and ladder:
            view = form.view(reply.form, reply, ladder, origin.channel, from_home=from_home)
        elif from_home:
            blocks = blockkit.blocks(reply.without_buttons(), answers.ladder_id)
            view = {"type": "modal", "title": blockkit.plain_text("Foosking"), "blocks": blocks}
        else:
            return False
        if origin.trigger_id is None:
            return False
        try:
            with calling_slack():
                self._client.views_open(trigger_id=origin.trigger_id, view=view)
        except SlackTrouble as slack_trouble:
            logger.warning("A window did not open, so a message stands in: %s", slack_trouble.code)
            return False
        return True

    def _publish_home(self, user: str, reply: Reply, ladder_id: int) -> None:
        blocks = blockkit.blocks(reply, ladder_id)[:_BLOCKS_IN_A_VIEW]
        view = {"type": "home", "blocks": blocks, "private_metadata": str(ladder_id)}
        try:
            patiently(lambda: self._client.views_publish(user_id=user, view=view))
        except SlackTrouble as slack_trouble:
            logger.warning("Home was not updated. %s", slack_trouble.remedy)


def _acknowledge(
    job: Job, outcome: Outcome, problem: SlackTrouble | None, answers: Answers
) -> None:
    """Tell the asker what became of an announcement, unless it is right in front of them."""
    channel = (outcome.ladder and outcome.ladder.channel) or ""
    answers_a_question = job.call.command is CONFIRM and job.origin.via == "button"
    if problem:
        reply = errors.not_posted(outcome.reply, channel, problem.remedy)
        answers.privately(reply, replacing=answers_a_question)
    elif answers_a_question or job.origin.thread or job.origin.channel != channel:
        answers.privately(errors.posted(outcome.reply, channel), replacing=answers_a_question)


def _answer(job: Job, outcome: Outcome, answers: Answers) -> None:
    reply, command, origin = outcome.reply, job.call.command, job.origin
    if outcome.failed or command.writes:
        answers.privately(reply)
    elif job.shares:
        _share(reply, answers)
    elif reply.file:
        _send_file(job, reply, reply.file, answers)
    elif origin.via in ("mention", "direct"):
        button = [(Button("Open the form", job.call.line, "primary"),)] if reply.form else []
        answers.in_thread(reply.plus(*button))
    else:
        answers.privately(_with_share_button(job, reply))


def _with_share_button(job: Job, reply: Reply) -> Reply:
    if not job.call.command.shareable or job.origin.channel is None:
        return reply
    share = Button("Share", reply.shared_as or job.call.line, shares=True)
    *earlier, last = reply.parts
    buttons = [(*last, share)] if isinstance(last, tuple) else [last, (share,)]
    return replace(reply, parts=[*earlier, *buttons])


def _share(reply: Reply, answers: Answers) -> None:
    origin = answers.origin
    if reply.file and origin.channel:
        upload(answers.client, reply.file, origin.channel, origin.thread, reply.summary)
    else:
        answers.in_channel(reply)
    answers.remove_original()


def _send_file(job: Job, reply: Reply, file: File, answers: Answers) -> None:
    """A file in a channel is everyone's, so a private one goes to the asker's direct messages."""
    origin = job.origin
    send = partial(upload, answers.client, file, comment=reply.summary)
    in_place = origin.via == "direct" or (origin.via == "mention" and job.call.command.shareable)
    if in_place and origin.channel:
        send(origin.channel, answers.thread)
    else:
        send(answers.direct_channel(), None)
        answers.privately(_with_share_button(job, errors.sent_directly(reply)))
