"""Columns that say who won: by name, by the side's heading, as W and L, or as 1 and 0."""

from collections.abc import Callable
from functools import cache

from bot.base.refusal import Refusal
from bot.sheets import cells
from bot.sheets.layout import Layout
from bot.sheets.recognition import Columns
from bot.sheets.table import Row
from bot.sheets.vocabulary import read_heading, says_won
from rating.match import Side, fold

Score = tuple[int, int]


def verdict_reader(layout: Layout) -> Callable[[Row, Side, Side, Score], Score] | None:
    """A function that turns a row's score to agree with its verdict, or refuses the row."""
    # A fixed score is the winner's or the loser's, and one cell is often written winners first.
    is_fixed = layout.has_fixed_score
    may_turn = is_fixed or len(layout.scores) == 1

    @cache  # a column holds the same few words, row after row
    def by_word(said: str) -> bool | None:
        a_won = _by_heading(said, layout)
        # Two columns of goals need no verdict.
        return _by_place(said, layout) if a_won is None and may_turn else a_won

    def agreed(row: Row, a: Side, b: Side, score: Score) -> Score:
        said = [row.cell(column) for column in layout.verdict if row.cell(column)]
        if is_fixed and not said:
            raise Refusal("It does not say who won.")
        if not said or score[0] == score[1]:
            return score
        a_won = _by_name(said, a, b)
        if a_won is None:
            a_won = by_word(said[0])
        if a_won in (None, score[0] > score[1]):
            return score
        if not may_turn:
            raise Refusal("The goals disagree with the column that says who won.")
        return score[1], score[0]

    @cache
    def is_side_as(column: int) -> bool:
        """Whether a 1 there is a win for side A."""
        heading = read_heading(layout.label(column))
        side = None if heading.side in ("winner", "loser", "own") else heading.side
        return by_word(side or heading.index or "won") != (heading.side == "loser")

    def shared(row: Row, _a: Side, _b: Side, score: Score) -> Score:
        # Of several columns, the last is the other side's.
        first, *others = (row.cell(column) for column in layout.shares)
        said = {cells.read_share(first)} if first else set()
        said |= {1 - cells.read_share(cell) for cell in others[-1:] if cell}
        if len(said) != 1 and is_fixed:
            raise Refusal("It does not say who won.")
        low, high = sorted(score)
        if said not in ({0}, {1}):
            return (low, low) if is_fixed else score
        return (high, low) if (1 in said) == is_side_as(layout.shares[0]) else (low, high)

    if layout.verdict:
        return agreed
    return shared if layout.shares and may_turn and not layout.winners_first else None


def _by_name(said: list[str], a: Side, b: Side) -> bool | None:
    winners = {fold(name) for cell in said for name in cells.split_names(cell, at_commas=True)}
    in_a, in_b = (any(fold(player.name) in winners for player in side) for side in (a, b))
    if in_a and in_b:
        raise Refusal("The winners that it names are on different sides.")
    return in_a if in_a or in_b else None


def _by_heading(said: str, layout: Layout) -> bool | None:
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
    """1 or Team 1 is the side on the left, where no heading has that number."""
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
