"""What is worth remarking on when ratings have moved."""

from collections.abc import Iterator

from bot.context import Context
from bot.replies import text
from bot.replies.text import name
from rating.entry import Change
from rating.rules import idle_penalty

_MONTHS_SHOWN = 8


def comebacks(change: Change, context: Context) -> Iterator[str]:
    back = {
        player.key
        for entry in change.entries
        if not idle_penalty(context.rules, context.now - entry.match.played_at)
        for player in entry.match.players
    }
    for record in change.before:
        if record.player.key in back and (
            penalty := idle_penalty(context.rules, context.now - record.last_played)
        ):
            yield f"👋 {name(record.player)} is back: the {penalty:g}-point idle penalty is gone."


def leaders(change: Change) -> Iterator[str]:
    before, after = change.leaders_before, change.leaders
    if risen := [name(player) for player in after if player not in before]:
        verb = "is" if len(risen) == 1 else "are"
        title = "the new number one" if len(after) == 1 else "now joint number one"
        yield f"🥇 {text.listing(risen)} {verb} {title}!"


def crowns(change: Change, context: Context) -> Iterator[str]:
    """Each past month whose crown has moved."""
    months = list(change.new_kings.items())
    for month, crown in months[:_MONTHS_SHOWN]:
        kings = text.listing([name(gain.player) for gain in crown]) or "nobody"
        yield f"👑 The king of {text.month_name(month)} is now {kings}."
    if others := months[_MONTHS_SHOWN:]:
        yield f"👑 And of {text.count(len(others), 'more month')}: {text.code(context, 'kings')}."
