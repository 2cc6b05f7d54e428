"""Word of where an answer went."""

from bot.base.reply import Note, Reply, say
from bot.replies import text
from bot.replies.text import escape
from rating.match import Player


def posted(announcement: Reply, channel: str) -> Reply:
    where = f"{announcement.receipt}, and shown in <#{channel}>."
    return say(f"✅ {announcement.summary}", Note(where))


def not_posted(announcement: Reply, channel: str, remedy: str) -> Reply:
    news = f"*{announcement.receipt}*, but I can't post it in <#{channel}> yet."
    parts = [f"{news} {escape(remedy)} I'll try again.", *announcement.parts]
    return Reply(f"{announcement.receipt}: {announcement.summary}", parts)


def taking_time() -> Reply:
    return say("⏳ One moment, that is on its way.")


def sent_directly(reply: Reply) -> Reply:
    return reply.plus(Note("It is in your direct messages with me."))


def not_delivered(remedy: str) -> Reply:
    return say(f"I couldn't send that. {escape(remedy)} Then please ask me again.")


def shared_by(reply: Reply, sharer: Player) -> Reply:
    return reply.without_buttons().plus(Note(f"Shared by {text.name(sharer)}"))
