"""The Socket Mode connection."""

import logging
import time
from typing import Any

from slack_bolt import App

# The default client spins for a minute when its connection is cut. This one is back at once.
from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.websocket_client import SocketModeClient

from bot.slack.client import SlackTrouble, calling_slack

logger = logging.getLogger(__name__)

PING_SECONDS = 3
_SILENCE_SECONDS = 3 * PING_SECONDS


class Socket(SocketModeHandler):
    def __init__(self, app: App, app_token: str) -> None:
        super().__init__(app, app_token, ping_interval=PING_SECONDS)
        self._accepting = True
        self._heard_at = time.time()
        self.client.message_listeners.append(self._on_message)

    def open(self) -> None:
        with calling_slack():
            self.client.connect()

    def handle(self, client: SocketModeClient, req: SocketModeRequest) -> None:  # type: ignore[override]
        # Once stopping, neither ack nor act: Slack then redelivers, or shows the typist an error.
        if self._accepting:
            super().handle(client, req)

    def stop(self) -> None:
        self._accepting = False
        time.sleep(0.1)  # for the acks of what was just accepted to leave
        self.client.close()

    def replace_if_silent(self) -> None:
        """A connection that a router has forgotten looks open for many minutes."""
        session = self.client.current_session
        last_heard = max(self._heard_at, session.last_pong_tm if session else 0)
        if self._accepting and time.time() - last_heard > _SILENCE_SECONDS:
            logger.warning("Slack has gone silent, so I am connecting again.")
            self._heard_at = time.time()
            try:
                with calling_slack():
                    self.client.connect_to_new_endpoint(force=True)
            except SlackTrouble as trouble:
                logger.warning("%s", trouble.remedy)

    def _on_message(self, _client: object, message: dict[str, Any], _raw: str | None) -> None:
        self._heard_at = time.time()
        if message.get("type") == "hello":
            logger.info("Connected to Slack.")
            if message.get("num_connections", 1) > 1:
                logger.warning(
                    "This Slack app has another connection open. If that is a second Foosking, "
                    "stop it: Slack splits the reports between them."
                )
