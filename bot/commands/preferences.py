"""What people choose for themselves, or an admin for them."""

from sqlite_utils import Database

from bot.commands.guards import check_is_admin
from bot.context import Context
from bot.parsing.markup import typed_player
from bot.parsing.players import read_one_player
from bot.refusal import Refusal
from bot.replies import admin
from bot.replies.model import Post, Reply, Result
from rating.match import Player
from rating.service import queries
from rating.standings import place_of
from rating.store import absences, people


def mute(db: Database, context: Context, text: str, *, muted: bool) -> Reply:
    if read_one_player(text, context) not in (None, context.asker):
        raise Refusal("You can only mute and unmute yourself.")
    people.set_muted(db, people.enrol(db, context.ladder, context.asker), muted)
    return admin.muted(muted, context)


def retire(db: Database, context: Context, text: str) -> Result:
    player = _self_or_by_admin(context, text)
    if not place_of(player, queries.board(db, context.ladder, context.now)):
        raise Refusal(f"{player.name} is not on the board.")
    absences.begin(db, context.ladder, player, "retired", context.now)
    return Post(admin.retired(player, f"back {typed_player(player)}", context))


def back(db: Database, context: Context, text: str) -> Result:
    player = _self_or_by_admin(context, text)
    was_listed = place_of(player, queries.board(db, context.ladder, context.now))
    absences.end(db, context.ladder, player)
    if was_listed or not place_of(player, queries.board(db, context.ladder, context.now)):
        raise Refusal(f"{player.name} has not retired.")
    return Post(admin.back(player, f"retire {typed_player(player)}"))


def _self_or_by_admin(context: Context, text: str) -> Player:
    player = read_one_player(text, context) or context.asker
    if player != context.asker:
        check_is_admin(context)
    return player
