"""Text as Slack delivers it: `<…>` tokens, and entities for `&`, `<` and `>`."""

import re

from bot.base import mrkdwn
from bot.base.members import Directory
from rating.match import ACCOUNT_ID

MENTION = re.compile(rf"<@({ACCOUNT_ID})(?:\|([^<>]*))?>")
SLACK_TOKEN = re.compile(r"(<(?:[@#!]|[a-z]+:)[^<>]*>)")
# Slack's apps turn digits and dashes into telephone links.
_TELEPHONE = re.compile(r"<tel:[^<>|]*\|([^<>]*)>")


def pieces(text: str) -> list[str]:
    """Split into plain text and Slack's tokens by turns. `&lt;` can't forge a token."""
    split = SLACK_TOKEN.split(_TELEPHONE.sub(r"\1", text))
    return [piece if index % 2 else mrkdwn.decode(piece) for index, piece in enumerate(split)]


def label(token: str) -> str:
    """Return what a person saw where Slack sent this token."""
    target, _, shown = mrkdwn.decode(token[1:-1]).partition("|")
    sign = {"@": "@", "!": "@", "#": "#"}.get(target[0], "")
    return sign + (shown or target).lstrip("@!#")


def readable(text: str, directory: Directory) -> str:
    """Return the text as its author saw it."""

    def shown(token: str) -> str:
        mention = MENTION.fullmatch(token)
        member = directory.member(mention[1]) if mention else None
        return member.at_name if member else label(token)

    return "".join(shown(piece) if i % 2 else piece for i, piece in enumerate(pieces(text)))
