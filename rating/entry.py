"""A match as the log holds it: numbered, rated, and perhaps corrected."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from rating.calendar import Month
from rating.match import Match, Player
from rating.rulebook import Rulebook
from rating.rules import Breakdown, rate
from rating.standings import Gain, Record

Action = Literal["record", "import", "undo", "restore", "edit", "link", "unlink", "rating", "rules"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A match in the log. An undone one has no ratings, and moves nobody."""

    number: int
    report: int
    match: Match
    reporter: Player | None
    reported_at: datetime
    undone: bool
    before_a: tuple[float, ...]
    before_b: tuple[float, ...]
    change_a: float
    change_b: float

    def change_for(self, player: Player) -> float:
        """Return the points that the match moved one of its own players."""
        return self.change_a if player in self.match.side_a else self.change_b

    def rating_after(self, player: Player) -> float:
        before = (*self.before_a, *self.before_b)[self.match.players.index(player)]
        return before + self.change_for(player)

    def breakdown(self, rulebook: Rulebook) -> Breakdown:
        """The arithmetic that rated this match, done again by the same function."""
        rules = rulebook.at(self.match.played_at)
        return rate(rules, self.before_a, self.before_b, self.match.goals_a, self.match.goals_b)


@dataclass(frozen=True)
class SetRating:
    """A rating that an admin has given a player, from an instant on."""

    batch: int
    player: Player
    rating: float
    since: datetime
    by: Player | None  # nobody, if it was entered at a terminal
    made_at: datetime
    undone: bool


@dataclass(frozen=True)
class Correction:
    action: Action
    by: Player
    at: datetime
    was: Match


@dataclass(frozen=True)
class Change:
    """What recording or correcting did to the ladder."""

    action: Action
    entries: list[Entry]  # none for an import, which may be long
    links: dict[Player, Player]  # made or taken back: each guest, and who they are or were
    first_month: Month  # that was rated again
    before: list[Record]  # of those who were rated again
    after: list[Record]
    leaders_before: list[Player]
    leaders: list[Player]
    month_leaders_before: list[Player]  # of the month that is under way
    month_leaders: list[Player]
    new_kings: dict[Month, list[Gain]]  # past months whose crown moved; empty if it has none now

    @property
    def linked(self) -> set[Player]:
        """The players at either end of the links that were made or taken back."""
        return {*self.links, *self.links.values()}
