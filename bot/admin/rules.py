"""Changing the rules, after a preview if that changes the past, and taking that back."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from difflib import get_close_matches

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, one_line, say, yes_or_no
from bot.ladder import board, formula, races
from bot.matches import news
from bot.parsing.arguments import DECIMAL, read_number, undecorated
from bot.parsing.languages import means, pattern
from bot.parsing.when import read_start
from bot.replies import text
from bot.store import questions
from rating.calendar import Month
from rating.entry import Change
from rating.rulebook import RULE_KINDS, THE_START, RuleValue
from rating.service import queries, rules
from rating.service.rules import Assignments
from rating.standings import Gain
from rating.store import matches, rule_changes
from rating.store.database import trial

_TOP_SHOWN = 3
_CROWNS_SHOWN = 12


def set_rules(db: Database, context: Context, words: str) -> Response:
    assignments, since = _read_rule_changes(words, context)
    values = rules.dated(db, context.ladder, assignments, since, context.now)
    if question := _question(db, context, words, values):
        return question
    return _put(db, context, values, "changed the rules:", _replaced(values, context))


def undo(db: Database, context: Context, words: str) -> Done:
    change = rule_changes.find(db, context.ladder, read_number(words) or 0)
    if not change:
        raise Refusal("I can't tell which change you mean. Press Undo on its announcement.")
    check_button_is_current(context, change.made_at, "that change of rules")
    if rules.histories(db, context.ladder, change.after) != change.after:
        raise Refusal("That is already undone, or those rules have changed since.", instead="rules")
    return _put(db, context, change.before, "put the rules back to")


def _put(
    db: Database, context: Context, values: Sequence[RuleValue], action: str, replaced: str = ""
) -> Done:
    rerating = rules.put(db, context.ladder, values, context.now)
    line = f"📐 *{text.name(context.asker)} {action}* {formula.listed(values, context)}"
    details = f"{text.code(context, 'formula')} has the details."
    if not rerating:
        return Done(Post(say(line, replaced, Note(f"No recorded match moves. {details}"))))
    reply = one_line(line, Button("Undo", f"undo rules {rerating.id}")).plus(
        replaced,
        text.lines([news.crowns(rerating.change), news.number_one(rerating.change)]),
        Note(f"{text.count(rerating.matches, 'match was', 'matches were')} rated again. {details}"),
    )
    return Done(Post(reply))


def _replaced(values: Sequence[RuleValue], context: Context) -> str:
    later = [
        old for new in values for old in context.rulebook.history(new.name) if old.since > new.since
    ]
    return f"This replaces {formula.listed(later, context)}." if later else ""


def _question(
    db: Database, context: Context, words: str, values: Sequence[RuleValue]
) -> Reply | None:
    """Preview a change that moves the past or sets newcomers apart, unless it is agreed to."""
    top_before = _top(db, context)
    kings_before = queries.kings(db, context.ladder, context.now)
    with trial(db):
        rerating = rules.put(db, context.ladder, values, context.now)
        top_after = _top(db, context)
    warning = _newcomer_warning(db, context, values)
    # A yes is to this many matches. If there are more by then, it is asked for again.
    agreed_count = str(rerating.matches if rerating else 0)
    if not (rerating or warning) or agreed_count in (context.confirmed or ()):
        return None

    question = f"*Set {formula.listed(values, context)}?*"
    id_ = questions.ask(db, context, "rules set", words, [agreed_count])
    yes, no = yes_or_no("Rate them again" if rerating else "Only for newcomers", id_)
    from_the_start = Button("Apply from the start", f"rules set {_typed(values)} from start")
    buttons = (yes, from_the_start, no) if warning else (yes, no)
    if not rerating:
        return say(question, warning, _replaced(values, context), buttons)
    return say(
        f"{question} That rates {text.matches(rerating.matches)} again.",
        warning,
        _replaced(values, context),
        f"*The top now:* {top_before}\n*Afterwards:* {top_after}",
        _crowns(kings_before, rerating.change),
        buttons,
    )


def _typed(values: Sequence[RuleValue]) -> str:
    return " ".join(f"{value.name}={','.join(map(str, value.numbers))}" for value in values)


def _top(db: Database, context: Context) -> str:
    places = board.read_board(db, context).places[:_TOP_SHOWN]
    rows = (f"{p.rank}. {text.name(p.player)} {text.rating(p.shown)}" for p in places)
    return text.dotted(*rows) or "nobody"


def _crowns(before: Mapping[Month, list[Gain]], change: Change) -> str:
    rows = [
        f"👑 {text.month_name(month)}: {races.names(before[month])} → {races.names(crown)}"
        for month, crown in change.new_kings.items()
    ]
    more = len(rows) - _CROWNS_SHOWN
    rest = f"and {text.count(more, 'more month')}" if more > 0 else ""
    return text.lines([*rows[:_CROWNS_SHOWN], rest]) or "No past king changes."


def _newcomer_warning(db: Database, context: Context, values: Sequence[RuleValue]) -> str:
    """Warn if newcomers would start at another rating than those who have played did."""
    for value in values:
        if value.name == "start" and matches.count(db, context.ladder, (THE_START, value.since)):
            old = context.rulebook.at(value.since - timedelta.resolution).start
            (new,) = value.numbers
            if new != old:
                fate = (
                    "be number one even after losing" if new > old else "be last even after winning"
                )
                return (
                    f"Those who have played keep ratings that began at {old:g}. A newcomer would "
                    f"start at {new:g}, and could {fate}."
                )
    return ""


def _read_rule_changes(words: str, context: Context) -> tuple[Assignments, datetime | None]:
    """Read `k=24 margin=1.1,1.2 from 2027-01-01` as values and their start, where None is now."""
    changed, *when = re.split(
        rf" {pattern('from')} (?![a-z-]+ ?=)", undecorated(words).lower(), maxsplit=1
    )
    assignment = re.compile(
        rf"([a-z][a-z_-]*) ?[=: ] ?[x×]?({DECIMAL}(?: ?, ?[x×]?{DECIMAL})*|{pattern('off')})"
        r"(?![\w.])[ ,]*"
    )
    if not changed or assignment.sub("", changed).strip():
        raise Refusal("Write a rule as name=value.", instead="rules set k=24 from 2027-01-01")
    changes = [_rule_change(name, values) for name, values in assignment.findall(changed)]
    if len(dict(changes)) < len(changes):
        raise Refusal("One rule is set twice.")
    if when and means("start", when[0]):
        return changes, THE_START
    expected = "a date such as 2027-01-01, or start"
    return changes, read_start(when[0], context, expected, ahead=True) if when else None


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
