"""The Socket Mode connection.

The SDK's clients can't be handed a TLS context, reconnect without a pause, and ack only from the
thread that ran the listener. So websocket-client is used directly, and Bolt gets each payload.
"""

import json
import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import websocket
from slack_bolt import App, BoltRequest
from websocket import ABNF, WebSocket, WebSocketException, WebSocketTimeoutException

from bot.slack.client import Client, proxy_for, tls
from bot.slack.errors import SlackError, from_connection

logger = logging.getLogger(__name__)

_UNANSWERED_PINGS = 2


def connect(client: Client, app_token: str) -> tuple[WebSocket, dict[str, Any]]:
    """An open connection and Slack's `hello`, which alone proves that it works."""
    url = client.apps_connections_open(app_token=app_token)["url"] or ""
    proxy = urlsplit(proxy_for(url) or "")
    try:
        connection = websocket.create_connection(
            url,
            timeout=client.timing.ping * 3,
            sslopt={"context": tls()} if url.startswith("wss:") else None,
            http_proxy_host=proxy.hostname,
            http_proxy_port=proxy.port or 80,
            http_proxy_auth=proxy.username
            and (unquote(proxy.username), unquote(proxy.password or "")),
            http_no_proxy=None if proxy.hostname else ["*"],
            skip_utf8_validation=True,  # it is done in Python, and `json` checks the same
        )
        hello = json.loads(connection.recv())
    except (OSError, WebSocketException, ValueError) as error:
        failure = from_connection(error)
        if failure.code != "certificate":
            failure.remedy = (
                f"Slack's Web API answers, but its WebSocket does not ({failure.code[:60]}): "
                "let WebSockets through the proxy or firewall."
            )
        raise failure from error
    if hello.get("type") != "hello":
        connection.shutdown()
        raise SlackError("refused", f"{hello.get('reason')} instead of hello")
    connection.settimeout(client.timing.ping)
    return connection, hello


class Socket:
    def __init__(self, app: App, client: Client, app_token: str) -> None:
        self._app, self._client, self._app_token = app, client, app_token
        self._timing = client.timing
        self._connections: set[WebSocket] = set()
        self._held_acks = ThreadPoolExecutor(16, "acks")
        self._accepting = threading.Lock()
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._stay_connected, name="socket", daemon=True).start()

    def stop(self) -> None:
        # From here on, neither ack nor act: Slack then redelivers, or shows the typist an error.
        with self._accepting:
            self._stopping.set()
        self._held_acks.shutdown()
        for connection in self._connections.copy():
            with suppress(OSError, WebSocketException):
                connection.send_close()
                connection.abort()

    def _stay_connected(self) -> None:
        failures, is_first = -1, True
        while not self._stopping.is_set():
            retry_after, began = 0.0, time.monotonic()
            try:
                connection, hello = connect(self._client, self._app_token)
            except SlackError as error:
                logger.warning("I am not connected, and will retry. %s", error.remedy)
                retry_after = error.retry_after
            except Exception:  # without this thread, the bot would be alive and deaf
                logger.exception("I am not connected, and will retry")
            else:
                if self._stopping.is_set():
                    connection.shutdown()
                    return
                logger.info("Connected to Slack.")
                if is_first and hello.get("num_connections", 1) > 1:
                    logger.warning(
                        "This Slack app has another connection open. If that is a second Foosking, "
                        "stop it: Slack splits the reports between them."
                    )
                is_first, ending = False, threading.Event()
                threading.Thread(target=self._serve, args=(connection, ending), daemon=True).start()
                ending.wait()
                if time.monotonic() - began > self._timing.longest_retry:
                    failures = -1
            failures += 1
            self._stopping.wait(self._timing.backoff(failures, retry_after))

    def _serve(self, connection: WebSocket, ending: threading.Event) -> None:
        """After a `disconnect` it reads on, while the next connection is being opened."""
        self._connections.add(connection)
        try:
            for message in self._messages(connection):
                if message.get("type") == "disconnect":
                    ending.set()
                elif "envelope_id" in message:
                    self._dispatch(connection, message)
        except (OSError, WebSocketException) as error:
            logger.debug("The connection ended: %s", error)
        finally:
            self._connections.discard(connection)
            connection.shutdown()
            ending.set()

    def _messages(self, connection: WebSocket) -> Iterator[dict[str, Any]]:
        """Ends in silence too: a connection that a router has forgotten looks open for minutes."""
        pings = 0
        while True:
            try:
                opcode, data = connection.recv_data(control_frame=True)
            except WebSocketTimeoutException:
                if (pings := pings + 1) > _UNANSWERED_PINGS:
                    logger.warning("Slack has gone silent, so I am connecting again.")
                    return
                connection.ping()
                continue
            pings = 0
            if opcode == ABNF.OPCODE_CLOSE:
                return
            if opcode == ABNF.OPCODE_TEXT:
                yield json.loads(data)

    def _dispatch(self, connection: WebSocket, envelope: dict[str, Any]) -> None:
        deadline = time.monotonic() + self._timing.ack
        commits: list[threading.Event] = []

        def ack() -> None:
            for commit in commits:
                commit.wait(deadline - time.monotonic())
            answer = {"payload": json.loads(response.body)} if response.body else {}
            connection.send(json.dumps({"envelope_id": envelope["envelope_id"], **answer}))

        with self._accepting:
            if self._stopping.is_set():
                return
            context = {"ack_after": commits.append}
            response = self._app.dispatch(
                BoltRequest(mode="socket_mode", body=envelope["payload"], context=context)
            )
            if response.status == 200 and commits:
                self._held_acks.submit(ack)
            elif response.status == 200:
                ack()
