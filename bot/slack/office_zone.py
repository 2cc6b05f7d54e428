"""A ladder that was given no time zone takes that of the people in its channel."""

import logging
from collections import Counter
from functools import partial
from zoneinfo import ZoneInfo

from bot.slack.checks import Workspace
from bot.slack.client import Client
from bot.slack.directory import as_member
from bot.slack.errors import SlackError
from bot.slack.sending.channel_members import members_of
from rating.calendar import zone_named

logger = logging.getLogger(__name__)

_PEOPLE_ASKED = 30  # one call each, while the bot starts


def most_common(client: Client, workspace: Workspace, channel: str) -> ZoneInfo | None:
    votes: Counter[ZoneInfo] = Counter()
    try:
        ids = client.retrying(partial(members_of, client, channel))
        for id_ in sorted(ids)[:_PEOPLE_ASKED]:
            user = client.retrying(partial(client.users_info, user=id_))["user"]
            member = as_member(user, workspace)
            zone = zone_named(user.get("tz") or "")
            if zone and member.can_play and not member.is_outsider:
                votes[zone] += 1
    except SlackError as error:
        logger.warning("Slack did not give everyone's time zone: %s", error.code)
    return max(votes, key=votes.__getitem__, default=None)
