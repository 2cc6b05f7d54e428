"""A command, as dispatch and `help` know it, and the checks of who may run one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Response
from rating.match import Side

_ADMINS_NAMED = 3


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[Database, Context, str], Response]
    # What may follow its name, and what that does. A command with none is left out of `help`.
    examples: Mapping[str, str] = field(default_factory=dict)
    access: Literal["look", "change", "admin"] = "look"
    shareable: bool = True
    records: bool = False  # it records a match, so its refusals say that nothing was recorded

    @property
    def writes(self) -> bool:
        return self.access != "look"

    def perform(self, db: Database, context: Context, text: str) -> Response:
        """Run the command, if the asker may."""
        if self.access == "admin":
            check_is_admin(context)
        return self.run(db, context, text)

    @property
    def example(self) -> str:
        arguments = next(filter(None, self.examples), "")
        return f"{self.name} {arguments}".strip()


class Topic(NamedTuple):
    word: str  # after `help`
    title: str
    commands: Sequence[Command]
    # For each command line, what people say for it, with bars between. See `bot/app/nearest.py`.
    sayings: Mapping[str, str]


def check_button_is_current(context: Context, made_at: datetime, thing: str) -> None:
    """After a backup is restored, numbers are given out again, and old buttons would hit them."""
    if context.shown_at and made_at > context.shown_at:
        raise Refusal(
            f"This button is older than {thing}, so it meant another that had the same number. "
            "A backup has probably been restored since."
        )


def only_admins_can(context: Context, action: str) -> str:
    """Word the refusal for someone who is no admin, as plain text that names admins to ask."""
    names = [player.name for player in context.every_admin()[:_ADMINS_NAMED]]
    whom = " or ".join(names) or "one of the workspace's"
    return f"Only admins can {action}. Ask {whom}."


def check_is_admin(context: Context, action: str = "do that") -> None:
    if not context.member.is_known:
        raise Refusal("Slack has not told me whether you are an admin. Please try again.")
    if not context.member.is_admin:
        raise Refusal(only_admins_can(context, action))


def check_is_of_the_workspace(context: Context, action: str) -> None:
    if not context.member.is_known:
        raise Refusal(
            "Slack has not told me yet whether you are of this workspace. Please try again."
        )
    if context.member.is_outsider:
        raise Refusal(f"Only members of this workspace can {action}.")


def check_plays_in(context: Context, players: Side, action: str) -> None:
    if context.asker not in players and not context.member.is_admin:
        raise Refusal(f"Only its players and admins can {action}.")
