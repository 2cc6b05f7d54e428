"""Running a command: one transaction, once, inside the one error boundary."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from sqlite_utils import Database

from bot.app import announce
from bot.app.announce import Announcement
from bot.app.installation import Installation
from bot.app.routing import LONGEST_DELIVERY, MAX_CHARACTERS, Invocation, is_too_long
from bot.app.store import mark_handled, was_handled
from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.refusal import Refusal, UnknownWord
from bot.base.reply import Note, Reply
from bot.matches import suggestions
from bot.matches.commands import REPORT
from bot.parsing.markup import readable
from bot.replies import errors, text
from rating.errors import Refused, StoreError
from rating.ladder import Ladder
from rating.store import ladders, people
from rating.store.database import LOCK_WAIT_SECONDS

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    invocation: Invocation
    key: str | None = None  # the same for every delivery of one request
    channel: str | None = None
    ladder_id: int | None = None  # overrides the channel: a button knows its ladder
    sent_at: datetime | None = None
    shown_at: datetime | None = None


@dataclass(frozen=True)
class Outcome:
    context: Context | None  # None if the database could not even be read
    answer: Reply | None  # for the asker
    announcement: Announcement | None = None  # of what the command did
    others: Sequence[Announcement] = ()  # of what followed from that
    failed: bool = False

    @property
    def replies(self) -> list[Reply]:
        announced = (one.reply for one in (self.announcement, *self.others) if one)
        return list(filter(None, [*announced, self.answer]))


def run(
    installation: Installation,
    request: Request,
    member: Member,
    directory: Directory,
    clock: Callable[[], datetime],
    lock_wait: float = LOCK_WAIT_SECONDS,
) -> Outcome | None:
    """None if this request was handled before. It never raises."""
    store, writes = installation.store, request.invocation.command.writes
    context = None
    try:
        with store.writing(lock_wait) if writes else store.reading() as db:
            if request.key and was_handled(db, request.key):
                return None
            every = ladders.every(db)
            ladder = _choose(every, request)
            context = replace(
                installation.context(db, ladder, clock()),
                member=member,
                directory=directory,
                known_guest=partial(people.find, db, ladder),
                channel=request.channel,
                sent_at=request.sent_at,
                shown_at=request.shown_at,
            )
            outcome = _run(db, context, request.invocation)
            if writes and request.key:
                mark_handled(db, request.key, context.now)
    except Exception as error:
        return failure(error, request, context)
    if outcome.answer and every[1:] and request.channel != ladder.channel:
        return replace(outcome, answer=_on_ladder(outcome.answer, ladder))
    return outcome


def failure(error: Exception, request: Request, context: Context | None = None) -> Outcome:
    return Outcome(context, _explain(error, request, context), failed=True)


def _choose(every: list[Ladder], request: Request) -> Ladder:
    wanted = [ladder for ladder in every if ladder.id == request.ladder_id]
    here = [ladder for ladder in every if request.channel and ladder.channel == request.channel]
    return (wanted or here or every)[0]


def _run(db: Database, context: Context, invocation: Invocation) -> Outcome:
    if is_too_long(invocation.text):
        raise Refusal(f"That is over {MAX_CHARACTERS:,} characters. Please send it in parts.")
    if invocation.command.access == "admin":
        check_is_admin(context)
    response = invocation.command.run(db, context, invocation.text)
    if isinstance(response, Reply):
        return Outcome(context, response)
    (announcement,) = announce.queue(db, context, [response.announcement])
    others = announce.queue(db, context, response.effects)
    return Outcome(context, response.answer, announcement, others)


def _explain(error: Exception, request: Request, context: Context | None) -> Reply:
    command = request.invocation.command
    outcome = f"Nothing was {'recorded' if command.records else 'changed'}." * command.writes
    if isinstance(error, StoreError):
        logger.error("%s", errors.cause(error))
        return errors.fault(outcome, errors.cause(error))
    if not isinstance(error, Refused) or context is None:
        logger.error("The command %r failed", command.name, exc_info=error)
        return errors.fault(outcome)

    typed = readable(request.invocation.line[:LONGEST_DELIVERY], context.directory)
    instead = error.instead if isinstance(error, Refusal) else ""
    if isinstance(error, UnknownWord) and command is not REPORT:
        members_only = replace(context, known_guest=lambda _: None)  # the transaction is over
        named = suggestions.with_names(request.invocation.text, members_only)
        instead = f"{command.name} {readable(named, context.directory)}" if named else ""
    if request.shown_at:  # nobody typed a button's command
        return errors.refusal(errors.cause(error), outcome, context)
    example = command.example if isinstance(error, UnknownWord) or command is REPORT else ""
    return errors.refusal(errors.cause(error), outcome, context, typed, instead, example)


def _on_ladder(reply: Reply, ladder: Ladder) -> Reply:
    """Where there are several ladders, a reply names its own."""
    label = text.escape(ladder.name)
    return replace(
        reply, summary=f"{reply.summary} ({label})", parts=[Note(f"🪜 {label}"), *reply.parts]
    )
