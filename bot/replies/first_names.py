"""Who can go by their first name alone."""

from collections.abc import Iterable

from sqlite_utils import Database

from bot.base.context import Context
from rating.match import Player
from rating.store import people


def with_own_first_name(db: Database, context: Context, players: Iterable[Player]) -> set[Player]:
    return {
        player
        for player in players
        if player.first_name != player.name and player.first_name.istitle()
        if people.has_own_first_name(db, context.ladder, player)
    }
