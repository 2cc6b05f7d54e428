"""The question that may come before a report is recorded."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.base.context import Context
from bot.base.reply import Button, Reply, say
from bot.replies import text
from bot.replies.text import escape, name
from rating.entry import Entry
from rating.match import Match

WHO_WON = "Who won?"
WHO_WON_THE_CUP_GAME = "Who won your cup game?"
THE_CUP_GAME = "Was that your cup game?"
WHICH_GAME = "Which of your games was that?"
THE_SAME_SIDES = "No game of yours is waiting. Was it these sides again?"
_ABOUT_THE_TEXT = {
    "level": "{} is level. Was it a draw? Add the word `draw` next time, and I won't ask.",
    "time": "Is {} a game's score? If you meant a time or a date, try again with `at 14:30` or "
    "`2026-12-20`.",
    "bracket": "Is {} a game of its own?",
    "guest": "Is {} two guests, or one?",
}


class Choice(NamedTuple):
    question_id: int
    matches: Sequence[Match]


def question(reasons: Sequence[str], choices: Sequence[Choice], context: Context) -> Reply:
    return _asking("*Not recorded yet.* " + text.lines(reasons), choices, context)


def likely_reading(
    reasons: Sequence[str], choices: Sequence[Choice], is_near_miss: bool, context: Context
) -> Reply:
    opening = (
        "*Nothing was recorded.* A name is misspelt." if is_near_miss else "*Not recorded yet.*"
    )
    return _asking(text.lines([f"{opening} Is this what you meant?", *reasons]), choices, context)


def _asking(opening: str, choices: Sequence[Choice], context: Context) -> Reply:
    def shown(match: Match) -> str:
        is_dated = match.played_at != context.typed_at
        return text.dotted(text.result(match), text.time(context, match.played_at) * is_dated)

    readings = [text.lines(f"> {shown(match)}" for match in choice.matches) for choice in choices]
    if choices[1:]:
        first, second = (choice.matches[0].winners_first() for choice in choices)
        labels = ["Record the first", "Record the second"]
        if first.side_a == second.side_b:
            labels = [
                f"{' & '.join(p.name for p in match.side_a)} won" for match in (first, second)
            ]
        readings.insert(1, "or")
    else:
        labels = ["Yes, record them all" if choices[0].matches[1:] else "Yes, record it"]
    buttons = [
        Button(label, f"confirm {choice.question_id}", None if index else "primary")
        for index, (label, choice) in enumerate(zip(labels, choices, strict=True))
    ]
    return say(
        opening, text.lines(readings), (*buttons, Button("No", f"decline {choices[0].question_id}"))
    )


def declined(command: str, context: Context) -> Reply:
    """It is named, as a bare `no` or `cancel` may have been meant for something else."""
    return say(f"All right, this is dropped: {text.code(context, command)}")


def about_the_text(kind: str, about: str) -> str:
    return _ABOUT_THE_TEXT[kind].format(escape(about))


def unusual_score(match: Match, usual: int | None) -> str:
    why = f"Games here usually go to {usual}." if usual else "That is a lot of goals."
    return f"Was the score really {match.goals_a}-{match.goals_b}? {why}"


def long_ago(match: Match, context: Context) -> str:
    day = text.long_date(match.played_at.astimezone(context.ladder.zone))
    return f"Was it really played on {day}? That is long before the latest match."


def maybe_the_same_game(entry: Entry) -> str:
    who = name(entry.reporter) if entry.reporter else "Someone"
    return (
        f"{who} has just reported these sides: #{entry.number} {text.result(entry.match)}. "
        "Was this another game?"
    )


def maybe_a_repeat(entry: Entry, context: Context) -> str:
    reported = f", reported by {name(entry.reporter)}" if entry.reporter else ""
    return (
        f"Match #{entry.number} ({text.time(context, entry.match.played_at)}{reported}) "
        "has the same players and score. Was this another game?"
    )


def the_next_game(last: Entry) -> str:
    return f"#{last.number} has just been recorded with that score. Was this the next game?"
