"""Rule values over time, and the bounds that they must keep."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from rating.bonuses import BONUSES
from rating.calendar import midnight
from rating.closures import Closures
from rating.errors import BadRule
from rating.rules import Rules

THE_START = datetime(1900, 1, 1, tzinfo=UTC)  # before any match
_NEVER_CLOSED = Closures()


@dataclass(frozen=True)
class RuleKind:
    default: float
    lowest: float  # which is off, for a rule that can be
    highest: float
    whole: bool = False
    steps: int = 1  # a value has one number, or this many
    dated: bool = True  # False for a rule that only affects what is shown


RULE_KINDS = {
    "start": RuleKind(1000, 100, 5000),
    "k": RuleKind(32, 1, 200),
    **{bonus.name: RuleKind(1, 1, 5, steps=len(bonus.multipliers)) for bonus in BONUSES},
    "idle-days": RuleKind(7, 1, 365, whole=True, dated=False),
    "idle-penalty": RuleKind(50, 0, 1000, whole=True, dated=False),
    "provisional": RuleKind(5, 0, 100, whole=True, dated=False),
}


@dataclass(frozen=True)
class RuleValue:
    name: str
    numbers: tuple[float, ...]
    since: datetime = THE_START


def check_bounds(value: RuleValue) -> None:
    name = value.name
    numbers = value.numbers
    kind = RULE_KINDS[value.name]
    if len(numbers) not in (1, kind.steps):
        raise BadRule("count", name)
    for number in numbers:
        if not kind.lowest <= number <= kind.highest:
            raise BadRule("range", name, number)
        if kind.whole and number != int(number):
            raise BadRule("fraction", name, number)
    if list(numbers) != sorted(numbers):
        raise BadRule("falling", name)


def house_rules(zone: ZoneInfo) -> list[RuleValue]:
    """A new ladder stores these rules, so that later defaults cannot move its matches."""
    return [
        *(RuleValue(name, (kind.default,)) for name, kind in RULE_KINDS.items()),
        *(
            RuleValue(b.name, b.multipliers, midnight(b.began, zone) if b.began else THE_START)
            for b in BONUSES
        ),
    ]


class Rulebook:
    """A ladder's rules at any instant. A rule is off until it has a value."""

    def __init__(self, values: Iterable[RuleValue], closures: Closures = _NEVER_CLOSED) -> None:
        self.closures = closures
        off = (RuleValue(name, (kind.lowest,)) for name, kind in RULE_KINDS.items())
        latest = {(value.name, value.since): value for value in (*off, *values)}
        self.values = sorted(latest.values(), key=lambda value: value.since)
        self.starts = sorted({value.since for value in self.values})
        self.eras = [self._in_force(start) for start in self.starts]

    def at(self, moment: datetime) -> Rules:
        return self.eras[bisect_right(self.starts, moment) - 1]

    def history(self, name: str) -> list[RuleValue]:
        return [value for value in self.values if value.name == name]

    def _in_force(self, moment: datetime) -> Rules:
        latest = {value.name: value.numbers for value in self.values if value.since <= moment}
        multipliers = {bonus: latest.pop(bonus.name) for bonus in BONUSES}
        single = {name.replace("-", "_"): float(numbers[0]) for name, numbers in latest.items()}
        return Rules(multipliers=multipliers, closures=self.closures, **single)
