"""From what was typed to the command that it means."""

import re
from dataclasses import dataclass, replace

from sqlite_utils import Database

from bot.app.registry import COMMANDS, EDITED, SAYINGS, UNKNOWN, WITHOUT_ARGUMENTS
from bot.base import mrkdwn
from bot.base.command import Command
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Response
from bot.base.settings import Settings
from bot.cups.names import cup_called
from bot.matches import regret
from bot.matches.commands import REGRET, REPORT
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
    typed: str = ""  # all the words, if they opened with the command's name

    @property
    def line(self) -> str:
        return f"{self.command.name} {self.text}".strip()

    def run(self, db: Database, context: Context) -> Response:
        if is_too_long(self.text):
            raise Refusal(f"That is over {MAX_CHARACTERS:,} characters. Please send it in parts.")
        meant = self._as_meant(db, context)
        return meant.command.perform(db, context, meant.text)

    def _as_meant(self, db: Database, context: Context) -> "Invocation":
        """The log, the thread or a name may show that the words mean another command."""
        name = self.command.name
        may_be_regret = self.command in (REPORT, UNKNOWN) and context.is_typed
        if may_be_regret and regret.is_meant(db, context, self.text):
            return Invocation(REGRET, self.text)
        if name == "board" and _is_a_player(self.text, context):  # as in `rank @a`
            return Invocation(COMMANDS["stats"], self.text)
        if context.thread_of("cup") and not self.text and name in _IN_A_CUPS_THREAD:
            return Invocation(COMMANDS[_IN_A_CUPS_THREAD[name]], "")
        if name.startswith("cup ") and context.is_typed:
            words = self.typed.split()[1:]
            if cup := cup_called(db, context, words):
                return Invocation(COMMANDS["cup"], f"#{cup.id}")
        return self


def is_too_long(text: str) -> bool:
    """A mention counts as one character towards the limit, however long its id is."""
    if len(text) > LONGEST_DELIVERY:
        return True
    return len(mrkdwn.decode(MENTION.sub("@", text))) > MAX_CHARACTERS


def route_report(text: str) -> Invocation:
    """Text after the match command is a report, unless it opens with a command's name."""
    return _yes_or_no(text) or _by_name(text) or _invocation(REPORT, text)


def route(text: str) -> Invocation:
    """Route what was typed after the main command, or said to the bot."""
    if not text.strip():
        return Invocation(COMMANDS["help"], "")
    if is_too_long(text):
        return Invocation(REPORT, text)  # to be refused, without being read
    if answer := _yes_or_no(text):
        return answer
    named = _by_name(_AS_GOOD_AS_NAMES.get(_plain(text), text))
    if named and not (named.command.examples and _is_a_sentence(named.typed)):
        return named
    is_a_question = _asks(text) and _is_a_sentence(text)
    return Invocation(REPORT if looks_like_a_report(text) and not is_a_question else UNKNOWN, text)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.lower())))


_AS_GOOD_AS_NAMES = {
    _plain(saying): line.partition(" [")[0]
    for line, sayings in SAYINGS.items()
    for saying in sayings.split("|")
    if saying.strip().endswith("!")
}


def _is_a_sentence(text: str) -> bool:
    """`why did I lose points?` is a sentence. `why 12` and `elo 1200 1400 win` are not."""
    return bool(re.match(rf"\W*\w+,? +{pattern('question verb')}\b", text, re.IGNORECASE))


def route_message(text: str, settings: Settings) -> Invocation:
    """Route a line from a thread or a terminal, which may open with a slash command's name."""
    words = text.split(maxsplit=1)
    first = words[0].lower() if words else ""
    rest = words[1] if len(words) > 1 else ""
    if first == settings.match_command:
        return route_report(rest)
    return route(rest if first == settings.command else text)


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
    """Find the command whose name, of two words or one, opens the text."""
    for length in (2, 1):
        found = re.match(_WORD * length, text[:100])
        if not found:
            continue
        words = [word.lower() for word in found.groups()]
        command = COMMANDS.get(" ".join(COMMAND_WORDS.get(word, word) for word in words))
        if command:
            invocation = _invocation(command, text[found.end() :])
            is_a_change = invocation.command.writes and invocation.command is not REPORT
            if is_a_change and _asks(text):  # “undo?” must not undo, so it is only offered
                return Invocation(UNKNOWN, text)
            return replace(invocation, typed=text)
    return None


def _invocation(command: Command, text: str) -> Invocation:
    """The words after a command's name, or their absence, may show that another is meant."""
    text = text.strip()
    if not text or means("please", text):
        return Invocation(WITHOUT_ARGUMENTS.get(command.name, command), "")
    if command.name == "home":  # it takes no words, as in “home early”
        return Invocation(UNKNOWN, f"home {text}")
    if command.name == "today":  # a report may open with its date
        return Invocation(REPORT, f"today {text}")
    if command.name == "cup" and not is_too_long(text) and looks_like_a_report(text):
        return Invocation(REPORT, f"{text} cup")
    return Invocation(command, text)


def _is_a_player(text: str, context: Context) -> bool:
    tokens = tokenize(text[:100], context)
    return names_a_player([token for token in tokens if not means("period filler", token.text)])
