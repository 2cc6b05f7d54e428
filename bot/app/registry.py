"""Every command: the features' lists, and the engine's own. A test holds the manual to it."""

from functools import partial

from sqlite_utils import Database

from bot.admin.commands import ADMIN, LIST_GUESTS, PREFERENCES
from bot.app import help
from bot.base.command import Command, Topic
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Reply, say
from bot.cups.commands import CUPS, ORGANISING
from bot.ladder.commands import LADDER, PLAYERS
from bot.matches.commands import REPORTING
from bot.play.commands import PLAY

_PEOPLE = Topic("players", "Players", [*PLAYERS, *PREFERENCES])
TOPICS = REPORTING, PLAY, CUPS, ORGANISING, LADDER, _PEOPLE, ADMIN
_OWN = (
    Command("help", partial(help.help_with, TOPICS), {"play": "a topic, a command, or `all`"}),
    Command("cup help", lambda _, context, __: help.on_topics([CUPS, ORGANISING], context)),
    Command("help join", lambda _, context, __: help.how_to_join(context)),
    Command("thanks", lambda *_: say("You're welcome. ⚽"), shareable=False),
)
COMMANDS = {c.name: c for c in (*(c for topic in TOPICS for c in topic.commands), *_OWN)}
# Alone, these words look rather than change.
WITHOUT_ARGUMENTS = {"match": COMMANDS["form"], "link": LIST_GUESTS}


def _edited(db: Database, context: Context, _: str) -> Reply:
    raise Refusal(
        "I don't act on an edited message, as it may have counted already. Send a new one.",
        instead="edit 12 @a vs @b 10-8",
    )


EDITED = Command("", _edited, shareable=False)
UNKNOWN = Command("", partial(help.unknown, TOPICS), shareable=False)
