"""Whom a typed name means, among the workspace's members and the ladder's guests."""

import re

from bot.base.context import Context
from bot.base.members import Member, NameIndex
from rating.match import Player, Side

MOST_GUESSES = 4


def called(name: str, context: Context) -> set[Player]:
    """Find who goes by exactly this handle, whole name, first name or name with initials."""
    bare = re.sub(r"^@|['’]s$", "", name)
    if name.startswith("@") and (members := context.directory.called(bare)):
        return {member.player for member in members}
    indexes = context.directory.names, _index(context.guests_starting(bare))
    found = (one.player for index in indexes for one in index.fitting_word_for_word(bare))
    return {(context.known_guest(one) or one) if one.is_guest else one for one in found}


def certainly(name: str, context: Context) -> Player | None:
    """Return the person whom a name means, if it can mean nobody else."""
    meanings = _meanings(name, context)
    if len(meanings) == 1 and context.directory.complete:
        return meanings[0][0]
    return None


def guesses(name: str, context: Context) -> list[Side]:
    """List whom an unclear or mistyped name may mean, with the ladder's own players first."""
    on_the_board = context.on_the_board()
    found = _meanings(name, context)
    if not found and context.directory.complete:
        indexes = (_index(on_the_board), context.directory.names)
        near = {one.player for index in indexes for one in index.near(name.removeprefix("@"))}
        found = [(player,) for player in near]
    found.sort(key=lambda side: (not {*side} <= {*on_the_board}, side[0].name))
    # People with the very same name can't be told apart on a button.
    shown = [[player.name for player in side] for side in found]
    apart = (side for side, names in zip(found, shown, strict=True) if shown.count(names) == 1)
    return list(apart)[:MOST_GUESSES]


def _meanings(name: str, context: Context) -> list[Side]:
    """“Anna Maria” may be one person, or Anna and Maria."""
    found: list[Side] = [(player,) for player in called(name, context)]
    first, _, second = name.partition(" ")
    if found and second and not name.startswith("@"):
        others = called(second, context) - {player for (player,) in found}
        found += [(one, other) for one in called(first, context) for other in others - {one}]
    return found


def _index(players: list[Player]) -> NameIndex:
    return NameIndex(Member(player.key, player.name) for player in players)
