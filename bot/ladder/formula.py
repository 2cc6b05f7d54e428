"""The rules in words. Every figure comes from the ladder's stored rules, through `rate`."""

from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply
from bot.replies import text
from bot.replies.text import points
from rating.bonuses import Bonus, PlayerResult
from rating.calendar import midnight
from rating.entry import SetRating
from rating.rulebook import RULE_KINDS, THE_START, RuleValue
from rating.rules import Rules, idle_penalty, rate

_CLOSE_WIN = PlayerResult(10, 9)


def formula(db: Database, context: Context, _: str) -> Reply:
    rules = context.rules

    def dates(rule: str) -> str:
        """Say when the rule's present value began, and list any values still to come."""
        values = context.rulebook.history(rule)
        current = [value for value in values if value.since <= context.now][-1]
        coming = [
            f"{_numbers(v)} {since(v.since, context)}" for v in values if v.since > context.now
        ]
        return "; ".join([since(current.since, context), *coming])

    def moves(side: PlayerResult, gap: float = 0) -> str:
        own = [rules.start] * side.players
        other = [rules.start + gap] * side.opponents
        return points(rate(rules, own, other, side.scored, side.conceded).change_a)

    def explained(bonus: Bonus, steps: tuple[float, ...]) -> str:
        title = f"{bonus.emoji} {bonus.name.title()}".lstrip()
        example = bonus.example
        if set(steps) == {1}:
            return f"*{title}* ({dates(bonus.name)})\nOff."
        return (
            f"*{title} {', '.join(f'×{step:g}' for step in steps)}* ({dates(bonus.name)})\n"
            f"{bonus.applies}. Between equals, {example.scored}-{example.conceded} gives "
            f"{moves(example)}."
        )

    return Reply(
        f"Ratings are classic Elo with K = {rules.k:g}, times the house bonuses.",
        [
            "*How ratings work*\n"
            "`expected = 1 / (1 + 10^((opponent − own) / 400))`\n"
            "`change = K × (actual − expected) × bonuses`\n"
            "Actual is 1 for a win, 0.5 for a draw and 0 for a loss. A pair is rated as the mean "
            "of its players, and each of them moves by the whole change. Bonuses multiply.",
            f"*Everyone starts at {rules.start:g}* ({dates('start')})\n"
            f"*K = {rules.k:g}* ({dates('k')})\n"
            f"Winning 10-9 gives {moves(_CLOSE_WIN)} against an equal, "
            f"{moves(_CLOSE_WIN, gap=200)} against one rated 200 higher, and "
            f"{moves(_CLOSE_WIN, gap=-200)} against one 200 lower.",
            *(explained(bonus, steps) for bonus, steps in rules.multipliers.items()),
            text.lines([_inactivity(rules), _closed_days(context)]),
            "*👑 King of the month*\nWhoever gains the most points in a calendar month.",
            Note(
                f"A rating is provisional (🌱) below {rules.provisional:g} matches. A match "
                "keeps the rules it was played under: "
                f"{text.code(context, 'rules')} lists them all."
            ),
        ],
    )


def list_rules(db: Database, context: Context, words: str) -> Reply:
    if "=" in words:
        raise Refusal("To change a rule, say “set”.", instead=f"rules set {words}")
    rows = [
        f"*{rule}*  "
        + "; ".join(_dated(value, context) for value in context.rulebook.history(rule))
        for rule in RULE_KINDS
    ]
    return Reply(
        "The rules over time: " + "; ".join(rows),
        [
            text.lines(["*The rules over time*", *rows]),
            Note(
                f"{text.code(context, 'formula')} explains them. "
                f"An admin changes one with {text.code(context, 'rules set k=24')}."
            ),
        ],
    )


def _inactivity(rules: Rules) -> str:
    if not rules.idle_penalty:
        return "*💤 Idle penalty*\nOff."
    example = 2 * rules.idle_period
    return (
        f"*💤 Idle penalty*\nAfter {rules.idle_days:g} days without a match, the board shows you "
        f"{rules.idle_penalty:g} lower for every full {rules.idle_days:g} days: "
        f"{idle_penalty(rules, example):g} after {example.days}. Your real rating is untouched, "
        "and one match clears it."
    )


def _closed_days(context: Context) -> str:
    listed = context.rules.closures.listed
    if not listed or not context.rules.idle_penalty:
        return ""
    to_come = [closure for closure in listed if closure.last >= context.today]
    nearest = to_come[0] if to_come else listed[-1]
    tense = "is" if to_come else "was"
    others = f" {text.code(context, 'closed')} lists them all." if len(listed) > 1 else ""
    return f"Closed days don't count. The office {tense} closed {text.days(*nearest)}.{others}"


def listed(values: Sequence[RuleValue], context: Context) -> str:
    return text.listing([f"{value.name} = {_dated(value, context)}" for value in values])


def _dated(value: RuleValue, context: Context) -> str:
    is_dated = RULE_KINDS[value.name].dated
    return _numbers(value) + (f" {since(value.since, context)}" if is_dated else "")


def _numbers(value: RuleValue) -> str:
    return ", ".join(f"{number:g}" for number in value.numbers)


def since(moment: datetime, context: Context) -> str:
    if moment == THE_START:
        return "from the start"
    local = moment.astimezone(context.ladder.zone)
    at_midnight = moment == midnight(local.date(), context.ladder.zone)
    return f"from {text.long_date(local)}" + ("" if at_midnight else f" {local:%H:%M}")


def set_rating(given: SetRating, context: Context) -> str:
    by = f" by {text.name(given.by)}" if given.by else ""
    whose = text.name(given.player)
    return (
        f"🎚️ The rating of {whose} was set to {given.rating:g}{by}, {since(given.since, context)}."
    )
