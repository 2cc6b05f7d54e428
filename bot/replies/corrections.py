"""Announcements of corrections: who did what, and whose rating moved."""

from typing import Literal

from bot.replies import text
from bot.replies.model import Button, Reply, say
from bot.replies.results import move, news, numbered
from bot.replies.text import Voice, name, points
from rating.ladder import Change
from rating.match import Match, Player
from rating.rounding import tenths
from rating.rules import Rules

_MOVERS_SHOWN = 8


def undone_or_restored(
    action: Literal["undo", "restore"], change: Change, rules: Rules, by: Player, voice: Voice
) -> Reply:
    sign, verb, opposite = (
        ("↩️", "undid", "restore") if action == "undo" else ("↪️", "restored", "undo")
    )
    numbers = [str(entry.number) for entry in change.entries]
    which = ("match #" if len(numbers) == 1 else "matches #") + ", #".join(numbers)
    return say(
        f"{sign} *{name(by)} {verb} {which}*",
        text.lines(f"> {numbered(entry)}" for entry in change.entries),
        *_consequences(change, rules, voice),
        (Button(opposite.title(), f"{opposite} {' '.join(numbers)}"),),
    )


def edited(was: Match, change: Change, rules: Rules, by: Player, voice: Voice) -> Reply:
    (entry,) = change.entries

    def version(match: Match) -> str:
        moved = was.played_at != entry.match.played_at
        return text.dotted(text.result(match), voice.time(match.played_at) if moved else "")

    return say(
        f"✏️ *{name(by)} edited match #{entry.number}*",
        f"> Was: {version(was)}\n> Now: {version(entry.match)}",
        *_consequences(change, rules, voice),
        (Button("Why?", f"why {entry.number}"),),
    )


def linked(
    guest: Player, account: Player, change: Change, rules: Rules, by: Player, voice: Voice
) -> Reply:
    matches = text.matches(sum(not entry.undone for entry in change.entries))
    return say(
        f"🔗 *{name(by)} linked the guest {name(guest)} to {name(account)}*, with {matches}",
        *_consequences(change, rules, voice, gone=guest),
    )


def _consequences(
    change: Change, rules: Rules, voice: Voice, gone: Player | None = None
) -> list[str]:
    """Whose rating moved: those in the match first, then those it rippled out to."""
    before = {record.player: record.rating for record in change.before if record.player != gone}
    after = {record.player: record.rating for record in change.after}
    involved = {player for entry in change.entries for player in entry.match.players}
    gains = {p: after.get(p, rules.start) - before.get(p, rules.start) for p in before | after}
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
    return [text.lines(moves) or "No rating moved.", text.lines(news(change, rules, voice))]
