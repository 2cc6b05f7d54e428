"""Which columns hold each part of a match, and what a person may say about that."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from bot.sheets.cells import GOALS, is_scores
from bot.sheets.dates import Order, is_a_date, with_any_year
from bot.sheets.export import SEATS
from bot.sheets.recognition import Columns
from bot.sheets.table import Row, column_letter
from rating.match import fold

Source = int | str  # a column, or a fixed value that stands for one

SAMPLE_ROWS = 200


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
        has_score = all(is_figure(row.cell(column)) for column in columns)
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
        rows = [self.header or Row(0, []), *self.body[:SAMPLE_ROWS]]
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
        unclear = {h for h in headings if headings.count(h) > 1 or "," in h or is_figure(h)}
        labels = [
            column_letter(source)
            if isinstance(source, int) and fold(self.label(source)) in unclear
            else self.label(source)
            for source in sources
        ]
        return shlex.quote(",".join(labels))


def is_figure(cell: str) -> bool:
    if not any(map(str.isdecimal, cell)):
        return False
    return bool(GOALS.fullmatch(cell) or is_scores(cell) or is_a_date(cell))
