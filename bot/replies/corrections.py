"""Announcements of corrections: who did what, and whose rating moved."""

from collections.abc import Sequence
from typing import Literal

from bot.context import Context
from bot.replies import news, text
from bot.replies.card import move, numbered
from bot.replies.model import Button, Reply, say
from bot.replies.text import name, points
from rating.entry import Change
from rating.match import Match
from rating.rounding import tenths

_MOVERS_SHOWN = 8


def undone_or_restored(
    action: Literal["undo", "restore"], change: Change, context: Context
) -> Reply:
    sign, verb, opposite = (
        ("↩️", "undid", "restore") if action == "undo" else ("↪️", "restored", "undo")
    )
    numbers = [str(entry.number) for entry in change.entries]
    which = ("match #" if len(numbers) == 1 else "matches #") + ", #".join(numbers)
    return say(
        f"{sign} *{name(context.asker)} {verb} {which}*",
        text.lines(f"> {numbered(entry)}" for entry in change.entries),
        *_consequences(change, [entry.match for entry in change.entries], context),
        (Button(opposite.title(), f"{opposite} {' '.join(numbers)}"),),
    )


def edited(was: Match, change: Change, context: Context) -> Reply:
    (entry,) = change.entries

    def version(match: Match) -> str:
        moved = was.played_at != entry.match.played_at
        return text.dotted(text.result(match), text.time(context, match.played_at) if moved else "")

    return say(
        f"✏️ *{name(context.asker)} edited match #{entry.number}*",
        f"> Was: {version(was)}\n> Now: {version(entry.match)}",
        *_consequences(change, [was, entry.match], context),
        (Button("Why?", f"why {entry.number}"),),
    )


def _consequences(change: Change, touched: Sequence[Match], context: Context) -> list[str]:
    """Whose rating moved: those in the match first, then those it rippled out to."""
    before = {record.player: record.rating for record in change.before}
    after = {record.player: record.rating for record in change.after}
    involved = {player for entry in change.entries for player in entry.match.players}
    # Someone with no other match is measured from the start value of their first.
    starts = {
        player: context.rulebook.at(match.played_at).start
        for match in sorted(touched, key=lambda match: match.played_at, reverse=True)
        for player in match.players
    }
    old, new = starts | before, starts | after
    gains = {player: new[player] - old[player] for player in before | after}
    movers = sorted(
        (player for player, gain in gains.items() if tenths(gain)),
        key=lambda player: (player not in involved, -abs(tenths(gains[player])), -gains[player]),
    )
    moves = [
        move(player, gains[player], after[player])
        if player in after
        else f"{name(player)}  {points(gains[player])}, and has no matches now"
        for player in movers[:_MOVERS_SHOWN]
    ]
    if others := movers[_MOVERS_SHOWN:]:
        most = max(abs(tenths(gains[player])) for player in others)
        moves.append(f"…and {text.count(len(others), 'other')}, by up to {most:.1f}")
    headlines = [*news.leaders(change), *news.crowns(change, context)]
    return [text.lines(moves) or "No rating moved.", text.lines(headlines)]
