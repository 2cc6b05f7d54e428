"""Calls to Slack's Web API. Each raises `SlackError`, and none is sent twice unasked."""

import math
import ssl
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from slack_sdk import WebClient, WebhookClient
from slack_sdk.proxy_env_variable_loader import load_http_proxy_from_env
from slack_sdk.web import SlackResponse

from bot.base.reply import File
from bot.base.settings import Settings
from bot.replies.blockkit import Message
from bot.replies.text import escape
from bot.slack.errors import FILE_HOST, THREAD_CODES, SlackError, from_response, translated
from bot.slack.timing import Timing

T = TypeVar("T")

NO_PREVIEWS: Message = {"unfurl_links": False, "unfurl_media": False}  # or Slack would fetch links
_ATTEMPTS = 3


@cache
def tls() -> ssl.SSLContext:
    """All connections share one context, as each new one reads every trusted certificate again."""
    return ssl.create_default_context()


def proxy_for(url: str) -> str | None:
    """The proxy that the environment names for this address. The SDK would ignore NO_PROXY."""
    proxy = load_http_proxy_from_env()
    if not proxy or proxy_bypass(urlsplit(url).netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class Client(WebClient):
    def __init__(self, settings: Settings, timing: Timing) -> None:
        super().__init__(settings.bot_token, settings.api_url)
        self.timing = timing
        self.last_post_sent_at = -math.inf  # counting only the posts that Slack took
        self._closes_at = math.inf
        self._set_up(self, settings.api_url)

    def _set_up(self, client: WebClient | WebhookClient, url: str) -> None:
        client.ssl = tls() if url.startswith("https:") else None
        client.proxy = proxy_for(url)
        client.timeout = self.timing.answer  # type: ignore[assignment]
        client.retry_handlers = []  # the SDK's own send a post again when a connection drops

    def wind_down(self) -> None:
        """Refuse new calls after a while, so that a Slack that hangs can't hold up a stop."""
        self._closes_at = time.monotonic() + self.timing.stop

    def is_open(self, in_seconds: float = 0) -> bool:
        return time.monotonic() + in_seconds < self._closes_at

    def _check_open(self) -> None:
        if not self.is_open():
            raise SlackError("unreachable", "stopping")

    def api_call(self, api_method: str, **arguments: Any) -> SlackResponse:
        self._check_open()
        with translated():
            return super().api_call(api_method, **arguments)

    def retrying(self, call: Callable[[], T]) -> T:
        """Try a call a few times, with short pauses, as long as Slack has surely not acted."""
        for failures in range(1, _ATTEMPTS):
            try:
                return call()
            except SlackError as error:
                wait = self.timing.backoff(failures, error.retry_after)
                is_brief = wait <= self.timing.stop and self.is_open(wait)
                if error.kind in ("refused", "unanswered") or not is_brief:
                    raise
                time.sleep(wait)
        return call()

    def respond(self, response_url: str, body: Message) -> None:
        self._check_open()
        webhook = WebhookClient(response_url)
        self._set_up(webhook, response_url)
        with translated():
            response = webhook.send_dict(body)
        if response.status_code != 200:
            raise from_response(response.status_code, response.body, response.headers)

    def post(self, channel: str, message: Message, thread: str | None = None) -> str:
        """Post a message, and return its `ts`."""
        sent_at = time.monotonic()
        send = partial(self.chat_postMessage, channel=channel, **NO_PREVIEWS, **message)
        posted = _in_thread_or_channel(send, thread)
        self.last_post_sent_at = max(self.last_post_sent_at, sent_at)
        return str(posted["ts"])

    def upload(self, channel: str, file: File, comment: str, thread: str | None = None) -> None:
        send = partial(
            self.files_upload_v2,
            channel=channel,
            file=file.content(),
            filename=file.name,
            title=escape(file.title),
            initial_comment=comment,
        )
        _in_thread_or_channel(send, thread)

    def _upload_file(self, *, url: str, **arguments: Any) -> Any:
        """The SDK sends a file's bytes here. A failure shares nothing, so a retry is safe."""
        try:
            with translated():
                answer = super()._upload_file(url=url, **arguments)
            if answer.status != 200:
                raise SlackError("busy", f"HTTP {answer.status}")
            return answer
        except SlackError as error:
            advice = f"A proxy or firewall must let that host through ({error.code})."
            if error.code == "certificate":
                advice = error.remedy
            remedy = f"Files don't get through to {urlsplit(url).hostname}. {advice}"
            raise SlackError("busy", FILE_HOST, remedy=remedy) from error


def next_cursor(page: SlackResponse) -> str | None:
    """The cursor is None after a list's last page."""
    return (page["response_metadata"] or {}).get("next_cursor") or None


def all_members(fetch_page: Callable[[str | None], SlackResponse]) -> Iterator[Any]:
    """Page through a list of members. The SDK's own paging would bypass `Client.api_call`."""
    page = fetch_page(None)
    yield from page["members"]
    while cursor := next_cursor(page):
        page = fetch_page(cursor)
        yield from page["members"]


def _in_thread_or_channel(send: Callable[..., T], thread: str | None) -> T:
    """A reply that its thread refuses goes to the channel."""
    try:
        return send(thread_ts=thread)
    except SlackError as error:
        if not thread or error.code not in THREAD_CODES:
            raise
        return send(thread_ts=None)
