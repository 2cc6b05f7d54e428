"""What a ladder's games usually go to, and which scores are far from that."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_low

SAMPLE = 50  # of the latest matches
_FEWEST_MATCHES = 5
_HIGHEST_LIKELY = 21
USUAL_GOALS = 10
_GAME_LENGTHS = 11, 15, 21


def usual(winning_scores: Sequence[int]) -> int | None:
    """The usual score is the one that wins most games. New ladders and timed games have none."""
    if len(winning_scores) < _FEWEST_MATCHES:
        return None
    ((score, times),) = Counter(winning_scores).most_common(1)
    return score if score and 2 * times >= len(winning_scores) else None


def to_win(winning_scores: Sequence[int]) -> int:
    """Guess the next game's winning score. A new ladder's first scores may be from overtime."""
    if 0 < len(winning_scores) < _FEWEST_MATCHES:
        return max(
            (goals for goals in _GAME_LENGTHS if goals <= median_low(winning_scores)),
            default=USUAL_GOALS,
        )
    return usual(winning_scores) or USUAL_GOALS


def is_far_from_usual(goals_a: int, goals_b: int, usual: int | None) -> bool:
    winning = max(goals_a, goals_b)
    lead = abs(goals_a - goals_b)
    if usual is None:
        return winning > _HIGHEST_LIKELY
    is_overtime = lead <= 2 and winning <= _HIGHEST_LIKELY
    is_too_high = winning > 1.5 * usual and not is_overtime
    is_too_low = lead > 0 and winning < usual / 2
    return is_too_high or is_too_low


def games_won(scores: Sequence[Sequence[int]]) -> tuple[int, int]:
    """How many of these games each side won."""
    by_a = sum(a > b for a, b in scores)
    by_b = sum(a < b for a, b in scores)
    return by_a, by_b
