"""Checks that commands of several features make."""

from datetime import datetime

from bot.base.context import Context
from bot.base.refusal import Refusal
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
