"""Values that cannot be invalid: a player, a side, a match."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from rating.errors import BadGoals, BadGuestName, BadSideSize, NamedTwice, Part

MAX_GOALS = 99
MAX_GAMES = 20  # in one report
MAX_GUEST_NAME = 40
GUEST = "guest:"
ACCOUNT_ID = r"[UW][A-Z0-9]{2,}"

# Terminal colours, control characters, and the invisible ones that reorder or pad text. Joiners
# stay: some scripts and emoji are spelt with them.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)


def tidy(name: str) -> str:
    """The name as it is shown: on one line, without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def fold(name: str) -> str:
    """The name as it is compared: case and stray spaces aside."""
    return unicodedata.normalize("NFKC", tidy(name).casefold()).replace("’", "'")


@dataclass(frozen=True, slots=True)
class Player:
    """A person, identified by `key` alone: an account's id, or `guest:` and a folded name."""

    key: str
    name: str = field(compare=False)

    @property
    def is_guest(self) -> bool:
        return self.key.startswith(GUEST)

    @property
    def public_id(self) -> str:
        return GUEST + self.name if self.is_guest else self.key


class Account(NamedTuple):
    """An account is what the ladder stores of a player who is not a guest."""

    key: str
    name: str
    handle: str
    active: bool


def guest(name: str) -> Player:
    name = tidy(name)
    if not 1 <= len(name) <= MAX_GUEST_NAME:
        raise BadGuestName(name)
    return Player(GUEST + fold(name), name)


Side = tuple[Player, ...]


def sides_of(side_a: Side, side_b: Side) -> frozenset[frozenset[Player]]:
    """Two line-ups give the same value, whichever side or partner is written first."""
    return frozenset({frozenset(side_a), frozenset(side_b)})


def check_sides(side_a: Side, side_b: Side) -> None:
    _check_side(side_a, "side_a")
    _check_side(side_b, "side_b")
    for player in side_a:
        if player.key in (side_b[0].key, side_b[-1].key):
            raise NamedTwice(player.name, on_both_sides=True, part="side_b")


def _check_side(side: Side, part: Part) -> None:
    if not 1 <= len(side) <= 2:
        raise BadSideSize(len(side), part)
    if len(side) == 2 and side[0].key == side[1].key:
        raise NamedTwice(side[0].name, on_both_sides=False, part=part)


def _check_goals(goals: int, part: Part) -> None:
    if not 0 <= goals <= MAX_GOALS:
        raise BadGoals(goals, part)


@dataclass(frozen=True, slots=True)
class Match:
    side_a: Side
    side_b: Side
    goals_a: int
    goals_b: int
    played_at: datetime

    def __post_init__(self) -> None:
        check_sides(self.side_a, self.side_b)
        _check_goals(self.goals_a, "goals_a")
        _check_goals(self.goals_b, "goals_b")

    @property
    def players(self) -> Side:
        return self.side_a + self.side_b

    @property
    def is_draw(self) -> bool:
        return self.goals_a == self.goals_b

    @property
    def result(self) -> frozenset[tuple[frozenset[Player], int]]:
        """A result says who scored what, whichever side or partner is written first."""
        return frozenset(
            {(frozenset(self.side_a), self.goals_a), (frozenset(self.side_b), self.goals_b)}
        )

    @property
    def sides(self) -> frozenset[frozenset[Player]]:
        return sides_of(self.side_a, self.side_b)

    def goals_of(self, player: Player) -> int:
        return self.goals_a if player in self.side_a else self.goals_b

    def seen_by(self, player: Player) -> "Match":
        """Return the match with this player's side as side A."""
        return self if player in self.side_a else self._turned()

    def _turned(self) -> "Match":
        return Match(self.side_b, self.side_a, self.goals_b, self.goals_a, self.played_at)

    def winners_first(self) -> "Match":
        return self if self.goals_a >= self.goals_b else self._turned()
