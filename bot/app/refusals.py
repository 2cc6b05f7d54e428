"""Telling the asker why a command failed, and offering what they may have meant."""

import logging
import re
from contextlib import suppress
from typing import NamedTuple

from bot.app import nearest
from bot.app.installation import with_players_of
from bot.app.registry import UNKNOWN
from bot.app.routing import LONGEST_DELIVERY, Invocation, is_too_long, route
from bot.base import mrkdwn
from bot.base.command import Command
from bot.base.context import Context
from bot.base.refusal import Refusal, UnknownWord
from bot.base.reply import Button, Note, Part, Reply, say
from bot.matches.commands import REGRET, REPORT
from bot.matches.parsing import has_a_score
from bot.matches.readings import asks_not_to_count
from bot.parsing import names
from bot.parsing.lexicon import PLAYER_KINDS, Kind, of_kind
from bot.parsing.markup import MENTION, readable
from bot.parsing.tokens import tokenize
from bot.replies import errors, text
from rating.errors import Refused, StoreError
from rating.store.database import BRIEF_WAIT_SECONDS, Store

logger = logging.getLogger(__name__)

_MOST_BUTTONS = 4
_OF_A_REPORT = PLAYER_KINDS - {Kind.ME} | {Kind.VERSUS, Kind.BEAT, Kind.LOST, Kind.DRAW}
_ESSENTIALS = "help", "board", "stats", "play"
# These are likenesses to a command's sayings. Only a look-up is ever run on one.
_CLEAR = 0.55
_CLEAR_LEAD = 0.05
_WORTH_A_MENTION = 0.3  # beside a command that was named
_WELL_BEHIND = 0.35  # a guess this far behind the likeliest is not offered


class Guess(NamedTuple):
    line: str  # a command
    label: str  # plain text
    remark: str = ""  # for a look-up that is answered at once: what the words were taken to mean


def as_refused(invocation: Invocation, context: Context) -> Invocation:
    """A sentence is taken for a report by its numbers alone, and may turn out to be none."""
    if invocation.command is not REPORT or is_too_long(invocation.text):
        return invocation
    kinds = {token.kind for token in tokenize(invocation.text, context)}
    is_another_sentence = Kind.WORD in kinds and kinds.isdisjoint(_OF_A_REPORT)
    return Invocation(UNKNOWN, invocation.text) if is_another_sentence else invocation


def guesses(error: Exception, invocation: Invocation, context: Context) -> list[Guess]:
    """List what a refused command may have meant, the likeliest first."""
    command = invocation.command
    if not isinstance(error, Refused) or not context.is_typed or is_too_long(invocation.text):
        return []
    if isinstance(error, UnknownWord) and (people := _people(error.word, invocation, context)):
        return people
    tokens = tokenize(invocation.text, context)
    if asks_not_to_count(tokens):
        return []
    words = len(of_kind(tokens, Kind.WORD))
    form = Guess(f"form {invocation.text}", "Open the form")
    if command is REPORT and has_a_score(invocation.text):
        likely = _nearest(invocation, context, _CLEAR) if words else []
        changes = (one for one in likely if route(one.line).command.writes)
        return [form, *changes][:_MOST_BUTTONS]
    if command is UNKNOWN:
        found = _nearest(invocation, context, 0)
        return [*found[: _MOST_BUTTONS - 1], form] if has_a_score(invocation.text) else found
    if not (words or command is REPORT):
        return []

    # The command was named, so its own refusal stands unless a look-up has only spare words.
    is_misread = isinstance(error, UnknownWord)
    is_chatty = words > 2 and not (isinstance(error, Refusal) and error.instead)
    found = _nearest(invocation, context, _WORTH_A_MENTION if is_misread or is_chatty else _CLEAR)
    if is_chatty and has_a_score(invocation.text) and command.access != "admin":
        found.insert(0, Guess(f"match {invocation.typed}", "Report it as a match"))
    if is_misread and not command.writes:
        return found
    others = (one for one in found if is_misread or route(one.line).command is not command)
    return [one._replace(remark="") for one in others][:_MOST_BUTTONS]


def _nearest(invocation: Invocation, context: Context, least: float) -> list[Guess]:
    offers = nearest.offers(invocation.typed or invocation.text, context)
    best, second, *_ = [*(offer.likeness for offer in offers), 0, 0]
    found = [
        Guess(offer.line, offer.meaning[0].upper() + offer.meaning[1:])
        for offer in offers[:_MOST_BUTTONS]
        if offer.likeness >= max(least, best - _WELL_BEHIND)
    ]
    is_clear = best >= _CLEAR and best - second >= _CLEAR_LEAD and offers[0].has_every_word
    if is_clear and not route(found[0].line).command.writes:
        found[0] = found[0]._replace(remark=f"I took that to mean {_code(found[0], context)}.")
    return found


def _code(guess: Guess, context: Context) -> str:
    line = REGRET.name if route(guess.line).command is REGRET else guess.line
    return text.code(context, readable(line, context.directory))


def _people(word: str, invocation: Invocation, context: Context) -> list[Guess]:
    """Repeat the command with each person whom a word may mean in that word's place."""
    place = re.search(rf"(?<![\w@]){re.escape(mrkdwn.encode(word))}(?!\w)", invocation.text)
    if not place or invocation.command is REPORT:
        return []
    found = []
    for side in names.guesses(word, context):
        typed = " ".join(map(mrkdwn.typed_player, side))
        words = invocation.text[: place.start()] + typed + invocation.text[place.end() :]
        took = f"I took “{text.escape(word)}” for {text.names(side)}."
        remark = "" if invocation.command.writes else took
        label = " and ".join(player.name for player in side)
        found.append(Guess(f"{invocation.command.name} {words}", label, remark))
    return found


def offered(guesses: list[Guess], context: Context) -> list[Part]:
    """Make a button for each guess, and list in small print the commands that they run."""
    if not guesses:
        return []
    commands = (_code(guess, context) for guess in guesses if not guess.line.startswith("form "))
    buttons = tuple(Button(guess.label, guess.line) for guess in guesses)
    return [Note(text.dotted(*commands)), buttons]


def explain(
    error: Exception,
    invocation: Invocation,
    context: Context | None,
    store: Store,
    guesses: list[Guess],
) -> Reply:
    command = invocation.command
    outcome = _what_did_not_happen(command)
    if isinstance(error, StoreError):
        logger.error("%s", errors.cause(error))
        return errors.fault(outcome, errors.cause(error))
    if not isinstance(error, Refused) or context is None:
        logger.error("The command %r failed", command.name, exc_info=error)
        return errors.fault(outcome)
    if command is UNKNOWN:
        return _not_understood(guesses, context)

    cause = MENTION.sub(lambda found: readable(found[0], context.directory), errors.cause(error))
    if not context.is_typed:
        return errors.refusal(cause, outcome, context)
    typed = readable(invocation.line[:LONGEST_DELIVERY], context.directory)
    instead = error.instead if isinstance(error, Refusal) else ""
    if instead and _would_work(instead, context, store):
        return errors.refusal(cause, outcome, context, typed, instead)
    is_misread = isinstance(error, UnknownWord) or command is REPORT
    example = command.example if is_misread else instead
    if guesses and command is not REPORT:
        refusal = errors.refusal(cause, outcome, context, typed).plus("Did you mean this?")
    else:
        refusal = errors.refusal(cause, outcome, context, typed, example=example)
    return refusal.plus(*offered(guesses, context))


def _not_understood(guesses: list[Guess], context: Context) -> Reply:
    if not guesses:
        essentials = tuple(Button(line.title(), line) for line in _ESSENTIALS)
        return say("I can't answer that one. These may help:", essentials)
    return say("I'm not sure what you meant. One of these?", *offered(guesses, context))


def _what_did_not_happen(command: Command) -> str:
    if not command.writes:
        return ""
    return "Nothing was recorded." if command.records else "Nothing was changed."


def _would_work(line: str, context: Context, store: Store) -> bool:
    """Try a piece of advice in a transaction that is rolled back."""
    advice = route(mrkdwn.encode(line))
    transaction = store.writing(BRIEF_WAIT_SECONDS) if advice.command.writes else store.reading()
    with suppress(Refused, StoreError), transaction as db:
        advice.run(db, with_players_of(db, context))
        db.rollback()
        return True
    return False
