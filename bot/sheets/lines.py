"""The form in which a file's rows and stored matches are compared."""

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import NamedTuple

Seats = tuple[int, ...]  # a side, as its players' ids in order


class Line(NamedTuple):
    """A row or a stored match, in a form that does not depend on how it was written."""

    minute: datetime  # on the wall clock; noon for a bare date
    second: int
    sides: tuple[Seats, Seats]  # in order
    goals: tuple[int, int]  # of those sides

    @property
    def result(self) -> Hashable:
        return self.sides, self.goals

    @property
    def score(self) -> tuple[int, int]:
        """Whoever won."""
        return max(self.goals), min(self.goals)


class Stored(NamedTuple):
    number: int
    sheet: int | None  # None if it was reported rather than imported
    is_undated: bool
    versions: list[Line]  # as it was entered first, and as it is now last
    is_corrected: bool  # a person has undone or edited it
    is_undone: bool


Key = Callable[[Line], Hashable]
