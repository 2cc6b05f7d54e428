"""Keeping a database to its own workspace, and moving it to another on purpose."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.app import store
from bot.app.installation import Installation
from bot.app.store import Home
from bot.base.settings import SettingError
from bot.slack.checks import Workspace
from bot.slack.client import Client
from bot.slack.errors import SlackError
from bot.store import outbox
from rating.match import Account
from rating.store import files, ladders, people

_PLAYERS_LOOKED_UP = 5


def check(client: Client, workspace: Workspace, database: Path) -> None:
    """Refuse another workspace's tokens, before anything is written or posted."""
    other = other_home(client, workspace, database)
    if other:
        raise SettingError(
            f"{database.absolute()} belongs to {other}, but SLACK_BOT_TOKEN is for the workspace "
            f"{workspace.name}. Check the tokens and FOOSKING_DB. If the ladder really is moving, "
            "run `foosking move-workspace`."
        )


def other_home(client: Client, workspace: Workspace, database: Path) -> str | None:
    """Name the workspace that the database belongs to, or return None if that is this one."""
    if not files.inspect(database).version:
        return None
    with files.opened(database) as db:
        home = store.home(db)
        players = people.accounts(db)[:_PLAYERS_LOOKED_UP] if ladders.any_connected(db) else []
    if home:
        return f"the workspace {home.name}" if home.id != workspace.team_id else None
    # Up to format 3 the workspace was not stored, but its players give it away.
    if players and not any(_is_known(client, player) for player in players):
        return "another workspace"
    return None


def remember(installation: Installation, workspace: Workspace) -> None:
    home = Home(workspace.team_id, workspace.name)
    with installation.store.reading() as db:
        if store.home(db) == home:
            return
    with installation.store.writing() as db:
        store.set_home(db, home)


def strangers(client: Client, accounts: Iterable[Account]) -> Iterator[Account]:
    """Pick out the accounts that this workspace has never heard of."""
    return (account for account in accounts if not _is_known(client, account))


def move(installation: Installation, workspace: Workspace, left_behind: list[Account]) -> None:
    """Hand the database over. Those left behind become guests, whom `link` can join to accounts."""
    with installation.store.writing() as db:
        store.set_home(db, Home(workspace.team_id, workspace.name))
        outbox.forget_all(db)  # those messages are in the old workspace
        for account in left_behind:
            people.make_guest(db, account)


def _is_known(client: Client, account: Account) -> bool:
    """An account counts as the workspace's unless Slack plainly says otherwise."""
    try:
        client.retrying(lambda: client.users_info(user=account.key))
    except SlackError as error:
        return error.code != "user_not_found"
    return True
