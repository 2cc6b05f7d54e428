"""Reading a file into matches, with an account of how, and of every row that was left out."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal, Unclear
from bot.importing.sheets.find_layout import find_layout, guess_layout, likeliest
from bot.importing.sheets.layout import Hints, Layout
from bot.importing.sheets.ratings import Ratings, ratings_in
from bot.importing.sheets.rows import DateColumn, Found, is_remark, read_date_column, row_reader
from bot.importing.sheets.sandbox import sandboxed
from bot.importing.sheets.sides import Naming, possible_names, read_naming
from bot.importing.sheets.table import MAX_FILE_BYTES, MAX_ROWS, BadRows, Table, too_long
from bot.importing.sheets.textfile import check_is_a_table, read_text
from bot.importing.sheets.vocabulary import read_heading
from bot.importing.sheets.workbook import is_workbook, memory_for, read_workbook
from bot.replies.errors import cause
from bot.replies.text import listing
from rating.errors import Refused
from rating.match import Player, fold

_SAMPLE_ROWS = 500
_NAME = re.compile(r"(?i)(?!vs?$)[^\W\d_]")


@dataclass
class Reading:
    form: str
    guessed_encoding: str
    layout: Layout
    dates: DateColumn
    naming: Naming
    found: list[Found] = field(default_factory=list)  # oldest first
    bad: BadRows = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)  # lines that repeat another to the second
    remarks: list[int] = field(default_factory=list)  # lines that are titles or notes
    newest_first: bool = False

    @property
    def players(self) -> list[Player]:
        return list(dict.fromkeys(p for found in self.found for p in found.match.players))

    @property
    def is_one_sided(self) -> bool:
        """Whether the sheet says who won, and the rows that were read are all one side's wins."""
        scores = ((found.match.goals_a, found.match.goals_b) for found in self.found)
        return bool(self.layout.verdict) and len({a > b for a, b in scores if a != b}) < 2


def file_tables(path: Path, hints: Hints, most_rows: int = MAX_ROWS) -> list[Table]:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise too_long(MAX_FILE_BYTES // 10**6, "MB")
    read = partial(read_tables, data, hints, most_rows)
    return sandboxed(read, memory_for(data)) if is_workbook(data) else read()


def read_tables(data: bytes, hints: Hints, most_rows: int) -> list[Table]:
    """A workbook's filled sheets, or a text file's one table."""
    if is_workbook(data):
        tables = read_workbook(data, hints.sheet, most_rows)
    else:
        tables = [read_text(data, hints.encoding, most_rows)]
    if filled := [table for table in tables if table.rows]:
        return filled
    raise Refusal("The file is empty.")


def read_ratings(tables: list[Table], hints: Hints) -> Ratings | None:
    """A file's one table of names and ratings. None if the file may hold matches."""
    if hints.side_a or hints.side_b or hints.score_a:
        return None
    found = []
    for table in tables:
        missing = guess_layout(table, Hints()).missing
        if {"sides", "scores"} & set(missing) and (ratings := ratings_in(table)):
            found.append(ratings)
        elif "sides" not in missing:
            return None
    return found[0] if len(found) == 1 else None


def read_matches(
    tables: list[Table], hints: Hints, zone: ZoneInfo, now: datetime, most_rows: int = MAX_ROWS
) -> Reading:
    table, layout = _choose_table(tables, hints)
    if not hints.side_a:
        _check_sides_are_not_teams(layout)
    reading = Reading(
        table.form,
        table.guessed_encoding,
        layout,
        read_date_column(layout, hints),
        read_naming(layout),
    )
    reading.remarks += [row.line for row in layout.titles]
    _read_rows(reading, zone, now, most_rows)
    reading.remarks.sort()
    if not hints.side_a:
        _check_no_player_is_left_out(reading)

    # Within a day, only the direction of the whole file tells which match came first.
    reading.newest_first = _is_newest_first([found.match.played_at for found in reading.found])
    if reading.newest_first:  # a row's games still go from left to right
        reading.found.sort(key=lambda found: -found.line)
    reading.found.sort(key=lambda found: found.match.played_at)
    return reading


def _is_newest_first(times: list[datetime]) -> bool:
    rises = sum(a < b for a, b in pairwise(times))
    falls = sum(a > b for a, b in pairwise(times))
    return falls > 3 * rises and times[0] > times[-1]


def _choose_table(tables: list[Table], hints: Hints) -> tuple[Table, Layout]:
    readable = []
    refusals = {}
    for table in tables:
        try:
            readable.append((table, find_layout(table, hints)))
        except Unclear as refusal:
            refusals[table.name] = refusal
    if len(readable) > 1:
        names = listing([table.name for table, _ in readable])
        raise Unclear(f"Several sheets hold matches: {names}.", "Choose one", "--sheet NAME")
    if readable:
        table, layout = readable[0]
        others = f" (no matches found in {listing(list(refusals))})" if refusals else ""
        return replace(table, form=table.form + others), layout
    table = likeliest(tables)
    if not (table.name or hints.side_a):
        check_is_a_table(table)
    unclear = refusals[table.name]
    if len(tables) == 1:
        raise unclear
    problem = f"Of the sheets {listing(list(refusals))}, I tried {table.name}. {unclear.problem}"
    flags = f"{unclear.flags}\nChoose another sheet with --sheet."
    raise Unclear(problem, unclear.remedy, flags, unclear.columns)


def _read_rows(reading: Reading, zone: ZoneInfo, now: datetime, most_rows: int) -> None:
    read = row_reader(reading.layout, reading.naming, reading.dates, zone, now)
    seen: set[tuple[object, ...]] = set()
    for row in reading.layout.body:
        try:
            games = read(row)
        except Refused as refusal:
            if is_remark(row, reading.layout):
                reading.remarks.append(row.line)
            else:
                reading.bad.append((row.line, cause(refusal)))
            continue
        if games[0].is_to_the_second and not reading.layout.is_undated:
            if (cells := (games[0].match.played_at, *row.cells)) in seen:
                reading.repeats.append(row.line)
                continue
            seen.add(cells)
        reading.found += games
        if len(reading.found) > most_rows:
            raise too_long(most_rows, "matches")


def _check_sides_are_not_teams(layout: Layout) -> None:
    """Ask about a league's sheet, which has the teams on every row beside who played."""
    sides = layout.side_a + layout.side_b
    roles = {role for column in sides for role in layout.heading(column).roles}
    if roles - {"team"} or not layout.header.cells:
        return
    teams = set().union(*map(possible_names, {cell for at in sides for cell in layout.values(at)}))
    players: dict[str | None, list[int]] = {}
    for column, label in enumerate(layout.header.cells):
        heading = read_heading(label)
        may_hold_players = heading.roles == {"player"} or (heading.side and not heading.roles)
        if may_hold_players and _holds_strangers(set(layout.values(column)), teams):
            players.setdefault(heading.side or heading.index, []).append(column)
    if len(players) != 2 or None in players:
        return
    a, b = (players[side] for side in sorted(players, key=lambda side: side != "winner"))
    scores = "--score-a COLUMN --score-b COLUMN"
    if "winner" in players:
        scores = "--score-a 10 --score-b 5"
    raise Unclear(
        f"{layout.labels(sides)} seem to be teams, with the players under {layout.labels(a + b)}.",
        "Name the teams as the sides, or else the players, with their own score or a fixed one",
        f"{layout.flags(side_a=a, side_b=b)} {scores}\n"
        f"To rate the teams, add {layout.flags(side_a=layout.side_a)} instead.",
    )


def _holds_strangers(cells: set[str], known: set[str]) -> bool:
    """Whether most cells are names, and neither known ones nor words such as Red."""
    words = [cell for cell in cells if cell[:1].isalpha() and not read_heading(cell)]
    strangers = [word for word in words if known.isdisjoint(possible_names(word))]
    return len(strangers) * 2 > len(cells)


def _check_no_player_is_left_out(reading: Reading) -> None:
    """A column under a heading that we don't know must not turn a 2v2 into a 1v1."""
    layout = reading.layout
    suspects = _headings_over_other_players(reading) | _headings_over_partners(layout)
    if unsure := sorted(label for label in suspects if not _is_an_aside(label)):
        raise Unclear(
            f"There are players' names under {listing(unsure)}, and I can't tell if they played.",
            "Say which columns make the sides, adding any that belong",
            layout.flags(side_a=layout.side_a, side_b=layout.side_b),
        )


def _headings_over_other_players(reading: Reading) -> set[str]:
    """The headings of cells that name a known player who is on neither side of that row."""
    layout = reading.layout
    playing = {
        found.line: {fold(player.name) for player in found.match.players}
        for found in reading.found[:_SAMPLE_ROWS]
    }
    everyone = set().union(*playing.values())
    headings = set()
    for row in layout.body[:_SAMPLE_ROWS]:
        absent = everyone - playing.get(row.line, everyone)
        for column, cell in enumerate(row.cells):
            if fold(cell) in absent and not cell.isdecimal():
                headings.add(layout.label(column))
    return headings


def _headings_over_partners(layout: Layout) -> set[str]:
    """The headings of unused columns of names, if one stands right of each one-column side."""
    # Fixed partners never turn up in the known columns, so only their place gives them away.
    beside = {side[0] + 1 for side in (layout.side_a, layout.side_b) if len(side) == 1}
    of_names = [
        column
        for column in beside.intersection(layout.unused)
        if layout.values(column) and all(map(_NAME.match, layout.values(column)))
    ]
    return set(map(layout.label, of_names)) if len(of_names) == 2 else set()


def _is_an_aside(label: str) -> bool:
    """Whether a heading is not a side's: the reporter, say, or a winner beside the sides."""
    heading = read_heading(label)
    return "aside" in heading.roles or heading.side in ("winner", "loser")
