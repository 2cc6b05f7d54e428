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
from bot.parsing.markup import MENTION
from bot.replies import errors
from bot.slack.checks import Workspace
from bot.slack.client import Client
from bot.slack.directory import SlackDirectory
from bot.slack.errors import SlackError
from bot.slack.origin import Origin
from bot.slack.outbox import Outbox
from bot.slack.respond import show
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

    def left(self, seconds: float) -> float:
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
        self._installation, self._client, self._workspace = installation, client, workspace
        self._directory, self._outbox, self._clock = directory, outbox, clock
        self._timing = client.timing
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
        """Returns at once, with an event that is set when the request has run."""
        request = replace(request, sent_at=request.sent_at or self._clock())
        mentions = dict(
            MENTION.findall(request.invocation.text[:LONGEST_DELIVERY])[:_MOST_MENTIONS]
        )
        job, writes = _Job(request, origin, mentions), request.invocation.command.writes
        if (first := self._under_way.setdefault(request.key or job.done, job)) is not job:
            return first.done
        fetches = self._directory.look_up([origin.user, *mentions])
        # A change that names nobody, such as `undo`, may be about the asker's one before.
        earlier = [
            other.done
            for other in (self._under_way.copy().values() if writes and not mentions else ())
            if other.origin.user == origin.user and other is not job and not other.done.is_set()
        ]

        def run_when_ready() -> None:
            wait(fetches, job.left(self._timing.member if writes else self._timing.glance))
            for done in earlier:
                done.wait()
            self._changes.submit(self._run, job) if writes else self._run(job)

        if writes and not fetches and not earlier:
            self._changes.submit(self._run, job)
        else:
            self._others.submit(run_when_ready)
        return job.done

    def show_home(self, user: str, ladder_id: int | None) -> None:
        self.accept(Request(route("home"), ladder_id=ladder_id), Origin("home", user))

    def _run(self, job: _Job) -> None:
        directory, writes = self._directory, job.request.invocation.command.writes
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
        if outcome and outcome.announcement and (id_ := outcome.announcement.outbox_id):
            self._outbox.watch(id_, partial(self._others.submit, respond))
        elif writes:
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
        is_admin = member.is_admin or member.id in self._installation.settings.admins
        is_admin &= member.active and not is_outsider
        return replace(member, is_outsider=is_outsider, is_admin=is_admin)

    def _respond(self, job: _Job, outcome: Outcome | None, problem: SlackError | None) -> None:
        request = job.request
        try:
            if outcome:
                show(self._client, request.invocation, job.origin, outcome, problem)
            if outcome and job.origin.refreshes_home and self._client.is_open(self._timing.stop):
                self.show_home(job.origin.user, request.ladder_id)
            if outcome and outcome.announcement and outcome.context and len(self._under_way) == 1:
                dispatch.prepare_board(self._installation, outcome.context)
            # Only now, so that a look-up never waits for the disk. A change is noted as it commits.
            if (
                request.key
                and outcome
                and (outcome.failed or not request.invocation.command.writes)
            ):
                store = self._installation.store
                with (
                    suppress(StoreError),
                    store.writing(BRIEF_WAIT_SECONDS) as db,
                ):
                    mark_handled(db, request.key, self._clock())
        except Exception:
            logger.exception("A request was left unfinished")
        finally:
            del self._under_way[request.key or job.done]
