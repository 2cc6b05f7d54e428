"""Having Slack check our layouts, without posting them."""

import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from bot.app import dispatch
from bot.app.installation import open_installation
from bot.app.routing import route
from bot.base.members import Directory, Member
from bot.base.settings import Settings
from bot.replies import blockkit
from bot.slack.client import Client
from bot.slack.errors import SlackError
from bot.slack.forms import views
from bot.slack.origin import Origin

# Between them, their replies use every kind of block and element that the bot has.
_SAMPLES = (
    "match me guest:Ann vs guest:Bo 10-7",
    "match guest:Sam vs guest:Bo 10-1",
    "match me vs guest:Bo 5-5",
    "board",
    "why 1",
    "week",
    "link choose",
    "form edit 1",
    "settings form",
    "home",
    "rematch 1",
    "undo 1",
    "cup new Sample pairs",
)
_INVALID = "invalid_blocks", "invalid_blocks_format", "invalid_message", "invalid_view"


def check(client: Client, settings: Settings) -> tuple[bool | None, str]:
    """Return whether Slack accepts our layouts (None if it would not say), and a sentence."""
    for line, layout in _layouts(settings):
        try:
            client.retrying(partial(client.blocks_validate, **layout))
        except SlackError as error:
            if error.code not in _INVALID:
                return None, f"The message layouts were not checked ({error.code})."
            return False, f"Slack rejects the layout of `{line}` ({error.code}): upgrade Foosking."
    return True, "Slack accepts the message layouts."


def _layouts(settings: Settings) -> list[tuple[str, dict[str, Any]]]:
    member = Member("USAMPLE", "Sam", is_admin=True, is_known=True)
    layouts = []
    with (
        tempfile.TemporaryDirectory(prefix="foosking-") as folder,
        open_installation(replace(settings, database=Path(folder) / "sample.db")) as installation,
    ):
        for line in _SAMPLES:
            request = dispatch.Request(route(line))
            directory = Directory([member])
            outcome = dispatch.run(
                installation, request, member, directory, partial(datetime.now, UTC)
            )
            assert outcome and outcome.context and not outcome.failed, line
            for reply in outcome.replies:
                origin = Origin("home" if reply.is_home else "command", member.id)
                view = views.view_of(reply, origin, outcome.context)
                blocks = blockkit.blocks(reply, blockkit.Stamp())
                layout: dict[str, Any] = {"view": view} if view else {"blocks": blocks}
                layouts.append((line, layout))
    return layouts
