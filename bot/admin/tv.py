"""Handing out the link to a ladder's web page."""

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.command import check_is_of_the_workspace
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply, say
from bot.replies import text
from bot.store import screens


def tv(db: Database, context: Context, words: str, *, reset: bool = False) -> Reply:
    check_is_of_the_workspace(context, "have the link")
    if words:
        raise Refusal("After “tv” comes reset, or nothing.", instead="tv")
    if not context.settings.web:
        return say(
            "The page for a screen is off. Whoever hosts me turns it on by setting `FOOSKING_WEB` "
            "to a free address such as `0.0.0.0:8080`, and restarting me. To try it without Slack, "
            "run `foosking web`."
        )
    link = context.settings.page_link(screens.secret_of(db, context.ladder, anew=reset))
    opening = "The old link is dead. Open this one" if reset else "Open this"
    who = f"Anyone who has it can look. An admin replaces it with {text.code(context, 'tv reset')}."
    line = f"📺 {opening} on the screen by the table:\n<{mrkdwn.encode(link)}>"
    return Reply("The link for the screen by the table", [line, Note(who)])
