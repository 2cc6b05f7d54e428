"""The work behind the ack: each request waits its turn, runs, and is presented."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import datetime

from bot.commands import dispatch
from bot.commands.registry import FORM, GUESTS
from bot.commands.routing import LONGEST_DELIVERY
from bot.installation import Installation
from bot.members import Member
from bot.parsing.markup import MENTION
from bot.replies.errors import shared_by
from bot.slack.checks import Workspace
from bot.slack.directory import Roster
from bot.slack.presenter import Job, Presenter, home_job, log_failure
from rating.store.database import LOCK_WAIT_SECONDS

_KEYS_REMEMBERED = 2000
_MOST_LOOK_UPS = 100  # twenty games of four players, with room to spare
_MEMBER_WAIT_SECONDS = 8
_LIST_WAIT_SECONDS = 2
_SHORTEST_LOCK_WAIT_SECONDS = 0.5


class Desk:
    def __init__(
        self,
        installation: Installation,
        workspace: Workspace,
        roster: Roster,
        presenter: Presenter,
        clock: Callable[[], datetime],
    ) -> None:
        self._installation, self._workspace, self._roster = installation, workspace, roster
        self._presenter, self._clock = presenter, clock
        # One writer keeps reports in the order that they came, and never waits on Slack's answers.
        self._changes = ThreadPoolExecutor(1, "changes")
        self._look_ups = ThreadPoolExecutor(16, "look-ups")
        self._views = ThreadPoolExecutor(4, "views")  # a trigger lasts only three seconds
        self._lock = threading.Lock()
        self._recent_keys: OrderedDict[str, None] = OrderedDict()

    def stop(self) -> None:
        """Finish everything that was accepted."""
        for pool in (self._changes, self._views, self._look_ups):
            pool.shutdown()

    def accept(self, job: Job) -> None:
        """Returns at once, so that the ack never waits."""
        if job.key and not self._is_first_delivery(job.key):
            return
        arrived, now = time.monotonic(), self._clock()
        text = job.call.text[:LONGEST_DELIVERY]
        is_view = job.call.command is FORM or job.origin.via == "home"
        labels = dict(MENTION.findall(text)[:_MOST_LOOK_UPS])
        fetches = self._roster.look_up([job.origin.user, *labels])

        def left(seconds: float) -> float:
            return max(0, arrived + seconds - time.monotonic())

        def work() -> None:
            wait(fetches, left(1 if is_view else _MEMBER_WAIT_SECONDS))
            self._roster.take_on_trust(labels)
            if "@" in MENTION.sub("", text) or job.call.command is GUESTS:
                self._roster.await_list(left(_LIST_WAIT_SECONDS))
            self._run(job, now, max(left(LOCK_WAIT_SECONDS), _SHORTEST_LOCK_WAIT_SECONDS))

        pool = self._changes if job.call.command.writes else self._look_ups
        (self._views if is_view else pool).submit(work).add_done_callback(log_failure)

    def _is_first_delivery(self, key: str) -> bool:
        """The database knows what was handled before a restart. This covers what is under way."""
        with self._lock:
            is_first = key not in self._recent_keys
            self._recent_keys[key] = None
            if len(self._recent_keys) > _KEYS_REMEMBERED:
                self._recent_keys.popitem(last=False)
            return is_first

    def _run(self, job: Job, now: datetime, lock_wait: float) -> None:
        origin, directory = job.origin, self._roster.directory
        asker = directory.member(origin.user) or Member(origin.user, origin.user)
        request = dispatch.Request(
            call=job.call,
            asker=asker,
            is_admin=self._is_admin(asker, origin.team),
            now=now,
            channel=origin.channel,
            ladder_id=job.ladder_id,
            asker_is_known=self._roster.has_described(origin.user),
            key=job.key,
            lock_wait=lock_wait,
        )
        outcome = dispatch.answer(self._installation, directory, request)
        if outcome is None:
            return
        if job.shares and not outcome.failed:
            outcome = replace(outcome, reply=shared_by(outcome.reply, asker.player))
        self._presenter.present(job, outcome)
        if job.refreshes_home:
            self.accept(home_job(origin.user, job.ladder_id))

    def _is_admin(self, asker: Member, team: str | None) -> bool:
        # Across an enterprise's workspaces a payload's team may differ, so only the profile counts.
        by_payload = not self._workspace.enterprise_id and self._workspace.is_foreign(team, None)
        if asker.is_outsider or by_payload:
            return False
        return asker.is_admin or asker.id in self._installation.settings.admins
