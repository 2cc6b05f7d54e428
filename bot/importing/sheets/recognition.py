"""Telling from a header, and the cells below it, which columns hold what."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

from bot.admin.csv_export import EXACT_TIME
from bot.importing.sheets.dates import CLOCK, is_a_date, with_any_year
from bot.importing.sheets.layout import Columns, Layout
from bot.importing.sheets.table import GOALS, SHARE, Row, holds_scores, is_nobody
from bot.importing.sheets.vocabulary import ColumnHeading, says_won
from rating.match import fold

_SCORE_ROLES = "goals", "score", "points"  # best first: points may be a league's
_DATE_ROLES = "date", "stamp", "time"
_PLAYER_ROLES = {"team", "player", "position"}
_NUMBERED = {"1", "2", "3", "4"}
_OUTCOMES = {"winner", "loser"}
_LEADING = "winner", "own"  # other sides go from left to right, as a score does
_PARTNERS = re.compile("partner|teammate|makker")
_LEAGUE_POINTS = {"0", "1", "2", "3"}


@dataclass(frozen=True)
class _Column:
    number: int
    heading: ColumnHeading
    values: list[str]

    def mostly(self, fits: Callable[[str], object], part: float = 0.5) -> bool:
        fitting = sum(bool(fits(value)) for value in self.values)
        return bool(self.values) and fitting >= part * len(self.values)

    @property
    def holds_goals(self) -> bool:
        """Whether the column holds one side's goals. Under plain "Red", small numbers are goals."""
        roles = self.heading.roles
        if roles.intersection(_SCORE_ROLES):
            return not self.values or self.mostly(GOALS.fullmatch)
        # Such a heading is "Red" or "Team 1", but not "Red player 2".
        names_only_a_side = self.heading.side and not self.heading.index and roles <= {"team"}
        if not names_only_a_side:
            return False
        return self.mostly(lambda value: value.isdecimal() and len(value) < 3)

    @property
    def holds_scores(self) -> bool:
        """Whether the column holds whole scores, such as 10-7."""
        # Points may have decimals.
        scores = (v for v in self.values if "points" not in self.heading.roles or "," not in v)
        return bool(self.heading.roles.intersection(_SCORE_ROLES)) and any(
            map(holds_scores, scores)
        )

    @property
    def holds_a_game(self) -> bool:
        return bool(self.heading.game and self.values) and (self.holds_goals or self.holds_scores)

    @property
    def holds_shares(self) -> bool:
        """Whether the column holds 1 for a win and 0 for a loss."""
        if self.heading.game:
            return False
        # Half of the cells is too few: in a best of three, half the figures are 1 or 0.
        is_result = (
            self.heading.roles & {*_SCORE_ROLES, "outcome"} or self.heading.side in _OUTCOMES
        )
        return bool(is_result or self.holds_goals) and self.mostly(SHARE.fullmatch, 0.75)

    @property
    def holds_players(self) -> bool:
        holds_figures = self.holds_goals or self.holds_shares
        return bool(self.heading) and self.heading.roles <= _PLAYER_ROLES and not holds_figures

    @property
    def holds_league_points(self) -> bool:
        return "points" in self.heading.roles and set(self.values) <= _LEAGUE_POINTS

    @property
    def holds_winners(self) -> bool:
        """Whether the column gives the winners, by their names or by their side's number."""
        holds_side_numbers = not self.heading.roles and set(self.values) <= {"1", "2"}
        return self.heading.side == "winner" and (self.holds_players or holds_side_numbers)


def recognise(blank: Layout) -> Layout:
    """Fill in the columns of a layout that has only its rows."""
    header = blank.header
    columns = [_Column(at, blank.heading(at), blank.values(at)) for at in range(len(header.cells))]
    blank = replace(blank, when=_when(columns, header))
    verdict = _verdict(columns)
    sides = _sides(_players(columns))
    of_whole_row = [column for column in columns if not column.heading.game]
    if len({c.heading.game for c in columns if c.holds_a_game}) > 1:
        of_whole_row = []  # beside games, a score counts those, and is no match's own

    def between(a: str, b: str) -> Layout:
        found = replace(blank, side_a=sides.get(a, ()), side_b=sides.get(b, ()))
        found = replace(found, winners_first=a == "winner", verdict=verdict)
        if games := _games(columns, a, b):
            return replace(found, games=games)
        scores = _scores(of_whole_row, a, b)
        # Ones and noughts are goals only opposite higher ones, or in our own export.
        if all(columns[at].holds_shares for at in scores) and EXACT_TIME not in header.cells:
            scores = _scores([column for column in of_whole_row if not column.holds_shares], a, b)
        # A plain "Winner" may count the sides from 0, so it must not overrule a score.
        shares = tuple(
            c.number for c in columns if c.holds_shares and (c.heading.roles or not scores)
        )
        return replace(found, games=[scores] if scores else [], shares=shares)

    readings = [between(a, b) for a, b in _opposed(sides)]
    # There may be red and blue, with the winners and losers derived beside them.
    readings = [reading for reading in readings if reading.scores] or readings
    readings = [reading for reading in readings if not reading.winners_first] or readings
    if len(readings) != 1:
        return replace(between("1", "2"), side_a=(), side_b=())
    return replace(readings[0], verdict=()) if readings[0].winners_first else readings[0]


def _players(columns: list[_Column]) -> list[_Column]:
    """The columns of players' names."""
    # A "Name" past the opponents and an empty column heads the standings, not a partner.
    players = [column for column in columns if column.holds_players]
    last = max((c.number for c in players if c.heading.side == "opponent"), default=len(columns))
    end = next((c.number for c in columns[last:] if not (c.heading or c.values)), len(columns))
    return [column for column in players if column.number < end]


def _sides(players: list[_Column]) -> dict[str, Columns]:
    """The columns of each side, by the side's name."""
    # Partners are written side by side: in 1A, 2A, 1B, 2B the letter is the side.
    if [c.heading.side for c in players if c.heading.may_be_reversed] == list("1212"):
        players = [
            replace(c, heading=replace(c.heading, side=c.heading.index, index=c.heading.side))
            for c in players
        ]
    groups: dict[str, list[_Column]] = {}
    for column in players:
        groups.setdefault(column.heading.side or "", []).append(column)
    unnamed = groups.pop("", [])
    if "opponent" in groups:
        groups["own"] = unnamed
    else:
        for side, column in _by_position(unnamed):
            groups.setdefault(side, []).append(column)
    return {side: _without_team_names(group) for side, group in groups.items()}


def _without_team_names(group: list[_Column]) -> Columns:
    """A side's columns, less a plain "Team 1" that stands beside "Team 1 player 1"."""
    seats = [column for column in group if column.heading.index or column.heading.roles != {"team"}]
    # "Home" is a team's name beside "Home player", though not beside "Home partner".
    if any(_is_the_only_player(column.heading) for column in seats):
        seats = [column for column in seats if column.heading.roles or column.heading.index]
    return tuple(column.number for column in seats or group)


def _is_the_only_player(heading: ColumnHeading) -> bool:
    return "player" in heading.roles and not (heading.index or _PARTNERS.search(heading.title))


def _by_position(players: list[_Column]) -> list[tuple[str, _Column]]:
    """A side for each column whose heading names none."""
    indexes = [column.heading.index or "" for column in players]
    # The same two headings twice, as under a row that names the teams.
    is_twice = sorted(indexes) == list("1122") and len({c.heading.title for c in players}) == 1
    if set(indexes) == {"1", "2"} and not is_twice:  # players 1 and 2, perhaps with partners
        return list(zip(indexes, players, strict=True))
    if sorted(indexes) == list("1234"):
        players = [players[indexes.index(index)] for index in "1234"]
    elif not is_twice and indexes not in ([""] * 2, [""] * 4):
        return []
    return list(zip("12" if len(players) == 2 else "1122", players, strict=True))


def _opposed(sides: dict[str, Columns]) -> list[list[str]]:
    """Each pair of sides that can meet, side A first. Red meets blue, but not the losers."""
    ordered = sorted(sides, key=lambda side: (side not in _LEADING, sides[side]))
    families = _OUTCOMES, _NUMBERED, sides.keys() - _OUTCOMES - _NUMBERED
    pairs = ([side for side in ordered if side in family] for family in families)
    return [pair for pair in pairs if len(pair) == 2 and {len(sides[s]) for s in pair} <= {1, 2}]


def _verdict(columns: list[_Column]) -> Columns:
    """The columns that say who won: up to two of winners, or else one of W and L."""
    winners = [column.number for column in columns if column.holds_winners]
    letters = [
        column.number
        for column in columns
        if "score" in column.heading.roles
        and not column.heading.game
        and column.mostly(lambda v: says_won(v) is not None)
    ]
    return tuple(winners[:2] or letters[:1])


def _games(columns: list[_Column], side_a: str, side_b: str) -> list[Columns]:
    """The score's columns for each numbered game, or nothing if one of them is ambiguous."""
    games = []
    for number in sorted({column.heading.game for column in columns if column.heading.game}):
        own = [
            replace(column, values=[value for value in column.values if not is_nobody(value)])
            for column in columns
            if column.heading.game == number
        ]
        scores = _scores(own, side_a, side_b)
        if not scores and len(own) == 1 and not own[0].values:  # no row in the sample went so far
            scores = (own[0].number,)
        games.append(scores)
    widths = set(map(len, games))
    return games if widths in ({1}, {2}) else []


def _scores(columns: list[_Column], side_a: str, side_b: str) -> Columns:
    """A column of goals for each side, or else the only column of scores such as 10-7."""
    in_one_cell = tuple(column.number for column in columns if column.holds_scores)
    goals = [column for column in columns if column.holds_goals]
    if in_one_cell:
        goals = [column for column in goals if not column.holds_league_points]
    by_role = [[c for c in goals if role in c.heading.roles] for role in _SCORE_ROLES]
    for candidates in [*by_role, goals]:
        if pair := _goals_of_each_side(candidates, side_a, side_b):
            return pair
    return in_one_cell if len(in_one_cell) == 1 else ()


def _goals_of_each_side(columns: list[_Column], side_a: str, side_b: str) -> Columns:
    """The columns of side A's goals and side B's, or nothing if the headings are ambiguous."""
    owners = [column.heading.side or column.heading.index for column in columns]
    if owners == [None, None] and side_a != "winner":  # "Score, Score" goes from left to right
        return columns[0].number, columns[1].number
    if side_a == "own":
        owners = [owner or "own" for owner in owners]
    is_by_player = "3" in owners or "4" in owners
    if is_by_player or owners.count(side_a) != 1 or owners.count(side_b) != 1:
        return ()
    return columns[owners.index(side_a)].number, columns[owners.index(side_b)].number


def _when(columns: list[_Column], header: Row) -> Columns:
    """The columns that say when a match was played."""
    exact = [column for column in columns if fold(header.cell(column.number)) == EXACT_TIME]
    plain = _date_and_time([column for column in columns if column not in exact])
    # In our own export, the plain date serves only rows that were added by hand.
    return (exact[0].number, *plain[:1]) if exact else plain


def _date_and_time(columns: list[_Column]) -> Columns:
    times = [
        column.number
        for column in columns
        if "time" in column.heading.roles
        and column.mostly(CLOCK.fullmatch)
        and not column.mostly(is_a_date)
    ]
    # Whole dates come first. Without a year, 10.05 may as well be a time.
    for fits, role in product((is_a_date, with_any_year), _DATE_ROLES):
        dates = [
            column.number
            for column in columns
            if role in column.heading.roles
            and column.number not in times
            and any(map(fits, column.values))
        ]
        if dates:
            return (dates[0], *times[:1]) if len(dates) == 1 else ()
    empty = [c.number for c in columns if "date" in c.heading.roles and not c.values]
    return (empty[0], *times[:1]) if len(empty) == 1 else ()
