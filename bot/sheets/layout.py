"""Where a table's matches are: what the header says, overruled by what the person says."""

import math
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from bot.base.refusal import Refusal
from bot.replies.text import count, listing, shortened
from bot.sheets.cells import GOALS, is_scores
from bot.sheets.dates import Order, is_a_date, with_any_year
from bot.sheets.export import EXACT_TIME, SEATS
from bot.sheets.recognition import Columns, Recognised, recognise
from bot.sheets.table import ROOM_FOR_TITLES, Row, Table, column_letter, column_number
from bot.sheets.vocabulary import read_heading
from rating.match import fold

Source = int | str  # a column, or a fixed value that stands for one

_SAMPLE_ROWS = 200
_COLUMNS_SHOWN = 16
_MOST_CELLS_IN_A_TITLE = 2


@dataclass(frozen=True)
class Hints:
    """The import command's flags."""

    side_a: str | None = None
    side_b: str | None = None
    score_a: str | None = None
    score_b: str | None = None
    date: str | None = None
    dates: Order | None = None
    year: int | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Layout:
    """A table's rows, and which columns hold each part of a match, as in `Recognised`."""

    header: Row | None
    body: Sequence[Row]
    side_a: Columns
    side_b: Columns
    scores: tuple[Source, ...]
    when: tuple[Source, ...]
    winners_first: bool
    verdict: Columns
    shares: Columns
    later_games: tuple[tuple[Source, ...], ...] = ()
    titles: Sequence[Row] = ()  # the rows at the top that are neither the header nor matches

    @property
    def games(self) -> tuple[tuple[Source, ...], ...]:
        """Where the score of each game in a row is."""
        return self.scores, *self.later_games

    @property
    def all_scores(self) -> tuple[Source, ...]:
        return tuple(source for game in self.games for source in game)

    def scores_of(self, side: int) -> list[Source]:
        """What --score-a (side 0) or --score-b (side 1) would name."""
        return list(dict.fromkeys(game[side] for game in self.games if side < len(game)))

    def looks_like_a_match(self, row: Row) -> bool:
        """Whether it has names where the sides are, and a date or a score where those are."""
        has_sides = all(any(map(row.cell, side)) for side in (self.side_a, self.side_b))
        day = row.cell(self.when[0]) if isinstance(self.when[0], int) else ""
        columns = [source for source in self.scores if isinstance(source, int)]
        has_score = all(_is_figure(row.cell(column)) for column in columns)
        return has_sides and (has_score or is_a_date(with_any_year(day) or day))

    @property
    def is_undated(self) -> bool:
        """Its rows have no dates of their own, only the one that --date gives them all."""
        return isinstance(self.when[0], str)

    @property
    def lacks_only_scores(self) -> bool:
        return bool(self.side_a and self.side_b and self.when) and not self.scores

    @property
    def is_complete(self) -> bool:
        return bool(self.side_a and self.side_b and self.when and self.scores)

    @property
    def has_fixed_score(self) -> bool:
        return any(isinstance(source, str) for source in self.scores)

    @property
    def score_may_turn(self) -> bool:
        """Whether a row's score may be the winner's first, rather than side A's."""
        return self.has_fixed_score or len(self.scores) == 1

    @property
    def unused(self) -> list[int]:
        """The filled columns that no part of a match is read from."""
        used = {*self.side_a, *self.side_b, *self.all_scores, *self.when}
        used |= {*self.verdict, *self.shares}
        rows = [self.header or Row(0, []), *self.body[:_SAMPLE_ROWS]]
        filled = {column for row in rows for column, cell in enumerate(row.cells) if cell}
        # An export's ids are read with their names.
        return sorted(c for c in filled - used if self.label(c).removesuffix("_id") not in SEATS)

    def label(self, source: Source) -> str:
        """A column's heading, or else its letter. A fixed value is its own label."""
        if isinstance(source, str):
            return source
        heading = self.header.cell(source) if self.header else ""
        return " ".join(heading.split()) or column_letter(source)

    def as_typed(self, sources: Sequence[Source]) -> str:
        """A flag's value for a shell. A heading that the flag would misread goes by its letter."""
        headings = [fold(cell) for cell in self.header.cells] if self.header else []
        unclear = {h for h in headings if headings.count(h) > 1 or "," in h or _is_figure(h)}
        labels = [
            column_letter(source)
            if isinstance(source, int) and fold(self.label(source)) in unclear
            else self.label(source)
            for source in sources
        ]
        return shlex.quote(",".join(labels))


def find_layout(table: Table, hints: Hints) -> Layout:
    """The table's layout, or a refusal that names the flags that would settle it."""
    for header in likely_headers(table.rows[:ROOM_FOR_TITLES], hints):
        layout = _layout_under(header, table, hints)
        if not _is_a_match(header, layout):
            break
    else:
        layout = _layout_under(None, table, hints)
    _check_has_dates(layout)
    return layout


def _is_a_match(header: Row, layout: Layout) -> bool:
    """Whether the supposed header has a score or a player's name where the matches do."""
    score = [header.cell(source) for source in layout.scores if isinstance(source, int)]
    has_goals = len(score) == 2 and all(map(GOALS.fullmatch, score)) and score != ["1", "2"]
    if has_goals or any(map(is_scores, score)):
        return True
    sides = layout.side_a + layout.side_b
    matches = filter(layout.looks_like_a_match, layout.body[:_SAMPLE_ROWS])
    players = {row.cell(at) for row in matches if row.cells != header.cells for at in sides}
    names = [header.cell(at) for at in sides if header.cell(at)]
    return any(name in players and not read_heading(name) for name in names)


def _layout_under(header: Row | None, table: Table, hints: Hints) -> Layout:
    body = [row for row in table.rows if header is None or row.line > header.line]
    sample = body[:_SAMPLE_ROWS]
    found = recognise(_without_figures(header), sample) if header else Recognised()

    width = max((len(row.cells) for row in table.rows[:_SAMPLE_ROWS]), default=0)
    flags = _FlagReader(header, width)
    side_a = flags.columns("--side-a", hints.side_a) if hints.side_a else found.side_a
    side_b = flags.columns("--side-b", hints.side_b) if hints.side_b else found.side_b
    found_a, found_b = _scores_for(side_a, side_b, found)
    score_a = flags.scores("--score-a", hints.score_a) if hints.score_a else found_a
    score_b = flags.scores("--score-b", hints.score_b) if hints.score_b else found_b
    if not hints.score_b and len(score_a) > 1 and _holds_scores(score_a[0], sample):
        score_b = ()
    scores, *later_games = _games(score_a, score_b, sample) or [()]
    when = flags.when(hints.date) if hints.date else found.when

    if found.winners_first and (side_a, side_b) != (found.side_a, found.side_b):
        # The flags chose other sides, but the winners' columns still say who won.
        found = replace(found, winners_first=False, verdict=found.side_a)
    shares_are_goals = not set(found.shares).isdisjoint([*scores, *found.scores])
    shares = () if shares_are_goals else found.shares

    layout = Layout(
        header, body, side_a, side_b, scores, when, found.winners_first, found.verdict, shares
    )
    layout = replace(layout, later_games=tuple(later_games))
    _check_is_complete(layout, table)
    return _with_top_rows(layout, table)


def _with_top_rows(layout: Layout, table: Table) -> Layout:
    """Makes each row above the body a match or a title, so that none goes unmentioned."""
    header = layout.header
    if header is None:
        body = _from_first_match(table.rows)
        return replace(layout, body=body, titles=table.rows[: len(table.rows) - len(body)])
    # Sorting a sheet can leave its header among the matches.
    above = table.rows[: table.rows.index(header)]
    matches = list(filter(layout.looks_like_a_match, above))
    titles = [row for row in above if row not in matches]
    return replace(layout, body=[*matches, *layout.body], titles=titles)


def _check_has_dates(layout: Layout) -> None:
    column = layout.when[0]
    if isinstance(column, str) or not layout.body or layout.label(column) == EXACT_TIME:
        return
    if not any(row.cell(column) for row in layout.body):
        raise Refusal(
            f"The date column, {_brief(layout.label(column))}, is empty. Fill it in, name another "
            "with --date, or give all the matches one day, as in --date 2026-06-09."
        )


@dataclass(frozen=True)
class _FlagReader:
    """Turns a flag's text into the columns, or the fixed value, that it names."""

    header: Row | None
    width: int

    def columns(self, flag: str, text: str) -> Columns:
        is_one_heading = self.header and _position(self.header, text) is not None
        names = [text] if is_one_heading else text.split(",")
        return tuple(_column(flag, name.strip(), self.header, self.width) for name in names)

    def scores(self, flag: str, text: str) -> tuple[Source, ...]:
        return (text,) if GOALS.fullmatch(text) else self.columns(flag, text)

    def when(self, text: str) -> tuple[Source, ...]:
        return (text,) if is_a_date(text) else self.columns("--date", text)[:2]


def _games(
    a: Sequence[Source], b: Sequence[Source], sample: Sequence[Row]
) -> list[tuple[Source, ...]]:
    """For each game a column of scores such as 10-7, or a source for each side."""
    if not a:
        return []
    if not b or b == a:
        are_scores = any(_holds_scores(source, sample) for source in a)
        return [(source,) for source in a] if are_scores else []
    if isinstance(a[0], str) or isinstance(b[0], str):  # a fixed score serves every game
        return list(product(a, b))
    if len(a) != len(b):
        raise Refusal(
            f"Side A has {count(len(a), 'score column')}, and side B has {len(b)}. "
            "Name one for each game in both --score-a and --score-b."
        )
    return list(zip(a, b, strict=True))


def _holds_scores(source: Source, sample: Sequence[Row]) -> bool:
    """Rather than one side's goals, which may be written as 10,0."""
    cells = (row.cell(source) for row in sample if isinstance(source, int))
    return any(is_scores(cell) and not re.fullmatch(r"\d+,0+", cell) for cell in cells)


def _check_is_complete(layout: Layout, table: Table) -> None:
    if layout.shares and layout.lacks_only_scores:
        labels = listing([layout.label(column) for column in layout.shares])
        raise Refusal(
            f"I read {labels} as 1 for a win and 0 for a loss. "
            "If those are goals, name the columns with --score-a and --score-b.\nOtherwise add "
            "fixed scores, the winner's and the loser's:\n  --score-a 10 --score-b 5"
        )
    if not layout.is_complete:
        raise Refusal(_advice(layout, table))


def _scores_for(
    side_a: Columns, side_b: Columns, found: Recognised
) -> tuple[tuple[Source, ...], tuple[Source, ...]]:
    """Each side's recognised score columns, turned round if the flags have swapped the sides."""
    if not found.scores:
        return (), ()
    games = found.scores, *found.later_games
    a = tuple(game[0] for game in games)
    if len(found.scores) == 1:
        return a, ()
    b = tuple(game[1] for game in games)
    is_swapped = set(side_a) & set(found.side_b) or set(side_b) & set(found.side_a)
    return (b, a) if is_swapped else (a, b)


def likely_headers(rows: Sequence[Row], hints: Hints) -> list[Row]:
    """The rows that may be the header, those first with most words that we know or flags name."""
    flags = hints.side_a, hints.side_b, hints.score_a, hints.score_b, hints.date
    named = {fold(name) for flag in flags if flag for name in (flag, *flag.split(","))}

    def is_known(cell: str) -> bool:
        has_letters = any(map(str.isalpha, cell))  # -3 is no "3" of "player 3"
        return has_letters and (bool(read_heading(cell)) or fold(cell) in named)

    def known_words(row: Row) -> int:
        return sum(map(is_known, _without_figures(row).cells))

    def may_be_header(row: Row, below: Sequence[Row]) -> bool:
        words = _without_figures(row)
        if words.filled <= _MOST_CELLS_IN_A_TITLE:
            return False
        if words == row:
            return True
        if _is_dated_like(row, rows) and not _names_a_date(words):
            return False
        # A match has figures too, but no heading such as Score that stands over one.
        known = [at for at, cell in enumerate(words.cells) if len(cell) > 1 and is_known(cell)]
        return any(_is_figure(other.cell(column)) for column in known for other in below)

    candidates = [row for at, row in enumerate(rows) if may_be_header(row, rows[at + 1 : at + 3])]
    # With hardly a word that we know, it is a header only if no match stands above it.
    matches = [row.line for row in rows if row not in candidates and row.filled > 3]
    first_match = min(matches, default=math.inf)
    likely = [row for row in candidates if known_words(row) > 1 or row.line < first_match]
    return sorted(likely, key=lambda row: (known_words(row), row.filled), reverse=True)


def _is_dated_like(row: Row, rows: Sequence[Row]) -> bool:
    """Whether it has a date in a column where another row has one."""
    dated = [at for at, cell in enumerate(row.cells) if is_a_date(cell)]
    return any(is_a_date(other.cell(at)) for at in dated for other in rows if other is not row)


def _names_a_date(row: Row) -> bool:
    return any(read_heading(cell).roles & {"date", "stamp"} for cell in row.cells)


def _is_figure(cell: str) -> bool:
    if not any(map(str.isdecimal, cell)):
        return False
    return bool(GOALS.fullmatch(cell) or is_scores(cell) or is_a_date(cell))


def _without_figures(row: Row) -> Row:
    return Row(row.line, ["" if _is_figure(cell) else cell for cell in row.cells])


def _position(header: Row, name: str) -> int | None:
    found = [
        number for number, cell in enumerate(header.cells) if cell and fold(cell) == fold(name)
    ]
    if len(found) > 1:
        letters = listing(list(map(column_letter, found)))
        raise Refusal(f"Columns {letters} are each called {name}. Name the one you mean by letter.")
    return found[0] if found else None


def _column(flag: str, name: str, header: Row | None, width: int) -> int:
    if header and (position := _position(header, name)) is not None:
        return position
    if re.fullmatch("[A-Za-z]{1,2}", name) and column_number(name) < width:
        return column_number(name)
    headings = [_brief(cell) for cell in header.cells if cell] if header else []
    names = listing(headings, _COLUMNS_SHOWN) or f"A to {column_letter(width - 1)}"
    raise Refusal(f"{flag}: there is no column “{name}”. The columns are {names}.")


def _from_first_match(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows of a table that has no header, less the titles at its top."""
    for at, row in enumerate(rows[:ROOM_FOR_TITLES]):
        if row.filled > _MOST_CELLS_IN_A_TITLE:
            return rows[at:]
    return rows


def _brief(cell: str) -> str:
    return shortened(" ".join(cell.split()), 30)


def _advice(layout: Layout, table: Table) -> str:
    """What was found, and the flags that would say the rest."""
    if not table.rows:
        return "The file is empty."
    parts = {"sides": layout.side_a and layout.side_b, "scores": layout.scores, "date": layout.when}
    missing = " or the ".join(part for part, sources in parts.items() if not sources)
    fixed = "A fixed value may stand for a column: --score-a 10, --date 2026-06-09."
    if not layout.scores:
        fixed += " The rules can't rate a match without its score."
        if layout.verdict or layout.shares or layout.winners_first:
            fixed += " Two fixed scores are the winner's and the loser's: --score-a 10 --score-b 5."
    lines = [
        f"I can't tell which columns hold the {missing}. I read {table.form}:",
        *_column_lines(layout, table),
        "Name them, by heading or by letter:",
        f"  {_suggested_flags(layout)}",
        fixed,
    ]
    return "\n".join(lines)


def _column_lines(layout: Layout, table: Table) -> list[str]:
    """A line for each column: its letter, its heading and an example."""
    rows = layout.body or table.rows
    example = max(rows[:5], key=lambda row: len(row.cells))
    header = layout.header or Row(0, [])
    lines = [
        f"  {column_letter(at):>2}  {_brief(header.cell(at)):<30}  {_brief(example.cell(at))}"
        for at in range(max(len(example.cells), len(header.cells)))
        if header.cell(at) or example.cell(at)
    ]
    hidden = len(lines) - _COLUMNS_SHOWN
    if hidden > 1:
        lines = [*lines[:_COLUMNS_SHOWN], f"  and {hidden:,} more columns"]
    return [line.rstrip() for line in lines]


def _suggested_flags(layout: Layout) -> str:
    def flag(name: str, sources: Sequence[Source], placeholder: str) -> str:
        return f"--{name} {layout.as_typed(sources) if sources else placeholder}"

    flags = [
        flag("side-a", layout.side_a, "COLUMN,COLUMN"),
        flag("side-b", layout.side_b, "COLUMN,COLUMN"),
        flag("score-a", layout.scores_of(0), "COLUMN"),
    ]
    if len(layout.scores) != 1:
        flags.append(flag("score-b", layout.scores_of(1), "COLUMN"))
    flags.append(flag("date", layout.when, "COLUMN"))
    return " ".join(flags)
