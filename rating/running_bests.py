"""The bests that only a walk through the whole log can find."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.calendar import from_micros, midnight, to_micros


class Played(NamedTuple):
    """A match in plain numbers, because a log is long. Players are row ids."""

    played_at: int
    number: int
    side_a: tuple[int, ...]
    side_b: tuple[int, ...]
    goals_a: int
    goals_b: int
    rating_lead_a: float  # of side A's mean rating over side B's, before the match


@dataclass
class RunningBests:
    """What each player has done so far. Of a player's equal bests, the first is kept."""

    zone: ZoneInfo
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
            if match.goals_a > match.goals_b:
                self._count_win(match, match.side_a, match.side_b, -match.rating_lead_a)
            elif match.goals_b > match.goals_a:
                self._count_win(match, match.side_b, match.side_a, match.rating_lead_a)
            else:
                self._end_streaks(match.side_a + match.side_b)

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
