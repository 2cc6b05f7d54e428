"""Announcements of corrections, in a line or two: who did what, and whose rating moved."""

from collections.abc import Sequence
from typing import Literal

from bot.base.context import Context
from bot.base.reply import Button, Note, Reply, one_line, say
from bot.matches import news
from bot.replies import text
from bot.replies.text import name, points
from rating.entry import Change
from rating.match import Match
from rating.rounding import tenths

_PLAYERS_SHOWN = 6


def undone_or_restored(
    action: Literal["undo", "restore"], change: Change, context: Context
) -> Reply:
    sign, verb, opposite = (
        ("↩️", "undid", "restore") if action == "undo" else ("↪️", "restored", "undo")
    )
    numbers = [str(entry.number) for entry in change.entries]
    which = (
        f"es #{', #'.join(numbers)}*"
        if numbers[1:]
        else f" #{numbers[0]}*: {text.result(change.entries[0].match)}"
    )
    line = f"{sign} *{name(context.asker)} {verb} match{which}"
    button = Button(opposite.title(), f"{opposite} {' '.join(numbers)}")
    touched = [entry.match for entry in change.entries]
    return one_line(line, button).plus(*_consequences(change, touched, context))


def edited(was: Match, change: Change, context: Context) -> Reply:
    (entry,) = change.entries
    now, is_redated = entry.match, was.played_at != entry.match.played_at
    winner = now.winners_first().side_a[0]
    if was.sides == now.sides and winner in was.winners_first().side_a:
        seen = was.seen_by(winner)
        before = f"{seen.goals_a}-{seen.goals_b}" * (was.result != now.result)
    else:
        before = text.result(was)
    new = text.dotted(text.result(now), text.time(context, now.played_at) * is_redated)
    old = text.dotted(before, text.time(context, was.played_at) * is_redated)
    line = f"✏️ *{name(context.asker)} edited match #{entry.number}*: {new} (was {old})"
    return say(line, *_consequences(change, [was, now], context))


def _consequences(change: Change, touched: Sequence[Match], context: Context) -> tuple[Note, str]:
    """Those in the match by name, and those it rippled out to in sum."""
    before = {record.player: record.rating for record in change.before}
    after = {record.player: record.rating for record in change.after}
    # Someone with no other match is measured from the start value of their first.
    starts = {
        player: context.rulebook.at(match.played_at).start
        for match in sorted(touched, key=lambda match: match.played_at, reverse=True)
        for player in match.players
    }
    old, new = starts | before, starts | after
    gains = {player: tenths(new[player] - old[player]) for player in before | after}
    movers = [player for player, gain in gains.items() if gain]
    named = sorted((p for p in movers if p in starts), key=lambda p: -gains[p])[:_PLAYERS_SHOWN]
    moves = [
        f"{name(player)} {points(gains[player])} → "
        + (text.rating(after[player]) if player in after else "no matches")
        for player in named
    ]
    if others := [abs(gains[player]) for player in movers if player not in named]:
        moves.append(f"{text.count(len(others), 'other')} moved by up to {max(others):.1f}")
    return Note(text.dotted(*moves) or "No rating moved."), news.crowns(change)
