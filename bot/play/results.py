"""Closing a game with its result."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Subject
from bot.play import store as games
from bot.play.game import Game
from rating.entry import Entry
from rating.match import Match

_RECENT = timedelta(hours=1)


def settle(
    db: Database,
    context: Context,
    entries: Sequence[Entry],
    cup_id: int | None,
    meant: Game | None = None,
) -> list[Subject]:
    """Close the games that these matches are the results of."""
    settled = []
    for entry in entries:
        match = entry.match
        if game := _game_of(db, context, match, cup_id, meant):
            played = replace(game, side_a=match.side_a, side_b=match.side_b)
            games.save(db, context.ladder, replace(played, state="scored", match=entry.number))
            settled.append(game.subject)
    return settled


def _game_of(
    db: Database, context: Context, match: Match, cup_id: int | None, meant: Game | None
) -> Game | None:
    """A match's game. Of several with its sides: the one meant, at the table, or oldest."""
    ladder = context.ladder
    now = context.now
    alike = [
        game
        for game in games.waiting(db, ladder, now, match.players[0])
        if (game.sides, game.cup_id) == (match.sides, cup_id)
        if cup_id or match.played_at > game.made_at - _RECENT  # not yesterday's
    ]
    if alike or cup_id:
        return min(alike, key=lambda game: (game != meant, game.state != "playing"), default=None)
    # At the table, people change sides, or find someone to stand in.
    for game in games.waiting(db, ladder, now, context.asker):
        players = {*game.players}
        played = {*match.players}
        is_near = players == played or (len(players) == 4 and len(players & played) == 3)
        if not game.is_for_cup and game.has_table_at(match.played_at) and is_near:
            return game
    return None
