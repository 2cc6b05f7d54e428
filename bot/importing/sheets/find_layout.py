"""Where a table's matches are: what the header says, overruled by what the person says."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from bot.base.refusal import Unclear
from bot.importing.sheets.dates import is_a_date
from bot.importing.sheets.layout import (
    NO_HEADER,
    Columns,
    Hints,
    Layout,
    Source,
    columns_among,
    is_figure,
)
from bot.importing.sheets.recognition import recognise
from bot.importing.sheets.sides import with_winner_column
from bot.importing.sheets.table import (
    GOALS,
    ROOM_FOR_TITLES,
    SAMPLE_ROWS,
    Row,
    Table,
    column_letter,
    holds_scores,
    is_scores,
)
from bot.importing.sheets.vocabulary import read_heading
from bot.replies.text import count, listing, shortened
from rating.match import fold

_MOST_CELLS_IN_A_TITLE = 2
_COLUMNS_SHOWN = 16
_FIXED_SCORES = "--score-a 10 --score-b 5"


def find_layout(table: Table, hints: Hints) -> Layout:
    """The table's layout, or a refusal that names the flags that would settle it."""
    layout = guess_layout(table, hints)
    if layout.missing:
        raise _advice(layout, table)
    dates = columns_among(layout.when[:1])
    if (
        dates
        and layout.body
        and not layout.is_export
        and not any(row.cell(dates[0]) for row in layout.body)
    ):
        raise Unclear(
            f"The date column, {layout.labels(dates)}, is empty.",
            "Fill it in, or name another or one day for all the matches",
            "--date COLUMN or --date 2026-06-09",
        )
    # Sorting a sheet can leave its header among the matches.
    above = [row for row in table.rows[:ROOM_FOR_TITLES] if row.line < layout.header.line]
    body = [*filter(layout.looks_like_a_match, above), *layout.body]
    accounted_for = layout.header, *body[:ROOM_FOR_TITLES]
    titles = [row for row in table.rows[:ROOM_FOR_TITLES] if row not in accounted_for]
    return with_winner_column(replace(layout, body=body, titles=titles))


def guess_layout(table: Table, hints: Hints) -> Layout:
    """As much of the table's layout as can be told."""
    for header in _likely_headers(table.rows[:ROOM_FOR_TITLES], hints):
        body = table.rows[table.rows.index(header) + 1 :]
        found = recognise(Layout(_without_figures(header), body))
        layout = _overruled(replace(found, header=header), hints)
        if layout.missing or not _has_a_match_for_a_header(layout):
            return layout
    top = enumerate(table.rows[:ROOM_FOR_TITLES])
    first = next((at for at, row in top if row.filled > _MOST_CELLS_IN_A_TITLE), 0)
    return _overruled(Layout(NO_HEADER, table.rows[first:]), hints)


def likeliest(tables: Sequence[Table]) -> Table:
    """The sheet that is most like a log of matches."""
    return min(
        tables, key=lambda table: (len(guess_layout(table, Hints()).missing), -len(table.rows))
    )


def _likely_headers(rows: Sequence[Row], hints: Hints) -> list[Row]:
    """The rows that may be the header, those first with most words that we know or flags name."""
    flags = hints.side_a, hints.side_b, hints.score_a, hints.score_b, hints.date
    named = {fold(name) for flag in flags if flag for name in (flag, *flag.split(","))}

    def is_known(cell: str) -> bool:
        has_letters = any(map(str.isalpha, cell))  # -3 is no "3" of "player 3"
        return has_letters and (bool(read_heading(cell)) or fold(cell) in named)

    def known_words(row: Row) -> int:
        return sum(map(is_known, _without_figures(row).cells))

    def may_be_header(row: Row) -> bool:
        words = _without_figures(row)
        return words.filled > _MOST_CELLS_IN_A_TITLE and (words == row or known_words(row) > 1)

    candidates = list(filter(may_be_header, rows))
    # With hardly a word that we know, it is a header only if no match stands above it.
    matches = [row.line for row in rows if row not in candidates and row.filled > 3]
    first_match = min(matches, default=math.inf)
    likely = [row for row in candidates if known_words(row) > 1 or row.line < first_match]
    return sorted(likely, key=lambda row: (known_words(row), row.filled), reverse=True)


def _without_figures(row: Row) -> Row:
    return Row(row.line, ["" if is_figure(cell) else cell for cell in row.cells])


def _has_a_match_for_a_header(layout: Layout) -> bool:
    """Whether the supposed header has a date, a score or a player's name where the matches do."""
    header = layout.header
    score = list(map(header.cell, columns_among(layout.scores)))
    has_goals = len(score) == 2 and all(map(GOALS.fullmatch, score)) and score != ["1", "2"]
    when = map(header.cell, columns_among(layout.when))
    if has_goals or any(map(is_scores, score)) or any(map(is_a_date, when)):
        return True
    sides = layout.side_a + layout.side_b
    matches = filter(layout.looks_like_a_match, layout.body[:SAMPLE_ROWS])
    players = {row.cell(at) for row in matches if row.cells != header.cells for at in sides}
    names = [header.cell(at) for at in sides if header.cell(at)]
    return any(name in players and not read_heading(name) for name in names)


def _overruled(found: Layout, hints: Hints) -> Layout:
    side_a = _columns(hints.side_a, found) or found.side_a
    side_b = _columns(hints.side_b, found) or found.side_b
    found_a, found_b = found.scores_of(0), found.scores_of(1)
    if found_b and (set(side_a) & set(found.side_b) or set(side_b) & set(found.side_a)):
        found_a, found_b = found_b, found_a
    score_a = _scores(hints.score_a, found) or found_a
    score_b = _scores(hints.score_b, found) or found_b
    if not hints.score_b and len(score_a) > 1 and _hold_scores(score_a[:1], found):
        score_b = ()
    games = _games(score_a, score_b, found)
    layout = replace(found, side_a=side_a, side_b=side_b, games=games)

    if hints.date:
        when = (hints.date,) if is_a_date(hints.date) else _columns(hints.date, found)[:2]
        layout = replace(layout, when=when)
    if found.winners_first and (side_a, side_b) != (found.side_a, found.side_b):
        # The flags chose other sides, but the winners' columns still say who won.
        layout = replace(layout, winners_first=False, verdict=found.side_a)
    if set(found.shares) & {*layout.scores, *found.scores}:  # they are goals
        layout = replace(layout, shares=())
    return layout


def _scores(hint: str | None, layout: Layout) -> Sequence[Source]:
    return (hint,) if hint and GOALS.fullmatch(hint) else _columns(hint, layout)


def _columns(hint: str | None, layout: Layout) -> Columns:
    if not hint:
        return ()
    names = [hint] if layout.headed(hint) else hint.split(",")
    return tuple(_column(name.strip(), layout) for name in names)


def _column(name: str, layout: Layout) -> int:
    """The column that has this heading, or else this letter."""
    width = max(len(row.cells) for row in [layout.header, *layout.body[:SAMPLE_ROWS]])
    found = layout.headed(name) or [at for at in range(width) if column_letter(at) == name.upper()]
    if len(found) == 1:
        return found[0]
    problem = f"There is {'more than one' if found else 'no'} column “{name}”."
    choices = listing(list(map(layout.name, found or layout.examples)), _COLUMNS_SHOWN)
    raise Unclear(problem, f"Choose among {choices}")


def _games(a: Sequence[Source], b: Sequence[Source], layout: Layout) -> list[tuple[Source, ...]]:
    """For each game a column of scores such as 10-7, or a source for each side."""
    if not a or not b or list(b) == list(a):
        return [(source,) for source in a] if _hold_scores(a, layout) else []
    if isinstance(a[0], str) or isinstance(b[0], str):  # a fixed score serves every game
        return list(product(a, b))
    if len(a) != len(b):
        raise Unclear(
            f"Side A has {count(len(a), 'score column')}, and side B has {len(b)}.",
            "Name one for each game on both sides",
            "--score-a COLUMN,COLUMN --score-b COLUMN,COLUMN",
        )
    return list(zip(a, b, strict=True))


def _hold_scores(sources: Sequence[Source], layout: Layout) -> bool:
    return any(holds_scores(cell) for at in columns_among(sources) for cell in layout.values(at))


def _advice(layout: Layout, table: Table) -> Unclear:
    """What was found, and the flags that would say the rest."""
    if layout.shares and layout.missing == ["scores"]:
        return Unclear(
            f"I read {layout.labels(layout.shares)} as 1 for a win and 0 for a loss.",
            "If those are goals, name them as the scores. Otherwise add fixed scores, the "
            "winner's and the loser's",
            _FIXED_SCORES,
        )
    flags = layout.flags(side_a=layout.side_a, side_b=layout.side_b, score_a=layout.scores_of(0))
    if len(layout.scores) != 1:
        flags += f" {layout.flags(score_b=layout.scores_of(1))}"
    flags += f" {layout.flags(date=layout.when)}\n"
    flags += "A column goes by its heading or its letter, and a side may have two: B,C.\n"
    flags += "A fixed value may stand for a column: --score-a 10, --date 2026-06-09."
    if not layout.games:
        flags += (
            "\nThe rules can't rate a match without its score.\nIf the sheet says who won, two "
            f"fixed scores are the winner's and the loser's: {_FIXED_SCORES}."
        )
    lines = [
        f"  {column_letter(at):>2}  {layout.label(at):<30}  {shortened(example, 30)}"
        for at, example in layout.examples.items()
    ]
    if hidden := lines[_COLUMNS_SHOWN:]:
        lines[_COLUMNS_SHOWN:] = [f"  and {count(len(hidden), 'more column')}"]
    problem = f"I can't tell which columns hold the {' or the '.join(layout.missing)}."
    return Unclear(problem, "Choose them", flags, "\n".join([f" I read {table.form}:", *lines, ""]))
