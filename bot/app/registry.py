"""Every command: the features' lists, and the engine's own. A test holds the manual to it."""

from functools import partial

from sqlite_utils import Database

from bot.admin.commands import (
    ADMIN,
    OWNING,
    PREFERENCE_SAYINGS,
    PREFERENCES,
)
from bot.app import answers, help
from bot.base.command import Command, Topic
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Reply, say
from bot.cups.commands import CUPS, ORGANISING
from bot.importing.commands import LIST_GUESTS, MOVING_IN
from bot.ladder.commands import LADDER, PLAYER_SAYINGS, PLAYERS
from bot.matches.commands import REPORTING
from bot.parsing.markup import readable
from bot.play.commands import PLAY
from bot.replies import text

_PEOPLE = Topic("players", "Players", [*PLAYERS, *PREFERENCES], PLAYER_SAYINGS | PREFERENCE_SAYINGS)
TOPICS = REPORTING, PLAY, CUPS, ORGANISING, LADDER, _PEOPLE, ADMIN, OWNING, MOVING_IN
_OWN = (
    Command("help", partial(help.help_with, TOPICS), {"play": "a topic, a command, or `all`"}),
    Command("cup help", lambda _, context, __: help.on_topics([CUPS, ORGANISING], context)),
    Command("help join", lambda _, context, __: help.how_to_join(context)),
    Command("decline", answers.decline, access="change"),
    Command("thanks", lambda *_: say("You're welcome. ⚽"), shareable=False),
)
COMMANDS = {command.name: command for topic in TOPICS for command in topic.commands}
COMMANDS |= {command.name: command for command in _OWN}
COMMANDS["confirm"] = Command(
    "confirm", partial(answers.confirm, COMMANDS), access="change", records=True
)
# Alone, these words look rather than change.
WITHOUT_ARGUMENTS = {"match": COMMANDS["form"], "link": LIST_GUESTS}


SAYINGS = {line: said for topic in TOPICS for line, said in topic.sayings.items()} | {
    "help": """what I can do | help | hi | hello | hey there | what can you do | commands |
        how does this work | how do I use you | who are you | hej | hvad kan du""",
    "help join": """how to get started | how do I join | sign me up for the ladder |
        can I take part | register me | I'm new | add me to the board | hvordan kommer jeg med""",
    "thanks": "thanks | thank you | thanks a lot | thx | cheers | good bot | nice | tusind tak",
}


def _unknown(db: Database, context: Context, _: str) -> Reply:
    raise Refusal("I don't know that command.")


def _edited(db: Database, context: Context, _: str) -> Reply:
    raise Refusal(
        "I don't act on an edited message, as it may have counted already. Send a new one.",
        instead="edit 12 @a vs @b 10-8",
    )


def _expired(db: Database, context: Context, line: str) -> Reply:
    instead = "match" if line.startswith("form") else readable(line, context.directory)
    return say(f"That button has expired. Type {text.code(context, instead)} instead.")


EXPIRED = Command("", _expired, shareable=False)
EDITED = Command("", _edited, shareable=False)
UNKNOWN = Command("", _unknown, shareable=False)
