"""How a sheet writes its players: what joins partners, and what is a seed rather than a name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.sheets.cells import is_nobody
from bot.sheets.export import EXACT_TIME
from bot.sheets.layout import Layout
from bot.sheets.vocabulary import read_heading
from rating.match import fold

# A sign counts only before a letter, so that a name such as =1+1 or C++ stays whole.
_SURE_JOINER = re.compile(
    r"\s+(?:[&+/]|and|AND|And|og|och|und)\s+|(?<=[\w.)])\s*[&+/]\s*(?=[^\W\d])|\n"
)
_COMMA = re.compile("[,;]")
# These stand inside names too: Aal - Meer, Ortega y Gasset.
_DOUBTFUL_JOINERS = [re.compile(rf"\s+{joiner}\s+") for joiner in ("[-–]", "y", "et", "en")]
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
    joiners += _doubtful_joiner(whole_sides, joiners)

    seeded = [cell for column in cells.values() for cell in column if _SEED.search(cell)]
    is_export = layout.label(layout.when[0]) == EXACT_TIME  # its names are taken as they are
    seed = _SQUARE_SEED if seeded and _has_namesakes(layout, joiners) else _SEED
    return Naming(tuple(joiners), seed, any(map(seed.search, seeded)) and not is_export)


def possible_names(cell: str) -> set[str]:
    """Every name that a cell may hold, folded, in whichever way it joins partners."""
    ways: list[list[re.Pattern[str]]] = [[], [_SURE_JOINER], [_SURE_JOINER, _COMMA]]
    return {
        fold(name)
        for text in {cell, _SEED.sub(" ", cell)}
        for way in [*ways, *([_COMMA, _SURE_JOINER, joiner] for joiner in _DOUBTFUL_JOINERS)]
        for name in _split(text, way)
    }


def _split(cell: str, joiners: Iterable[re.Pattern[str]]) -> list[str]:
    names = [cell]
    for joiner in joiners:
        names = [part for name in names for part in joiner.split(name)]
    return names


def _may_join_with_commas(layout: Layout) -> bool:
    """Under "Player 1", a comma is more likely "Smith, Ann" than two people."""
    labels = [fold(layout.label(s[0])) for s in (layout.side_a, layout.side_b) if len(s) == 1]
    return any("player" not in read_heading(each).roles or "players" in each for each in labels)


def _has_surnames_first(side: str) -> bool:
    """As in "Brandt, Orla / Oost, Piet"."""
    return [name.count(",") for name in _SURE_JOINER.split(side)] == [1, 1]


def _doubtful_joiner(sides: set[str], sure: list[re.Pattern[str]]) -> list[re.Pattern[str]]:
    """The dash or small word that joins partners in this sheet, if one does."""
    joiner = max(_DOUBTFUL_JOINERS, key=lambda each: len(_having(each, sides)))
    joined = _having(joiner, sides)
    surely_joined = {side for each in sure for side in _having(each, sides)}
    if len(joined) <= len(surely_joined) or joined & surely_joined:
        return []
    # Partners turn up apart as well, as the halves of a surname never do.
    names = Counter(name for side in set(map(fold, sides)) for name in joiner.split(side))
    are_seen_apart = any(names[name] > 1 for side in joined for name in joiner.split(fold(side)))
    return [joiner] if are_seen_apart or len(joined) * 2 >= len(sides) else []


def _having(joiner: re.Pattern[str], sides: Collection[str]) -> set[str]:
    return set(filter(joiner.search, sides))


def _has_namesakes(layout: Layout, joiners: list[re.Pattern[str]]) -> bool:
    """Whether Ann and Ann (2) are in one match, so that the number tells them apart."""
    columns = layout.side_a + layout.side_b
    for cells in {tuple(map(row.cell, columns)) for row in layout.body}:
        names = {fold(_SQUARE_SEED.sub(" ", n)) for cell in cells for n in _split(cell, joiners)}
        if len({fold(_SEED.sub(" ", name)) for name in names}) < len(names):
            return True
    return False
