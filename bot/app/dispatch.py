"""Running a command: one transaction, once, inside the one error boundary."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlite_utils import Database

from bot.app import announce, refusals, which_ladder
from bot.app.announce import Announcement, Tap
from bot.app.installation import Installation, with_players_of
from bot.app.routing import Invocation, route
from bot.app.store import mark_handled, was_handled
from bot.base.context import About, Context, Via
from bot.base.members import Directory, Member
from bot.base.reply import Note, Reply
from bot.ladder.board import read_board
from bot.replies import text
from bot.store import outbox
from rating.errors import Refused, StoreError
from rating.ladder import Ladder
from rating.store import ladders
from rating.store.database import BRIEF_WAIT_SECONDS, LOCK_WAIT_SECONDS

_MOST_GUESSES = 5  # in a row: the command, and each of four names


@dataclass(frozen=True)
class Request:
    invocation: Invocation
    key: str | None = None  # the same for every delivery of one request
    channel: str | None = None
    ladder_id: int | None = None  # overrides the channel: a button knows its ladder
    sent_at: datetime | None = None
    shown_at: datetime | None = None
    thread: str | None = None  # the `ts` of the thread that it was typed in
    tap: Tap | None = None
    via: Via = "typed"
    about: About = field(default_factory=About)
    guesses_made: int = 0  # on the way to this invocation


@dataclass(frozen=True)
class Outcome:
    context: Context | None  # None if the database could not even be read
    answer: Reply | None  # for the asker
    announcement: Announcement | None = None  # of what the command did
    others: Sequence[Announcement] = ()  # of what followed from that
    failed: bool = False
    taken_for: Invocation | None = None  # the look-up that was answered on a guess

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
    """Run the request's command, and word any failure. A repeated request has no outcome."""
    store = installation.store
    writes = request.invocation.command.writes
    context = None
    is_stray = False
    try:
        with store.writing(lock_wait) if writes else store.reading() as db:
            if request.key and was_handled(db, request.key):
                return None
            every = ladders.every(db)
            now = clock()
            in_question = [
                _as_asked(db, installation.context(db, ladder, now), request, member, directory)
                for ladder in _in_question(every, request)
            ]
            context = in_question[0]
            if len(in_question) > 1:
                in_question = which_ladder.candidates(db, in_question, request.invocation)
                context = in_question[0]
            is_stray = bool(request.tap and announce.is_a_stray_copy(db, context, request.tap))
            is_settled = len(in_question) == 1
            if is_settled:
                outcome = _run(db, installation, context, request.invocation)
            else:
                outcome = Outcome(context, which_ladder.ask(db, in_question, request.invocation))
            if writes and request.key:
                mark_handled(db, request.key, context.now)
        is_elsewhere = len(every) > 1 and request.channel != context.ladder.channel
        if outcome.answer and is_elsewhere and is_settled:
            outcome = replace(outcome, answer=_on_ladder(outcome.answer, context.ladder))
    except Exception as error:
        outcome = _after_failure(installation, request, context, error)

    if context and request.tap and (is_stray or _came_to_nothing(request, outcome)):
        with suppress(StoreError, Refused), store.writing(BRIEF_WAIT_SECONDS) as db:
            announce.after_tap(db, context, request.tap, is_stray)
    return outcome


def _after_failure(
    installation: Installation, request: Request, context: Context | None, error: Exception
) -> Outcome:
    """Answer a look-up that was clearly meant, or else explain what went wrong."""
    store = installation.store
    invocation = request.invocation
    guesses = []
    if context and isinstance(error, Refused) and request.guesses_made < _MOST_GUESSES:
        with suppress(StoreError), store.reading() as db:
            knowing = with_players_of(db, context)
            invocation = refusals.as_refused(invocation, knowing)
            guesses = refusals.guesses(error, invocation, knowing)
    if context and guesses and guesses[0].remark:
        meant = route(guesses[0].line)
        again = replace(request, invocation=meant, key=None, guesses_made=request.guesses_made + 1)
        outcome = run(installation, again, context.member, context.directory, lambda: context.now)
        if outcome and outcome.answer and not outcome.failed:
            others = refusals.offered(guesses[1:], context)[-1:]
            answer = outcome.answer.plus(Note(guesses[0].remark), *others)
            return replace(outcome, answer=answer, taken_for=outcome.taken_for or meant)
    refusal = refusals.explain(error, invocation, context, store, guesses)
    return Outcome(context, refusal, failed=True)


def _as_asked(
    db: Database, context: Context, request: Request, member: Member, directory: Directory
) -> Context:
    """The ladder's context, with who is asking, where and how."""
    thread = None
    if request.thread:
        thread = outbox.subject_at(db, context.ladder, request.channel, request.thread)
    return replace(
        with_players_of(db, context),
        member=member.with_role(context.named_admins),
        directory=directory,
        channel=request.channel,
        sent_at=request.sent_at,
        shown_at=request.shown_at,
        thread=thread,
        via=request.via,
        about=request.about,
    )


def _came_to_nothing(request: Request, outcome: Outcome) -> bool:
    """A tap should change its message. If it did not, the message is probably out of date."""
    is_a_pick = request.tap is not None and request.tap.is_a_pick
    return (request.invocation.command.writes or is_a_pick) and not outcome.announcement


def prepare_board(installation: Installation, context: Context) -> None:
    """Work the board out while the bot is idle, as people ask for it just after a result."""
    with suppress(StoreError), installation.store.reading() as db:
        read_board(db, context)


def ladder_of(installation: Installation, request: Request) -> Ladder:
    with installation.store.reading() as db:
        return _in_question(ladders.every(db), request)[0]


def _in_question(every: list[Ladder], request: Request) -> list[Ladder]:
    """A request is about the ladder it names, the channel's, or else any open one, main first."""
    wanted = [ladder for ladder in every if ladder.id == request.ladder_id]
    here = [ladder for ladder in every if request.channel and ladder.channel == request.channel]
    main, *others = every
    return wanted or here or [main, *(ladder for ladder in others if not ladder.is_closed)]


def _run(
    db: Database, installation: Installation, context: Context, invocation: Invocation
) -> Outcome:
    response = invocation.run(db, context)
    if isinstance(response, Reply):
        for id_, following in response.effects.items():
            there = installation.context(db, ladders.with_id(db, id_), context.now)
            announce.queue(db, there, following)
        return Outcome(context, response)
    effects = [response.announcement, *response.effects]
    announcement, *others = announce.queue(db, context, effects)
    return Outcome(context, response.answer, announcement, others)


def _on_ladder(reply: Reply, ladder: Ladder) -> Reply:
    """The reply with its ladder's name, for an office that has several."""
    label = text.escape(ladder.name)
    return replace(
        reply, summary=f"{reply.summary} ({label})", parts=[Note(f"🪜 {label}"), *reply.parts]
    )
