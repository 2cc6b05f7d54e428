"""Keeping the directory in step with the workspace, without making anyone wait for all of it."""

import logging
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from slack_sdk import WebClient

from bot.members import Directory, Member
from bot.slack.checks import Workspace
from bot.slack.client import SlackTrouble, calling_slack, patiently
from rating.errors import StoreError
from rating.match import tidy
from rating.store import people
from rating.store.database import Store

logger = logging.getLogger(__name__)

_PAGE_SIZE = 200
_RELOAD_SECONDS = 6 * 3600  # for newcomers, and for changes missed while the socket was down
_RETRY_SECONDS = 30
_SAVE_WAIT_SECONDS = 1


def as_member(user: Mapping[str, Any], workspace: Workspace) -> Member:
    profile = user.get("profile") or {}
    handle, display_name = tidy(user.get("name") or ""), tidy(profile.get("display_name") or "")
    real_name = tidy(profile.get("real_name") or user.get("real_name") or "")
    enterprise_id = (user.get("enterprise_user") or {}).get("enterprise_id")
    return Member(
        id=user["id"],
        name=display_name or real_name or handle or user["id"],
        handle=handle,
        display_name=display_name,
        real_name=real_name,
        active=not user.get("deleted"),
        is_bot=bool(user.get("is_bot")) or user["id"] == "USLACKBOT",
        is_admin=bool(user.get("is_admin") or user.get("is_owner") or user.get("is_primary_owner")),
        is_outsider=bool(user.get("is_stranger"))
        or workspace.is_foreign(user.get("team_id"), enterprise_id),
    )


class Roster:
    def __init__(self, client: WebClient, workspace: Workspace, store: Store) -> None:
        self._client, self._workspace, self._store = client, workspace, store
        with store.reading() as db:
            accounts = people.accounts(db)
        self.directory = Directory(map(Member.remembered, accounts), complete=False)
        self._remembered = [account.key for account in accounts if account.active]
        self._confirmed: set[str] = set()  # by Slack, since this process started
        self._unknown_to_slack: set[str] = set()
        self._fetching: dict[str, Future[SlackTrouble | None]] = {}
        self._pool = ThreadPoolExecutor(16, "members")
        self._stopping = threading.Event()
        self._loaded = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._keep_loading, name="member-list", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._pool.shutdown(cancel_futures=True)
        self.save()

    def look_up(self, ids: Iterable[str]) -> list[Future[SlackTrouble | None]]:
        """Start asking Slack about those it has not yet described."""
        futures = []
        for id_ in dict.fromkeys(id_ for id_ in ids if id_ not in self._confirmed):
            future = self._fetching.get(id_)
            if future is None or future.done():
                future = self._fetching[id_] = self._pool.submit(self._fetch, id_)
            futures.append(future)
        return futures

    def has_described(self, id_: str) -> bool:
        return id_ in self._confirmed

    def take_on_trust(self, labels: Mapping[str, str]) -> None:
        """A mention is a real account, so a match counts even if Slack is slow to describe it."""
        self.directory.add_missing(
            Member(id_, tidy(label) or id_)
            for id_, label in labels.items()
            if id_ not in self._unknown_to_slack
        )

    def await_list(self, seconds: float) -> None:
        self._loaded.wait(seconds)

    def confirm(self, ids: Iterable[str], seconds: float) -> None:
        """Bring these accounts up to date, as far as Slack allows in the time."""
        wait(self.look_up(ids), seconds)
        self.save()

    def changed(self, user: Mapping[str, Any]) -> None:
        """Slack says this for every new status too, so most calls change nothing."""
        known = self.directory.member(user["id"])
        self._learn([user])
        if known != self.directory.member(user["id"]):
            self._pool.submit(self.save)

    def _learn(self, users: Iterable[Mapping[str, Any]]) -> None:
        members = [as_member(user, self._workspace) for user in users]
        self.directory.add(members)
        self._confirmed.update(member.id for member in members)

    def save(self) -> None:
        """Store new names and deactivations. What a busy database misses, a later call saves."""
        with suppress(StoreError):
            with self._store.reading() as db:
                stored = {
                    account for account in people.accounts(db) if account.key in self._confirmed
                }
            members = filter(None, (self.directory.member(account.key) for account in stored))
            if changed := {member.account for member in members} - stored:
                with self._store.writing(_SAVE_WAIT_SECONDS) as db:
                    people.update_accounts(db, changed)

    def _fetch(self, id_: str) -> SlackTrouble | None:
        if id_ in self._confirmed:
            return None
        remembered = self.directory.member(id_)
        try:
            described = patiently(lambda: self._client.users_info(user=id_), self._stopping)
        except SlackTrouble as trouble:
            logger.warning("Slack did not describe %s: %s", id_, trouble.code)
            if trouble.code == "user_not_found":
                self._unknown_to_slack.add(id_)
            return trouble
        self._learn([described["user"]])
        if remembered:
            self.save()
        return None

    def _keep_loading(self) -> None:
        while True:
            self._load_list()
            if self._stopping.wait(_RELOAD_SECONDS):
                return

    def _load_list(self) -> None:
        cursor = None
        while not self._stopping.is_set():
            try:
                with calling_slack():
                    page = self._client.users_list(limit=_PAGE_SIZE, cursor=cursor)
            except SlackTrouble as trouble:
                logger.info("The member list has to wait: %s", trouble.code)
                self._pause(trouble)
                continue
            self._learn(page["members"])
            self.save()
            is_first_page = cursor is None
            cursor = (page["response_metadata"] or {}).get("next_cursor")
            if not cursor:
                self.directory.complete = True
                self._loaded.set()
                return
            if is_first_page:
                threading.Thread(target=self._confirm_players, name="players", daemon=True).start()

    def _confirm_players(self) -> None:
        """A long list takes minutes. The few who play are asked after by name meanwhile."""
        for id_ in self._remembered:
            if self._stopping.is_set():
                return
            if (trouble := self._fetch(id_)) and trouble.passing:
                self._pause(trouble)

    def _pause(self, trouble: SlackTrouble) -> None:
        self._stopping.wait(trouble.retry_after if trouble.passing else _RETRY_SECONDS)
