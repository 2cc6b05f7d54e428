"""Short names: who can go by their first name alone."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.replies.text import shortened
from rating.match import Player
from rating.store import people


def with_own_first_name(db: Database, context: Context, players: Iterable[Player]) -> set[Player]:
    return {
        player
        for player in players
        if player.first_name != player.name and player.first_name.istitle()
        if people.has_own_first_name(db, context.ladder, player)
    }


def short_names(players: Sequence[Player], longest: int) -> dict[Player, str]:
    """For each player, the shortest name that tells them from the others, as plain text."""
    forms = {player: _forms(player, longest) for player in players}
    uses = Counter(form for player in players for form in set(forms[player]))
    names = {}
    for player, own_forms in forms.items():
        unique = (form for form in own_forms if uses[form] == 1)
        names[player] = next(unique, own_forms[-1])
    return names


def _forms(player: Player, longest: int) -> list[str]:
    """A player's names, shortest first: Anna, Anna B, Anna Berg."""
    first = shortened(player.first_name, longest)
    whole = player.name
    if len(whole) > longest:
        whole = shortened(whole, longest - 3) + whole[-3:]
    if player.first_name == player.name:
        return [first, whole]
    surname = player.name.rpartition(" ")[2]
    return [first, f"{shortened(player.first_name, longest - 2)} {surname[0]}", whole]
