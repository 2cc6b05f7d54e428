"""Telling the asker why a command failed, and what would work instead."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.app.routing import LONGEST_DELIVERY, Invocation, route
from bot.base import mrkdwn
from bot.base.command import Command
from bot.base.context import Context
from bot.base.refusal import Refusal, UnknownWord
from bot.base.reply import Reply
from bot.matches import suggestions
from bot.matches.commands import REPORT
from bot.parsing.markup import MENTION, readable
from bot.replies import errors, text
from rating.errors import Refused, StoreError
from rating.store import people
from rating.store.database import BRIEF_WAIT_SECONDS, Store

logger = logging.getLogger(__name__)


def clarify(refusal: UnknownWord, invocation: Invocation, context: Context) -> None:
    """Reword the refusal to name the real cause, which need not be the first unknown word."""
    typed = invocation.text
    if invocation.command is REPORT:
        before = after = ""
        names = typed
    else:
        before, names, after = suggestions.split_around_names(typed, refusal.word, context)
    word, fitting = suggestions.first_unclear_name(names, context)
    if invocation.command.writes and suggestions.asks_not_to_count(typed):
        refusal.cause = "Every recorded match is rated. If it should not count, don't report it."
    elif fitting:
        several = text.listing(sorted(player.name for player in fitting), 4)
        refusal.cause = f"“{word}” could be any of {several}. Pick one from the @ menu."
    elif invocation.command is not REPORT and (named := suggestions.with_names(names, context)):
        mended = readable(text.spaced(before, named, after), context.directory)
        refusal.instead = f"{invocation.command.name} {mended}"
    elif word and refusal.word:
        refusal.cause = refusal.cause.replace(f"“{refusal.word}”", f"“{word}”")


def explain(
    error: Exception, invocation: Invocation, context: Context | None, store: Store
) -> Reply:
    command = invocation.command
    outcome = _what_did_not_happen(command)
    if isinstance(error, StoreError):
        logger.error("%s", errors.cause(error))
        return errors.fault(outcome, errors.cause(error))
    if not isinstance(error, Refused) or context is None:
        logger.error("The command %r failed", command.name, exc_info=error)
        return errors.fault(outcome)
    directory = context.directory
    cause = MENTION.sub(lambda mention: readable(mention[0], directory), errors.cause(error))
    if not context.is_typed:
        return errors.refusal(cause, outcome, context)
    typed = readable(invocation.line[:LONGEST_DELIVERY], context.directory)
    instead = error.instead if isinstance(error, Refusal) else ""
    if instead and _would_work(instead, context, store):
        return errors.refusal(cause, outcome, context, typed, instead)
    is_misread = isinstance(error, UnknownWord) or command is REPORT
    example = command.example if is_misread else instead
    return errors.refusal(cause, outcome, context, typed, example=example)


def _what_did_not_happen(command: Command) -> str:
    if not command.writes:
        return ""
    return "Nothing was recorded." if command.records else "Nothing was changed."


def _would_work(line: str, context: Context, store: Store) -> bool:
    """Whether this advice succeeds when it is tried, in a transaction that is rolled back."""
    advice = route(mrkdwn.encode(line))
    transaction = store.writing(BRIEF_WAIT_SECONDS) if advice.command.writes else store.reading()
    with suppress(Refused, StoreError), transaction as db:
        advice.run(db, replace(context, known_guest=partial(people.find, db, context.ladder)))
        db.rollback()
        return True
    return False
