"""Reporting and correcting matches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from bot.commands.context import Announcement, Context
from bot.parsing.arguments import read_match_numbers, take_match_number
from bot.parsing.report import Doubt, Report, read_edit, read_report
from bot.replies import admin, corrections, results
from bot.replies.model import Form, Reply
from bot.store import mail
from rating.errors import Refusal
from rating.service import match_log
from rating.store import ladders, matches, people
from rating.store.matches import Entry

_BARE_YES_LASTS = timedelta(minutes=15)


def report(context: Context, text: str) -> Announcement | Reply:
    read = read_report(text, context.speaker)
    if question := _ask_first(context, read, f"match {text}"):
        return question
    change = match_log.record(context.db, context.ladder, read.matches, context.asker, context.now)
    card = results.card(change, context.rulebook, context.asker, context.voice)
    return Announcement(card, context.ladder)


def edit(context: Context, text: str) -> Announcement | Reply:
    number, new_text = take_match_number(text)
    if number is None:
        raise Refusal("I need the match's number first.", instead="edit N @a vs @b 10-7")
    (entry,) = _correctable(context, [number])
    read = read_edit(new_text, context.speaker, entry.match)
    if question := _ask_first(context, read, f"edit {text}", editing=number):
        return question
    (match,) = read.matches
    change = match_log.edit(context.db, context.ladder, number, match, context.asker, context.now)
    reply = corrections.edited(entry.match, change, context.rulebook, context.asker, context.voice)
    return Announcement(reply, context.ladder)


def undo(context: Context, text: str) -> Announcement:
    numbers = read_match_numbers(text, "undo") or _last_report(context)
    return _undo_or_restore(context, "undo", numbers)


def _last_report(context: Context) -> list[int]:
    here = matches.last_report(context.db, context.ladder, context.asker)
    # Outside every ladder's channel the main one is assumed, which is too little to undo on.
    if context.channel not in (None, context.ladder.channel):
        for other in ladders.every(context.db):
            there = matches.last_report(context.db, other, context.asker)
            if there and (not here or there[0].reported_at > here[0].reported_at):
                raise Refusal(
                    f"Your last report is on the ladder {other.name}. Undo it in that channel."
                )
    if not here:
        raise Refusal("No report of yours stands. Give the match's number.", instead="undo N")
    return [entry.number for entry in here]


def restore(context: Context, text: str) -> Announcement:
    numbers = read_match_numbers(text, "restore")
    if not numbers:
        raise Refusal("I need the match's number.", instead="restore N")
    return _undo_or_restore(context, "restore", numbers)


def _undo_or_restore(
    context: Context, action: Literal["undo", "restore"], numbers: Sequence[int]
) -> Announcement:
    _correctable(context, numbers)
    correct = match_log.undo if action == "undo" else match_log.restore
    change = correct(context.db, context.ladder, numbers, context.asker, context.now)
    reply = corrections.undone_or_restored(
        action, change, context.rulebook, context.asker, context.voice
    )
    return Announcement(reply, context.ladder)


def confirm(context: Context, text: str) -> Announcement | Reply:
    """Go ahead with a command that was held for a question."""
    number, rest = take_match_number(text)
    question = mail.question(context.db, context.ladder, context.asker.key, number)
    is_stale = question and number is None and context.now - question.asked_at > _BARE_YES_LASTS
    if question is None or is_stale or rest.strip(" .!"):
        raise Refusal("I have no such question open for you. Please report the match again.")
    if question.answered:
        raise Refusal("You have already confirmed that, and it counts once.")
    mail.mark_answered(context.db, question.id)
    # "Now" and "yesterday" still mean what they did when the report was typed.
    speaker = replace(context.speaker, now=question.asked_at)
    name, _, held = question.command.partition(" ")
    resumed = replace(context, speaker=speaker, settled_doubts=question.doubts)
    return {"match": report, "edit": edit}[name](resumed, held)


def decline(context: Context, _: str) -> Reply:
    return results.declined()


def form(context: Context, text: str) -> Reply:
    """`form`, `form rematch N` or `form edit N`. Where no form can open, examples stand in."""
    purpose, _, rest = text.partition(" ")
    number, _ = take_match_number(rest)
    if number is None:
        wanted = Form()
    elif purpose == "edit":
        wanted = Form(_correctable(context, [number])[0].match, number)
    else:
        (entry,) = match_log.find(context.db, context.ladder, [number])
        wanted = Form(entry.match)
    return replace(admin.how_to_report(context.voice), form=wanted)


def _correctable(context: Context, numbers: Sequence[int]) -> list[Entry]:
    found = match_log.find(context.db, context.ladder, numbers)
    for entry in found:
        if not context.is_admin and context.asker not in (entry.reporter, *entry.match.players):
            raise Refusal(
                f"Only its reporter, its players and admins can correct match #{entry.number}."
            )
    return found


def _ask_first(
    context: Context, read: Report, command: str, editing: int | None = None
) -> Reply | None:
    reasons = {
        doubt: (results.level_score if doubt.kind == "level" else results.maybe_a_time)(doubt.about)
        for doubt in read.doubts
    }
    for match in read.matches:
        twins = [
            e for e in match_log.repeats(context.db, context.ladder, match) if e.number != editing
        ]
        for twin in twins[-1:]:
            reasons[Doubt("repeat", str(twin.number))] = results.maybe_a_repeat(twin, context.voice)
    kinds: frozenset[str] = frozenset(doubt.kind for doubt in reasons)
    if kinds <= context.settled_doubts:
        return None
    # The answer may come after a restart, or in another console, when only these are known.
    for account in {p for match in read.matches for p in match.players if not p.is_guest}:
        people.enrol(context.db, context.ladder, account)
    question_id = mail.ask(
        context.db, context.ladder, context.asker.key, command, kinds, context.speaker.now
    )
    label = "Yes, record it" if len(read.matches) == 1 else "Yes, record them all"
    return results.question(read.matches, list(reasons.values()), question_id, label)
