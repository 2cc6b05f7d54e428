"""Are the tokens, the scopes and the channel right? Each fault is a sentence with its remedy."""

from dataclasses import dataclass

from bot.base.settings import SettingError, Settings
from bot.slack import manifest, socket
from bot.slack.client import Client
from bot.slack.errors import TOKEN_CODES, SlackError, header

# Without these no match can be reported. Without any other, only one feature is lost.
ESSENTIAL_SCOPES = frozenset({"commands", "chat:write", "users:read"})
_BLIND_INVITATION = "That takes a missing scope. If I am not in it, type /invite @Foosking there."


@dataclass(frozen=True)
class Workspace:
    name: str
    team_id: str
    enterprise_id: str | None
    bot_user_id: str
    missing_scopes: frozenset[str] | None  # None if Slack did not say

    def is_foreign(self, team_id: str | None, enterprise_id: str | None) -> bool:
        """A team is foreign unless it is this workspace, or in the same enterprise."""
        same_enterprise = enterprise_id is not None and enterprise_id == self.enterprise_id
        return team_id not in (None, self.team_id, self.enterprise_id) and not same_enterprise


def identify(client: Client) -> Workspace:
    try:
        auth = client.auth_test()
    except SlackError as error:
        if error.code not in TOKEN_CODES:
            raise
        raise SettingError(
            f"Slack refused SLACK_BOT_TOKEN ({error.code}): copy the Bot User OAuth Token from "
            "the app's OAuth & Permissions page."
        ) from error
    granted = header(auth.headers, "x-oauth-scopes")
    missing = manifest.scopes() - {scope.strip() for scope in (granted or "").split(",")}
    return Workspace(
        name=auth.get("team", ""),
        team_id=auth["team_id"],
        enterprise_id=auth.get("enterprise_id"),
        bot_user_id=auth["user_id"],
        missing_scopes=None if granted is None else frozenset(missing),
    )


def check_app_token(client: Client, settings: Settings) -> None:
    try:
        client.apps_connections_open(app_token=settings.app_token)
    except SlackError as error:
        if error.code == "ratelimited":  # Slack knew the token, then
            return
        if error.code not in (*TOKEN_CODES, "missing_scope"):
            raise
        raise SettingError(
            f"Slack refused SLACK_APP_TOKEN ({error.code}): make an App-Level Token with the "
            "scope connections:write on the app's Basic Information page."
        ) from error


def check_socket(client: Client, settings: Settings) -> None:
    check_app_token(client, settings)
    socket.probe(client, settings.app_token)


def scope_fault(workspace: Workspace) -> str | None:
    if not workspace.missing_scopes:
        return None
    return (
        f"SLACK_BOT_TOKEN lacks {', '.join(sorted(workspace.missing_scopes))}. On the app's "
        "OAuth & Permissions page, accept any prompt to update, add any scope that is not listed, "
        "and click Reinstall to Workspace. If the token changes, give it to `foosking setup`."
    )


def channel_fault(client: Client, channel: str) -> str | None:
    try:
        info = client.conversations_info(channel=channel)["channel"]
    except SlackError as error:
        remedy = _BLIND_INVITATION if error.code == "missing_scope" else error.remedy
        return f"I can't check the channel {channel}. {remedy}"
    label = f"#{info.get('name', channel)} ({channel})"
    if info.get("is_archived"):
        return f"The channel {label} is archived: unarchive it."
    if not info.get("is_member"):
        return f"I am not in the channel {label}: type /invite @Foosking there."
    return None
