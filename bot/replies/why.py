"""`why` and the calculator: every point, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.context import Context
from bot.replies import text
from bot.replies.card import bonuses
from bot.replies.model import Button, Note, Part, Reply
from bot.replies.text import name, points
from rating.elo import DRAW, LOSS, WIN, expected_score, rating_change
from rating.entry import Correction, Entry
from rating.match import Player
from rating.rounding import tenths
from rating.rules import Breakdown

_RESULTS = {WIN: "win", DRAW: "draw", LOSS: "loss"}
_TRAIL_SHOWN = 20


def why(matches: Sequence[tuple[Entry, Sequence[Correction]]], context: Context) -> Reply:
    parts: list[Part] = []
    for entry, trail in matches:
        number = entry.number
        parts.append(f"*Match #{number}: {text.result(entry.match)}*")
        if entry.undone:
            parts.append("It is undone, so it moves no points.")
            buttons = [Button("Restore", f"restore {number}")]
        else:
            parts += _steps(entry, entry.breakdown(context.rulebook))
            buttons = [Button("Edit", f"form edit {number}"), Button("Undo", f"undo {number}")]
        parts += [Note(_trail(entry, trail, context)), tuple(buttons)]
    first = matches[0][0]
    numbers = " ".join(str(entry.number) for entry, _ in matches)
    summary = f"Match #{first.number} explained: {text.result(first.match)}"
    return Reply(summary, parts, shared_as=f"why {numbers}")


def _steps(entry: Entry, b: Breakdown) -> list[str]:
    match = entry.match
    sides = [
        (match.side_a, entry.before_a, b.mean_a, b.expected_a, b.actual_a, b.bonuses_a),
        (match.side_b, entry.before_b, b.mean_b, 1 - b.expected_a, 1 - b.actual_a, b.bonuses_b),
    ]
    steps = []
    for players, ratings, mean, expected, actual, earned in sorted(
        sides, key=lambda side: -side[4]
    ):
        both = " and ".join(f"{tenths(rating):.1f}" for rating in ratings)
        multipliers = "".join(f" × {m:g}" for _, m in earned)
        is_pair = len(players) == 2
        steps.append(
            f"*{text.side(players)}*\n"
            f"Rated {both}{f', mean {tenths(mean):.1f}' if is_pair else ''}\n"
            f"Expected {expected:.3f}, scored {actual:g} for a {_RESULTS[actual]}\n"
            f"{b.k:g} × ({actual:g} − {expected:.3f}){multipliers} = "
            f"*{points(entry.change_for(players[0]))}*{' each' if is_pair else ''}"
        )
    return [*steps, text.dotted(f"K = {b.k:g}", *(bonuses(b) or ["no bonus"]))]


def _trail(entry: Entry, trail: Sequence[Correction], context: Context) -> str:
    source = f"reported by {name(entry.reporter)}" if entry.reporter else "imported"
    played, reported = (
        text.time(context, entry.match.played_at),
        text.time(context, entry.reported_at),
    )
    rows = [f"Played {played} · {source}" + (f" {reported}" if reported != played else "")]
    if earlier := trail[:-_TRAIL_SHOWN]:
        rows.append(text.count(len(earlier), "earlier correction"))
    for step in trail[-_TRAIL_SHOWN:]:
        verb = {
            "undo": "Undone",
            "restore": "Restored",
            "edit": "Edited",
            "link": "Guest linked",
            "unlink": "Guest unlinked",
        }
        row = f"{verb[step.action]} by {name(step.by)} {text.time(context, step.at)}"
        if step.action not in ("undo", "restore"):
            row += f". It was: {text.result(step.was)}, {text.time(context, step.was.played_at)}"
        rows.append(row)
    return text.lines(rows)


@dataclass(frozen=True)
class Contender:
    player: Player | None
    rating: float
    k: float

    def label(self, otherwise: str) -> str:
        return name(self.player) if self.player else otherwise


def calculator(own: Contender, opponent: Contender, results: Sequence[float]) -> Reply:
    expected = expected_score(own.rating, opponent.rating)
    who = own.label("Player"), opponent.label("Opponent")
    pair = [(who[0], own, expected), (who[1], opponent, 1 - expected)]
    outcomes = []
    for actual in results:
        rows = [f"*{_RESULTS[actual].title()}*"]
        for (label, contender, chance), score in zip(pair, (actual, 1 - actual), strict=True):
            change = rating_change(chance, score, contender.k)
            rows.append(f"{label}  {points(change)} → {tenths(contender.rating + change):.1f}")
        outcomes.append(text.lines(rows))
    title = f"Classic Elo: {tenths(own.rating):g} against {tenths(opponent.rating):g}"
    chances = [
        f"{label}: rated {tenths(contender.rating):g}, K = {contender.k:g}, expected {chance:.3f}"
        for label, contender, chance in pair
    ]
    return Reply(
        f"{title}, expected score {expected:.3f}",
        [
            text.lines([f"*{title}*", *chances]),
            *outcomes,
            Note("An estimate without the house bonuses. Nothing is stored."),
        ],
    )
