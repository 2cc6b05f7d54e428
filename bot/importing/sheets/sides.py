"""Who played and who won: how a sheet joins partners, and its columns that name the winners."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from bot.base.refusal import Refusal
from bot.importing.sheets.layout import Columns, Layout
from bot.importing.sheets.table import SAMPLE_ROWS, SHARE, Row, Score, is_nobody, read_share
from bot.importing.sheets.vocabulary import read_heading, says_won
from rating.match import Side, fold

# A sign counts only before a letter, so that a name such as =1+1 or C++ stays whole.
_SURE_JOINER = re.compile(
    r"\s+(?:[&+/]|and|AND|And|og|och|und)\s+|(?<=[\w.)])\s*[&+/]\s*(?=[^\W\d])|\n"
)
_COMMA = re.compile("[,;]")
# These stand inside names too: Aal - Meer, Ortega y Gasset.
_AMBIGUOUS_JOINERS = [re.compile(rf"\s+{joiner}\s+") for joiner in ("[-–]", "y", "et", "en")]
_SQUARE_SEED = re.compile(r"\[#?\d{1,3}\.?\]")
_SEED = re.compile(rf"{_SQUARE_SEED.pattern}|\(#?\d{{1,2}}\.?\)")


@dataclass(frozen=True)
class Naming:
    """One sheet's way of writing names."""

    joiners: tuple[re.Pattern[str], ...]
    seed: re.Pattern[str]
    has_seeds: bool

    def name(self, cell: str) -> str:
        return self.seed.sub(" ", cell).strip() or cell

    def partners(self, cell: str) -> list[str]:
        """The names in a cell that holds a whole side."""
        return [] if is_nobody(cell) else _split(self.name(cell), self.joiners)


def read_naming(layout: Layout) -> Naming:
    sides = layout.side_a, layout.side_b
    cells = {column: {row.cell(column) for row in layout.body} for s in sides for column in s}
    whole_sides = {
        _SEED.sub(" ", cell).strip(" ,;")
        for side in sides
        if len(side) == 1
        for cell in cells[side[0]]
    } - {""}
    joiners = [_SURE_JOINER]
    if _may_join_with_commas(layout) and not any(map(_has_surnames_first, whole_sides)):
        joiners.insert(0, _COMMA)
    joiners += _ambiguous_joiner(whole_sides, joiners)

    seeded = [cell for column in cells.values() for cell in column if _SEED.search(cell)]
    seed = _SQUARE_SEED if seeded and _has_namesakes(layout, joiners) else _SEED
    return Naming(tuple(joiners), seed, any(map(seed.search, seeded)) and not layout.is_export)


@lru_cache(maxsize=4096)
def possible_names(cell: str) -> set[str]:
    """Every name that a cell may hold, folded, in whichever way it joins partners."""
    ways: list[list[re.Pattern[str]]] = [[], [_SURE_JOINER], [_SURE_JOINER, _COMMA]]
    return {
        fold(name)
        for text in {cell, _SEED.sub(" ", cell)}
        for way in [*ways, *([_COMMA, _SURE_JOINER, joiner] for joiner in _AMBIGUOUS_JOINERS)]
        for name in _split(text, way)
    }


def _split(cell: str, joiners: Iterable[re.Pattern[str]]) -> list[str]:
    names = [cell]
    for joiner in joiners:
        names = [part for name in names for part in joiner.split(name)]
    return names


def _may_join_with_commas(layout: Layout) -> bool:
    """Whether a comma may join partners. Under "Player 1", it is more likely "Smith, Ann"."""
    labels = [fold(layout.label(s[0])) for s in (layout.side_a, layout.side_b) if len(s) == 1]
    return any("player" not in read_heading(each).roles or "players" in each for each in labels)


def _has_surnames_first(side: str) -> bool:
    """Whether a side is written like "Brandt, Orla / Oost, Piet"."""
    return [name.count(",") for name in _SURE_JOINER.split(side)] == [1, 1]


def _ambiguous_joiner(sides: set[str], sure: list[re.Pattern[str]]) -> list[re.Pattern[str]]:
    """The dash or small word that joins partners in this sheet, if one does."""
    joiner = max(_AMBIGUOUS_JOINERS, key=lambda each: len(set(filter(each.search, sides))))
    joined = set(filter(joiner.search, sides))
    surely_joined = {side for each in sure for side in filter(each.search, sides)}
    if len(joined) <= len(surely_joined) or joined & surely_joined:
        return []
    # Partners turn up apart as well, as the halves of a surname never do.
    names = Counter(name for side in set(map(fold, sides)) for name in joiner.split(side))
    are_seen_apart = any(names[name] > 1 for side in joined for name in joiner.split(fold(side)))
    return [joiner] if are_seen_apart or len(joined) * 2 >= len(sides) else []


def _has_namesakes(layout: Layout, joiners: list[re.Pattern[str]]) -> bool:
    """Whether Ann and Ann (2) are in one match, so that the number tells them apart."""
    columns = layout.side_a + layout.side_b
    for cells in {tuple(map(row.cell, columns)) for row in layout.body}:
        names = {fold(_SQUARE_SEED.sub(" ", n)) for cell in cells for n in _split(cell, joiners)}
        if len({fold(_SEED.sub(" ", name)) for name in names}) < len(names):
            return True
    return False


def with_winner_column(layout: Layout) -> Layout:
    """With fixed scores and no heading for the winner, find that column by its contents."""
    if not layout.has_fixed_score or layout.verdict or layout.shares or layout.winners_first:
        return layout
    unknown = [column for column in layout.unused if not layout.heading(column)]
    verdict = tuple(filter(partial(_holds_winners, layout), unknown))
    shares = tuple(filter(partial(_holds_shares, layout), unknown))
    return replace(layout, verdict=verdict, shares=shares)


def _holds_winners(layout: Layout, column: int) -> bool:
    """Whether most of a column's cells are W or L, or name somebody who played in their row."""

    def names_a_winner(row: Row) -> bool:
        said = row.cell(column)
        players = (possible_names(row.cell(at)) for at in layout.side_a + layout.side_b)
        is_a_player = said and any(possible_names(said) & names for names in players)
        return is_a_player or said.lower() in ("w", "l", "win", "loss", "won", "lost")

    sample = layout.body[:SAMPLE_ROWS]
    return sum(map(names_a_winner, sample)) * 2 > len(sample)


def _holds_shares(layout: Layout, column: int) -> bool:
    values = layout.values(column)
    shares = list(map(read_share, filter(SHARE.fullmatch, values)))
    return len(set(shares)) > 1 and len(shares) >= 0.75 * len(values)


def agreed_score(layout: Layout, row: Row, a: Side, b: Side, score: Score) -> Score:
    """The row's score, turned to agree with any column that says who won."""
    low, high = sorted(score)
    if layout.verdict:
        said = list(filter(None, map(row.cell, layout.verdict)))
        if layout.has_fixed_score and not said:
            raise Refusal("It does not say who won.")
        if not said or low == high:
            return score
        a_won = _by_name(set().union(*map(possible_names, said)), a, b)
        if a_won is None:
            a_won = _by_word(said[0], layout)
    elif layout.shares and layout.score_may_turn and not layout.winners_first:
        share = _share(row, layout.shares)
        if share is None and layout.has_fixed_score:
            raise Refusal("It does not say who won.")
        if share not in (0, 1):
            return (low, low) if layout.has_fixed_score else score
        a_won = (share == 1) == _one_means_a_won(layout)
    else:
        return score
    agreed = (high, low) if a_won else (low, high)
    if a_won is None or agreed == score:
        return score
    if not layout.score_may_turn:
        raise Refusal("The goals disagree with the column that says who won.")
    return agreed


def _one_means_a_won(layout: Layout) -> bool:
    heading = layout.heading(layout.shares[0])
    side = None if heading.side in ("winner", "loser", "own") else heading.side
    speaks_of_a = _by_word(side or heading.index or "won", layout)
    counts_losses = heading.side == "loser"
    return speaks_of_a != counts_losses


def _share(row: Row, columns: Columns) -> float | None:
    """The first column's share of the win. None if the cells are empty, or disagree."""
    said = set()
    if own := row.cell(columns[0]):
        said.add(read_share(own))
    # Of several columns, the last is the other side's.
    if len(columns) > 1 and (other := row.cell(columns[-1])):
        said.add(1 - read_share(other))
    return said.pop() if len(said) == 1 else None


def _by_name(winners: set[str], a: Side, b: Side) -> bool | None:
    """Whether side A won, by the winners' names. None if none of them played."""
    in_a, in_b = (any(fold(player.name) in winners for player in side) for side in (a, b))
    if in_a and in_b:
        raise Refusal("The winners that it names are on different sides.")
    return in_a if in_a or in_b else None


def _by_word(said: str, layout: Layout) -> bool | None:
    """Whether side A won, by a word such as Blue, W or 2. None if the word does not tell."""
    is_a, is_b = (_is_called(said, side, layout) for side in (layout.side_a, layout.side_b))
    if is_a != is_b:
        return is_a
    if (won := says_won(said)) is None:  # two columns of goals need no verdict
        return _by_place(said, layout) if layout.score_may_turn else None
    # W and L speak of the side that has opponents, or else of the one on the left.
    subject = min(
        layout.side_a,
        layout.side_b,
        key=lambda side: (layout.heading(side[0]).side == "opponent", side),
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
    """Whether a word names a side: Blue, B and Blå name "Blue attack", and 2 "Team 2"."""
    label = layout.label(side[0])
    heading = read_heading(label)
    word = read_heading(said)
    mark = heading.side or (heading.index if len(side) == 1 else None)
    is_marked = mark is not None and mark == (word.side or word.index)
    return is_marked or fold(label).startswith(fold(said))
