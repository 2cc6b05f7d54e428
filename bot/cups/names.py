"""Telling a cup's name from a command, where the name opens with a command's word."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.context import Context
from bot.cups import store
from bot.cups.cup import Cup
from rating.match import fold


def cup_called(db: Database, context: Context, words: Sequence[str]) -> Cup | None:
    """The latest cup whose name opens with these words, as in `cup End of Year`.

    One word alone must have the name's own capitals, so that `cup start` still starts a cup that
    is called Start.
    """
    typed = [mrkdwn.decode(word) for word in words]
    if not typed:
        return None
    for cup in reversed(store.in_state(db, context.ladder, "open", "running", "finished")):
        opening = cup.name.split()[: len(typed)]
        if opening == typed:
            return cup
        if len(typed) > 1 and fold(" ".join(opening)) == fold(" ".join(typed)):
            return cup
    return None
