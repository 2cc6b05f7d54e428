"""How to use the bot."""

from bot.base.context import Context
from bot.base.reply import Button, Note, Reply, say
from bot.matches.reports import how_to_report
from bot.replies import text

_ESSENTIALS = {
    "match @a @b vs @c @d 10-7": "report a match",
    "match beat @b 10-7": "your own",
    "play": "who's in?",
    "undo": "take it back",
    "board": "the ladder",
    "stats": "your game",
    "king": "the month's race",
    "cup": "tournaments",
    "why": "where the points went",
}


def welcome(context: Context) -> Reply:
    return say(
        "⚽ *I keep the foosball ladder here.* After a match, type "
        f"{text.code(context, 'match @a @b vs @c @d 10-7')} or "
        f"{text.code(context, 'match beat @b 10-7')}.",
        Note(f"{text.code(context, 'help')} shows the rest."),
        (Button("Who's in?", "play", "primary"), Button("Report a match", "form")),
    )


def in_short(context: Context) -> Reply:
    rows = [f"{text.code(context, typed)} – {meaning}" for typed, meaning in _ESSENTIALS.items()]
    return Reply(
        f"Report a match with {text.code(context, 'match @a vs @b 10-7')}",
        [
            text.lines(rows),
            (Button("Report a match", "form", "primary"), Button("All commands", "help all")),
        ],
    )


def manual(groups: dict[str, list[tuple[str, str]]], context: Context) -> Reply:
    """`groups` holds each command's example and purpose, under a title."""
    sections = [
        text.lines([f"*{title}*", *(f"{text.code(context, typed)} – {use}" for typed, use in rows)])
        for title, rows in groups.items()
    ]
    return how_to_report(context).plus(
        *sections, Note("You can also mention me or write to me, in Danish too.")
    )


def how_to_join(context: Context) -> Reply:
    return say(
        f"There is nothing to sign up for: everyone starts at {context.rules.start:g}, and your "
        f"first match puts you on the board. Report it with "
        f"{text.code(context, 'match beat @b 10-7')}. To find a game, or join the open call, type "
        f"{text.code(context, 'play')}."
    )


def thanked() -> Reply:
    return say("You're welcome. ⚽")


def unknown_command(word: str, nearest: str | None, context: Context) -> Reply:
    guess = f" Did you mean {text.code(context, nearest)}?" if nearest else ""
    return say(
        f"I don't know “{text.escape(text.shortened(word, 60))}”.{guess}",
        Note(f"{text.code(context, 'help')} lists everything I can do."),
    )


def unanswerable(context: Context) -> Reply:
    return say(f"I can't answer that one. {text.code(context, 'help')} lists what I can.")
