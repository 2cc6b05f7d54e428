"""Calls to Slack, with every way that they fail turned into one `SlackTrouble`."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException
from threading import Event
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from slack_bolt.error import BoltError
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackRequestError

from bot.settings import Settings

T = TypeVar("T")

_TIMEOUT_SECONDS = 15
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 30

_BAD_TOKEN = "Slack no longer accepts my token: run `foosking setup` with a new one."
_REMEDIES = {
    "not_in_channel": "Invite me there with /invite @Foosking.",
    "channel_not_found": "Invite me there with /invite @Foosking, and check FOOSKING_CHANNEL.",
    "is_archived": "That channel is archived: unarchive it.",
    "missing_scope": "The Slack app lacks a scope: `foosking doctor` names it.",
    **dict.fromkeys(
        ("invalid_auth", "token_revoked", "account_inactive", "not_authed"), _BAD_TOKEN
    ),
}
_PASSING = "ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"


class SlackTrouble(Exception):
    def __init__(self, code: str, *, passing: bool, retry_after: float = 1) -> None:
        super().__init__(code)
        self.code = code
        self.passing = passing  # waiting will mend it; otherwise it takes a person
        self.retry_after = retry_after

    @property
    def remedy(self) -> str:
        if self.passing:
            return "Slack is busy or out of reach."
        return _REMEDIES.get(self.code, f"Slack answered {self.code}.")

    @property
    def advice(self) -> str:
        """For whoever is starting the bot."""
        return f"I can't reach Slack ({self.code}): check the network and SLACK_API_URL."


def header(headers: Mapping[str, Any], wanted: str) -> Any:
    """By its name in lower case, or None. The SDK keeps whatever case was sent."""
    return {name.lower(): value for name, value in headers.items()}.get(wanted)


def _trouble(status: int, code: str, headers: Mapping[str, Any]) -> SlackTrouble:
    if status == 429:
        wait = str(header(headers, "retry-after"))
        return SlackTrouble(
            "ratelimited", passing=True, retry_after=int(wait) if wait.isdecimal() else 1
        )
    if status >= 500:
        return SlackTrouble(f"HTTP {status}", passing=True)
    return SlackTrouble(code[:80], passing=code in _PASSING)


@contextmanager
def calling_slack() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        response = error.response
        raise _trouble(
            response.status_code, str(response.get("error")), response.headers
        ) from error
    except (OSError, HTTPException, SlackRequestError, BoltError) as error:
        raise SlackTrouble(type(error).__name__, passing=True) from error


def patiently(call: Callable[[], T], stopping: Event | None = None) -> T:
    """Call Slack, and wait out a rate limit or a hiccup, a couple of times."""
    for _ in range(_ATTEMPTS - 1):
        try:
            with calling_slack():
                return call()
        except SlackTrouble as trouble:
            is_brief = trouble.passing and trouble.retry_after <= _LONGEST_WAIT_SECONDS
            if not is_brief or (stopping or Event()).wait(trouble.retry_after):
                raise
    with calling_slack():
        return call()


@cache
def _tls() -> ssl.SSLContext:
    """Shared, because each new context reads every trusted certificate again."""
    return ssl.create_default_context()


def _connection(url: str) -> dict[str, Any]:
    # No retry handlers: the SDK's default sends a post again, unasked, when a connection drops.
    tls = _tls() if url.startswith("https:") else None
    return {"ssl": tls, "timeout": _TIMEOUT_SECONDS, "retry_handlers": []}


def _honour_no_proxy(client: WebClient | WebhookClient, url: str) -> None:
    if client.proxy and proxy_bypass(urlsplit(url).netloc):
        client.proxy = None


def web_client(settings: Settings) -> WebClient:
    client = WebClient(settings.bot_token, settings.api_url, **_connection(settings.api_url))
    _honour_no_proxy(client, settings.api_url)
    return client


def respond(response_url: str, body: dict[str, Any]) -> None:
    client = WebhookClient(response_url, **_connection(response_url))
    _honour_no_proxy(client, response_url)
    with calling_slack():
        response = client.send_dict(body)
    if response.status_code != 200:
        raise _trouble(response.status_code, response.body, response.headers)


def post(
    client: WebClient, channel: str, message: dict[str, Any], thread: str | None = None
) -> str:
    """Post a message, and return its `ts`."""
    with calling_slack():
        posted = client.chat_postMessage(
            channel=channel, thread_ts=thread, unfurl_links=False, unfurl_media=False, **message
        )
    return str(posted["ts"])
