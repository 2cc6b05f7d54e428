"""Rule values over time, and the bounds that they must keep."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from rating.calendar import midnight
from rating.errors import Refusal
from rating.rules import Rules

THE_START = datetime(1900, 1, 1, tzinfo=UTC)  # before any match
MARGIN_RULE_BEGAN = date(2026, 6, 12)


@dataclass(frozen=True)
class RuleKind:
    default: float
    lowest: float
    highest: float
    whole: bool = False
    counts: tuple[int, ...] = (1,)  # how many numbers a value may have
    dated: bool = True  # False for a rule that only affects what is shown


RULE_KINDS = {
    "start": RuleKind(1000, 100, 5000),
    "k": RuleKind(32, 1, 200),
    "solo": RuleKind(1.5, 1, 5),
    "egg": RuleKind(1.25, 1, 5),
    "margin": RuleKind(1, 1, 5, counts=(1, 4)),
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
    name, numbers, kind = value.name, value.numbers, RULE_KINDS[value.name]
    if len(numbers) not in kind.counts:
        count = "one number" + "".join(f", or {more}" for more in kind.counts[1:])
        raise Refusal(f"{name} takes {count}. Write decimals with a point, as in 1.5.")
    for number in numbers:
        if not kind.lowest <= number <= kind.highest:
            raise Refusal(f"{name} runs from {kind.lowest:g} to {kind.highest:g}, not {number:g}.")
        if kind.whole and number != int(number):
            raise Refusal(f"{name} is a whole number, not {number:g}.")
    if list(numbers) != sorted(numbers):
        raise Refusal(f"{name} can't give less for a wider win.")


def house_rules(zone: ZoneInfo) -> list[RuleValue]:
    """What a new ladder starts with. They are stored, so later defaults cannot move its matches."""
    return [
        *(RuleValue(name, (kind.default,)) for name, kind in RULE_KINDS.items()),
        RuleValue("margin", (1.2, 1.3, 1.4, 1.5), midnight(MARGIN_RULE_BEGAN, zone)),
    ]


class Rulebook:
    """A ladder's rules at any instant."""

    def __init__(self, values: Iterable[RuleValue]) -> None:
        self.values = sorted(values, key=lambda value: value.since)
        self.starts = sorted({value.since for value in self.values})
        self.eras = [self._in_force(start) for start in self.starts]

    def at(self, moment: datetime) -> Rules:
        return self.eras[bisect_right(self.starts, moment) - 1]

    def history(self, name: str) -> list[RuleValue]:
        return [value for value in self.values if value.name == name]

    def _in_force(self, moment: datetime) -> Rules:
        latest = {value.name: value.numbers for value in self.values if value.since <= moment}
        margin = latest.pop("margin")
        single = {name.replace("-", "_"): float(numbers[0]) for name, numbers in latest.items()}
        return Rules(margin=margin, **single)
