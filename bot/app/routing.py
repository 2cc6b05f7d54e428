"""From what was typed to the command that it means."""

import re
from dataclasses import dataclass

from sqlite_utils import Database

from bot.app.plain_questions import answering_command, is_a_sentence
from bot.app.registry import COMMANDS, EDITED, UNKNOWN, WITHOUT_ARGUMENTS
from bot.base import mrkdwn
from bot.base.command import Command
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Response
from bot.base.settings import Settings
from bot.matches.commands import REPORT
from bot.matches.parsing import looks_like_a_report
from bot.parsing.languages import COMMAND_WORDS, means, pattern
from bot.parsing.markup import MENTION
from bot.parsing.players import names_a_player
from bot.parsing.tokens import tokenize

MAX_CHARACTERS = 2000
# Mentions and entities make Slack's text longer than what was typed, but never by this much.
LONGEST_DELIVERY = 20 * MAX_CHARACTERS

_WORD = r"[\s*`_\u200b]*([^\W_]+)\b[*`_?!.,:]*"
_IN_A_CUPS_THREAD = {
    "game join": "cup join",
    "leave": "cup leave",
    "start": "cup start",
    "play": "cup play",
}


@dataclass(frozen=True)
class Invocation:
    command: Command
    text: str  # what follows the command's name

    @property
    def line(self) -> str:
        return f"{self.command.name} {self.text}".strip()

    def run(self, db: Database, context: Context) -> Response:
        if is_too_long(self.text):
            raise Refusal(f"That is over {MAX_CHARACTERS:,} characters. Please send it in parts.")
        name = self.command.name
        is_for_the_cup = context.thread_of("cup") and not self.text and name in _IN_A_CUPS_THREAD
        command = COMMANDS[_IN_A_CUPS_THREAD[name]] if is_for_the_cup else self.command
        return command.perform(db, context, self.text)


def is_too_long(text: str) -> bool:
    """By what was typed: a mention counts as one character, however long its id and label."""
    return (
        len(text) > LONGEST_DELIVERY or len(mrkdwn.decode(MENTION.sub("@", text))) > MAX_CHARACTERS
    )


def route_report(text: str) -> Invocation:
    """What was typed after the match command: a report, unless it opens with a command's name."""
    return _yes_or_no(text) or _by_name(text) or _invocation(REPORT, text)


def route(text: str) -> Invocation:
    """What was typed after the main command, or said to the bot."""
    if not text.strip():
        return Invocation(COMMANDS["help"], "")
    if is_too_long(text):
        return Invocation(REPORT, text)  # to be refused, without being read
    if answer := _yes_or_no(text):
        return answer
    named = _by_name(text)
    if named and not is_a_sentence(text):
        return named
    if not named and looks_like_a_report(text) and not (_asks(text) and is_a_sentence(text)):
        return Invocation(REPORT, text)
    return _by_name(answering_command(text) or "") or Invocation(UNKNOWN, text)


def route_message(text: str, settings: Settings) -> Invocation:
    """A line in a thread or a terminal, which may open with a slash command's name."""
    first, rest = (*text.split(maxsplit=1), "", "")[:2]
    if first.lower() == settings.match_command:
        return route_report(rest)
    return route(rest if first.lower() == settings.command else text)


def route_edited(invocation: Invocation) -> Invocation:
    return Invocation(EDITED, "") if invocation.command.writes else invocation


def _yes_or_no(text: str) -> Invocation | None:
    word = re.sub(rf"\W+{pattern('please')}\W*$", "", text[:100].strip(" .!").lower())
    if means("no", word):
        return Invocation(COMMANDS["decline"], "")
    return Invocation(COMMANDS["confirm"], "") if COMMAND_WORDS.get(word) == "confirm" else None


def _asks(text: str) -> bool:
    return text.rstrip().endswith("?")


def _by_name(text: str) -> Invocation | None:
    for words in (2, 1):
        if found := re.match(_WORD * words, text[:100]):
            name = " ".join(
                COMMAND_WORDS.get(word, word) for word in map(str.lower, found.groups())
            )
            if command := COMMANDS.get(name):
                return _unless_asking(_invocation(command, text[found.end() :]), text)
    return None


def _unless_asking(invocation: Invocation, text: str) -> Invocation:
    """“undo?” must not undo."""
    is_a_change = invocation.command.writes and invocation.command is not REPORT
    return Invocation(COMMANDS["help"], "") if is_a_change and _asks(text) else invocation


def _invocation(command: Command, text: str) -> Invocation:
    text = text.strip()
    if command.name == "board" and means("today", text):
        command, text = COMMANDS["today"], ""
    if (
        command.name == "board"
        and (text.istitle() or names_a_player(tokenize(text[:100])))
        and not means("all", text)
    ):
        command = COMMANDS["stats"]  # `rank @a`
    if command.name == "today" and text:  # a report may open with its date
        command, text = REPORT, f"today {text}"
    if command.name == "cup" and not is_too_long(text) and looks_like_a_report(text):
        command, text = REPORT, f"{text} cup"
    return Invocation(command if text else WITHOUT_ARGUMENTS.get(command.name, command), text)
