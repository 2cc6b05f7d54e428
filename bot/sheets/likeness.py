"""Whether two runs of values are versions of one another, rather than alike by chance."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

_RARELY = 0.01  # how often a stretch may turn up in a file by chance
_LEAST_EXCESS = 2.5  # rows shared, over what chance would give

Pair = tuple[Hashable, Hashable]  # two things about one row, such as its day and its score


def share_beyond_chance(ours: Sequence[Pair], theirs: Sequence[Pair]) -> bool:
    """Whether the longer has most of the shorter's pairs that chance would not give it.

    Their order does not matter. By chance, the two halves of a pair are unrelated.
    """
    shorter, longer = sorted((ours, theirs), key=len)
    firsts = Counter(first for first, _ in longer)
    seconds = Counter(second for _, second in longer)
    by_chance = sum(
        1 - (1 - seconds[second] / len(longer)) ** firsts[first] for first, second in shorter
    )
    if by_chance > len(shorter) * 2 / 3:  # too little is left to tell by
        return False
    excess = (Counter(shorter) & Counter(longer)).total() - by_chance
    return excess >= max(_LEAST_EXCESS, (len(shorter) - by_chance) * 2 / 3)


def are_of_a_size(one: int, other: int) -> bool:
    return 2 * min(one, other) > max(one, other)


class Run:
    """One thing about each row of a file, such as its result, in the file's order."""

    def __init__(self, values: Sequence[Hashable]) -> None:
        self._values = values

    def overlap(self, other: Sequence[Hashable]) -> int:
        """How many values the two share, in any order."""
        return (Counter(other) & self._counts).total()

    def is_a_reordering_of(self, other: Sequence[Hashable]) -> bool:
        """Whether the shorter is all in the longer, and makes up most of it."""
        sizes = len(self._values), len(other)
        return are_of_a_size(*sizes) and self.overlap(other) == min(sizes)

    def is_surely_a_reordering_of(self, other: Sequence[Hashable]) -> bool:
        """A longer run of a few values, over and over, holds a shorter one by chance."""
        is_varied = 3 * len(self._counts) > len(self._values)
        return self.is_a_reordering_of(other) and (is_varied or len(other) == len(self._values))

    def is_aligned_with(self, other: Sequence[Hashable]) -> bool:
        """Whether it has most of the other's values in their places."""
        share = self._agreeing(other) / len(other)
        return share >= max(2 / 3, self._chance + 1 / 4)

    def surely_follows(self, other: Sequence[Hashable]) -> bool:
        """Whether it agrees with the other, in place or in stretches, for too long to be chance."""
        if self.is_aligned_with(other) and self._agreeing(other) >= self._telling_length:
            return True
        return self._shares_stretches_with(other)

    def _agreeing(self, other: Sequence[Hashable]) -> int:
        from_the_top = zip(self._values, other, strict=False)
        from_the_end = zip(reversed(self._values), reversed(other), strict=False)
        return max(sum(a == b for a, b in pairs) for pairs in (from_the_top, from_the_end))

    def _shares_stretches_with(self, other: Sequence[Hashable]) -> bool:
        length = self._telling_length
        shared: set[int] = set()
        for start in range(len(other) - length + 1):
            if tuple(other[start : start + length]) in self._stretches:
                shared.update(range(start, start + length))
        return 2 * len(shared) > min(len(self._values), len(other))

    @cached_property
    def _counts(self) -> Counter[Hashable]:
        return Counter(self._values)

    @cached_property
    def _chance(self) -> float:
        """That two of its rows have the same value."""
        return sum(count**2 for count in self._counts.values()) / len(self._values) ** 2

    @cached_property
    def _telling_length(self) -> int:
        """How long a stretch must be for chance not to explain it."""
        size = len(self._values)
        lengths = (n for n in range(2, 40) if size * self._chance**n < _RARELY)
        return next(lengths, size + 1)

    @cached_property
    def _stretches(self) -> set[tuple[Hashable, ...]]:
        length = self._telling_length
        starts = range(len(self._values) - length + 1)
        return {tuple(self._values[start : start + length]) for start in starts}
