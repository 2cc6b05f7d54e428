"""The two kinds of failure whose messages are written for people to read."""

from typing import Literal

Part = Literal["side_a", "side_b", "goals_a", "goals_b", "date"]


class Refusal(Exception):
    """What was asked cannot be done, and nothing has changed.

    `cause` is plain text. `instead` is a corrected command, and `part` is where in a match the
    fault lies, so that a form can show it beside the right field.
    """

    def __init__(self, cause: str, *, instead: str = "", part: Part | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.instead = instead
        self.part = part

    def __str__(self) -> str:
        return self.cause


class StoreError(Exception):
    """The database cannot be used. The message is one sentence that ends in the remedy."""
