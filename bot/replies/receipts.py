"""Word of where an answer went."""

from bot.replies import text
from bot.replies.model import Note, Reply, say
from bot.replies.text import escape
from rating.match import Player


def posted(announcement: Reply, channel: str) -> Reply:
    return say(f"✅ {announcement.summary}", Note(f"Recorded, and posted in <#{channel}>."))


def not_posted(announcement: Reply, channel: str, remedy: str) -> Reply:
    news = f"*Recorded*, but I can't post it in <#{channel}> yet. {escape(remedy)} I'll try again."
    return Reply(f"Recorded: {announcement.summary}", [news, *announcement.parts])


def sent_directly(reply: Reply) -> Reply:
    return reply.plus(Note("It is in your direct messages with me."))


def not_delivered(remedy: str) -> Reply:
    return say(f"I couldn't send that. {escape(remedy)} Then please ask me again.")


def shared_by(reply: Reply, sharer: Player) -> Reply:
    return reply.without_buttons().plus(Note(f"Shared by {text.name(sharer)}"))
