"""Checks that commands of several topics make."""

from datetime import datetime

from sqlite_utils import Database

from bot.context import Context
from bot.game import Game
from bot.parsing.arguments import take_match_number
from bot.parsing.play import take_version
from bot.refusal import Refusal
from bot.store import games
from rating.match import Side


def check_button_is_current(context: Context, made_at: datetime, thing: str) -> None:
    """After a backup is restored, numbers are given out again, and old buttons would hit them."""
    if context.shown_at and made_at > context.shown_at:
        raise Refusal(
            f"This button is older than {thing}, so it meant another that had the same number. "
            "A backup has probably been restored since."
        )


def check_is_admin(context: Context) -> None:
    if not context.member.is_known:
        raise Refusal("Slack has not told me whether you are an admin. Please try again.")
    if not context.member.is_admin:
        raise Refusal("Only admins can do that: the workspace's, and those in FOOSKING_ADMINS.")


def check_plays_in(context: Context, players: Side, deed: str) -> None:
    if context.asker not in players and not context.member.is_admin:
        raise Refusal(f"Only its players and admins can {deed}.")


def find_game(db: Database, context: Context, text: str) -> tuple[Game, str]:
    """The call or game whose number the text opens with, and the rest of the text."""
    number, rest = take_match_number(text)
    game = games.find(db, context.ladder, number) if number else None
    if game is None:
        raise Refusal("I know of no such game.")
    check_button_is_current(context, game.made_at, "that game")
    return game, rest


def check_line_up_is_current(game: Game, text: str) -> str:
    """Returns what follows the version that the text may open with."""
    version, rest = take_version(text)
    if version not in (None, game.version):
        raise Refusal("The line-up has changed since you saw it. Look again.")
    return rest
