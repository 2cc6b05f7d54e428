"""Which columns hold each part of a match, and what a person may say about that."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from bot.admin.csv_export import EXACT_TIME, SEATS
from bot.base.refusal import Refusal
from bot.importing.sheets.dates import DateOrder, is_a_date, with_any_year
from bot.importing.sheets.table import GOALS, SAMPLE_ROWS, Row, column_letter, is_scores
from bot.importing.sheets.vocabulary import ColumnHeading, read_heading
from bot.replies.text import listing, shortened
from rating.match import fold

Columns = tuple[int, ...]
Source = int | str  # a column, or a fixed value that stands for one

NO_HEADER = Row(0, [])
_LONGEST_HEADING = 40


@dataclass(frozen=True)
class Hints:
    """What a person says about a file, with the command's flags or in the Columns form."""

    side_a: str | None = None
    side_b: str | None = None
    score_a: str | None = None
    score_b: str | None = None
    date: str | None = None
    dates: DateOrder | None = None
    year: int | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Layout:
    """A table's rows, and which columns hold each part of a match. What is not known is empty."""

    header: Row
    body: Sequence[Row]
    side_a: Columns = ()
    side_b: Columns = ()
    games: Sequence[tuple[Source, ...]] = ()  # each game's one score cell, or one a side
    when: tuple[Source, ...] = ()  # a date, and perhaps a time
    winners_first: bool = False
    verdict: Columns = ()  # the columns that say who won, where the sides don't
    shares: Columns = ()  # the columns that say who won with 1 and 0
    titles: Sequence[Row] = ()  # the rows at the top that are neither the header nor matches

    @property
    def scores(self) -> tuple[Source, ...]:
        """Where the first game's score is."""
        return self.games[0] if self.games else ()

    @property
    def all_scores(self) -> tuple[Source, ...]:
        return tuple(source for game in self.games for source in game)

    def scores_of(self, side: int) -> list[Source]:
        """What --score-a (side 0) or --score-b (side 1) would name."""
        return list(dict.fromkeys(game[side] for game in self.games if side < len(game)))

    def looks_like_a_match(self, row: Row) -> bool:
        """Whether a row has names where the sides are, and a date or a score where those are."""
        has_sides = all(any(map(row.cell, side)) for side in (self.side_a, self.side_b))
        day = row.cell(self.when[0]) if isinstance(self.when[0], int) else ""
        has_score = all(is_figure(row.cell(column)) for column in columns_among(self.scores))
        return has_sides and (has_score or is_a_date(with_any_year(day) or day))

    @property
    def is_undated(self) -> bool:
        """Whether the rows have no dates of their own, only one that is given for them all."""
        return isinstance(self.when[0], str)

    @property
    def is_export(self) -> bool:
        return self.label(self.when[0]) == EXACT_TIME

    @property
    def missing(self) -> list[str]:
        parts = {"sides": self.side_a and self.side_b, "scores": self.games, "date": self.when}
        return [part for part, sources in parts.items() if not sources]

    @property
    def has_fixed_score(self) -> bool:
        return any(isinstance(source, str) for source in self.scores)

    @property
    def score_may_turn(self) -> bool:
        """Whether a row's score may be the winner's first, rather than side A's."""
        return self.has_fixed_score or len(self.scores) == 1

    @property
    def examples(self) -> dict[int, str]:
        """The filled columns, each with its first cell below the header."""
        found = {at: "" for at, cell in enumerate(self.header.cells) if cell}
        for row in reversed(self.body[:SAMPLE_ROWS]):
            found |= {at: " ".join(cell.split()) for at, cell in enumerate(row.cells) if cell}
        return dict(sorted(found.items()))

    @property
    def unused(self) -> list[int]:
        """The filled columns that no part of a match is read from."""
        used = *self.side_a, *self.side_b, *self.all_scores, *self.when, *self.verdict, *self.shares
        spare = [column for column in self.examples if column not in used]
        # An export's ids are read with their names.
        return [column for column in spare if self.label(column).removesuffix("_id") not in SEATS]

    def check_width(self, row: Row) -> None:
        """Refuse a row wider than the header: a stray comma has shifted or cut its cells."""
        width = len(self.header.cells)
        if width and any(row.cells[width:]):
            raise Refusal(f"It has {len(row.cells)} cells, and the header has {width}.")

    def values(self, column: int) -> list[str]:
        """A sample of the column's filled cells."""
        return [cell for row in self.body[:SAMPLE_ROWS] if (cell := row.cell(column))]

    def heading(self, column: int) -> ColumnHeading:
        return read_heading(self.header.cell(column))

    def headed(self, name: str) -> list[int]:
        return [at for at, cell in enumerate(self.header.cells) if fold(cell) == fold(name)]

    def label(self, source: Source) -> str:
        """A column's heading, or else its letter. A fixed value is its own label."""
        if isinstance(source, str):
            return source
        heading = " ".join(self.header.cell(source).split())
        return shortened(heading, _LONGEST_HEADING) or column_letter(source)

    def labels(self, sources: Sequence[Source]) -> str:
        return listing(list(map(self.label, sources)))

    def name(self, source: Source) -> str:
        """A column's name in a hint: its heading, or its letter if that could be misread."""
        label = self.label(source)
        is_clear = len(self.headed(label)) == 1 and "," not in label and not is_figure(label)
        return label if is_clear or isinstance(source, str) else column_letter(source)

    def flags(self, **sources: Sequence[Source]) -> str:
        """The flags that name these columns, quoted for a shell. COLUMN stands for the unknown."""
        return " ".join(
            f"--{flag.replace('_', '-')} {shlex.quote(','.join(map(self.name, named)) or 'COLUMN')}"
            for flag, named in sources.items()
        )


def columns_among(sources: Sequence[Source]) -> list[int]:
    return [source for source in sources if isinstance(source, int)]


def is_figure(cell: str) -> bool:
    if not any(map(str.isdecimal, cell)):
        return False
    return bool(GOALS.fullmatch(cell) or is_scores(cell) or is_a_date(cell))
