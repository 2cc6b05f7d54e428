"""The question that may come before a report is recorded."""

from collections.abc import Sequence

from bot.context import Context
from bot.replies import text
from bot.replies.model import Button, Reply, say
from bot.replies.text import name
from rating.entry import Entry
from rating.match import Match


def question(
    matches: Sequence[Match], reasons: Sequence[str], question_id: int, label: str
) -> Reply:
    return Reply(
        f"Not recorded yet. {' '.join(reasons)}",
        [
            "*Not recorded yet.* " + text.lines(reasons),
            text.lines(f"> {text.result(match)}" for match in matches),
            (Button(label, f"confirm {question_id}", "primary"),),
        ],
    )


def declined() -> Reply:
    return say("All right. A report that I ask about counts only if you say yes.")


def level_score(score: str) -> str:
    return f"{score} is level. Was it a draw? Add the word `draw` next time, and I won't ask."


def maybe_a_time(score: str) -> str:
    return (
        f"Is {text.escape(score)} a game's score? If you meant a time or a date, try again with "
        "`at 14:30` or `2026-12-20`."
    )


def maybe_a_repeat(entry: Entry, context: Context) -> str:
    reported = f", reported by {name(entry.reporter)}" if entry.reporter else ""
    return (
        f"Match #{entry.number} ({text.time(context, entry.match.played_at)}{reported}) "
        "has the same players and score. Was this another game?"
    )
