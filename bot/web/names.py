"""One name for each person, wherever the page shows them."""

from collections import Counter
from collections.abc import Callable, Set
from functools import cache

from sqlite_utils import Database

from bot.base.context import Context
from bot.ladder.board import Board
from bot.replies import text
from bot.replies.first_names import with_own_first_name
from rating.match import Player

_ABSURD = 40  # characters


def namer(
    db: Database, context: Context, view: Board, waiting_to_play: Set[Player]
) -> Callable[[Player], str]:
    """A first name if nobody shares it, as on a card, and otherwise the whole name."""
    # The ladder does not know those who have yet to play their first match.
    first_names = Counter(player.first_name.casefold() for player in waiting_to_play)
    newcomers = waiting_to_play - {place.player for place in view.places}
    taken_by_newcomers = {player.first_name.casefold() for player in newcomers}

    @cache
    def name(player: Player) -> str:
        first = player.first_name.casefold()
        is_shared = first_names[first] > 1 if player in newcomers else first in taken_by_newcomers
        if not is_shared and with_own_first_name(db, context, [player]):
            return text.with_middle_cut(player.first_name, _ABSURD)
        whole = text.with_middle_cut(player.name, _ABSURD)
        has_a_namesake = player.is_guest and view.has_account_called(player.name)
        return f"{whole} (guest)" if has_a_namesake else whole

    return name
