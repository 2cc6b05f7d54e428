"""The Socket Mode connection.

The SDK's client reconnects without a pause, closes a connection before its held acks are out, and
ignores NO_PROXY. So websocket-client is used directly, and Bolt gets each payload.
"""

import json
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any
from urllib.parse import unquote, urlsplit

import websocket
from slack_bolt import App, BoltRequest
from websocket import ABNF, WebSocket, WebSocketException, WebSocketTimeoutException

from bot.slack.client import Client, proxy_for, tls
from bot.slack.contact import Contact
from bot.slack.errors import SlackError, from_connection
from bot.slack.timing import Timing

logger = logging.getLogger(__name__)

_UNANSWERED_PINGS = 3
_REMEDIES = {
    "link_disabled": "Socket Mode is off: switch it on under Socket Mode in the app's settings.",
    "too_many_websockets": "The Slack app has all its ten connections in use: stop every other "
    "copy of Foosking. Slack may count one that was killed for some hours.",
}


def probe(client: Client, app_token: str) -> None:
    """Connect and hang up at once, as Slack may hand a running bot's payloads to any connection."""
    connection = _connect(client, app_token)
    try:
        for message in _messages(connection, client.timing):  # a refusal may follow the hello
            if message.get("type") == "hello":
                _send_close(connection)
    finally:
        _send_close(connection)
        connection.shutdown()


def _connect(client: Client, app_token: str) -> WebSocket:
    answer = client.apps_connections_open(app_token=app_token)
    if "Socket Mode is not turned on" in str(answer.get("response_metadata")):  # despite `ok`
        raise SlackError("refused", "link_disabled", remedy=_REMEDIES["link_disabled"])
    url = answer["url"] or ""
    proxy = urlsplit(proxy_for(url) or "")
    credentials = None
    if proxy.username:
        credentials = unquote(proxy.username), unquote(proxy.password or "")
    try:
        connection = websocket.create_connection(
            url,
            timeout=client.timing.answer,
            sslopt={"context": tls()} if url.startswith("wss:") else None,
            http_proxy_host=proxy.hostname,
            http_proxy_port=proxy.port or 80,
            http_proxy_auth=credentials,
            http_no_proxy=None if proxy.hostname else ["*"],
            skip_utf8_validation=True,  # that check is slow, and `json` makes it too
        )
    except (OSError, WebSocketException, ValueError) as error:
        raise _blocked(error) from error
    connection.settimeout(client.timing.ping)
    return connection


def _blocked(cause: object) -> SlackError:
    failure = from_connection(cause)
    if failure.code != "certificate":
        failure.remedy = (
            f"Slack's Web API answers, but its WebSocket does not ({failure.code[:60]}): "
            "let WebSockets through the proxy or firewall."
        )
    return failure


def _send_close(connection: WebSocket) -> None:
    """Without a close frame, Slack may count the connection for hours."""
    if connection.connected:
        with suppress(OSError, WebSocketException):
            connection.send_close()


def _messages(connection: WebSocket, timing: Timing) -> Iterator[dict[str, Any]]:
    """Yield Slack's messages. Raise if Slack refuses the connection, or never says `hello`."""
    has_hello = False
    deadline = time.monotonic() + timing.answer
    with suppress(OSError, WebSocketException):
        for message in _frames(connection):
            if message.get("type") == "hello":
                has_hello = True
            reason = str(message.get("reason"))
            if message.get("type") == "disconnect" and (reason in _REMEDIES or not has_hello):
                raise SlackError("refused", reason, remedy=_REMEDIES.get(reason, ""))
            if not has_hello and time.monotonic() > deadline:
                break
            yield message
    if not has_hello:
        raise _blocked("no hello")


def _frames(connection: WebSocket) -> Iterator[dict[str, Any]]:
    """Yield each frame's JSON object, or an empty one, until the connection closes or goes silent.

    A connection that a router has forgotten looks open for minutes, so silence is met with pings.
    """
    pings = 0
    while True:
        try:
            opcode, data = connection.recv_data(control_frame=True)
        except WebSocketTimeoutException:
            if not connection.connected:  # our close frame got no answer
                return
            pings += 1
            if pings > _UNANSWERED_PINGS:
                logger.warning("Slack has gone silent, so I am ending the connection.")
                return
            connection.ping()
            continue
        if opcode == ABNF.OPCODE_CLOSE:
            yield {"type": "closed"}
            return
        pings = 0
        message = None
        with suppress(ValueError):
            message = json.loads(data)
        yield message if isinstance(message, dict) else {}


class Socket:
    def __init__(
        self,
        app: App,
        client: Client,
        app_token: str,
        contact: Contact,
        on_count: Callable[[bool], object],
    ) -> None:
        """`on_count` hears whether the app has a connection that is not ours, if that is sure."""
        self._on_count = on_count
        self._contact = contact
        self._app = app
        self._client = client
        self._app_token = app_token
        self._timing = client.timing
        self._open: dict[WebSocket, list[Future[None]]] = {}  # with the acks that each holds
        self._last_heard: dict[WebSocket, float] = {}  # those that Slack may count, oldest first
        self._was_cut = False  # since the last hello, a connection ended without a word from Slack
        self._held_acks = ThreadPoolExecutor(16, "acks")
        self._accepting = Lock()
        self._stopping = Event()

    def start(self) -> None:
        Thread(target=self._stay_connected, name="socket", daemon=True).start()

    def stop(self) -> None:
        # From here on, neither ack nor act: Slack then redelivers, or shows the typist an error.
        with self._accepting:
            self._stopping.set()
        self._held_acks.shutdown()
        for connection in self._open.copy():
            self._close(connection)

    def _stay_connected(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            retry_after = 0.0
            began = time.monotonic()
            ours = 1 + self._still_counted(began)
            try:
                connection = _connect(self._client, self._app_token)
            except SlackError as error:
                logger.warning("I am not connected, and will retry. %s", error.remedy)
                retry_after = error.retry_after
            except Exception:  # without this thread, the bot would be alive and deaf
                logger.exception("I am not connected, and will retry")
            else:
                self._use_until_it_ends(connection, ours)
                has_lasted = time.monotonic() - began > self._timing.longest_retry
                if has_lasted:
                    failures = 0
            self._stopping.wait(self._timing.backoff(failures, retry_after))
            failures += 1

    def _still_counted(self, now: float) -> int:
        """Count our earlier connections that Slack may still take for open."""
        since = now - self._timing.counted
        return sum(heard > since for heard in self._last_heard.copy().values())

    def _use_until_it_ends(self, connection: WebSocket, ours: int) -> None:
        ending = Event()
        self._open[connection] = []
        self._last_heard[connection] = time.monotonic()  # it may be cut before its hello
        if self._stopping.is_set():
            self._close(connection)
        Thread(target=self._serve, args=(connection, ours, ending), daemon=True).start()
        ending.wait()

    def _serve(self, connection: WebSocket, ours: int, ending: Event) -> None:
        """Act on a connection's messages, even after a `disconnect`, until the next takes over."""
        try:
            for message in _messages(connection, self._timing):
                self._last_heard[connection] = time.monotonic()
                match message:
                    case {"type": "hello"}:
                        self._take_over(connection, message.get("num_connections", 1), ours)
                    case {"type": "disconnect"}:
                        ending.set()
                    case {"type": "closed"}:
                        self._last_heard.pop(connection, None)
                    case {"envelope_id": _, "payload": dict()}:
                        self._dispatch(connection, message)
        except SlackError as error:
            if not self._stopping.is_set():
                logger.warning("I am not connected, and will retry. %s", error.remedy)
        except Exception:
            logger.exception("I am not connected, and will retry")
        finally:
            self._contact.note_end(connection)
            if connection in self._last_heard and not ending.is_set():
                self._was_cut = True
            ending.set()
            self._close(connection)
            connection.shutdown()

    def _take_over(self, connection: WebSocket, counted: int, ours: int) -> None:
        logger.info("Connected to Slack.")
        self._contact.note_hello(connection)
        if self._was_cut and ours > 1 and counted > 1:
            logger.warning(
                "Slack counts %d connections, just after mine was cut. It may go on delivering to "
                "that one for a while, so a click or a command may have to be repeated.",
                counted,
            )
        elif counted > ours:
            logger.warning(
                "This Slack app has another connection open. If that is a second Foosking, "
                "stop it: Slack splits the reports between them."
            )
            self._on_count(True)
        elif counted <= len(self._open):  # or else it may be another's, taken for one that we lost
            self._on_count(False)
        self._was_cut = False
        for forgotten in list(self._last_heard)[:-counted]:
            self._last_heard.pop(forgotten, None)
        for old in self._open.keys() - {connection}:
            Thread(target=self._close, args=(old,), daemon=True).start()

    def _close(self, connection: WebSocket) -> None:
        """Close a connection once it holds no ack. Until then it takes what Slack sends it."""
        while connection in self._open:
            wait(self._open.get(connection, []))
            with self._accepting:
                if all(ack.done() for ack in self._open.get(connection, [])):
                    _send_close(connection)
                    self._open.pop(connection, None)

    def _dispatch(self, connection: WebSocket, envelope: dict[str, Any]) -> None:
        deadline = time.monotonic() + self._timing.ack
        commits: list[Event] = []

        def ack() -> None:
            for commit in commits:
                commit.wait(deadline - time.monotonic())
            answer = {"payload": json.loads(response.body)} if response.body else {}
            with suppress(OSError, WebSocketException):  # the reader finds the connection gone
                connection.send(json.dumps({"envelope_id": envelope["envelope_id"], **answer}))

        with self._accepting:
            if self._stopping.is_set() or connection not in self._open:
                return
            context = {"ack_after": commits.append}
            response = self._app.dispatch(
                BoltRequest(mode="socket_mode", body=envelope["payload"], context=context)
            )
            if response.status == 200 and commits:
                held = [other for other in self._open[connection] if not other.done()]
                self._open[connection] = [*held, self._held_acks.submit(ack)]
            elif response.status == 200:
                ack()
