"""`why`: a match's points, step by step."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Note, Part, Reply
from bot.ladder import history
from bot.parsing.players import names_a_player, read_one_player
from bot.parsing.tokens import tokenize
from bot.replies import text
from bot.replies.text import name, points
from bot.which_match import numbers_meant
from rating.elo import DRAW, LOSS, WIN
from rating.entry import Correction, Entry
from rating.match import Player
from rating.rounding import tenths
from rating.rules import Breakdown, idle_penalty
from rating.service import match_log
from rating.store import corrections, matches

RESULT_WORDS = {WIN: "win", DRAW: "draw", LOSS: "loss"}
_TRAIL_SHOWN = 20


def why(db: Database, context: Context, words: str) -> Reply:
    ladder, parts = context.ladder, list[Part]()
    named = read_one_player(words, context) if names_a_player(tokenize(words)) else None
    if not named and (numbers := numbers_meant(db, context, words, "why")):
        found = match_log.find(db, ladder, numbers)
    elif found := matches.latest(db, ladder, 1, named or context.asker):
        parts.append(_penalty(named or context.asker, found[0], context))
    elif named:
        return history.has_not_played(named)
    elif not (found := matches.last_report(db, ladder, context.asker)):
        raise Refusal("You have no match yet. Give the number of one.", instead="why N")
    for entry in found:
        number, trail = entry.number, corrections.trail(db, ladder, entry.number)
        parts.append(f"*Match #{number}: {text.result(entry.match)}*")
        if entry.undone:
            parts.append("It is undone, so it moves no points.")
            buttons = [Button("Restore", f"restore {number}")]
        else:
            parts += _steps(entry, entry.breakdown(context.rulebook))
            buttons = [Button("Edit", f"form edit {number}"), Button("Undo", f"undo {number}")]
        parts += [Note(_trail(entry, trail, context)), tuple(buttons)]
    shown = " ".join(str(entry.number) for entry in found)
    summary = f"Match #{found[0].number} explained: {text.result(found[0].match)}"
    return Reply(summary, parts, shared_as=f"why {shown}")


def _penalty(player: Player, latest: Entry, context: Context) -> str:
    idle = context.now - latest.match.played_at
    if not (penalty := idle_penalty(context.rules, idle)):
        return ""
    return (
        f"💤 *The board shows {name(player)} {penalty:g} lower*: the idle penalty for "
        f"{text.count(idle.days, 'day')} without a match. One match clears it, win or lose."
    )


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
            f"Expected {expected:.3f}, scored {actual:g} for a {RESULT_WORDS[actual]}\n"
            f"{b.k:g} × ({actual:g} − {expected:.3f}){multipliers} = "
            f"*{points(entry.change_for(players[0]))}*{' each' if is_pair else ''}"
        )
    bonuses = dict.fromkeys(
        text.spaced(bonus.emoji, bonus.name, f"×{times:g}")
        for bonus, times in b.bonuses_a + b.bonuses_b
    )
    return [*steps, text.dotted(f"K = {b.k:g}", *(bonuses or ["no bonus"]))]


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
