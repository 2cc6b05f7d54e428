"""Listing, starting, moving, renaming and closing ladders."""

import re
from dataclasses import replace
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, one_line, say
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.replies import text
from rating.calendar import zone_named
from rating.ladder import Ladder
from rating.service import ladder_admin
from rating.store import ladders, matches

# Only Area/City and abbreviations count, so that "Team Singapore" stays a name.
_ZONE_AT_END = re.compile(r"(?<!\S)\S*/.*|(?<= )(?:(?i:utc|gmt|ces?t)|[A-Z][SDE]T)$")
_QUOTES = "\"“”'"


def list_ladders(db: Database, context: Context, words: str) -> Reply:
    if words:
        raise Refusal(
            "After “ladder” comes new, move, rename or close.",
            instead="ladder new London Europe/London",
        )
    rows = [
        text.dotted(
            f"*{text.escape(ladder.name)}*",
            _home(ladder),
            text.escape(ladder.zone.key),
        )
        for ladder in ladders.every(db)
    ]
    note = (
        "A command means the ladder whose channel it is typed in; anywhere else, the first. "
        f"An admin starts one with {text.code(context, 'ladder new NAME')} in its channel."
    )
    return say(text.lines(rows), Note(note))


def _home(ladder: Ladder) -> str:
    if ladder.channel:
        return f"<#{ladder.channel}>"
    return "closed" if ladder.is_closed else "no channel yet"


def new(db: Database, context: Context, words: str) -> Response:
    channel = context.channel
    name, zone = _read_new_ladder(words)
    if channel and channel.startswith("D"):
        raise Refusal("A ladder needs a channel. Type this in the one that will be its home.")
    made = ladder_admin.named(db, name)
    if made and channel and _is_unfinished(db, context, made, zone):
        if zone:
            made = ladder_admin.move_to_zone(db, made, zone)
    else:
        made = ladder_admin.create(db, name, zone or context.ladder.zone)
    if channel:
        made = ladder_admin.move_to_channel(db, replace(made, connected_at=context.now), channel)
    news = (
        f"🪜 *{text.name(context.asker)} started the ladder {text.escape(made.name)}*, with its "
        f"own ratings, rules and king, on {text.escape(made.zone.key)} time."
    )
    return Done(Post(say(news), ladder=made))


def _is_unfinished(db: Database, context: Context, made: Ladder, zone: ZoneInfo | None) -> bool:
    """Whether the ladder waits for a channel, or was just started here in the wrong zone."""
    if not made.channel:
        return True
    is_new_here = made.channel == context.channel and not matches.last_number(db, made)
    return is_new_here and not made.is_main and zone not in (None, made.zone)


def move(db: Database, context: Context, words: str) -> Response:
    was = _other_than_main(db, words)
    if not context.channel or context.channel.startswith("D"):
        raise Refusal("Type this in the channel that will be the ladder's home.")
    if was.channel == context.channel:
        raise Refusal(f"This is already the home of {was.name}.")
    # A ladder that reopens owes no posts from while it was closed.
    connected_at = was.connected_at if was.is_connected else context.now
    moved = ladder_admin.move_to_channel(
        db, replace(was, connected_at=connected_at), context.channel
    )
    verb = "moved" if was.channel else "opened"
    where = f" from <#{was.channel}>. The same command there moves it back" if was.channel else ""
    news = f"🪜 *{text.name(context.asker)} {verb} the ladder {text.escape(was.name)} here*{where}."
    return Done(Post(say(news), ladder=moved))


def close(db: Database, context: Context, words: str) -> Response:
    ladder = _other_than_main(db, words)
    if not ladder.channel:
        raise Refusal(f"{ladder.name} has no channel, so it is closed already.")
    ladders.save(db, replace(ladder, channel=None))
    news = f"🪜 *{text.name(context.asker)} closed the ladder {text.escape(ladder.name)}.*"
    reopen = Button("Reopen", mrkdwn.encode(f"ladder move {ladder.name}"))
    return Done(Post(one_line(f"{news} Its data stays.", reopen), ladder=ladder))


def rename(db: Database, context: Context, words: str) -> Response:
    was, name = _read_ladder_names(db, words)
    renamed = ladder_admin.rename(db, was, name)
    news = (
        f"🪜 *{text.name(context.asker)} renamed the ladder {text.escape(was.name)} "
        f"to {text.escape(renamed.name)}.*"
    )
    undo = Button("Undo", mrkdwn.encode(f"ladder rename {renamed.name} to {was.name}"))
    return Done(Post(one_line(news, undo), ladder=renamed))


def _other_than_main(db: Database, words: str) -> Ladder:
    ladder, rest = _read_ladder_names(db, words)
    if rest:
        raise Refusal(f"There is no ladder called {ladder.name} {rest}.")
    if ladder.is_main:
        raise Refusal("The main ladder's channel is a setting: FOOSKING_CHANNEL.")
    return ladder


def _read_new_ladder(typed: str) -> tuple[str, ZoneInfo | None]:
    """Read a new ladder's name, and the time zone that may follow it."""
    words = undecorated(typed)
    found = _ZONE_AT_END.search(words)
    if found is None:
        return words.strip(_QUOTES), None
    name = words[: found.start()].strip().strip(_QUOTES)
    zone = zone_named(found[0])
    if not (name and zone):
        raise Refusal(
            f"I expected a name and then a time zone, and can't make that of “{found[0]}”.",
            instead="ladder new London Europe/London",
        )
    return name, zone


def _read_ladder_names(db: Database, typed: str) -> tuple[Ladder, str]:
    """Find the ladder whose name opens the text, and the new name that may follow it."""
    words = [word.strip(_QUOTES) for word in undecorated(typed).split()]
    for count in range(len(words), 0, -1):
        if ladder := ladder_admin.named(db, " ".join(words[:count])):
            rest = words[count:]
            if len(rest) > 1 and means("to", rest[0]):
                del rest[0]
            return ladder, " ".join(rest)
    names = ", ".join(ladder.name for ladder in ladders.every(db))
    raise Refusal(f"Name one of the ladders: {names}.")
