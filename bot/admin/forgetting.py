"""Forgetting someone who asks to be removed."""

from collections.abc import Iterable
from datetime import datetime

from sqlite_utils import Database

from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply, say, yes_or_no
from bot.parsing.players import read_one_player
from bot.replies import text
from bot.replies.text import name
from bot.store import questions, scrubbing
from rating.match import Player
from rating.store import forgetting, people
from rating.store.forgetting import Trace


def forget(db: Database, context: Context, words: str) -> Reply:
    player = read_one_player(words, context)
    if player is None:
        raise Refusal("Say whom to forget.", instead="forget me")
    if player != context.asker:
        check_is_admin(context)
    player_id = people.row_id(db, context.ladder, player)
    if player_id is None or player in forgetting.former_players(db):
        raise Refusal(f"I have nothing stored about {player.name}.")
    if not context.is_confirmed:
        return _question(db, context, player)

    member = context.directory.member(player.key)
    names = [member.name, member.real_name, member.handle] if member else []
    former = _erase(db, player_id, names, context.now)
    whose = "your" if player == context.asker else "their"
    return say(
        f"*Forgotten.* I no longer have {whose} name or Slack id, and {whose} matches stand "
        f"under {name(former)}, off the board.",
        Note(
            "What remains: old messages in Slack, my backups until they age out, and any copy or "
            "export that was made before."
        ),
    )


def _question(db: Database, context: Context, player: Player) -> Reply:
    id_ = questions.ask(db, context, "forget", typed_player(player))
    is_self = player == context.asker
    whom = "you" if is_self else name(player)
    whose = "Your" if is_self else "Their"
    return say(
        f"*Forget {whom} for good? There is no way back.* {whose} name goes from every ladder. The "
        "matches stay, under an anonymous former player, so that nobody else's rating moves.",
        Note(f"To only leave the board, there is {text.code(context, 'retire')}."),
        yes_or_no("Forget for good", id_, "danger"),
    )


def forget_again(db: Database, later_traces: Iterable[Trace], now: datetime) -> None:
    """In a restored backup, forget those who were forgotten after it was made."""
    for player_id in sorted(forgetting.remembered_despite(db, later_traces)):
        _erase(db, player_id, [], now)


def _erase(db: Database, player_id: int, names: Iterable[str], now: datetime) -> Player:
    forgotten = forgetting.forget(db, player_id, names, now)
    as_posted = {text.escape(word) for word in forgotten.words}
    scrubbing.scrub(db, player_id, forgotten._replace(words=forgotten.words | as_posted))
    return forgotten.former
