"""Running a command: one transaction, once, inside the one error boundary."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from sqlite_utils import Database

from bot.app import announce, refusals
from bot.app.announce import Announcement, Tap
from bot.app.installation import Installation
from bot.app.routing import Invocation
from bot.app.store import mark_handled, was_handled
from bot.base.context import About, Context, Via
from bot.base.members import Directory, Member
from bot.base.refusal import UnknownWord
from bot.base.reply import Note, Reply
from bot.ladder.board import read_board
from bot.replies import text
from bot.store import outbox
from rating.errors import Refused, StoreError
from rating.ladder import Ladder
from rating.store import ladders, people
from rating.store.database import BRIEF_WAIT_SECONDS, LOCK_WAIT_SECONDS


@dataclass(frozen=True)
class Request:
    invocation: Invocation
    key: str | None = None  # the same for every delivery of one request
    channel: str | None = None
    ladder_id: int | None = None  # overrides the channel: a button knows its ladder
    sent_at: datetime | None = None
    shown_at: datetime | None = None
    thread: str | None = None  # the `ts` of the one that it was typed in
    tap: Tap | None = None
    via: Via = "typed"
    about: About = field(default_factory=About)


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
    """None if this request was handled before."""
    store, writes, tap = installation.store, request.invocation.command.writes, request.tap
    context, is_stray = None, False
    try:
        with store.writing(lock_wait) if writes else store.reading() as db:
            if request.key and was_handled(db, request.key):
                return None
            every = ladders.every(db)
            ladder, channel, thread = _choose(every, request), request.channel, request.thread
            context = replace(
                installation.context(db, ladder, clock()),
                member=member,
                directory=directory,
                known_guest=partial(people.find, db, ladder),
                channel=channel,
                sent_at=request.sent_at,
                shown_at=request.shown_at,
                thread=outbox.subject_at(db, ladder, channel, thread) if thread else None,
                via=request.via,
                about=request.about,
            )
            is_stray = bool(tap and announce.is_a_stray_copy(db, context, tap))
            outcome = _run(db, context, request.invocation)
            if writes and request.key:
                mark_handled(db, request.key, context.now)
        if outcome.answer and every[1:] and channel != ladder.channel:
            outcome = replace(outcome, answer=_on_ladder(outcome.answer, ladder))
    except Exception as error:
        outcome = Outcome(
            context, refusals.explain(error, request.invocation, context, store), failed=True
        )
    # A tap that came to nothing was probably on a message that is out of date.
    if context and tap and (is_stray or ((writes or tap.is_a_pick) and not outcome.announcement)):
        with suppress(StoreError, Refused), store.writing(BRIEF_WAIT_SECONDS) as db:
            announce.after_tap(db, context, tap, is_stray)
    return outcome


def prepare_board(installation: Installation, context: Context) -> None:
    """People ask for it just after a result, so it is worked out while the bot is idle."""
    with suppress(StoreError), installation.store.reading() as db:
        read_board(db, context)


def _choose(every: list[Ladder], request: Request) -> Ladder:
    wanted = [ladder for ladder in every if ladder.id == request.ladder_id]
    here = [ladder for ladder in every if request.channel and ladder.channel == request.channel]
    return (wanted or here or every)[0]


def _run(db: Database, context: Context, invocation: Invocation) -> Outcome:
    try:
        response = invocation.run(db, context)
    except UnknownWord as refusal:
        refusals.clarify(refusal, invocation, context)
        raise
    if isinstance(response, Reply):
        return Outcome(context, response)
    effects = [response.announcement, *response.effects]
    announcement, *others = announce.queue(db, context, effects)
    return Outcome(context, response.answer, announcement, others)


def _on_ladder(reply: Reply, ladder: Ladder) -> Reply:
    """Where there are several ladders, a reply names its own."""
    label = text.escape(ladder.name)
    return replace(
        reply, summary=f"{reply.summary} ({label})", parts=[Note(f"🪜 {label}"), *reply.parts]
    )
