"""Text as Slack delivers it: `<…>` tokens, and entities for `&`, `<` and `>`."""

import re

from bot import mrkdwn
from bot.members import Directory
from rating.match import ACCOUNT_ID, Player

MENTION = re.compile(rf"<@({ACCOUNT_ID})(?:\|([^<>]*))?>")
SLACK_TOKEN = re.compile(r"(<(?:[@#!]|[a-z]+:)[^<>]*>)")
# Slack's apps turn digits and dashes into telephone links.
_TELEPHONE = re.compile(r"<tel:[^<>|]*\|([^<>]*)>")
# Each pair of quotes, and the signs that would close it too soon.
_QUOTES = {'""': '"“”', "«»": "»", "''": "'’"}


def pieces(text: str) -> list[str]:
    """Plain text and Slack's tokens by turns. Tokens come out first, so `&lt;` can't forge one."""
    split = SLACK_TOKEN.split(_TELEPHONE.sub(r"\1", text))
    return [piece if index % 2 else mrkdwn.decode(piece) for index, piece in enumerate(split)]


def label(token: str) -> str:
    """What a person saw where Slack sent this token."""
    target, _, shown = mrkdwn.decode(token[1:-1]).partition("|")
    sign = {"@": "@", "!": "@", "#": "#"}.get(target[0], "")
    return sign + (shown or target).lstrip("@!#")


def readable(text: str, directory: Directory) -> str:
    """The text as its author saw it."""

    def shown(token: str) -> str:
        mention = MENTION.fullmatch(token)
        member = directory.member(mention[1]) if mention else None
        return member.at_name if member else label(token)

    return "".join(shown(piece) if i % 2 else piece for i, piece in enumerate(pieces(text)))


def typed_guest(name: str) -> str:
    """What to type, as Slack would deliver it, to mean this guest."""
    quotes = next((pair for pair, ends in _QUOTES.items() if not set(ends) & set(name)), "«»")
    escaped = mrkdwn.encode(name)
    return f"guest:{escaped}" if name.isalpha() else f"guest:{quotes[0]}{escaped}{quotes[1]}"


def typed_player(player: Player) -> str:
    return typed_guest(player.name) if player.is_guest else f"<@{player.key}>"
