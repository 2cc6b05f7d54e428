"""Naming admins, and letting them step down."""

from dataclasses import replace
from typing import NamedTuple

from sqlite_utils import Database

from bot.admin.preferences import typed_for
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.players import read_players
from bot.replies import text
from bot.store import admins
from rating.match import Player


class Alteration(NamedTuple):
    """A change to the settings that has been made, to be announced."""

    action: str  # follows the name of who did it
    undo: str  # the setting and its old value, as they are typed
    remark: str = ""


def add(db: Database, context: Context, words: str) -> Alteration:
    players = _read_accounts(words, context, "admin add")
    for player in players:
        member = context.directory.member(player.key)
        if not member or not member.may_be_admin:
            raise Refusal(f"{player.name} is not an active member of this workspace.")
        if player in admins.added(db):
            raise Refusal(f"{player.name} is an admin already.")
        admins.add(db, context.ladder, player)
    role = "admins" if len(players) > 1 else "an admin"
    return Alteration(f"made {text.names(players)} {role}", typed_for("admin remove", players))


def remove(db: Database, context: Context, words: str) -> Alteration:
    players = _read_accounts(words, context, "admin remove")
    for player in players:
        if player not in admins.added(db):
            raise Refusal(_other_role(player, context) or f"{player.name} is not an admin.")
        admins.remove(db, context.ladder, player)
    other_roles = [role for player in players if (role := _other_role(player, context))]
    now_named = replace(context, named_admins=admins.named(db, context.settings))
    remaining = [player for player in now_named.every_admin() if player not in players]
    if not remaining and not other_roles:
        raise Refusal("That would leave no admin. Add the next one first.")
    return Alteration(
        f"took {text.names(players)} off the list of admins",
        typed_for("admin add", players),
        text.spaced(*map(text.escape, other_roles)),
    )


def _read_accounts(words: str, context: Context, command: str) -> list[Player]:
    players = read_players(words, context)
    if not players:
        raise Refusal("Say who, from the @ menu.", instead=f"{command} @a")
    if any(player.is_guest for player in players):
        raise Refusal("A guest has no account, and so can't be an admin.")
    return players


def _other_role(player: Player, context: Context) -> str:
    """Say why the player is an admin whatever the list says, or nothing if they are not."""
    if player.key in context.settings.admins:
        return f"{player.name} stays an admin while FOOSKING_ADMINS on the bot's machine says so."
    member = context.directory.member(player.key)
    if member and member.is_admin and member.may_be_admin:
        return f"{player.name} is an admin of the workspace, and so stays one here."
    return ""
