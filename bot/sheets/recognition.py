"""Telling from a header, and the cells below it, which columns hold what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.sheets.cells import GOALS, SCORE
from bot.sheets.dates import CLOCK, is_a_date
from bot.sheets.export import EXACT_TIME
from bot.sheets.table import Row
from bot.sheets.vocabulary import Heading, read_heading, says_won
from rating.match import fold

Columns = tuple[int, ...]

_SCORE_ROLES = "goals", "score", "points"  # best first: points may be a league's
_DATE_ROLES = "date", "stamp", "time"
_PLAYER_ROLES = {"team", "player", "position"}
_NUMBERED = {"1", "2", "3", "4"}
_LEADING = "winner", "own"  # other sides go from left to right, as a score does
_LEAGUE_POINTS = {"0", "1", "2", "3"}


@dataclass(frozen=True)
class Recognised:
    """Whatever could not be told is empty."""

    side_a: Columns = ()
    side_b: Columns = ()
    scores: Columns = ()  # one cell, or side A's and side B's
    when: Columns = ()  # a date, and perhaps a time
    winners_first: bool = False
    verdict: Columns = ()  # those that say who won, beside sides that don't


@dataclass(frozen=True)
class _Column:
    number: int
    heading: Heading
    values: list[str]

    def mostly(self, fits: Callable[[str], object]) -> bool:
        return sum(bool(fits(value)) for value in self.values) * 2 >= len(self.values) > 0

    @property
    def is_empty(self) -> bool:
        return not (self.heading or self.values)

    @property
    def holds_goals(self) -> bool:
        """By its heading; or it is plain "Red", and full of small numbers."""
        roles = self.heading.roles
        if roles.intersection(_SCORE_ROLES):
            return not self.values or self.mostly(GOALS.fullmatch)
        is_bare = self.heading.side and not self.heading.index and roles <= {"team"}
        return bool(is_bare) and self.mostly(lambda value: value.isdecimal() and len(value) < 3)

    @property
    def holds_players(self) -> bool:
        return bool(self.heading) and self.heading.roles <= _PLAYER_ROLES and not self.holds_goals


def recognise(header: Row, sample: Sequence[Row]) -> Recognised:
    columns = [
        _Column(
            number, read_heading(text), [row.cell(number) for row in sample if row.cell(number)]
        )
        for number, text in enumerate(header.cells)
    ]
    exact = [column for column in columns if fold(header.cell(column.number)) == EXACT_TIME]
    when = _when([column for column in columns if column not in exact])
    if exact:  # our own export, where the plain date serves only rows that were added by hand
        when = (exact[0].number, *when[:1])
    readings = [
        Recognised(sides[a], sides[b], _scores(columns, a, b), when, winners_first=a == "winner")
        for sides in _pairs_of_sides(_players(columns))
        for a, b in [sorted(sides, key=lambda side: (side not in _LEADING, sides[side]))]
    ]
    if len(readings) > 1:  # such as red and blue, with the winners and losers derived beside them
        readings = [reading for reading in readings if reading.scores] or readings
        readings = [reading for reading in readings if not reading.winners_first] or readings
    if len(readings) != 1:
        return Recognised(scores=_scores(columns, "1", "2"), when=when, verdict=_verdict(columns))
    return replace(readings[0], verdict=() if readings[0].winners_first else _verdict(columns))


def _players(columns: list[_Column]) -> list[_Column]:
    """A "Name" past the opponents and an empty column heads the standings, not a partner."""
    opponents = [c.number for c in columns if c.heading.side == "opponent" and c.holds_players]
    gaps = (c.number for c in columns if opponents and c.number > opponents[-1] and c.is_empty)
    return [column for column in columns[: next(gaps, None)] if column.holds_players]


def _verdict(columns: list[_Column]) -> Columns:
    """Columns of winners, or one of W and L."""
    winners = [
        column.number
        for column in columns
        if column.heading.side == "winner"
        and (column.holds_players or (not column.heading.roles and {*column.values} <= {"1", "2"}))
    ]
    letters = [
        column.number
        for column in columns
        if "score" in column.heading.roles and column.mostly(lambda v: says_won(v) is not None)
    ]
    return tuple(winners[:2] or letters[:1])


def _pairs_of_sides(columns: list[_Column]) -> list[dict[str, Columns]]:
    """Each way in which the columns make exactly two sides."""
    # Partners are written side by side: in 1A, 2A, 1B, 2B the letter is the side.
    if [c.heading.side for c in columns if c.heading.may_be_reversed] == ["1", "2", "1", "2"]:
        columns = [
            replace(c, heading=replace(c.heading, side=c.heading.index, index=c.heading.side))
            for c in columns
        ]
    has_opponent = any(column.heading.side == "opponent" for column in columns)
    unsided = [column for column in columns if not column.heading.side]
    groups: dict[str, list[_Column]] = {}
    for column in columns:
        if column.heading.side:
            groups.setdefault(column.heading.side, []).append(column)
    indexes = [column.heading.index for column in unsided]
    if has_opponent:
        groups["own"] = unsided
    elif (
        sorted(indexes, key=str) == ["1", "1", "2", "2"]
        and len({c.heading.title for c in unsided}) == 1
    ):
        # The same two headings twice, as under a row that names the teams.
        groups.setdefault("1", []).extend(unsided[:2])
        groups.setdefault("2", []).extend(unsided[2:])
    elif set(indexes) == {"1", "2"}:  # player 1 and player 2, perhaps each with a partner
        for index, column in zip(indexes, unsided, strict=True):
            groups.setdefault(str(index), []).append(column)
    elif (len(unsided), set(indexes)) in ((2, {None}), (4, {None}), (4, _NUMBERED)):
        ordered = sorted(unsided, key=lambda column: column.heading.index or "")
        groups.setdefault("1", []).extend(ordered[: len(ordered) // 2])
        groups.setdefault("2", []).extend(ordered[len(ordered) // 2 :])

    sides = {side: _without_team_names(group) for side, group in groups.items()}
    families = [
        {side: sides[side] for side in family if side in sides}
        for family in ({"winner", "loser"}, _NUMBERED, set(sides) - {"winner", "loser", *_NUMBERED})
    ]
    return [f for f in families if len(f) == 2 and all(1 <= len(side) <= 2 for side in f.values())]


def _without_team_names(group: list[_Column]) -> Columns:
    """Beside "Team 1 player 1", plain "Team 1" is the team's name."""
    seats = [column for column in group if column.heading.index or column.heading.roles != {"team"}]
    return tuple(column.number for column in seats or group)


def _scores(columns: list[_Column], side_a: str, side_b: str) -> Columns:
    in_one_cell = [
        column.number
        for column in columns
        if column.heading.roles.intersection(_SCORE_ROLES)
        and any(map(SCORE.fullmatch, column.values))
    ]
    goals = [column for column in columns if column.holds_goals]
    if in_one_cell:
        goals = [
            c for c in goals if "points" not in c.heading.roles or {*c.values} - _LEAGUE_POINTS
        ]
    for role in (*_SCORE_ROLES, None):
        of_role = [column for column in goals if role is None or role in column.heading.roles]
        labels = [column.heading.side or column.heading.index for column in of_role]
        if labels == [None, None] and side_a != "winner":
            return of_role[0].number, of_role[1].number
        if side_a == "own":
            labels = [label or "own" for label in labels]
        if labels.count(side_a) == labels.count(side_b) == 1 and not {"3", "4"} & set(labels):
            return of_role[labels.index(side_a)].number, of_role[labels.index(side_b)].number
    return (in_one_cell[0],) if len(in_one_cell) == 1 else ()


def _when(columns: list[_Column]) -> Columns:
    times = [
        column.number
        for column in columns
        if "time" in column.heading.roles
        and column.mostly(CLOCK.fullmatch)
        and not column.mostly(is_a_date)
    ]
    for role in _DATE_ROLES:
        dates = [
            column.number
            for column in columns
            if role in column.heading.roles
            and (any(map(is_a_date, column.values)) or (role == "date" and not column.values))
        ]
        if dates:
            return (dates[0], *times[:1]) if len(dates) == 1 else ()
    return ()
