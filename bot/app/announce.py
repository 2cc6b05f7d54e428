"""Queueing what is for the channel or a direct message, in the transaction that it announces."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from sqlite_utils import Database

from bot.app import live
from bot.app.after_change import after_change
from bot.base.context import Context
from bot.base.reply import Direct, Effect, Live, Note, Post, Refresh, Reply, Subject
from bot.play import turns
from bot.replies import blockkit
from bot.store import outbox
from rating.store import ladders
from rating.store.database import take_changes

_POSTING_TAKES = timedelta(minutes=1)  # at most


class Announcement(NamedTuple):
    reply: Reply
    channel: str | None = None  # None while the ladder is not connected: then nothing is queued
    outbox_id: int | None = None
    is_update: bool = False  # of a message that may have scrolled out of sight


class Tap(NamedTuple):
    """A click on a button of a public message, or a pick from one of its menus."""

    ts: str
    subject: Subject | None  # the message's subject, as its button names it
    is_a_pick: bool  # a menu goes on showing what was picked


def queue(db: Database, context: Context, effects: Iterable[Effect]) -> list[Announcement]:
    """Queue these effects, and all that follows from the transaction's changes to the log."""
    effects = [*effects]
    for change in take_changes(db):
        effects += after_change(db, context, change)
    ladder = ladders.with_id(db, context.ladder.id)  # its tables may just have changed
    effects += turns.keep_order(db, replace(context, ladder=ladder))
    announcements = []
    rendered = set()
    for effect in effects:
        match effect:
            case Post():
                announcements.append(_post(db, context, effect))
            case Direct(player, reply) if not player.is_guest:
                _direct(db, context, effect)
                announcements.append(Announcement(reply))
            case Live(subject) if subject not in rendered:
                announcements.append(_live(db, context, effect))
                rendered.add(subject)
            case Refresh(subject, can_wait) if subject not in rendered:
                outbox.mark_stale(db, context.ladder, subject, context.now, can_wait=can_wait)
    return announcements


def _post(db: Database, context: Context, post: Post) -> Announcement:
    ladder = post.ladder or context.ladder
    if not ladder.is_connected:
        return Announcement(post.reply)
    stamp = blockkit.Stamp.of(context)._replace(ladder_id=ladder.id)
    channel = ladder.channel if post.ladder else None  # or wherever it is when this is sent
    ids = [
        outbox.add(db, ladder, json.dumps(page), context.now, thread=post.thread, channel=channel)
        for page in blockkit.messages(post.reply, stamp)
    ]
    copy = post.reply.plus(Note(f"This is from <#{ladder.channel}>. Join it to see your games."))
    for player in post.must_reach:
        if not player.is_guest:
            direct = Direct(player, copy)
            _direct(db, replace(context, ladder=ladder), direct, unless_in=ladder.channel)
    return Announcement(post.reply, ladder.channel, ids[0])


def _direct(db: Database, context: Context, direct: Direct, unless_in: str | None = None) -> None:
    ladder = context.ladder
    if not ladder.is_connected:
        return
    for page in blockkit.messages(direct.reply, blockkit.Stamp.of(context)):
        outbox.add_direct(db, ladder, direct.player.key, json.dumps(page), context.now, unless_in)


def _live(db: Database, context: Context, message: Live) -> Announcement:
    ladder = context.ladder
    reply = live.render(db, context, message.subject, message.news)
    if message.replaces:
        outbox.hand_over(db, ladder, message.replaces, message.subject, message.news)
    if id_ := outbox.mark_stale(db, ladder, message.subject, context.now):
        return Announcement(reply, ladder.channel, id_, is_update=True)
    if not ladder.is_connected:
        return Announcement(reply)
    content = None if reply.file else _content(reply, context, message.subject)
    id_ = outbox.add(
        db, ladder, content, context.now, message.subject, message.news, message.thread
    )
    return Announcement(reply, ladder.channel, id_)


def after_tap(db: Database, context: Context, tap: Tap, is_stray: bool) -> None:
    """Render the tapped message again, whether it is live or a stray copy left by a crash."""
    ladder = context.ladder
    channel = context.channel
    if tap.subject and channel:
        outbox.confirm_posted(db, ladder, tap.subject, channel, tap.ts)
    if subject := outbox.subject_at(db, ladder, channel, tap.ts):
        outbox.mark_stale(db, ladder, subject, context.now)
    elif is_stray and tap.subject and channel:
        content = _content(live.render(db, context, tap.subject), context, tap.subject)
        outbox.overwrite(db, ladder, channel, tap.ts, content, context.now)


def is_a_stray_copy(db: Database, context: Context, tap: Tap) -> bool:
    is_live = outbox.subject_at(db, context.ladder, context.channel, tap.ts)
    if not tap.subject or is_live:
        return False
    return not outbox.is_posting(db, since=context.now - _POSTING_TAKES)


def _content(reply: Reply, context: Context, subject: Subject) -> str:
    return json.dumps(blockkit.message(reply, blockkit.Stamp.of(context, subject)))
