"""A file to matches, with an account of how it was read and of every row that was not."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.base.refusal import Refusal
from bot.replies.errors import cause
from bot.replies.text import listing
from bot.sheets.date_column import DateColumn, read_date_column
from bot.sheets.find_layout import find_layout
from bot.sheets.layout import Hints, Layout
from bot.sheets.names import Naming, possible_names, read_naming
from bot.sheets.rows import Found, is_remark, row_reader
from bot.sheets.table import CHUNK_BYTES, MAX_FILE_BYTES, MAX_ROWS, Table, check_length, too_long
from bot.sheets.textfile import check_is_a_table, filled_lines, read_text
from bot.sheets.vocabulary import read_heading
from bot.sheets.workbook import is_workbook, read_workbook
from rating.errors import Refused
from rating.match import fold

_SAMPLE_ROWS = 500


@dataclass
class Reading:
    form: str
    layout: Layout
    dates: DateColumn
    naming: Naming
    found: list[Found] = field(default_factory=list)  # oldest first
    bad: list[tuple[int, str]] = field(default_factory=list)  # line and cause
    twins: list[int] = field(default_factory=list)  # lines that repeat another to the second
    remarks: list[int] = field(default_factory=list)  # lines that are titles or notes
    newest_first: bool = False

    @property
    def is_one_sided(self) -> bool:
        """Whether the sheet says who won, and the rows that were read are all one side's wins."""
        scores = ((found.match.goals_a, found.match.goals_b) for found in self.found)
        return bool(self.layout.verdict) and len({a > b for a, b in scores if a != b}) < 2

    def lookalikes(self) -> list[list[str]]:
        """Names that differ only in accents, punctuation or markup. Each counts as a player."""
        players = {player.key: player for found in self.found for player in found.match.players}
        groups: dict[str, list[str]] = {}
        for player in (player for player in players.values() if player.is_guest):
            letters = unicodedata.normalize("NFKD", fold(player.name))
            bare = re.sub(r"<[^<>]*>|&\w+;|[\W_]", "", letters) or letters
            groups.setdefault(bare, []).append(player.name)
        return [names for names in groups.values() if len(names) > 1]


def read_file(
    path: Path, hints: Hints, zone: ZoneInfo, now: datetime, *, most_rows: int = MAX_ROWS
) -> Reading:
    table, layout = _choose_table(_tables(path, hints, most_rows), hints)
    if not hints.side_a:
        _check_sides_are_not_teams(layout)
    reading = Reading(table.form, layout, read_date_column(layout, hints), read_naming(layout))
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


def _tables(path: Path, hints: Hints, most_rows: int) -> list[Table]:
    data = _contents(path, most_rows)
    if is_workbook(data):
        return read_workbook(data, hints.sheet, most_rows)
    return [read_text(data, hints.encoding, most_rows)]


def _contents(path: Path, most_rows: int) -> bytes:
    """The file, unless it shows itself to be too long on the way."""
    _check_size(path.stat().st_size)
    chunks = []
    lines = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            chunks.append(chunk)
            _check_size(sum(map(len, chunks)))  # a pipe has no size
            if not is_workbook(chunks[0]):
                lines += filled_lines(chunk)
                check_length(lines, most_rows)
    return b"".join(chunks)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The file is over {MAX_FILE_BYTES // 10**6} MB. Split it, and import each part."
        )


def _choose_table(tables: list[Table], hints: Hints) -> tuple[Table, Layout]:
    tables = [table for table in tables if table.rows] or tables[:1]
    readable = []
    refusals = []
    for table in tables:
        try:
            readable.append((table, find_layout(table, hints)))
        except Refusal as refusal:
            refusals.append((len(table.rows), refusal.cause))
    if len(readable) == 1:
        table, layout = readable[0]
        if others := [other.name for other in tables if other is not table]:
            table = replace(table, form=f"{table.form} (no matches found in {listing(others)})")
        return table, layout
    if readable:
        names = listing([table.name for table, _ in readable])
        raise Refusal(f"Several sheets hold matches: {names}. Choose one with --sheet.")
    if not (tables[0].name or hints.side_a):
        check_is_a_table(tables[0])
    _, longest = max(refusals)  # the sheet most likely to be the log
    if len(tables) == 1:
        raise Refusal(longest)
    names = listing([table.name for table in tables])
    raise Refusal(f"{longest}\nChoose among {names} with --sheet.")


def _read_rows(reading: Reading, zone: ZoneInfo, now: datetime, most_rows: int) -> None:
    read = row_reader(reading.layout, reading.naming, reading.dates.order, zone, now)
    seen: set[tuple[object, ...]] = set()
    for row in reading.layout.body:
        try:
            games = read(row, reading.dates.texts[row.line], row.line in reading.dates.untimed)
        except Refused as refusal:
            if is_remark(row, reading.layout):
                reading.remarks.append(row.line)
            else:
                reading.bad.append((row.line, cause(refusal)))
            continue
        if games[0].is_to_the_second and not reading.layout.is_undated:
            if (cells := (games[0].match.played_at, *row.cells)) in seen:
                reading.twins.append(row.line)
                continue
            seen.add(cells)
        reading.found += games
        if len(reading.found) > most_rows:
            raise too_long(most_rows, "matches")


def _check_sides_are_not_teams(layout: Layout) -> None:
    """A league's sheet has the fixture's teams and score on every row, beside who played."""
    sides = layout.side_a + layout.side_b
    roles = {role for column in sides for role in read_heading(layout.label(column)).roles}
    if roles - {"team"} or not layout.header:
        return
    sample = layout.body[:_SAMPLE_ROWS]
    teams = set().union(*map(possible_names, {row.cell(at) for row in sample for at in sides}))
    players: dict[str | None, list[int]] = {}
    for column, label in enumerate(layout.header.cells):
        heading = read_heading(label)
        may_hold_players = heading.roles == {"player"} or (heading.side and not heading.roles)
        if may_hold_players and _holds_strangers({row.cell(column) for row in sample}, teams):
            players.setdefault(heading.side or heading.index, []).append(column)
    if len(players) != 2 or None in players:
        return
    a, b = (players[side] for side in sorted(players, key=lambda side: side != "winner"))
    scores = "--score-a COLUMN --score-b COLUMN"
    if "winner" in players:
        scores = "--score-a 10 --score-b 5"
    raise Refusal(
        f"{listing([layout.label(at) for at in sides])} seem to be teams, with the players under "
        f"{listing([layout.label(at) for at in a + b])}. To rate the players, name them and their "
        "own score, or a fixed one:\n"
        f"  --side-a {layout.as_typed(a)} --side-b {layout.as_typed(b)} {scores}\n"
        f"To rate the teams, add --side-a {layout.as_typed(layout.side_a)} instead."
    )


def _holds_strangers(cells: set[str], known: set[str]) -> bool:
    """Whether most are names, and neither known ones nor words such as Red."""
    words = [cell for cell in cells if cell[:1].isalpha() and not read_heading(cell)]
    strangers = [word for word in words if known.isdisjoint(possible_names(word))]
    return len(strangers) * 2 > len(cells - {""})


def _check_no_player_is_left_out(reading: Reading) -> None:
    """A column under a heading that we don't know must not turn a 2v2 into a 1v1."""
    layout = reading.layout
    suspects = _headings_over_other_players(reading) | _headings_over_partners(layout)
    if unsure := sorted(label for label in suspects if not _is_an_aside(label)):
        raise Refusal(
            f"There are players' names under {listing(unsure)}, and I can't tell if they played. "
            "Say which columns make the sides, adding any that belong:\n"
            f"  --side-a {layout.as_typed(layout.side_a)} --side-b {layout.as_typed(layout.side_b)}"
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
    beside = [side[0] + 1 for side in (layout.side_a, layout.side_b) if len(side) == 1]
    if len(beside) == 2 and all(_holds_names(layout, column) for column in beside):
        return set(map(layout.label, beside))
    return set()


def _holds_names(layout: Layout, column: int) -> bool:
    values = [row.cell(column) for row in layout.body[:_SAMPLE_ROWS] if row.cell(column)]
    are_words = all(value[0].isalpha() for value in values)
    is_only_versus = set(map(fold, values)) <= {"vs", "v"}
    return column in layout.unused and are_words and not is_only_versus


def _is_an_aside(label: str) -> bool:
    """Who reported it, say, or a winner that is worked out from the other columns."""
    heading = read_heading(label)
    return "aside" in heading.roles or heading.side in ("winner", "loser")
