"""Which of the open games a typed report is about. It goes by players and order, with no I/O."""

from collections.abc import Sequence
from datetime import datetime

from bot.play.game import Game
from rating.match import Match, Player, Side


def closed_by(match: Match, reporter: Player, waiting: Sequence[Game]) -> list[Game]:
    """Find the game that has a full report's players, or several if the reporter must say."""
    games = [
        game
        for game in waiting
        if {*game.players} == {*match.players} and _was_lined_up_by(game, match.played_at)
        if not game.is_for_cup or _counts_without_the_word_cup(game, match, reporter)
    ]
    games = [game for game in games if game.table_at] or games
    return [game for game in games if game.sides == match.sides] or games


def with_a_stand_in(match: Match, waiting: Sequence[Game]) -> list[Game]:
    """Find the games that have three of a match's players."""
    return [
        game
        for game in waiting
        if len({*game.players} & {*match.players}) == 3 and {*game.players} != {*match.players}
        if _was_lined_up_by(game, match.played_at) and not game.is_for_cup
    ]


def can_end_in(game: Game, match: Match) -> bool:
    """Tell whether a match that is entered in a game's form or thread can be its result."""
    if game.is_for_cup:
        return game.sides == match.sides
    return 2 * len({*match.players} & {*game.players}) >= len(game.players)


def can_supply_players(game: Game, reporter: Player, opponents: Side, played_at: datetime) -> bool:
    """Tell whether a game fits what a short report names, and has players that it leaves out."""
    if reporter not in game.players or not _was_lined_up_by(game, played_at):
        return False
    _, others = game.sides_seen_by(reporter)
    if not opponents:
        return True
    if {*opponents} == {*others}:
        return len(game.players) > len(opponents) + 1
    return {*opponents} < {*others} and game.table_at is not None


def _counts_without_the_word_cup(cup_game: Game, match: Match, reporter: Player) -> bool:
    """A cup game waits for days, so without the word `cup` it must have had the table."""
    has_had_the_table = cup_game.table_at is not None
    return has_had_the_table and reporter in cup_game.players and cup_game.sides == match.sides


def _was_lined_up_by(game: Game, played_at: datetime) -> bool:
    lined_up_at = game.queued_at or game.made_at
    return lined_up_at.replace(second=0, microsecond=0) <= played_at  # a typed time has no seconds
