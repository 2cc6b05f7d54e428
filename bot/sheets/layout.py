"""Where a table's matches are: what the header says, overruled by what the person says."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.base.refusal import Refusal
from bot.replies.text import listing, shortened
from bot.sheets.cells import GOALS, SCORE
from bot.sheets.dates import Order, is_a_date
from bot.sheets.export import SEATS
from bot.sheets.recognition import Columns, Recognised, recognise
from bot.sheets.table import ROOM_FOR_TITLES, Row, Table, column_letter, column_number
from bot.sheets.vocabulary import read_heading
from rating.match import fold

Source = int | str  # a column, or a fixed value that stands for one

_SAMPLE_ROWS, _COLUMNS_SHOWN = 200, 16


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
    header: Row | None
    body: Sequence[Row]
    side_a: Columns
    side_b: Columns
    scores: tuple[Source, ...]
    when: tuple[Source, ...]
    winners_first: bool
    verdict: Columns
    shares: Columns

    @property
    def is_undated(self) -> bool:
        """Its rows have no dates of their own, only the one that --date gives them all."""
        return isinstance(self.when[0], str)

    @property
    def unused(self) -> list[int]:
        used = {*self.side_a, *self.side_b, *self.scores, *self.when, *self.verdict, *self.shares}
        rows = [self.header or Row(0, []), *self.body[:_SAMPLE_ROWS]]
        filled = {column for row in rows for column, cell in enumerate(row.cells) if cell}
        # An export's ids are read with their names.
        return sorted(c for c in filled - used if self.label(c).removesuffix("_id") not in SEATS)

    def label(self, source: Source) -> str:
        if isinstance(source, str):
            return source
        return (self.header and " ".join(self.header.cell(source).split())) or column_letter(source)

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
    header = _header(table.rows[:ROOM_FOR_TITLES], hints)
    body = [row for row in table.rows if header is None or row.line > header.line]
    found = recognise(_without_figures(header), body[:_SAMPLE_ROWS]) if header else Recognised()
    width = max((len(row.cells) for row in table.rows[:_SAMPLE_ROWS]), default=0)

    def columns(flag: str, text: str) -> Columns:
        names = [text] if header and _position(header, text) is not None else text.split(",")
        return tuple(_column(flag, name.strip(), header, width) for name in names)

    def score(flag: str, text: str) -> Source:
        return text if GOALS.fullmatch(text) else columns(flag, text)[0]

    side_a = columns("--side-a", hints.side_a) if hints.side_a else found.side_a
    side_b = columns("--side-b", hints.side_b) if hints.side_b else found.side_b
    a, b = _scores_for(side_a, side_b, found)
    if hints.score_a:
        a = score("--score-a", hints.score_a)
    if hints.score_b:
        b = score("--score-b", hints.score_b)
    when: tuple[Source, ...] = found.when
    if hints.date:
        when = (hints.date,) if is_a_date(hints.date) else columns("--date", hints.date)[:2]

    in_one_cell = (
        isinstance(a, int)
        and b in (None, a)
        and any(SCORE.fullmatch(row.cell(a)) for row in body[:_SAMPLE_ROWS])
    )
    scores = () if a is None else (a,) if in_one_cell else () if b is None or b == a else (a, b)
    if found.winners_first and (side_a, side_b) != (found.side_a, found.side_b):
        found = replace(found, winners_first=False, verdict=found.side_a)
    shares = () if {*found.shares} & {*scores, *found.scores} else found.shares  # they are goals
    layout = Layout(
        header, body, side_a, side_b, scores, when, found.winners_first, found.verdict, shares
    )
    if side_a and side_b and when and shares and not scores:
        raise Refusal(
            f"I read {listing(list(map(layout.label, shares)))} as 1 for a win and 0 for a loss. "
            "If those are goals, name the columns with --score-a and --score-b.\nOtherwise add "
            "fixed scores, the winner's and the loser's:\n  --score-a 10 --score-b 5"
        )
    if not (side_a and side_b and scores and when):
        raise Refusal(_advice(layout, table))
    return layout if header else replace(layout, body=_from_first_match(layout))


def _scores_for(
    side_a: Columns, side_b: Columns, found: Recognised
) -> tuple[Source | None, Source | None]:
    """The recognised scores, turned round if the flags have swapped the sides."""
    if len(found.scores) < 2:
        return (*found.scores, None, None)[0], None
    is_swapped = set(side_a) & set(found.side_b) or set(side_b) & set(found.side_a)
    return (found.scores[1], found.scores[0]) if is_swapped else (found.scores[0], found.scores[1])


def _header(rows: Sequence[Row], hints: Hints) -> Row | None:
    """The row of headings that has the most words that we know, or that the flags name."""
    flags = hints.side_a, hints.side_b, hints.score_a, hints.score_b, hints.date
    named = {fold(name) for flag in flags if flag for name in (flag, *flag.split(","))}

    def is_known(cell: str) -> bool:
        return bool(cell) and (bool(read_heading(cell)) or fold(cell) in named)

    def likeness(row: Row) -> tuple[int, int]:
        return sum(map(is_known, _without_figures(row).cells)), sum(map(bool, row.cells))

    def may_be_header(row: Row, below: Sequence[Row]) -> bool:
        """A match has figures too, but no heading such as Score that stands over one."""
        words = _without_figures(row)
        heads_figures = (
            _is_figure(other.cell(column))
            for column, cell in enumerate(words.cells)
            if len(cell) > 1 and is_known(cell)
            for other in below
        )
        return sum(map(bool, words.cells)) > 2 and (words == row or any(heads_figures))

    wordy = [row for at, row in enumerate(rows) if may_be_header(row, rows[at + 1 : at + 3])]
    best = max(wordy, key=likeness, default=None)
    # With no word that we know, it is a header only if no match stands above it.
    above = [row for row in rows if best and row.line < best.line and row not in wordy]
    if best and likeness(best)[0] < 2 and any(likeness(row)[1] > 3 for row in above):
        return None
    return best


def _is_figure(cell: str) -> bool:
    return bool(cell and (GOALS.fullmatch(cell) or SCORE.fullmatch(cell) or is_a_date(cell)))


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


def _from_first_match(layout: Layout) -> Sequence[Row]:
    """With no header, the titles are the leading rows that fill a cell or two."""
    filled = [sum(map(bool, row.cells)) > 2 for row in layout.body[:ROOM_FOR_TITLES]]
    return layout.body[filled.index(True) if True in filled else 0 :]


def _brief(cell: str) -> str:
    return shortened(" ".join(cell.split()), 30)


def _advice(layout: Layout, table: Table) -> str:
    """What was found, and the flags that would say the rest."""
    if not table.rows:
        return "The file is empty."
    first = max((layout.body or table.rows)[:5], key=lambda row: len(row.cells))
    header = layout.header or Row(0, [])
    seen = [
        f"  {column_letter(at):>2}  {_brief(header.cell(at)):<30}  {_brief(first.cell(at))}"
        for at in range(max(len(first.cells), len(header.cells)))
        if header.cell(at) or first.cell(at)
    ]
    if seen[_COLUMNS_SHOWN + 1 :]:
        seen[_COLUMNS_SHOWN:] = [f"  and {len(seen) - _COLUMNS_SHOWN:,} more columns"]

    def flag(name: str, sources: Sequence[Source], placeholder: str) -> str:
        return f"--{name} {layout.as_typed(sources) if sources else placeholder}"

    flags = [
        flag("side-a", layout.side_a, "COLUMN,COLUMN"),
        flag("side-b", layout.side_b, "COLUMN,COLUMN"),
        flag("score-a", layout.scores[:1], "COLUMN"),
        flag("score-b", layout.scores[1:], "COLUMN") if len(layout.scores) != 1 else "",
        flag("date", layout.when, "COLUMN"),
    ]
    parts = {"sides": layout.side_a and layout.side_b, "scores": layout.scores, "date": layout.when}
    missing = " or the ".join(part for part, sources in parts.items() if not sources)
    no_scores = " The rules can't rate a match without its score."
    if layout.verdict or layout.shares or layout.winners_first:
        no_scores += " Two fixed scores are the winner's and the loser's: --score-a 10 --score-b 5."
    return "\n".join(
        [
            f"I can't tell which columns hold the {missing}. I read {table.form}:",
            *(line.rstrip() for line in seen),
            "Name them, by heading or by letter:",
            "  " + " ".join(filter(None, flags)),
            "A fixed value may stand for a column: --score-a 10, --date 2026-06-09."
            + ("" if layout.scores else no_scores),
        ]
    )
