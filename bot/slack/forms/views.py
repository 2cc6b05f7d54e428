"""Answers that are not messages: the Home tab, and windows."""

import logging
from dataclasses import replace

from bot.base.context import Context
from bot.base.reply import Checklist, ColumnsForm, Reply, SettingsForm, say
from bot.replies import blockkit
from bot.replies.blockkit import Block, Stamp
from bot.slack.client import Client
from bot.slack.errors import SlackError
from bot.slack.forms import report, settings
from bot.slack.importing import columns_form
from bot.slack.origin import Origin

logger = logging.getLogger(__name__)

_BLOCKS_IN_A_VIEW = 100


def view_of(reply: Reply, origin: Origin, context: Context) -> Block | None:
    stamp = Stamp.of(context)
    if isinstance(reply.form, Checklist):
        return report.checklist_view(reply.form, origin, context)
    if isinstance(reply.form, ColumnsForm):
        return columns_form.view(reply.form, origin, context)
    if isinstance(reply.form, SettingsForm):
        return settings.view(reply.form, reply, origin, context)
    if reply.form:
        return report.view(reply.form, reply, origin, context)
    if origin.via != "home" and not origin.window:
        return None
    if reply.is_home:
        blocks = blockkit.blocks(reply, stamp)[:_BLOCKS_IN_A_VIEW]
        return {"type": "home", "blocks": blocks, "private_metadata": str(context.ladder.id)}
    return _window(reply, stamp)


def _window(reply: Reply, stamp: Stamp) -> Block:
    blocks = blockkit.blocks(reply.without_buttons(), stamp)
    return {"type": "modal", "title": blockkit.plain_text("Foosking"), "blocks": blocks}


def open_waiting_window(client: Client, origin: Origin) -> Origin:
    """A click can open a window for only 3 s, so a slow answer fills one that is already open."""
    view = _window(say("⏳ Reading the sheet…"), Stamp())
    try:
        opened = client.views_open(trigger_id=origin.trigger_id or "", view=view)
    except SlackError as error:
        logger.warning("A view was not shown. %s", error.remedy)
        return origin
    return replace(origin, window=opened["view"]["id"])


def show(client: Client, reply: Reply, origin: Origin, context: Context) -> bool:
    """Show the reply as Home or as a window. Returns False if a message has to stand in."""
    view = view_of(reply, origin, context)
    try:
        if view and view["type"] == "home":
            client.retrying(lambda: client.views_publish(user_id=origin.user, view=view))
        elif view and origin.window:
            client.retrying(lambda: client.views_update(view_id=origin.window, view=view))
        elif view and origin.trigger_id:
            client.views_open(trigger_id=origin.trigger_id, view=view)
        else:
            return False
    except SlackError as error:
        logger.warning("A view was not shown. %s", error.remedy)
        return reply.is_home
    return True
