"""What people choose for themselves."""

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.players import read_one_player
from bot.refusal import Refusal
from bot.replies import admin
from bot.replies.model import Reply
from rating.store import people


def mute(db: Database, context: Context, text: str, *, muted: bool) -> Reply:
    if read_one_player(text, context) not in (None, context.asker):
        raise Refusal("You can only mute and unmute yourself.")
    people.set_muted(db, people.enrol(db, context.ladder, context.asker), muted)
    return admin.muted(muted, context)
