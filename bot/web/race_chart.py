"""The leaders' lines in the month's race, in a box of 100 by 100."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

Curve = Sequence[tuple[datetime, float]]  # a running sum, from zero at the month's start

_FEWEST_DAYS = 3  # before that, the lines are a step or two and look like a fault
_LAST_MATCH_AT = 96  # of the width, so that where each line ends can be seen


class Chart(NamedTuple):
    paths: list[str]
    zero: str  # the height of no gain


def chart(curves: Sequence[Curve], zone: ZoneInfo) -> Chart | None:
    """The chart runs from the 1st of the month to the latest match."""
    played = [moment for _, *steps in curves for moment, _ in steps]
    if len({moment.astimezone(zone).date() for moment in played}) < _FEWEST_DAYS:
        return None
    start, _ = curves[0][0]
    duration = max(played) - start
    values = [value for curve in curves for _, value in curve]
    top = max(values)
    height = (top - min(values)) or 1

    def x(moment: datetime) -> str:
        return f"{(moment - start) / duration * _LAST_MATCH_AT:.1f}"

    def y(value: float) -> str:
        return f"{(top - value) / height * 100:.1f}"

    def path(curve: Curve) -> str:
        steps = "".join(f"H{x(moment)}V{y(value)}" for moment, value in curve)
        return f"M0 {y(0)}{steps}H100"

    return Chart([path(curve) for curve in curves], y(0))
