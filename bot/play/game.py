"""A game on its way to being a match: first a call for players, then a line-up."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import combinations
from typing import Literal

from bot.base.reply import Subject
from rating.match import Player, Side, sides_of

Kind = Literal["call", "lineup"]
State = Literal[
    "gathering",  # a call
    "due",  # a knockout's game that nobody has asked to play yet
    "queued",
    "playing",  # it has a table
    "unscored",  # its turn at the table is over
    "scored",
    "merged",  # a call whose players went into another
    "cancelled",
    "lapsed",
]
WAITING = "due", "queued", "playing", "unscored"  # the states that wait for a score
OPEN = "gathering", *WAITING
CALL_LASTS = timedelta(minutes=20)
_QUICKEST_GAME = timedelta(minutes=3)


@dataclass(frozen=True)
class Game:
    id: int
    kind: Kind
    state: State
    opened_by: Player
    made_at: datetime
    lapses_at: datetime | None = None
    pairs: tuple[Side, ...] = ()  # partners who stay together
    # As a call:
    seats: int = 0
    seated: Side = ()  # the longest waiting first
    invited: Side = ()
    starts_at: datetime | None = None
    # As a line-up:
    side_a: Side = ()
    side_b: Side = ()
    version: int = 0  # counts its changes, so that a score can't go to the wrong one
    match: int | None = None  # its number, once it is scored
    undone_match: int | None = None  # the number of the score that was undone, which reopened it
    cup_id: int | None = None
    must_be_played: bool = False  # it never lapses, and calling it off only takes it out of line
    # In the queue:
    queued_at: datetime | None = None
    place: int = 0  # 1 is next; 0 is too far back to say
    is_last: bool = False  # no game has joined the queue after it
    table_at: datetime | None = None
    was_pinged: bool = False  # for this turn

    @property
    def players(self) -> Side:
        return self.seated if self.kind == "call" else self.side_a + self.side_b

    @property
    def subject(self) -> Subject:
        return Subject("game", self.id)

    @property
    def sides(self) -> frozenset[frozenset[Player]]:
        return sides_of(self.side_a, self.side_b)

    @property
    def is_full(self) -> bool:
        return len(self.seated) >= self.seats

    @property
    def is_in_queue(self) -> bool:
        return self.state in ("queued", "playing")

    @property
    def free_seats(self) -> int:
        return self.seats - len(self.seated)

    @property
    def is_for_cup(self) -> bool:
        return self.cup_id is not None

    @property
    def unanswered(self) -> set[Player]:
        """The players who are invited to a call, and have neither joined nor declined."""
        return {*self.invited} - {*self.seated} if self.kind == "call" else set()

    def sides_seen_by(self, player: Player) -> tuple[Side, Side]:
        """The two sides, with this player's first."""
        return (self.side_b, self.side_a) if player in self.side_b else (self.side_a, self.side_b)

    def has_room_for(self, players: Side) -> bool:
        return len({*self.seated, *players}) <= self.seats

    def seats_any_of(self, players: Side) -> bool:
        return any(player in self.seated for player in players)

    def is_challenge_to_other_than(self, player: Player) -> bool:
        return self.seats == 2 and bool(self.unanswered) and player not in self.unanswered

    def pairs_among(self, players: Side) -> tuple[Side, ...]:
        return tuple(pair for pair in self.pairs if pair[0] in players)

    def parts_a_pair(self, group: Side) -> bool:
        return any(len({*pair} & {*group}) == 1 for pair in self.pairs)

    def with_sides(self, side_a: Side, side_b: Side) -> "Game":
        return replace(self, side_a=side_a, side_b=side_b, version=self.version + 1)

    def with_substitute(self, out: Player, in_: Player) -> "Game":
        return self.with_sides(
            substituted(self.side_a, out, in_), substituted(self.side_b, out, in_)
        )

    def without(self, players: Side) -> "Game":
        return replace(
            self,
            seated=tuple(player for player in self.players if player not in players),
            pairs=tuple(pair for pair in self.pairs if not {*pair} & {*players}),
        )

    def longest_waiting(self, count: int) -> Side:
        """The `count` longest-waiting players who can go without parting a pair, or nobody."""
        groups = combinations(self.seated, count)
        return next((group for group in groups if not self.parts_a_pair(group)), ())

    def is_ready(self, now: datetime) -> bool:
        return self.is_full and not self.booked_for(now)

    def booked_for(self, now: datetime) -> datetime | None:
        """The start of a call for later, or None for a call for now or whose time has come."""
        return self.starts_at if self.starts_at and self.starts_at > now else None

    def renewed(self, now: datetime) -> "Game":
        """The call, with its full time to run."""
        return replace(self, lapses_at=(self.booked_for(now) or now) + CALL_LASTS)

    def is_held_open(self, now: datetime) -> bool:
        """Whether the call has more than its usual time, as it has while the table is taken."""
        return not self.booked_for(now) and (self.lapses_at or now) > now + CALL_LASTS

    def may_have_been_played(self, now: datetime) -> bool:
        if self.state == "playing":
            return not self.table_at or now - self.table_at >= _QUICKEST_GAME
        return self.state == "unscored"

    def played_at(self, scored_at: datetime) -> datetime:
        """A late score is dated to its turn, so that matches are rated in the order played."""
        return self.table_at if self.table_at and self.state == "unscored" else scored_at

    def is_open(self, now: datetime) -> bool:
        is_in_time = not self.lapses_at or now < self.lapses_at or self.must_be_played
        return self.state in OPEN and is_in_time


def seats_for(players: Side) -> int:
    return 2 if len(players) == 2 else 4


def substituted(side: Side, out: Player, in_: Player) -> Side:
    return tuple(in_ if player == out else player for player in side)
