"""Reporting and correcting matches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from sqlite_utils import Database

from bot.commands.guards import check_button_is_current
from bot.context import Context
from bot.parsing.arguments import read_match_numbers, take_match_number
from bot.parsing.report import Doubt, Report, read_edit, read_report
from bot.refusal import Refusal
from bot.replies import corrections, doubts, help, news
from bot.replies.model import Form, Live, Post, Refresh, Reply, Result, Subject
from bot.replies.text import lines
from bot.store import questions
from bot.store.questions import Question
from rating.entry import Change, Entry
from rating.service import match_log
from rating.store import ladders, matches, people

_BARE_YES_LASTS = timedelta(minutes=15)


def report(db: Database, context: Context, text: str, answered: Question | None = None) -> Result:
    typed_at = answered.typed_at if answered else context.typed_at
    read = read_report(text, context, typed_at)
    if question := _ask_first(db, context, read, f"match {text}", answered):
        return question
    change = match_log.record(db, context.ladder, read.matches, context.asker, context.now)
    remarks = lines([*news.comebacks(change, context), *news.leaders(change, context)])
    return Live(Subject("report", change.entries[0].report), remarks)


def edit(db: Database, context: Context, text: str, answered: Question | None = None) -> Result:
    number, new_text = take_match_number(text)
    if number is None:
        raise Refusal("I need the match's number first.", instead="edit N @a vs @b 10-7")
    (entry,) = _correctable(db, context, [number])
    typed_at = answered.typed_at if answered else context.typed_at
    read = read_edit(new_text, context, typed_at, entry.match)
    if question := _ask_first(db, context, read, f"edit {text}", answered, editing=number):
        return question
    (match,) = read.matches
    change = match_log.edit(db, context.ladder, number, match, context.asker, context.now)
    return _announce(corrections.edited(entry.match, change, context), change)


def undo(db: Database, context: Context, text: str) -> Result:
    numbers = read_match_numbers(text, "undo") or _last_report(db, context)
    return _undo_or_restore(db, context, "undo", numbers)


def _last_report(db: Database, context: Context) -> list[int]:
    here = matches.last_report(db, context.ladder, context.asker)
    # Outside every ladder's channel the main one is assumed, which is too little to undo on.
    if context.channel not in (None, context.ladder.channel):
        for other in ladders.every(db):
            there = matches.last_report(db, other, context.asker)
            if there and (not here or there[0].reported_at > here[0].reported_at):
                raise Refusal(
                    f"Your last report is on the ladder {other.name}. Undo it in that channel."
                )
    if not here:
        raise Refusal("No report of yours stands. Give the match's number.", instead="undo N")
    return [entry.number for entry in here]


def restore(db: Database, context: Context, text: str) -> Result:
    numbers = read_match_numbers(text, "restore")
    if not numbers:
        raise Refusal("I need the match's number.", instead="restore N")
    return _undo_or_restore(db, context, "restore", numbers)


def _undo_or_restore(
    db: Database, context: Context, action: Literal["undo", "restore"], numbers: Sequence[int]
) -> Result:
    _correctable(db, context, numbers)
    correct = match_log.undo if action == "undo" else match_log.restore
    change = correct(db, context.ladder, numbers, context.asker, context.now)
    return _announce(corrections.undone_or_restored(action, change, context), change)


def _announce(correction: Reply, change: Change) -> Result:
    reports = sorted({entry.report for entry in change.entries})
    return [Post(correction), *(Refresh(Subject("report", report)) for report in reports)]


def confirm(db: Database, context: Context, text: str) -> Result:
    """Go ahead with a command that was held for a question."""
    number, rest = take_match_number(text)
    question = questions.find(db, context.ladder, context.asker.key, number)
    is_stale = question and number is None and context.now - question.typed_at > _BARE_YES_LASTS
    if question is None or is_stale or rest.strip(" .!"):
        raise Refusal("I have no such question open for you. Please report the match again.")
    check_button_is_current(context, question.typed_at, "that question")
    if question.answered:
        raise Refusal("You have already confirmed that, and it counts once.")
    questions.mark_answered(db, question.id)
    name, _, held = question.command.partition(" ")
    return (edit if name == "edit" else report)(db, context, held, question)


def decline(db: Database, context: Context, _: str) -> Reply:
    return doubts.declined()


def form(db: Database, context: Context, text: str) -> Reply:
    """`form`, `form rematch N` or `form edit N`. Where no form can open, examples stand in."""
    purpose, _, rest = text.partition(" ")
    number, _ = take_match_number(rest)
    if number is None:
        wanted = Form()
    elif purpose == "edit":
        wanted = Form(_correctable(db, context, [number])[0].match, number)
    else:
        (entry,) = match_log.find(db, context.ladder, [number])
        wanted = Form(entry.match)
    return replace(help.how_to_report(context), form=wanted)


def _correctable(db: Database, context: Context, numbers: Sequence[int]) -> list[Entry]:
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


def _ask_first(
    db: Database,
    context: Context,
    read: Report,
    command: str,
    answered: Question | None,
    editing: int | None = None,
) -> Reply | None:
    reasons = {
        doubt: (doubts.level_score if doubt.kind == "level" else doubts.maybe_a_time)(doubt.about)
        for doubt in read.doubts
    }
    for match in read.matches:
        twins = [e for e in match_log.repeats(db, context.ladder, match) if e.number != editing]
        for twin in twins[-1:]:
            reasons[Doubt("repeat", str(twin.number))] = doubts.maybe_a_repeat(twin, context)
    kinds: frozenset[str] = frozenset(doubt.kind for doubt in reasons)
    if kinds <= (answered.doubts if answered else frozenset()):
        return None
    # The answer may come after a restart, or in another console, when only these are known.
    for account in {p for match in read.matches for p in match.players if not p.is_guest}:
        people.enrol(db, context.ladder, account)
    question_id = questions.ask(
        db,
        context.ladder,
        context.asker.key,
        command,
        kinds,
        answered.typed_at if answered else context.typed_at,
    )
    label = "Yes, record it" if len(read.matches) == 1 else "Yes, record them all"
    return doubts.question(read.matches, list(reasons.values()), question_id, label)
