"""What is worth remarking on when ratings have moved."""

from collections.abc import Mapping, Sequence

from bot.base.context import Context
from bot.replies import text
from bot.replies.text import name
from rating import highlights
from rating.entry import Change
from rating.match import Player
from rating.standings import Record

_MONTHS_SHOWN = 3
_STREAK = 5


def best(change: Change, streaks: Mapping[Player, int], context: Context) -> str:
    """A card has room for one piece of news, so this picks the greatest."""
    return (
        crowns(change)
        or number_one(change)
        or _month_leader(change, context)
        or _upset(change)
        or _streak(streaks)
        or _comeback(change, context)
    )


def crowns(change: Change) -> str:
    """Name the past months whose crown has moved."""
    months = [
        f"{text.month_name(month)} is now {_names([gain.player for gain in crown]) or 'nobody'}"
        for month, crown in change.new_kings.items()
    ]
    if not months:
        return ""
    line = f"👑 The king of {'; of '.join(months[:_MONTHS_SHOWN])}"
    more = len(months) - _MONTHS_SHOWN
    if more > 0:
        line += f", and {text.count(more, 'more crown has', 'more crowns have')} moved"
    return line


def number_one(change: Change) -> str:
    risen = [player for player in change.leaders if player not in change.leaders_before]
    title = "now joint number one" if len(change.leaders) > 1 else "the new number one"
    return f"🥇 {_are(risen)} {title}" if risen else ""


def _month_leader(change: Change, context: Context) -> str:
    risen = [p for p in change.month_leaders if p not in change.month_leaders_before]
    return f"🏁 {_are(risen)} now leading {context.month.first_day:%B}" if risen else ""


def _upset(change: Change) -> str:
    if len(change.entries) != 1:
        return ""
    chance = highlights.winners_chance(change.entries[0])
    if chance is None or chance >= highlights.UPSET:
        return ""
    return f"😮 An upset: their chance was {text.percent(chance)}"


def _streak(streaks: Mapping[Player, int]) -> str:
    longest = max(streaks.values(), default=0)
    players = [player for player, wins in streaks.items() if wins == longest]
    return f"🔥 {longest} wins in a row for {_names(players)}" if longest >= _STREAK else ""


def _comeback(change: Change, context: Context) -> str:
    def penalties(records: Sequence[Record]) -> dict[Player, float]:
        return {r.player: context.rules.penalty(r.last_played, context.now) for r in records}

    before = penalties(change.before)
    after = penalties(change.after)
    back = [player for player, penalty in after.items() if before.get(player) and not penalty]
    return f"👋 {_are(back)} back, and clear of the idle penalty" if back else ""


def _names(players: Sequence[Player]) -> str:
    return text.listing(sorted(map(name, players), key=str.casefold), 4)


def _are(players: Sequence[Player]) -> str:
    return f"{_names(players)} {'are' if len(players) > 1 else 'is'}"
