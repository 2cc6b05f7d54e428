"""The classic Elo formula."""

WIN = 1.0
DRAW = 0.5
LOSS = 0.0

_LARGEST_EXPONENT = 300  # a float overflows at 10 ** 308


def expected_score(own: float, opponent: float) -> float:
    """The score, from 0 to 1, that `own` should average against `opponent`."""
    exponent = (opponent - own) / 400
    odds_against: float = 10 ** (exponent if exponent < _LARGEST_EXPONENT else _LARGEST_EXPONENT)
    return 1 / (1 + odds_against)


def rating_change(expected: float, actual: float, k: float) -> float:
    """The points moved by scoring `actual` (win 1, draw 0.5, loss 0) instead of `expected`."""
    return k * (actual - expected)
