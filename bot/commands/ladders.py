"""Listing, starting, moving, renaming and closing ladders."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import read_ladder_names, read_new_ladder
from bot.refusal import Refusal
from bot.replies import admin
from bot.replies.model import Post, Reply, Result
from rating.ladder import Ladder
from rating.service import ladder_admin
from rating.store import ladders, matches


def list_ladders(db: Database, context: Context, text: str) -> Reply:
    if text:
        raise Refusal(
            "After “ladder” comes new, move, rename or close.",
            instead="ladder new London Europe/London",
        )
    return admin.ladders(ladders.every(db), context)


def new(db: Database, context: Context, text: str) -> Result:
    channel = context.channel
    name, zone = read_new_ladder(text)
    if channel and channel.startswith("D"):
        raise Refusal("A ladder needs a channel. Type this in the one that will be its home.")
    made = ladder_admin.named(db, name)
    if not (made and channel and _is_unfinished(db, context, made, zone)):
        made = ladder_admin.create(db, name, zone or context.ladder.zone)
    elif zone:
        made = ladder_admin.move_to_zone(db, made, zone)
    if channel:
        made = ladder_admin.move_to_channel(db, replace(made, connected_at=context.now), channel)
    return Post(admin.new_ladder(made, context.asker), ladder=made)


def _is_unfinished(db: Database, context: Context, made: Ladder, zone: ZoneInfo | None) -> bool:
    """Made in the console and waiting for a channel, or just started here in the wrong zone."""
    if not made.channel:
        return True
    is_new_here = made.channel == context.channel and not matches.last_number(db, made)
    return is_new_here and not made.is_main and zone not in (None, made.zone)


def move(db: Database, context: Context, text: str) -> Result:
    was = _other_than_main(db, text)
    if not context.channel or context.channel.startswith("D"):
        raise Refusal("Type this in the channel that will be the ladder's home.")
    if was.channel == context.channel:
        raise Refusal(f"This is already the home of {was.name}.")
    # A ladder that reopens owes no posts from while it was closed.
    connected_at = was.connected_at if was.is_connected else context.now
    moved = ladder_admin.move_to_channel(
        db, replace(was, connected_at=connected_at), context.channel
    )
    return Post(admin.ladder_moved(was, context), ladder=moved)


def close(db: Database, context: Context, text: str) -> Result:
    ladder = _other_than_main(db, text)
    if not ladder.channel:
        raise Refusal(f"{ladder.name} has no channel, so it is closed already.")
    ladders.save(db, replace(ladder, channel=None))
    return Post(admin.ladder_closed(ladder, context), ladder=ladder)


def rename(db: Database, context: Context, text: str) -> Result:
    was, name = read_ladder_names(text, ladders.every(db))
    renamed = ladder_admin.rename(db, was, name)
    return Post(admin.ladder_renamed(was, renamed, context), ladder=renamed)


def _other_than_main(db: Database, text: str) -> Ladder:
    ladder, rest = read_ladder_names(text, ladders.every(db))
    if rest:
        raise Refusal(f"There is no ladder called {ladder.name} {rest}.")
    if ladder.is_main:
        raise Refusal("The main ladder's channel is a setting: FOOSKING_CHANNEL.")
    return ladder
