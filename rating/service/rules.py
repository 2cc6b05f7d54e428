"""Changing a ladder's rules. Only a date in the past rates matches again."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from rating.calendar import FOR_GOOD
from rating.entry import Change
from rating.errors import BadRule
from rating.ladder import Ladder
from rating.rulebook import RULE_KINDS, THE_START, RuleValue, check_bounds
from rating.service.match_log import rerate_since
from rating.store import ladders, matches, rule_changes
from rating.store.rule_changes import RuleChange

Assignments = Sequence[tuple[str, tuple[float, ...]]]  # each rule's name, and its numbers


class Rerating(NamedTuple):
    id: int  # of the change of rules, by which it is undone
    matches: int
    change: Change


def dated(
    db: Database, ladder: Ladder, assignments: Assignments, since: datetime | None, now: datetime
) -> list[RuleValue]:
    """Check and date the values. They start at `since`, or else now and after every match."""
    latest = matches.latest_played_at(db, ladder) or THE_START
    start = since or max(now, latest + timedelta.resolution)
    values = []
    for name, numbers in assignments:
        is_dated = RULE_KINDS[name].dated
        if not is_dated and since not in (None, THE_START):
            raise BadRule("dated", name)
        value = RuleValue(name, numbers, start if is_dated else THE_START)
        check_bounds(value)
        values.append(value)
    return values


def put(
    db: Database, ladder: Ladder, values: Sequence[RuleValue], now: datetime
) -> Rerating | None:
    """Store the values, and rate again any matches whose rules that changes."""
    before = histories(db, ladder, values)
    ladders.put_rules(db, ladder, values)
    after = histories(db, ladder, values)
    differing = (value for value in {*before} ^ {*after} if RULE_KINDS[value.name].dated)
    since = min((value.since for value in differing), default=FOR_GOOD)
    count = matches.count(db, ladder, (since, FOR_GOOD))
    if not count:
        return None
    id_ = rule_changes.add(db, ladder, RuleChange(before, after, now))
    return Rerating(id_, count, rerate_since(db, ladder, "rules", [], since, now))


def histories(db: Database, ladder: Ladder, values: Sequence[RuleValue]) -> list[RuleValue]:
    """Every stored value of the rules that these are of, oldest first."""
    names = {value.name for value in values}
    return [value for value in ladders.rulebook(db, ladder).values if value.name in names]
