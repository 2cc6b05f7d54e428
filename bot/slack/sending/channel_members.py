"""Who is in a channel, and so hears a mention there."""

import logging
import threading
import time
from functools import partial
from typing import NamedTuple

from bot.slack.client import Client, all_members
from bot.slack.errors import SlackError

logger = logging.getLogger(__name__)

_FRESH_SECONDS = 10  # so that one look-up serves all the players of a ping
_PAGE_SIZE = 1000


class _Listing(NamedTuple):
    members: set[str]
    at: float


class ChannelMembers:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._listings: dict[str, _Listing] = {}

    def of(self, channel: str) -> set[str]:
        with self._lock:
            listing = self._listings.get(channel)
            if not listing or time.monotonic() - listing.at > _FRESH_SECONDS:
                listing = _Listing(members_of(self._client, channel), time.monotonic())
                self._listings[channel] = listing
            return listing.members


def members_of(client: Client, channel: str) -> set[str]:
    """If Slack refuses to say, nobody counts as a member: being told twice beats never."""
    fetch_page = partial(client.conversations_members, channel=channel, limit=_PAGE_SIZE)
    try:
        return set(all_members(lambda cursor: fetch_page(cursor=cursor)))
    except SlackError as error:
        if error.kind != "refused":
            raise
        logger.warning("I can't see who is in %s. %s", channel, error.remedy)
        return set()
