"""The result card."""

from collections.abc import Sequence
from datetime import timedelta

from bot.context import Context
from bot.replies import text
from bot.replies.model import Button, Note, Reply
from bot.replies.text import name, points
from rating.entry import Correction, Entry
from rating.match import Player
from rating.rules import Breakdown

_BACKDATED = timedelta(minutes=2)


def card(games: Sequence[tuple[Entry, Correction | None]], news: str, context: Context) -> Reply:
    """A report's games, each with the last undo or edit that still shows on it."""
    entries = [entry for entry, _ in games]
    standing = [entry for entry in entries if not entry.undone]
    undone = [entry for entry in entries if entry.undone]
    first = entries[0]

    def details(entry: Entry, correction: Correction | None) -> str:
        verb = "undone" if entry.undone else "edited"
        is_backdated = abs(entry.reported_at - entry.match.played_at) > _BACKDATED
        return text.dotted(
            *([] if entry.undone else bonuses(entry.breakdown(context.rulebook))),
            f"played {text.time(context, entry.match.played_at)}" if is_backdated else "",
            f"{verb} by {name(correction.by)}" if correction else "",
        )

    def headline(entry: Entry) -> str:
        return "{0}{1}{0}".format("~" if entry.undone else "*", text.result(entry.match))

    if len(games) == 1:
        headlines, small_print = [headline(first)], [f"Match #{first.number}", details(*games[0])]
    else:
        headlines = [text.dotted(f"#{e.number} {headline(e)}", details(e, c)) for e, c in games]
        small_print = [f"{len(games)} games"]

    gains: dict[Player, float] = {}
    ratings: dict[Player, float] = {}
    for entry in sorted(standing, key=lambda entry: entry.match.played_at):
        for player in entry.match.winners_first().players:
            gains[player] = gains.get(player, 0) + entry.change_for(player)
            ratings[player] = entry.rating_after(player)

    def button(label: str, command: str, about: Sequence[Entry]) -> list[Button]:
        return [Button(label, f"{command} {' '.join(str(e.number) for e in about)}")] * bool(about)

    return Reply(
        "; ".join(numbered(entry) + " (undone)" * entry.undone for entry in entries),
        [
            text.lines(headlines),
            text.lines(move(player, gain, ratings[player]) for player, gain in gains.items()),
            "" if any(correction for _, correction in games) else news,
            Note(
                text.dotted(
                    *small_print, f"reported by {name(first.reporter)}" if first.reporter else ""
                )
            ),
            (
                *button("Undo", "undo", standing),
                *button("Restore", "restore", undone),
                *button("Why?", "why", entries),
                *button("Rematch", "form rematch", standing[-1:]),
            ),
        ],
    )


def bonuses(breakdown: Breakdown) -> list[str]:
    earned = dict.fromkeys(breakdown.bonuses_a + breakdown.bonuses_b)
    return [f"{bonus.emoji} {bonus.name} ×{times:g}".lstrip() for bonus, times in earned]


def numbered(entry: Entry) -> str:
    return f"#{entry.number} {text.result(entry.match)}"


def move(player: Player, gain: float, rating: float) -> str:
    return f"{name(player)}  {points(gain)} → *{text.rating(rating)}*"
