"""Columns that say who won: by name, by the side's heading, as W and L, or as 1 and 0."""

from collections.abc import Callable
from functools import cache

from bot.base.refusal import Refusal
from bot.sheets import cells
from bot.sheets.cells import Score
from bot.sheets.layout import Layout
from bot.sheets.names import possible_names
from bot.sheets.recognition import Columns
from bot.sheets.table import Row
from bot.sheets.vocabulary import read_heading, says_won
from rating.match import Side, fold

VerdictReader = Callable[[Row, Side, Side, Score], Score]


def verdict_reader(layout: Layout) -> VerdictReader | None:
    """A function that turns a row's score to agree with who won, or refuses the row."""
    if layout.verdict:
        return _word_reader(layout)
    if layout.shares and layout.score_may_turn and not layout.winners_first:
        return _share_reader(layout)
    return None


def _word_reader(layout: Layout) -> VerdictReader:
    """For columns that hold the winners' names, a side's heading, or W and L."""
    is_fixed = layout.has_fixed_score
    may_turn = layout.score_may_turn

    @cache  # a column holds the same few words, row after row
    def by_word(said: str) -> bool | None:
        return _by_word(said, layout)

    names_in = cache(possible_names)

    def read(row: Row, a: Side, b: Side, score: Score) -> Score:
        said = [row.cell(column) for column in layout.verdict if row.cell(column)]
        if is_fixed and not said:
            raise Refusal("It does not say who won.")
        goals_a, goals_b = score
        if not said or goals_a == goals_b:
            return score
        a_won = _by_name(set().union(*map(names_in, said)), a, b)
        if a_won is None:
            a_won = by_word(said[0])
        if a_won is None or a_won == (goals_a > goals_b):
            return score
        if not may_turn:
            raise Refusal("The goals disagree with the column that says who won.")
        return goals_b, goals_a

    return read


def _share_reader(layout: Layout) -> VerdictReader:
    """For columns that hold 1 for a win, 0.5 for a draw and 0 for a loss."""
    is_fixed = layout.has_fixed_score

    @cache
    def one_means_a_won() -> bool:
        heading = read_heading(layout.label(layout.shares[0]))
        side = None if heading.side in ("winner", "loser", "own") else heading.side
        speaks_of_a = _by_word(side or heading.index or "won", layout)
        counts_losses = heading.side == "loser"
        return speaks_of_a != counts_losses

    def read(row: Row, _a: Side, _b: Side, score: Score) -> Score:
        share = _share(row, layout.shares)
        if share is None and is_fixed:
            raise Refusal("It does not say who won.")
        low, high = sorted(score)
        if share not in (0, 1):
            return (low, low) if is_fixed else score
        a_won = (share == 1) == one_means_a_won()
        return (high, low) if a_won else (low, high)

    return read


def _share(row: Row, columns: Columns) -> float | None:
    """The first column's share of the win. None if the cells are empty, or disagree."""
    said = set()
    if own := row.cell(columns[0]):
        said.add(cells.read_share(own))
    # Of several columns, the last is the other side's.
    if len(columns) > 1 and (other := row.cell(columns[-1])):
        said.add(1 - cells.read_share(other))
    return said.pop() if len(said) == 1 else None


def _by_word(said: str, layout: Layout) -> bool | None:
    """Whether side A won, by a word such as Blue, W or 2. None if the word does not tell."""
    a_won = _by_heading(said, layout)
    if a_won is None and layout.score_may_turn:  # two columns of goals need no verdict
        return _by_place(said, layout)
    return a_won


def _by_name(winners: set[str], a: Side, b: Side) -> bool | None:
    """Whether side A won, by the winners' names. None if none of them played."""
    in_a, in_b = (any(fold(player.name) in winners for player in side) for side in (a, b))
    if in_a and in_b:
        raise Refusal("The winners that it names are on different sides.")
    return in_a if in_a or in_b else None


def _by_heading(said: str, layout: Layout) -> bool | None:
    """Whether side A won, by a side's heading or by W or L. None if it is neither."""
    is_a, is_b = (_is_called(said, side, layout) for side in (layout.side_a, layout.side_b))
    if is_a != is_b:
        return is_a
    if (won := says_won(said)) is None:
        return None
    # W and L speak of the side that has opponents, or else of the one on the left.
    subject = min(
        layout.side_a,
        layout.side_b,
        key=lambda side: (read_heading(layout.label(side[0])).side == "opponent", side),
    )
    return won == (subject == layout.side_a)


def _by_place(said: str, layout: Layout) -> bool:
    """Whether side A won, taking 1 or Team 1 for the side on the left."""
    word = read_heading(said)
    place = word.side or word.index
    if place not in ("1", "2") or "player" in word.roles:
        raise Refusal(f"I can't tell from “{said[:40]}” which side won.")
    return (place == "1") == (layout.side_a < layout.side_b)


def _is_called(said: str, side: Columns, layout: Layout) -> bool:
    """Blue, B and Blå all mean "Blue attack", as 2 and Team 2 mean "Team 2 player 1"."""
    label = layout.label(side[0])
    heading = read_heading(label)
    word = read_heading(said)
    mark = heading.side or (heading.index if len(side) == 1 else None)
    is_marked = mark is not None and mark == (word.side or word.index)
    return is_marked or fold(label).startswith(fold(said))
