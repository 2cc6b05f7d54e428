"""How to use the bot."""

from collections.abc import Mapping, Sequence

from sqlite_utils import Database

from bot.base.command import Command, Topic
from bot.base.context import Context
from bot.base.reply import Button, Note, Reply, say
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS, means
from bot.replies import text

_ESSENTIALS = {
    "match @a @b vs @c @d 10-7": "report a match",
    "play": "who's in?",
    "undo": "take it back",
    "board": "the ladder",
    "stats": "your game",
}


def welcome(context: Context) -> Reply:
    return say(
        "👋 *I keep the ladder here.* After a match, type "
        f"{text.code(context, 'match @a @b vs @c @d 10-7')} or "
        f"{text.code(context, 'match beat @b 10-7')}.",
        Note(
            f"{text.code(context, 'help')} shows the rest. "
            f"I go by {text.escape(context.ladder.zone.key)} time: "
            f"see {text.code(context, 'settings')}."
        ),
        (Button("Who's in?", "play", "primary"), Button("Report a match", "form")),
    )


def help_with(topics: Sequence[Topic], db: Database, context: Context, words: str) -> Reply:
    typed = undecorated(words).lower().removeprefix(context.settings.command).strip("/?!. ")
    wanted = " ".join(COMMAND_WORDS.get(word, word) for word in typed.split())
    if means("all", typed):
        return on_topics(topics, context)
    for topic in topics:
        if wanted.rstrip("s") == topic.word.rstrip("s") or typed == topic.title.lower():
            return on_topics([topic], context)
    examples = {
        f"{command.name} {arguments}": use
        for topic in topics
        for command in topic.commands
        if _answers_to(command, wanted)
        for arguments, use in command.examples.items()
    }
    if examples:
        return say(_rows(examples, context))
    buttons = tuple(Button(topic.title, f"help {topic.word}") for topic in topics)
    summary = f"Report a match with {text.code(context, 'match @a vs @b 10-7')}"
    return Reply(summary, [_rows(_ESSENTIALS, context), buttons])


def _answers_to(command: Command, words: str) -> bool:
    """A command answers to its name and its first word; `game shuffle` also to `shuffle`."""
    return words in (command.name, command.name.split()[0], command.name.removeprefix("game "))


def on_topics(topics: Sequence[Topic], context: Context) -> Reply:
    """Show each command's first example, and all those of the one that names its topic."""
    sections = []
    for topic in topics:
        examples = {
            f"{command.name} {arguments}": use
            for command in topic.commands
            for index, (arguments, use) in enumerate(command.examples.items())
            if index == 0 or command.name == topic.word
        }
        sections.append(f"*{topic.title}*\n{_rows(examples, context)}")
    more = f"More examples: {text.code(context, 'help COMMAND')}. Danish works too."
    return Reply(f"Help: {text.listing([t.title for t in topics])}", [*sections, Note(more)])


def _rows(examples: Mapping[str, str], context: Context) -> str:
    return text.lines(
        f"{text.code(context, typed.strip())} – {use}" for typed, use in examples.items()
    )


def how_to_join(context: Context) -> Reply:
    return say(
        f"There is nothing to sign up for: everyone starts at {context.rules.start:g}, and your "
        f"first match puts you on the board. Report it with "
        f"{text.code(context, 'match beat @b 10-7')}. To find a game, or join the open call, type "
        f"{text.code(context, 'play')}."
    )
