"""The one way in: each request waits for its people to be known, runs, and is answered."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from bot.app import dispatch
from bot.app.dispatch import Outcome, Request
from bot.app.installation import Installation
from bot.app.routing import LONGEST_DELIVERY, route
from bot.app.store import mark_handled
from bot.base.members import Member
from bot.importing import uploads
from bot.parsing.markup import MENTION
from bot.replies import errors
from bot.slack.checks import Workspace
from bot.slack.client import Client
from bot.slack.directory import SlackDirectory
from bot.slack.errors import SlackError
from bot.slack.importing.fetching import SheetFetcher
from bot.slack.origin import Origin
from bot.slack.respond import show
from bot.slack.sending.outbox import Outbox
from bot.store import admins
from rating.errors import StoreError
from rating.store.database import BRIEF_WAIT_SECONDS

logger = logging.getLogger(__name__)

_MOST_MENTIONS = 100  # twenty games of four players, with room to spare


@dataclass(frozen=True)
class _Job:
    request: Request
    origin: Origin
    mentions: dict[str, str]  # id and label
    arrived: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)  # committed, or refused

    @property
    def key(self) -> object:
        """Every delivery of one request has the same key. A job without one matches no other."""
        return self.request.key or self.done

    @property
    def writes(self) -> bool:
        return self.request.invocation.command.writes

    @property
    def needs_a_sheet(self) -> bool:
        """Typed words never fetch a file, or they could name one that was sent to someone else."""
        request = self.request
        return request.via != "typed" and uploads.needs_a_sheet(request.invocation.command)

    def left(self, seconds: float) -> float:
        """Return how much of a wait of `seconds` remains, counted from the job's arrival."""
        return max(0, self.arrived + seconds - time.monotonic())


class Worker:
    def __init__(
        self,
        installation: Installation,
        client: Client,
        workspace: Workspace,
        directory: SlackDirectory,
        outbox: Outbox,
        clock: Callable[[], datetime],
    ) -> None:
        self._installation = installation
        self._client = client
        self._workspace = workspace
        self._directory = directory
        self._outbox = outbox
        self._clock = clock
        self._timing = client.timing
        self._sheets = SheetFetcher(installation, client)
        # One thread makes the changes, in the order that they came, and never waits for Slack.
        self._changes = ThreadPoolExecutor(1, "changes")
        self._others = ThreadPoolExecutor(256, "requests")  # started only as they are needed
        self._under_way: dict[object, _Job] = {}  # the database knows those that are over

    def finish(self) -> None:
        """Run everything that was accepted."""
        for job in self._under_way.copy().values():
            job.done.wait()
        self._changes.shutdown()

    def stop(self) -> None:
        self._others.shutdown()

    def accept(self, request: Request, origin: Origin) -> threading.Event:
        """Queue a request. Returns at once, with an event that is set when it has run."""
        request = replace(request, sent_at=request.sent_at or self._clock())
        mentioned = MENTION.findall(request.invocation.text[:LONGEST_DELIVERY])
        job = _Job(request, origin, dict(mentioned[:_MOST_MENTIONS]))
        first = self._under_way.setdefault(job.key, job)
        if first is not job:  # Slack delivered it twice
            return first.done
        fetches = self._directory.look_up([origin.user, *job.mentions])
        earlier = self._must_follow(job)

        def run_when_ready() -> None:
            patience = self._timing.member if job.writes else self._timing.glance
            wait(fetches, job.left(patience))
            for other in earlier:
                other.done.wait()
            ready = self._with_sheet(job) if job.needs_a_sheet else job
            if job.writes:
                self._changes.submit(self._run, ready)
            else:
                self._run(ready)

        if job.writes and not (fetches or earlier or job.needs_a_sheet):
            self._changes.submit(self._run, job)
        else:
            self._others.submit(run_when_ready)
        return job.done

    def _with_sheet(self, job: _Job) -> _Job:
        if not self._is_admin(self._asker(job.origin)):
            return job  # to be refused, with nothing downloaded
        request, origin = self._sheets.prepare(job.request, job.origin, self._clock())
        return replace(job, request=request, origin=origin, arrived=time.monotonic())

    def _is_admin(self, asker: Member) -> bool:
        named = []
        with suppress(StoreError), self._installation.store.reading() as db:  # dispatch reports it
            named = admins.named(db, self._installation.settings)
        return asker.is_known and asker.with_role(named).is_admin

    def _must_follow(self, job: _Job) -> list[_Job]:
        """A change that names nobody waits for the asker's other jobs: `undo` may mean those."""
        if not job.writes or job.mentions:
            return []
        return [
            other
            for other in self._under_way.copy().values()
            if other is not job and other.origin.user == job.origin.user and not other.done.is_set()
            if not other.needs_a_sheet  # a file holds up no report
        ]

    def show_home(self, user: str, ladder_id: int | None) -> None:
        self.accept(Request(route("home"), ladder_id=ladder_id), Origin("home", user))

    def _run(self, job: _Job) -> None:
        directory = self._directory
        try:
            directory.take_on_trust(job.mentions)
            lock_wait = max(job.left(self._timing.lock), BRIEF_WAIT_SECONDS)
            asker = self._asker(job.origin)
            outcome = dispatch.run(
                self._installation, job.request, asker, directory, self._clock, lock_wait
            )
        except Exception as error:
            logger.error("A request could not be run", exc_info=error)
            outcome = Outcome(None, errors.fault(""), failed=True)
        job.done.set()  # whatever happened, or the asker's next change and a stop would hang
        respond = partial(self._respond, job, outcome)
        announcement = outcome.announcement if outcome else None
        if announcement and announcement.outbox_id:
            self._outbox.watch(announcement.outbox_id, partial(self._others.submit, respond))
        elif job.writes:
            self._outbox.wake()
            self._others.submit(respond, None)
        else:
            respond(None)

    def _asker(self, origin: Origin) -> Member:
        member = self._directory.member(origin.user) or Member(origin.user, origin.user)
        workspace = self._workspace
        # Across an enterprise's workspaces a payload's team may differ, so only the profile counts.
        by_payload = not workspace.enterprise_id and workspace.is_foreign(origin.team, None)
        is_outsider = member.is_outsider or by_payload
        is_admin = member.is_admin and member.active and not is_outsider
        return replace(member, is_outsider=is_outsider, is_admin=is_admin)

    def _respond(self, job: _Job, outcome: Outcome | None, problem: SlackError | None) -> None:
        try:
            if outcome:  # a repeat has none
                invocation = outcome.taken_for or job.request.invocation
                show(self._client, invocation, job.origin, outcome, problem)
                self._follow_up(job, outcome)
        except Exception:
            logger.exception("A request was left unfinished")
        finally:
            del self._under_way[job.key]

    def _follow_up(self, job: _Job, outcome: Outcome) -> None:
        """Do what the answer should not have to wait for."""
        request = job.request
        if job.origin.refreshes_home and self._client.is_open(self._timing.stop):
            self.show_home(job.origin.user, request.ladder_id)
        is_the_only_job = len(self._under_way) == 1
        if outcome.announcement and outcome.context and is_the_only_job:
            dispatch.prepare_board(self._installation, outcome.context)
        was_noted_in_its_commit = job.writes and not outcome.failed
        if request.key and not was_noted_in_its_commit:
            with suppress(StoreError), self._installation.store.writing(self._timing.lock) as db:
                mark_handled(db, request.key, self._clock())
