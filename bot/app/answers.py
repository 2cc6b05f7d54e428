"""Answering yes or no to a question that holds a command."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot.base.command import Command, check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Response, say
from bot.parsing.arguments import take_match_number
from bot.parsing.markup import readable
from bot.play import leaving
from bot.replies import text
from bot.store import questions
from bot.store.questions import Answer, Question

_BARE_ANSWER_LASTS = timedelta(minutes=15)
_NO_SUCH_QUESTION = "I have no such question open for you."


def confirm(
    commands: Mapping[str, Command], db: Database, context: Context, words: str
) -> Response:
    """Run the command that a question holds, as of the moment when it was typed."""
    question, is_numbered = _find(db, context, words)
    if not is_numbered and not _is_recent(question, context):
        raise Refusal(_NO_SUCH_QUESTION)
    if not is_numbered and questions.CHOICE in question.reasons:
        raise Refusal("Yes does not say which. Press one of the question's buttons.")
    _close(db, question, Answer.YES)
    as_typed = replace(
        context, sent_at=question.typed_at, about=question.about, confirmed=question.reasons
    )
    return commands[question.command].perform(db, as_typed, question.text)


def decline(db: Database, context: Context, words: str) -> Response:
    """Drop a held command, or turn down an invitation."""
    if not words:
        latest = questions.find(db, context.ladder, context.asker.key, None)
        if _means_an_invitation(db, context, latest):
            return leaving.decline(db, context, "")
        if not latest:
            raise Refusal(f"{_NO_SUCH_QUESTION} A game is called off with “game cancel”.")
    question, _ = _find(db, context, words)
    _close(db, question, Answer.NO)
    # It is named, as a bare `no` or `cancel` may have been meant for something else.
    dropped = readable(f"{question.command} {question.text}", context.directory)
    return say(f"All right, this is dropped: {text.code(context, dropped)}")


def _means_an_invitation(db: Database, context: Context, latest: Question | None) -> bool:
    is_being_asked = latest and latest.answer is Answer.NONE and _is_recent(latest, context)
    if is_being_asked and not context.thread_of("game"):
        return False
    return bool(leaving.invitations(db, context))


def _is_recent(question: Question, context: Context) -> bool:
    return context.now - question.typed_at <= _BARE_ANSWER_LASTS


def _find(db: Database, context: Context, words: str) -> tuple[Question, bool]:
    """Return the question that is meant, and whether it was named by its number."""
    number, rest = take_match_number(words)
    question = questions.find(db, context.ladder, context.asker.key, number)
    if question is None or rest.strip(" .!"):
        raise Refusal(_NO_SUCH_QUESTION)
    check_button_is_current(context, question.typed_at, "that question")
    return question, number is not None


def _close(db: Database, question: Question, answer: Answer) -> None:
    if question.answer is Answer.YES:
        raise Refusal("You have already confirmed that, and it counts once. Its card has Undo.")
    if question.answer is Answer.NO:
        raise Refusal("You have already said no to that. If you meant yes, type it again.")
    questions.close(db, question, answer)
