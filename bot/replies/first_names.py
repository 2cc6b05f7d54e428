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
    """The shortest that tells each from the rest of these players, as plain text."""

    def forms(player: Player) -> list[str]:
        first, name = player.first_name, player.name
        with_initial = f"{shortened(first, longest - 2)} {name.rpartition(' ')[2][0]}"
        whole = name if len(name) <= longest else shortened(name, longest - 3) + name[-3:]
        return [shortened(first, longest), with_initial if first != name else whole, whole]

    uses = Counter(form for player in players for form in {*forms(player)})
    return {p: next((form for form in forms(p) if uses[form] == 1), forms(p)[-1]) for p in players}
