"""How to use the bot."""

from bot.context import Context
from bot.replies import text
from bot.replies.model import Note, Reply, say

_REPORTS = {
    "@a vs @b 10-7": "the score reads left to right",
    "@a @b vs @c @d 10-0": "2v2, or 1v2",
    "beat @b 10-7": "you; also “lost to”, “with”",
    "@a vs @b 10-7 8-10": "several games",
    "@a vs guest:Sam 10-7 yesterday": "a guest, and a date",
}


def how_to_report(context: Context) -> Reply:
    rows = [
        f"{text.code(context, f'match {typed}')} – {meaning}" for typed, meaning in _REPORTS.items()
    ]
    summary = f"Report a match with {text.code(context, 'match @a vs @b 10-7')}"
    return Reply(summary, [text.lines(["*Report a match*", *rows])])


def manual(groups: dict[str, list[tuple[str, str]]], context: Context) -> Reply:
    """`groups` holds each command's example and purpose, under a title."""
    sections = [
        text.lines(
            [f"*{title}*", *(f"{text.code(context, typed)} – {purpose}" for typed, purpose in rows)]
        )
        for title, rows in groups.items()
    ]
    note = f"{text.code(context, 'match')} alone opens a form. Mentions and DMs work too."
    return how_to_report(context).plus(*sections, Note(note))


def unknown_command(word: str, nearest: str | None, context: Context) -> Reply:
    guess = f" Did you mean {text.code(context, nearest)}?" if nearest else ""
    return say(
        f"I don't know “{text.escape(text.shortened(word, 60))}”.{guess}",
        Note(f"{text.code(context, 'help')} lists everything I can do."),
    )


def unanswerable(context: Context) -> Reply:
    return say(f"I can't answer that one. {text.code(context, 'help')} lists what I can.")
