"""Having a recorded match count for a cup after all."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Refresh, Response, Subject
from bot.cups import news, queries, steps
from bot.cups.which_cup import choose
from bot.play import results
from bot.replies.text import name
from bot.which_match import correctable, numbers_meant


def count(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(db, context, text, "running")
    entries = correctable(db, context, numbers_meant(db, context, rest, "cup count"))
    if len(entries) != 1:
        raise Refusal("I need one match's number.", instead="cup count N")
    (entry,) = entries
    if entry.undone or queries.played_for(db, context.ladder, [entry.number]):
        raise Refusal(f"Match #{entry.number} is undone, or counts for a cup already.")
    steps.count_for(db, context, cup, entries)
    settled = results.settle(db, context, entries, cup.id)
    refreshed = [Refresh(subject) for subject in (Subject("report", entry.report), *settled)]
    announcement = news.step(cup, f"{name(context.asker)} counted match #{entry.number} for it.")
    return Done(announcement, [*refreshed, *steps.advance(db, context, cup)])
