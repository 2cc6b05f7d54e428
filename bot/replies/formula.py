"""The rules in words. Every figure comes from the ladder's stored rules, through `rate`."""

from collections.abc import Sequence

from bot.replies import text
from bot.replies.model import Note, Reply, say
from bot.replies.text import Voice, points
from rating.calendar import midnight
from rating.match import Player
from rating.rulebook import RULE_KINDS, THE_START, Rulebook, RuleValue
from rating.rules import Rules, idle_penalty, rate


def formula(rulebook: Rulebook, voice: Voice) -> Reply:
    rules = rulebook.at(voice.now)

    def dates(rule: str) -> str:
        """When today's value began, and any that are still to come."""
        values = rulebook.history(rule)
        current = [value for value in values if value.since <= voice.now][-1]
        coming = [f"{_numbers(v)} {_since(v, voice)}" for v in values if v.since > voice.now]
        return "; ".join([_since(current, voice), *coming])

    def moves(goals: tuple[int, int], opponents: int = 1, gap: float = 0) -> str:
        return points(rate(rules, [rules.start], [rules.start + gap] * opponents, *goals).change_a)

    return Reply(
        f"Ratings are classic Elo with K = {rules.k:g}, times the house bonuses.",
        [
            "*How ratings work*\n"
            "`expected = 1 / (1 + 10^((opponent − own) / 400))`\n"
            "`change = K × (actual − expected) × bonuses`\n"
            "Actual is 1 for a win, 0.5 for a draw and 0 for a loss. A pair is rated as the mean "
            "of its players, and each of them moves by the whole change.",
            f"*Everyone starts at {rules.start:g}* ({dates('start')})\n"
            f"*K = {rules.k:g}* ({dates('k')})\n"
            f"Winning 10-9 gives {moves((10, 9))} against an equal, {moves((10, 9), gap=200)} "
            f"against one rated 200 higher, and {moves((10, 9), gap=-200)} against one 200 lower.",
            f"*Margin* ({dates('margin')})\n{_margins(rules)} "
            f"Between equals, 10-7 gives {moves((10, 7))}.",
            f"*🥚 Egg ×{rules.egg:g}* ({dates('egg')})\n"
            "For every player, when the losers score no goal. Bonuses multiply: between equals, "
            f"10-0 gives {moves((10, 0))}.",
            f"*Solo ×{rules.solo:g}* ({dates('solo')})\n"
            "For the lone player in a 1v2, win or lose. Between equals, 10-9 alone gives "
            f"{moves((10, 9), opponents=2)}; the pair moves as usual.",
            _inactivity(rules),
            "*👑 King of the month*\nWhoever gains the most points in a calendar month.",
            Note(
                f"A rating is provisional (🌱) below {rules.provisional:g} matches. A match keeps "
                f"the rules it was played under: {voice.code('rules')} lists them all."
            ),
        ],
    )


def _margins(rules: Rules) -> str:
    if set(rules.margin) == {1}:
        return "Off: a wide win counts the same as a close one."
    steps = [f"×{multiplier:g} by {lead}" for lead, multiplier in enumerate(rules.margin, 2)]
    return f"For every player, when the win is wide: {', '.join(steps)} or more."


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


def rules_over_time(rulebook: Rulebook, voice: Voice) -> Reply:
    rows = [
        f"*{rule}*  " + "; ".join(_dated(value, voice) for value in rulebook.history(rule))
        for rule in RULE_KINDS
    ]
    return Reply(
        "The rules over time: " + "; ".join(rows),
        [
            text.lines(["*The rules over time*", *rows]),
            Note(
                f"{voice.code('formula')} explains them. "
                f"An admin changes one with {voice.code('rules set k=24')}."
            ),
        ],
    )


def rules_changed(values: Sequence[RuleValue], by: Player, voice: Voice) -> Reply:
    changes = text.listing([f"{value.name} = {_dated(value, voice)}" for value in values])
    return say(
        f"📐 *{text.name(by)} changed the rules:* {changes}",
        Note(f"No recorded match moves. {voice.code('formula')} has the details."),
    )


def _dated(value: RuleValue, voice: Voice) -> str:
    is_dated = RULE_KINDS[value.name].dated
    return _numbers(value) + (f" {_since(value, voice)}" if is_dated else "")


def _numbers(value: RuleValue) -> str:
    return ", ".join(f"{number:g}" for number in value.numbers)


def _since(value: RuleValue, voice: Voice) -> str:
    if value.since == THE_START:
        return "from the start"
    local = value.since.astimezone(voice.ladder.zone)
    at_midnight = value.since == midnight(local.date(), voice.ladder.zone)
    return f"from {text.long_date(local)}" + ("" if at_midnight else f" {local:%H:%M}")
