"""Undo, restore and edit, and counting a match for a cup after all."""

from collections.abc import Sequence
from typing import Literal

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.guards import check_button_is_current
from bot.base.refusal import Refusal
from bot.base.reply import Post, Refresh, Reply, Response, Subject
from bot.cups import news as cup_news
from bot.cups import steps as cup_steps
from bot.cups.choice import choose
from bot.matches import after_change, asking, correction_messages, suggestions
from bot.matches.parsing import read_edit
from bot.matches.store import Question
from bot.parsing.arguments import read_match_numbers, take_match_number
from bot.parsing.markup import readable
from bot.parsing.players import names_a_player
from bot.parsing.tokens import tokenize
from bot.play import steps as game_steps
from rating.entry import Change, Entry
from rating.service import cup_queries, match_log
from rating.store import ladders, matches


def edit(db: Database, context: Context, text: str, answered: Question | None = None) -> Response:
    number, new_text = take_match_number(text)
    if number is None:
        number, *others = _last_report(db, context, "edit N 10-8")
        if others:
            games = f"#{number} to #{others[-1]}"
            raise Refusal(
                f"Your last report has games {games}. Say which.", instead=f"edit N {text}"
            )
    (entry,) = correctable(db, context, [number])
    typed_at = answered.typed_at if answered else context.typed_at
    read = read_edit(new_text, context, typed_at, entry.match)
    if question := asking.ask_first(db, context, read, new_text, answered, editing=entry):
        return question
    (match,) = read.matches
    change = match_log.edit(db, context.ladder, number, match, context.asker, context.now)
    return _announce(db, context, correction_messages.edited(entry.match, change, context), change)


def undo(db: Database, context: Context, text: str) -> Response:
    numbers = read_match_numbers(text, "undo") or _last_report(db, context, "undo N")
    return _undo_or_restore(db, context, "undo", numbers)


def _last_report(db: Database, context: Context, instead: str) -> list[int]:
    here = matches.last_report(db, context.ladder, context.asker)
    # Outside every ladder's channel the main one is assumed, which is too little to undo on.
    if context.channel not in (None, context.ladder.channel):
        for other in ladders.every(db):
            there = matches.last_report(db, other, context.asker)
            if there and (not here or there[0].reported_at > here[0].reported_at):
                raise Refusal(
                    f"Your last report is on the ladder {other.name}. Correct it in that channel."
                )
    if not here:
        raise Refusal("No report of yours stands. Give the match's number.", instead=instead)
    return [entry.number for entry in here]


def restore(db: Database, context: Context, text: str) -> Response:
    numbers = read_match_numbers(text, "restore")
    if not numbers:
        raise Refusal("I need the match's number.", instead="restore N")
    return _undo_or_restore(db, context, "restore", numbers)


def _undo_or_restore(
    db: Database, context: Context, action: Literal["undo", "restore"], numbers: Sequence[int]
) -> Response:
    correctable(db, context, numbers)
    correct = match_log.undo if action == "undo" else match_log.restore
    change = correct(db, context.ladder, numbers, context.asker, context.now)
    return _announce(
        db, context, correction_messages.undone_or_restored(action, change, context), change
    )


def _announce(db: Database, context: Context, correction: Reply, change: Change) -> Response:
    reports = sorted({entry.report for entry in change.entries})
    return [
        Post(correction),
        *(Refresh(Subject("report", report)) for report in reports),
        *after_change.stale_reviews(change, context),
        *cup_steps.after_correction(db, context, (e.number for e in change.entries)),
    ]


def correctable(db: Database, context: Context, numbers: Sequence[int]) -> list[Entry]:
    found = match_log.find(db, context.ladder, numbers)
    for entry in found:
        check_button_is_current(context, entry.reported_at, f"match #{entry.number}")
        if not context.member.is_admin and context.asker not in (
            entry.reporter,
            *entry.match.players,
        ):
            raise Refusal(
                f"Only its reporter, its players and admins can correct match #{entry.number}."
            )
    return found


def remove(db: Database, context: Context, text: str) -> Reply:
    """People reach for this word, which could mean two things."""
    named = suggestions.with_names(text, context) or ""
    if names_a_player(tokenize(named)):
        who = readable(named, context.directory)
        raise Refusal("To take a player off the board, retire them.", instead=f"retire {who}")
    number, _ = take_match_number(text)
    raise Refusal("To take a match back, undo it.", instead=f"undo {number or 'N'}")


def count_for_cup(db: Database, context: Context, text: str) -> Response:
    """Have a friendly count for the cup after all."""
    cup, rest = choose(db, context, text, "running")
    entries = correctable(db, context, read_match_numbers(rest, "cup count"))
    if len(entries) != 1:
        raise Refusal("I need one match's number.", instead="cup count N")
    (entry,) = entries
    if entry.undone or cup_queries.played_for(db, context.ladder, [entry.number]):
        raise Refusal(f"Match #{entry.number} is undone, or counts for a cup already.")
    cup_steps.count_for(db, context, cup, entries)
    settled = game_steps.settle(db, context, entries, cup.id)
    refreshed = map(Refresh, [Subject("report", entry.report), *settled])
    return [
        Post(cup_news.counted(cup, entry.number, context)),
        *refreshed,
        *cup_steps.advance(db, context, cup),
    ]
