"""Who is in a channel, and so hears a mention there."""

import logging
import threading
import time
from typing import NamedTuple

from bot.slack.client import Client, next_cursor
from bot.slack.errors import SlackError

logger = logging.getLogger(__name__)

_FRESH_SECONDS = 10  # so that one look-up serves all the players of a ping
_PAGE = 1000


class _Listing(NamedTuple):
    members: set[str]
    at: float


class ChannelMembers:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._listings: dict[str, _Listing] = {}

    def of(self, channel: str) -> set[str]:
        """Nobody, if Slack refuses to say: it is better to be told twice than never."""
        with self._lock:
            listing = self._listings.get(channel)
            if not listing or time.monotonic() - listing.at > _FRESH_SECONDS:
                listing = _Listing(self._fetch(channel), time.monotonic())
                self._listings[channel] = listing
            return listing.members

    def _fetch(self, channel: str) -> set[str]:
        members: set[str] = set()
        cursor = None
        while True:
            try:
                page = self._client.conversations_members(
                    channel=channel, cursor=cursor, limit=_PAGE
                )
            except SlackError as error:
                if error.kind != "refused":
                    raise
                logger.warning("I can't see who is in %s. %s", channel, error.remedy)
                return set()
            members.update(page["members"])
            cursor = next_cursor(page)
            if not cursor:
                return members
