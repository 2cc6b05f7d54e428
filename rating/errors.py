"""What can go wrong, as data. Putting it into words is the caller's job."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

Part = Literal["side_a", "side_b", "goals_a", "goals_b", "date"]
StoreProblem = Literal[
    "locked", "full", "io", "read-only", "unopenable", "damaged", "foreign", "newer", "in use",
    "old sqlite", "missing", "replaced", "lost", "lock file",
]  # fmt: skip


@dataclass
class StoreError(Exception):
    """The database cannot be used until a person mends something."""

    problem: StoreProblem
    path: Path


class Refused(Exception):
    """What was asked cannot be done, and nothing has changed."""

    part: Part | None = None  # where in a match the fault lies, for a form to show it there


@dataclass
class ImpossibleDate(Refused):
    problem: Literal["too early", "future"]
    day: date
    clock: time | None
    zone: ZoneInfo
    part: Part = "date"


@dataclass
class BadGuestName(Refused):
    name: str


@dataclass
class BadSideSize(Refused):
    size: int
    part: Part


@dataclass
class NamedTwice(Refused):
    name: str
    on_both_sides: bool
    part: Part


@dataclass
class BadGoals(Refused):
    goals: int
    part: Part


@dataclass
class BadPlayerCount(Refused):
    count: int


@dataclass
class BadRule(Refused):
    problem: Literal["count", "range", "fraction", "falling", "dated"]
    name: str
    number: float = 0


@dataclass
class BadRating(Refused):
    rating: float


@dataclass
class NoSuchMatch(Refused):
    number: int
    latest: int


@dataclass
class NothingToCorrect(Refused):
    problem: Literal["already undone", "not undone", "undone", "unchanged"]
    numbers: Sequence[int]


@dataclass
class KeptOutByImport(Refused):
    number: int
    import_number: int


@dataclass
class NoSuchGuest(Refused):
    name: str


@dataclass
class NotLinked(Refused):
    guest: str


@dataclass
class AlreadyLinked(Refused):
    guest: str
    linked_to: str


@dataclass
class PlayedInOneMatch(Refused):
    names: tuple[str, str]
    number: int


class BadLadderName(Refused):
    pass


@dataclass
class LadderNameTaken(Refused):
    name: str


@dataclass
class ChannelTaken(Refused):
    ladder_name: str
