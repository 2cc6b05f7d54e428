"""Where a table's matches are: what the header says, overruled by what the person says."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from bot.base.refusal import Refusal
from bot.replies.text import count, listing
from bot.sheets.cells import GOALS, is_scores
from bot.sheets.column_flags import FlagReader
from bot.sheets.export import EXACT_TIME
from bot.sheets.header_row import from_first_match, likely_headers, without_figures
from bot.sheets.layout import SAMPLE_ROWS, Hints, Layout, Source
from bot.sheets.layout_advice import advice, brief
from bot.sheets.recognition import Columns, Recognised, recognise
from bot.sheets.table import ROOM_FOR_TITLES, Row, Table
from bot.sheets.vocabulary import read_heading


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
    matches = filter(layout.looks_like_a_match, layout.body[:SAMPLE_ROWS])
    players = {row.cell(at) for row in matches if row.cells != header.cells for at in sides}
    names = [header.cell(at) for at in sides if header.cell(at)]
    return any(name in players and not read_heading(name) for name in names)


def _layout_under(header: Row | None, table: Table, hints: Hints) -> Layout:
    body = [row for row in table.rows if header is None or row.line > header.line]
    sample = body[:SAMPLE_ROWS]
    found = recognise(without_figures(header), sample) if header else Recognised()

    width = max((len(row.cells) for row in table.rows[:SAMPLE_ROWS]), default=0)
    flags = FlagReader(header, width)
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
        body = from_first_match(table.rows)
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
            f"The date column, {brief(layout.label(column))}, is empty. Fill it in, name another "
            "with --date, or give all the matches one day, as in --date 2026-06-09."
        )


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
        raise Refusal(advice(layout, table))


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
