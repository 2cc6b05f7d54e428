"""Reporting a match, and answering a question about one."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot import mrkdwn
from bot.commands import asking, occasions, recording
from bot.commands.corrections import correctable, edit
from bot.commands.guards import check_button_is_current
from bot.context import Context
from bot.parsing.arguments import take_match_number
from bot.parsing.markup import readable
from bot.parsing.play import read_own_result
from bot.parsing.report import read_report
from bot.refusal import Misspelt, Refusal, UnknownWord
from bot.replies import doubts, help
from bot.replies.games import already_scored
from bot.replies.model import Form, Reply, Result
from bot.store import questions
from bot.store.questions import Question
from rating.errors import Refused
from rating.service import match_log

_BARE_ANSWER_LASTS = timedelta(minutes=15)


def report(db: Database, context: Context, text: str, answered: Question | None = None) -> Result:
    text, occasion = occasions.take(db, context, text)
    if occasion.game and occasion.game.match:
        return already_scored(*match_log.find(db, context.ladder, [occasion.game.match]))
    if own := read_own_result(text):
        lines, question = occasions.readings_of(db, context, own, occasion)
        return (
            asking.which(db, context, lines, question)
            if question
            else report(db, context, "".join(lines[0]))
        )

    typed_at = answered.typed_at if answered else context.typed_at
    try:
        read = read_report(text, context, typed_at)
    except UnknownWord:
        if offer := asking.offer_likely_reading(db, context, text, occasion.suffix):
            return offer
        raise
    except Misspelt as refusal:
        mended = refusal.mend(readable(text, context.directory))
        with suppress(Refused):  # a line is suggested only if it would be accepted
            read_report(mrkdwn.encode(mended), context, typed_at)
            refusal.instead = f"match {mended}{occasion.suffix}"
        raise
    cup = occasions.cup_for(db, context, read.matches[0], occasion)
    picked = occasion.game if context.shown_at else None
    doubt = asking.ask_first(db, context, read, text, answered, game=picked, suffix=occasion.suffix)
    return doubt or recording.record(db, context, read.matches, cup, occasion.game)


def confirm(db: Database, context: Context, text: str) -> Result:
    """Go ahead with a command that was held for a question."""
    question = _close_question(db, context, text, questions.CONFIRMED)
    name, _, held = question.command.partition(" ")
    if name == "edit":
        return edit(db, context, held, question)
    return report(db, context, held, question)


def decline(db: Database, context: Context, text: str) -> Reply:
    question = _close_question(db, context, text, questions.DECLINED)
    return doubts.declined(readable(question.command, context.directory), context)


def _close_question(db: Database, context: Context, text: str, answer: int) -> Question:
    number, rest = take_match_number(text)
    question = questions.find(db, context.ladder, context.asker.key, number)
    is_stale = question and number is None and context.now - question.typed_at > _BARE_ANSWER_LASTS
    if question is None or (is_stale and answer == questions.CONFIRMED) or rest.strip(" .!"):
        raise Refusal("I have no such question open for you.")
    check_button_is_current(context, question.typed_at, "that question")
    if number is None and answer == questions.CONFIRMED and question.doubts & {"choice"}:
        raise Refusal("Yes does not say which. Press one of the question's buttons.")
    if question.answer == questions.CONFIRMED:
        raise Refusal("You have already confirmed that, and it counts once. Its card has Undo.")
    if question.answer == questions.DECLINED:
        raise Refusal("You have already said no to that. Report it again if it should count.")
    questions.close(db, question, answer)
    return question


def form(db: Database, context: Context, text: str) -> Reply:
    """`form`, `form edit N`, or version 1's `form rematch N`."""
    purpose, _, rest = text.partition(" ")
    number, _ = take_match_number(rest)
    if number is None:
        wanted = Form(() if context.member.is_bot else (context.asker,))
    elif purpose == "edit":
        (entry,) = correctable(db, context, [number])
        wanted = Form(entry.match.side_a, entry.match.side_b, entry)
    else:
        (entry,) = match_log.find(db, context.ladder, [number])
        wanted = Form(entry.match.side_a, entry.match.side_b)
    return replace(help.how_to_report(context), form=wanted)
