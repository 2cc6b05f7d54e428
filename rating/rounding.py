"""Rounding for display and for ties: halves go away from zero. Storage is never rounded."""

# A float lands a hair under many true halves: 1.15 * 10 is 11.499999999999998.
_HALF = 0.5 + 1e-9


def whole(value: float) -> int:
    return int(value + _HALF) if value >= 0 else -int(_HALF - value)


def tenths(value: float) -> float:
    return whole(value * 10) / 10
