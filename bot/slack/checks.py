"""Are the tokens, the scopes and the channel right? Each fault is a sentence with its remedy."""

from dataclasses import dataclass

from slack_sdk import WebClient

from bot.settings import SettingError, Settings
from bot.slack import manifest
from bot.slack.client import SlackTrouble, calling_slack, header

# Without these no match can be reported. Without any other, only one feature is lost.
ESSENTIAL_SCOPES = frozenset({"commands", "chat:write", "users:read"})


@dataclass(frozen=True)
class Workspace:
    name: str
    team_id: str
    enterprise_id: str | None
    bot_user_id: str
    missing_scopes: frozenset[str]

    def is_foreign(self, team_id: str | None, enterprise_id: str | None) -> bool:
        """Whether someone of this team belongs to another organisation."""
        same_enterprise = enterprise_id is not None and enterprise_id == self.enterprise_id
        return team_id not in (None, self.team_id, self.enterprise_id) and not same_enterprise


def identify(client: WebClient) -> Workspace:
    try:
        with calling_slack():
            auth = client.auth_test()
    except SlackTrouble as trouble:
        if trouble.passing:
            raise
        raise SettingError(
            f"Slack refused SLACK_BOT_TOKEN ({trouble.code}): copy the Bot User OAuth Token from "
            "the app's OAuth & Permissions page."
        ) from trouble
    granted = header(auth.headers, "x-oauth-scopes")
    missing = (
        set() if granted is None else manifest.scopes() - {s.strip() for s in granted.split(",")}
    )
    return Workspace(
        name=auth.get("team", ""),
        team_id=auth["team_id"],
        enterprise_id=auth.get("enterprise_id"),
        bot_user_id=auth["user_id"],
        missing_scopes=frozenset(missing),
    )


def check_app_token(client: WebClient, settings: Settings) -> None:
    try:
        with calling_slack():
            client.apps_connections_open(app_token=settings.app_token)
    except SlackTrouble as trouble:
        if trouble.code == "ratelimited":  # Slack knew the token, then
            return
        if trouble.passing:
            raise
        raise SettingError(
            f"Slack refused SLACK_APP_TOKEN ({trouble.code}): make an App-Level Token with the "
            "scope connections:write on the app's Basic Information page."
        ) from trouble


def scope_fault(workspace: Workspace) -> str | None:
    if not workspace.missing_scopes:
        return None
    return (
        f"SLACK_BOT_TOKEN lacks {', '.join(sorted(workspace.missing_scopes))}: add that under the "
        "app's OAuth & Permissions, then reinstall the app."
    )


def channel_fault(client: WebClient, channel: str) -> str | None:
    try:
        with calling_slack():
            info = client.conversations_info(channel=channel)["channel"]
    except SlackTrouble as trouble:
        return f"I can't check the channel {channel}. {trouble.remedy}"
    label = f"#{info.get('name', channel)} ({channel})"
    if info.get("is_archived"):
        return f"The channel {label} is archived: unarchive it."
    if not info.get("is_member"):
        return f"I am not in the channel {label}: type /invite @Foosking there."
    return None
