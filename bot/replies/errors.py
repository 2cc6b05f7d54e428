"""Refusals and faults, and word of where an answer went."""

from bot.replies import text
from bot.replies.model import Note, Reply, say
from bot.replies.text import Voice, escape
from rating.match import Player

_ECHO_LIMIT = 400


def refusal(cause: str, typed: str, instead: str, outcome: str, voice: Voice) -> Reply:
    """`outcome` says what did not happen; it is empty for a look-up."""
    echo = text.shortened(voice.typed(typed), _ECHO_LIMIT).splitlines() if typed else []
    return say(
        _headline(outcome, cause),
        text.lines(f"> {escape(line)}" for line in echo if line.strip()),
        instead and "Try " + text.lines(_as_code(voice.typed(instead))),
    )


def _headline(outcome: str, cause: str) -> str:
    return f"*{outcome}* {escape(cause)}" if outcome else escape(cause)


def _as_code(command: str) -> list[str]:
    return [f"`{escape(line.strip())}`" for line in command.splitlines() if line.strip()]


def fault(outcome: str, cause: str = "") -> Reply:
    cause = cause or "Something went wrong on my side. Please try again, or tell whoever hosts me."
    return say(_headline(outcome, cause))


def posted(announcement: Reply, channel: str) -> Reply:
    return say(f"✅ {announcement.summary}", Note(f"Recorded, and posted in <#{channel}>."))


def not_posted(announcement: Reply, channel: str, remedy: str) -> Reply:
    news = (
        f"*Recorded*, but I can't post it in <#{channel}> yet. {escape(remedy)} I'll keep trying."
    )
    return Reply(f"Recorded: {announcement.summary}", [news, *announcement.parts])


def sent_directly(reply: Reply) -> Reply:
    return reply.plus(Note("It is in your direct messages with me."))


def not_delivered(remedy: str) -> Reply:
    return say(f"I couldn't send that. {escape(remedy)} Then please ask me again.")


def shared_by(reply: Reply, sharer: Player) -> Reply:
    return reply.without_buttons().plus(Note(f"Shared by {text.name(sharer)}"))
