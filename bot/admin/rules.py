"""Changing the rules."""

import re
from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Post, Response
from bot.ladder import formula
from bot.parsing.arguments import DECIMAL, undecorated
from bot.parsing.languages import means, pattern
from bot.parsing.tokens import Kind, tokenize
from bot.parsing.when import read_day
from bot.replies.text import listing
from rating.calendar import FIRST_YEAR, midnight
from rating.errors import RuleTouchesMatch
from rating.rulebook import RULE_KINDS, THE_START
from rating.service import ladder_admin
from rating.store import imports

_LAST_RULE_YEAR = 2200


def set_rules(db: Database, context: Context, text: str) -> Response:
    changes, since = read_rule_changes(text, context)
    try:
        values, replaced = ladder_admin.set_rules(db, context.ladder, changes, since, context.now)
    except RuleTouchesMatch as refusal:
        in_the_way = imports.since(db, context.ladder, since or context.now)
        if None in in_the_way:
            raise
        raise _undo_imports_first(in_the_way) from refusal
    return Done(Post(formula.rules_changed(values, replaced, context)))


def _undo_imports_first(numbers: Sequence[int | None]) -> Refusal:
    undo = listing([f"“undo import {number}”" for number in reversed(numbers)])
    restore = listing([f"“restore import {number}”" for number in numbers])
    return Refusal(
        "Rules only change forward, and only imported matches are in the way. To rate those "
        f"under this rule, type {undo}, then this command again, and then {restore}."
    )


def read_rule_changes(
    text: str, context: Context
) -> tuple[list[tuple[str, tuple[float, ...]]], datetime | None]:
    """`k=24 margin=1.1,1.2 from 2027-01-01`: the values, and when they start (None for now)."""
    text, *when = re.split(
        rf" {pattern('from')} (?![a-z-]+ ?=)", undecorated(text).lower(), maxsplit=1
    )
    assignment = re.compile(
        rf"([a-z][a-z_-]*) ?[=: ] ?[x×]?({DECIMAL}(?: ?, ?[x×]?{DECIMAL})*|{pattern('off')})"
        r"(?![\w.])[ ,]*"
    )
    if not text or assignment.sub("", text).strip():
        raise Refusal("Write a rule as name=value.", instead="rules set k=24 from 2027-01-01")
    changes = [_rule_change(name, values) for name, values in assignment.findall(text)]
    if len(dict(changes)) < len(changes):
        raise Refusal("One rule is set twice.")
    return changes, _rule_start(when[0], context) if when else None


def _rule_change(name: str, values: str) -> tuple[str, tuple[float, ...]]:
    name = name.replace("_", "-")
    if name not in RULE_KINDS:
        near = "".join(f" Did you mean {n}?" for n in get_close_matches(name, RULE_KINDS, n=1))
        raise Refusal(f"There is no rule {name}. The rules are {', '.join(RULE_KINDS)}.{near}")
    if not means("off", values):
        return name, tuple(float(number) for number in re.findall(DECIMAL, values))
    if name in ("start", "k", "idle-days"):
        raise Refusal(f"{name} can't be off.")
    return name, (RULE_KINDS[name].lowest,)


def _rule_start(text: str, context: Context) -> datetime | None:
    if means("start", text):
        return THE_START
    if means("this", text):
        return None
    tokens = tokenize(text)
    if [token.kind for token in tokens] in ([Kind.DATE], [Kind.DAY]):
        day = read_day(tokens[0], context.today, ahead=True)
        if FIRST_YEAR <= day.year <= _LAST_RULE_YEAR:
            return midnight(day, context.ladder.zone)
    raise Refusal(f"After “from” I expect a date such as 2027-01-01, or start, not “{text}”.")
