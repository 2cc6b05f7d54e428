"""The directory, kept in step with the workspace without making anyone wait for all of it."""

import logging
import re
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from bot.base.members import Directory, Member
from bot.slack.checks import Workspace
from bot.slack.client import Client, all_members, next_cursor
from bot.slack.errors import SlackError
from rating.errors import StoreError
from rating.match import ACCOUNT_ID, tidy
from rating.store import people
from rating.store.database import Store

logger = logging.getLogger(__name__)

SYSTEM_USERS = "USLACKBOT", "USLACK"  # Slack's own, which it does not mark as bots

_PAGE_SIZE = 200
_RELOAD_SECONDS = 6 * 3600  # for newcomers, and for changes missed while the socket was down
_SAVE_WAIT_SECONDS = 1


def as_member(user: Mapping[str, Any], workspace: Workspace) -> Member:
    profile = user.get("profile") or {}
    handle = tidy(user.get("name") or "")
    display_name = tidy(profile.get("display_name") or "")
    real_name = tidy(profile.get("real_name") or user.get("real_name") or "")
    enterprise_id = (user.get("enterprise_user") or {}).get("enterprise_id")
    return Member(
        id=user["id"],
        name=display_name or real_name or handle or user["id"],
        handle=handle,
        display_name=display_name,
        real_name=real_name,
        active=not user.get("deleted"),
        is_bot=bool(user.get("is_bot")) or user["id"] in SYSTEM_USERS,
        is_admin=bool(user.get("is_admin") or user.get("is_owner") or user.get("is_primary_owner")),
        is_outsider=bool(user.get("is_stranger"))
        or workspace.is_foreign(user.get("team_id"), enterprise_id),
        is_known=True,
    )


def search(client: Client, workspace: Workspace, name: str) -> list[Member]:
    """Find the members whom an id, a handle or a name may mean. A name needs the whole list."""
    if re.fullmatch(ACCOUNT_ID, name):
        with suppress(SlackError):  # it may be a name in capitals
            return [as_member(client.users_info(user=name)["user"], workspace)]
    users = all_members(
        lambda cursor: client.retrying(partial(client.users_list, limit=_PAGE_SIZE, cursor=cursor))
    )
    directory = Directory(as_member(user, workspace) for user in users)
    return list({*directory.called(name), *directory.names.fitting_word_for_word(name)})


class SlackDirectory(Directory):
    def __init__(self, client: Client, workspace: Workspace, store: Store) -> None:
        with store.reading() as db:
            accounts = people.accounts(db)
        super().__init__(map(Member.remembered, accounts), complete=False)
        self._client = client
        self._workspace = workspace
        self._store = store
        self.has_loaded = threading.Event()  # set once the list, or at least the players, is in
        self._players = [account.key for account in accounts if account.active]
        self._nonexistent: set[str] = set()
        self._fetching: dict[str, Future[None]] = {}
        self._pool = ThreadPoolExecutor(32, "members")
        self._stopping = False
        self._cursor: str | None = None
        self._load_at = 0.0
        self._failures = 0

    def stop(self) -> None:
        self._stopping = True
        self._pool.shutdown(cancel_futures=True)
        self.save()

    def look_up(self, ids: Iterable[str]) -> list[Future[None]]:
        """Start asking Slack about the accounts that it has not yet described."""
        unknown = {id_ for id_ in ids if not self._is_known(id_)}
        for id_ in unknown:
            if id_ not in self._fetching or self._fetching[id_].done():
                self._fetching[id_] = self._pool.submit(self._fetch, id_)
        return [self._fetching[id_] for id_ in unknown]

    def take_on_trust(self, labels: Mapping[str, str]) -> None:
        """Add the mentioned accounts, so that a match counts even if Slack is slow to name them."""
        self.add_missing(
            Member(id_, tidy(label) or id_)
            for id_, label in labels.items()
            if id_ not in self._nonexistent
        )

    def changed(self, user: Mapping[str, Any]) -> None:
        """Take in a changed profile. Most are only a new status, which needs no saving."""
        before = self.member(user["id"])
        self._learn([user])
        if before != self.member(user["id"]):
            self._pool.submit(self.save)

    def save(self) -> None:
        """Store new names and deactivations. What a busy database misses, a later call saves."""
        with suppress(StoreError):
            with self._store.reading() as db:
                stored = set(people.accounts(db))
            members = [self.member(account.key) for account in stored]
            current = {member.account for member in members if member and member.is_known}
            if changed := current - stored:
                with self._store.writing(_SAVE_WAIT_SECONDS) as db:
                    people.update_accounts(db, changed)

    def load_if_due(self) -> None:
        """Read on through the member list, for as long as Slack allows."""
        if time.monotonic() < self._load_at:
            return
        try:
            while not self._stopping and self._load_page():
                pass
            self._load_at = time.monotonic() + _RELOAD_SECONDS
            self._failures = 0
        except SlackError as error:
            logger.info("The member list has to wait: %s", error.code)
            self._failures += 1
            wait = self._client.timing.backoff(self._failures, error.retry_after)
            self._load_at = time.monotonic() + wait
            if error.code != "ratelimited":  # the cursor may have expired, or be the fault
                self._cursor = None
            self._describe_players()
        self.save()
        self.has_loaded.set()

    def _load_page(self) -> bool:
        """Load the member list's next page. Returns whether there are more."""
        page = self._client.users_list(limit=_PAGE_SIZE, cursor=self._cursor)
        try:
            self._learn(page["members"])
            self._cursor = next_cursor(page)
        except (KeyError, TypeError, AttributeError) as error:
            raise SlackError("busy", "a bad page") from error
        if not self._cursor:
            self.complete = True
        return bool(self._cursor)

    def _describe_players(self) -> None:
        """A long list takes minutes. Meanwhile, the few who play are looked up one by one."""
        with suppress(SlackError):
            while self._players and not self._stopping:
                self._describe(self._players[-1])
                self._players.pop()

    def _fetch(self, id_: str) -> None:
        try:
            self._client.retrying(lambda: self._describe(id_))
        except SlackError as error:
            logger.warning("Slack did not describe %s: %s", id_, error.code)

    def _describe(self, id_: str) -> None:
        try:
            if not self._is_known(id_):
                self._learn([self._client.users_info(user=id_)["user"]])
        except SlackError as error:
            if error.code != "user_not_found":
                raise
            self._nonexistent.add(id_)

    def _learn(self, users: Iterable[Mapping[str, Any]]) -> None:
        self.add([as_member(user, self._workspace) for user in users])

    def _is_known(self, id_: str) -> bool:
        member = self.member(id_)
        return member is not None and member.is_known
