"""What stands out in a run of matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.calendar import from_micros, midnight, to_micros
from rating.elo import expected_score
from rating.entry import Entry
from rating.match import Player
from rating.rounding import tenths

UPSET = 1 / 3  # a win from a chance under this


class Best(NamedTuple):
    """The top figure of some kind, and the players who share it."""

    players: list[Player]
    figure: float


def best(figures: Mapping[Player, float]) -> Best | None:
    """There is no best unless the highest figure is above zero."""
    top = max(map(tenths, figures.values()), default=0)
    if top <= 0:
        return None
    return Best([player for player, figure in figures.items() if tenths(figure) == top], top)


def gains(played: Sequence[Entry]) -> dict[Player, float]:
    sums: dict[Player, float] = defaultdict(float)
    for entry in played:
        for player in entry.match.players:
            sums[player] += entry.change_for(player)
    return sums


def games(played: Sequence[Entry]) -> Counter[Player]:
    return Counter(player for entry in played for player in entry.match.players)


def winners_chance(entry: Entry) -> float | None:
    if entry.match.is_draw:
        return None
    a, b = (sum(side) / len(side) for side in (entry.before_a, entry.before_b))
    if entry.match.goals_a > entry.match.goals_b:
        return expected_score(a, b)
    return expected_score(b, a)


def biggest_upset(played: Sequence[Entry]) -> tuple[Entry, float] | None:
    upsets = ((e, chance) for e in played if (chance := winners_chance(e)) and chance < UPSET)
    return min(upsets, key=lambda upset: upset[1], default=None)


class Played(NamedTuple):
    """A match in plain numbers, because a log is long. Players are row ids."""

    played_at: int
    number: int
    side_a: tuple[int, ...]
    side_b: tuple[int, ...]
    goals_a: int
    goals_b: int
    rating_lead_a: float  # of side A's mean rating over side B's, before the match
    ratings_after: list[float]  # of side A's players, and then side B's


@dataclass
class RunningBests:
    """What each player has done so far. Of a player's equal bests, the first is kept."""

    zone: ZoneInfo
    peaks: dict[int, float] = field(default_factory=dict)  # the highest rating after a match
    peaked_at: dict[int, int] = field(default_factory=dict)
    streaks: Counter[int] = field(default_factory=Counter)  # those still going
    longest_streaks: Counter[int] = field(default_factory=Counter)
    eggs: Counter[int] = field(default_factory=Counter)
    most_games: Counter[int] = field(default_factory=Counter)  # in a day
    busiest_days: dict[int, date] = field(default_factory=dict)
    upset: int | None = None  # the number of the match won from furthest behind in rating
    _upset_gap: float = 0.0
    _day: date = date.min
    _day_ends: int | None = None
    _games_that_day: Counter[int] = field(default_factory=Counter)

    def add(self, log: Iterable[Played]) -> None:
        """Take in the next matches, in the order of play."""
        for match in log:
            self._count_games(match)
            self._note_peaks(match)
            if match.goals_a > match.goals_b:
                self._count_win(match, match.side_a, match.side_b, -match.rating_lead_a)
            elif match.goals_b > match.goals_a:
                self._count_win(match, match.side_b, match.side_a, match.rating_lead_a)
            else:
                self._end_streaks(match.side_a + match.side_b)

    def _note_peaks(self, match: Played) -> None:
        for player, rating in zip(match.side_a + match.side_b, match.ratings_after, strict=True):
            if player not in self.peaks or rating > self.peaks[player]:
                self.peaks[player] = rating
                self.peaked_at[player] = match.played_at

    def _count_games(self, match: Played) -> None:
        if self._day_ends is None or match.played_at >= self._day_ends:
            self._day = from_micros(match.played_at).astimezone(self.zone).date()
            self._day_ends = to_micros(midnight(self._day + timedelta(days=1), self.zone))
            self._games_that_day.clear()
        for player in match.side_a + match.side_b:
            games = self._games_that_day.get(player, 0) + 1
            self._games_that_day[player] = games
            if games > self.most_games[player]:
                self.most_games[player] = games
                self.busiest_days[player] = self._day

    def _count_win(
        self, match: Played, winners: tuple[int, ...], losers: tuple[int, ...], gap: float
    ) -> None:
        self._end_streaks(losers)
        for player in winners:
            self.streaks[player] += 1
            if self.streaks[player] > self.longest_streaks[player]:
                self.longest_streaks[player] = self.streaks[player]
        if 0 in (match.goals_a, match.goals_b):
            self.eggs.update(winners)
        if gap > self._upset_gap:
            self._upset_gap = gap
            self.upset = match.number

    def _end_streaks(self, players: tuple[int, ...]) -> None:
        for player in players:
            self.streaks[player] = 0
