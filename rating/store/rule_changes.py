"""The changes of rules that rated matches again, kept so that each can be undone."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlite_utils import Database

from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder
from rating.rulebook import RuleValue


class RuleChange(NamedTuple):
    """A change holds the whole history of the rules that it touched, before it and after it."""

    before: list[RuleValue]
    after: list[RuleValue]
    made_at: datetime


def add(db: Database, ladder: Ladder, change: RuleChange) -> int:
    row = {
        "ladder_id": ladder.id,
        "before": _encode(change.before),
        "after": _encode(change.after),
        "made_at": to_micros(change.made_at),
    }
    return int(db.table("rule_changes").insert(row).last_rowid or 0)


def find(db: Database, ladder: Ladder, id_: int) -> RuleChange | None:
    for row in db.table("rule_changes").rows_where("ladder_id = ? AND id = ?", [ladder.id, id_]):
        made_at = from_micros(row["made_at"])
        return RuleChange(_decode(row["before"]), _decode(row["after"]), made_at)
    return None


def _encode(values: Iterable[RuleValue]) -> str:
    return json.dumps([(value.name, value.numbers, to_micros(value.since)) for value in values])


def _decode(text: str) -> list[RuleValue]:
    return [
        RuleValue(name, tuple(numbers), from_micros(since))
        for name, numbers, since in json.loads(text)
    ]
