"""Replies about ladders, absences, muting and exports."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from bot import mrkdwn
from bot.context import Context
from bot.replies import text
from bot.replies.model import Button, File, Note, Reply, one_line, say
from bot.replies.text import name
from rating.ladder import Ladder
from rating.match import Player


def ladders(every: Iterable[Ladder], context: Context) -> Reply:
    rows = [
        text.dotted(
            f"*{text.escape(ladder.name)}*",
            f"<#{ladder.channel}>"
            if ladder.channel
            else "closed"
            if ladder.is_closed
            else "no channel yet",
            text.escape(ladder.zone.key),
        )
        for ladder in every
    ]
    note = (
        "A command means the ladder whose channel it is typed in; anywhere else, the first. "
        f"An admin starts one with {text.code(context, 'ladder new NAME')} in its channel."
    )
    return say(text.lines(rows), Note(note))


def on_ladder(reply: Reply, ladder: Ladder) -> Reply:
    """Where there are several ladders, a reply names its own."""
    label = text.escape(ladder.name)
    return replace(
        reply, summary=f"{reply.summary} ({label})", parts=[Note(f"🪜 {label}"), *reply.parts]
    )


def new_ladder(ladder: Ladder, by: Player) -> Reply:
    return say(
        f"🪜 *{name(by)} started the ladder {text.escape(ladder.name)}*, with its own ratings, "
        f"rules and king, on {text.escape(ladder.zone.key)} time."
    )


def ladder_moved(was: Ladder, context: Context) -> Reply:
    where = f" from <#{was.channel}>. The same command there moves it back" if was.channel else ""
    verb = "moved" if was.channel else "opened"
    return say(f"🪜 *{name(context.asker)} {verb} the ladder {text.escape(was.name)} here*{where}.")


def ladder_renamed(was: Ladder, ladder: Ladder, context: Context) -> Reply:
    old, new = text.escape(was.name), text.escape(ladder.name)
    undo = Button("Undo", mrkdwn.encode(f"ladder rename {ladder.name} to {was.name}"))
    return one_line(f"🪜 *{name(context.asker)} renamed the ladder {old} to {new}.*", undo)


def ladder_closed(ladder: Ladder, context: Context) -> Reply:
    return one_line(
        f"🪜 *{name(context.asker)} closed the ladder {text.escape(ladder.name)}.* Its data stays.",
        Button("Reopen", mrkdwn.encode(f"ladder move {ladder.name}")),
    )


def retired(player: Player, command: str, context: Context) -> Reply:
    who = "has retired" if player == context.asker else f"was retired by {name(context.asker)}"
    news = f"🛋️ *{name(player)}* {who}, and is off the board until their next match."
    return one_line(news, Button("Undo", command))


def back(player: Player, command: str) -> Reply:
    return one_line(f"👋 *{name(player)}* is back on the board.", Button("Undo", command))


def away(player: Player | None, until: date | None) -> Reply:
    """For one player, or everyone."""
    end = f"through {text.long_date(until)}, or " if until else ""
    return say(
        f"🌴 {name(player) if player else 'Everyone'} is away: no idle warnings "
        f"{end}until the next match or `back`.",
        Note("The idle penalty still runs."),
    )


def no_longer_away(player: Player | None) -> Reply:
    return say(f"👋 {name(player) if player else 'Everyone'} is back.")


def muted(is_muted: bool, context: Context) -> Reply:
    if is_muted:
        return say(
            f"🔕 The weekly post won't mention you. {text.code(context, 'unmute')} reverses this."
        )
    return say("🔔 The weekly post will mention you when your idle penalty is near.")


def export(matches: int, file: File) -> Reply:
    summary = f"{text.matches(matches)}, as a CSV file."
    return Reply(summary, [summary], file=file)
