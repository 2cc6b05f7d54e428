"""Running a command: one transaction, once, inside the one error boundary."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from sqlite_utils import Database

from bot.commands.context import Announcement, Context
from bot.commands.registry import CONFIRM, REPORT
from bot.commands.routing import LONGEST_DELIVERY, MAX_CHARACTERS, Call, is_too_long
from bot.installation import Installation
from bot.members import Directory, Member
from bot.parsing.markup import readable
from bot.parsing.players import Misspelt, Speaker
from bot.replies import blockkit, errors
from bot.replies.admin import on_ladder
from bot.replies.model import Reply
from bot.replies.text import Voice
from bot.store import mail
from rating.errors import Refusal, StoreError
from rating.store import ladders, people
from rating.store.database import LOCK_WAIT_SECONDS
from rating.store.ladders import Ladder

logger = logging.getLogger(__name__)

_NOTE_WAIT_SECONDS = 0.2


@dataclass(frozen=True)
class Request:
    call: Call
    asker: Member
    is_admin: bool
    now: datetime
    channel: str | None = None  # where it was typed
    ladder_id: int | None = None  # overrides the channel: a button knows its ladder
    asker_is_known: bool = True  # False if Slack could not say who they are
    key: str | None = None  # the same for every delivery of one request
    lock_wait: float = LOCK_WAIT_SECONDS


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    ladder: Ladder | None  # None if the database could not even be read
    failed: bool = False
    post_id: int | None = None  # the reply waits in the outbox for the ladder's channel


def answer(installation: Installation, directory: Directory, request: Request) -> Outcome | None:
    """None if this request was answered before. It never raises."""
    store, writes = installation.store, request.call.command.writes
    voice = None
    try:
        with store.writing(request.lock_wait) if writes else store.reading() as db:
            if request.key and mail.was_handled(db, request.key):
                return None
            every = ladders.every(db)
            voice = Voice(installation.settings, _choose(every, request), request.now)
            outcome = _run(db, directory, request, voice, name_the_ladder=len(every) > 1)
            if writes and request.key:
                mail.mark_handled(db, request.key, request.now)
    except Exception as error:
        reply = _explain(error, directory, request, voice)
        outcome = Outcome(reply, voice.ladder if voice else None, failed=True)
    if request.key and (outcome.failed or not writes):
        # A look-up is still answered while the database is locked or read-only.
        with suppress(StoreError), store.writing(_NOTE_WAIT_SECONDS) as db:
            mail.mark_handled(db, request.key, request.now)
    return outcome


def _choose(every: list[Ladder], request: Request) -> Ladder:
    wanted = [ladder for ladder in every if ladder.id == request.ladder_id]
    here = [ladder for ladder in every if request.channel and ladder.channel == request.channel]
    return (wanted or here or every)[0]


def _run(
    db: Database, directory: Directory, request: Request, voice: Voice, *, name_the_ladder: bool
) -> Outcome:
    command, text, ladder = request.call.command, request.call.text, voice.ladder
    if is_too_long(text):
        raise Refusal(f"That is over {MAX_CHARACTERS:,} characters. Please send it in parts.")
    if command.access == "admin" and not request.is_admin:
        if not request.asker_is_known:
            raise Refusal("Slack has not told me whether you are an admin. Please try again.")
        raise Refusal("Only admins can do that: the workspace's, and those in FOOSKING_ADMINS.")

    known_guest = partial(people.as_known, db, ladder)
    speaker = Speaker(request.asker, directory, ladder.zone, request.now, known_guest)
    result = command.run(Context(db, speaker, voice, request.is_admin, request.channel), text)

    reply, ladder = (result, ladder) if isinstance(result, Reply) else (result.reply, result.ladder)
    if name_the_ladder:
        reply = on_ladder(reply, ladder)
    if isinstance(result, Announcement) and ladder.channel and ladder.connected_at:
        # Queued in this same transaction: what is recorded is announced, even after a crash.
        queued = json.dumps(blockkit.messages(reply, ladder.id))
        return Outcome(reply, ladder, post_id=mail.queue(db, ladder, queued, request.now))
    return Outcome(reply, ladder)


def _explain(
    error: Exception, directory: Directory, request: Request, voice: Voice | None
) -> Reply:
    command = request.call.command
    outcome = "Nothing was recorded." if command.writes else ""
    if isinstance(error, StoreError):
        logger.error("%s", error)
        return errors.fault(outcome, str(error))
    if not isinstance(error, Refusal) or voice is None:
        logger.error("The command %r failed", command.name, exc_info=error)
        return errors.fault(outcome)

    typed = readable(request.call.line[:LONGEST_DELIVERY], directory)
    instead = error.mend(typed) if isinstance(error, Misspelt) else error.instead
    if command is REPORT and not instead:
        instead = "match @a @b vs @c @d 10-7"
    if command.writes and command is not REPORT:
        outcome = "Nothing was changed."
    return errors.refusal(error.cause, "" if command is CONFIRM else typed, instead, outcome, voice)
