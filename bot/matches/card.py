"""The result card."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Menu, Note, Reply
from bot.cups import queries as cup_queries
from bot.cups.messages import game_label
from bot.play import steps as game_steps
from bot.play.game import seats_for
from bot.replies import text
from bot.replies.first_names import with_own_first_name
from bot.replies.text import name, numbered, points
from rating.entry import Entry
from rating.match import Match, Player
from rating.rounding import tenths
from rating.store import corrections, matches

_BACKDATED = timedelta(minutes=2)


def card(db: Database, context: Context, report: int, news: str) -> Reply:
    entries = matches.of_report(db, context.ladder, report)
    shown = []  # the corrections that still show
    for entry in entries:
        trail = corrections.trail(db, context.ladder, entry.number)
        action = "undo" if entry.undone else "edit"
        shown += [step for step in trail if step.action == action][-1:]
    named = {p for entry in entries for p in (*entry.match.players, entry.reporter) if p}
    by_first_name = with_own_first_name(
        db, context, named.union(correction.by for correction in shown)
    )
    cups = cup_queries.played_for(db, context.ladder, [entry.number for entry in entries])
    rated = [entry for entry in entries if not entry.undone]
    first, last = entries[0], entries[-1]

    def short(player: Player) -> str:
        return text.first_name(player) if player in by_first_name else name(player)

    backdated = [e for e in entries if abs(e.reported_at - e.match.played_at) > _BACKDATED]
    verbs = {"undo": "↩️ undone", "edit": "✏️ edited"}
    small_print = [
        f"#{first.number}" + f"–{last.number}" * (last is not first),
        *(game_label(cup, result.a, result.b) for cup, result in cups),
        *(f"played {text.time(context, entry.match.played_at)}" for entry in backdated),
        f"by {short(first.reporter)}" if first.reporter else "",
        *(f"{verbs[correction.action]} by {short(correction.by)}" for correction in shown),
    ]
    moves = [
        f"*{points(gain)}*  "
        + text.dotted(*(f"{short(p)} {text.rating(after)}" for _, p, after in group))
        for gain, group in groupby(_moves(rated), key=lambda move: tenths(move[0]))
    ]
    if len({player for entry in rated for player in entry.match.players}) == 2:
        moves = [text.dotted(*moves)]
    footer = text.dotted(*dict.fromkeys(small_print))
    series = (list(games) for _, games in groupby(entries, key=lambda entry: entry.match.sides))
    return Reply(
        "; ".join(numbered(entry) + " (undone)" * entry.undone for entry in entries),
        [
            text.lines(map(_headline, series)),
            Note(text.lines([*moves, "" if shown else news, footer])),
            _controls(entries, rated, *_next_game(db, context, rated, is_a_cup_game=bool(cups))),
        ],
        receipt="Recorded",
    )


def _headline(games: Sequence[Entry]) -> str:
    """For one game, or several between the same sides."""
    rated = [entry.match for entry in games if not entry.undone]
    counted = rated or [entry.match for entry in games]
    a, b = counted[0].side_a, counted[0].side_b
    wins = [
        sum(m.goals_of(side[0]) > m.goals_of(other[0]) for m in counted)
        for side, other in ((a, b), (b, a))
    ]
    if wins[0] < wins[1]:
        a, b = b, a

    def score(match: Match) -> str:
        return f"{match.goals_of(a[0])}-{match.goals_of(b[0])}"

    if games[1:]:
        total = f"{max(wins)}-{min(wins)}"
        each = (f"~{score(e.match)}~" if e.undone and rated else score(e.match) for e in games)
        detail = f" ({', '.join(each)})"
    else:
        is_an_egg = wins[0] != wins[1] and not counted[0].goals_of(b[0])
        total, detail = score(counted[0]), " 🥚" * is_an_egg
    verb, joiner = ("drew", "with") if wins[0] == wins[1] else ("won", "against")
    point, rest = f"{text.side(a)} {verb} {total}", f"{joiner} {text.side(b)}{detail}"
    return f"*{point}* {rest}" if rated else f"~{point} {rest}~"


def _moves(rated: Sequence[Entry]) -> list[tuple[float, Player, float]]:
    """Each player's sum, and their rating after their last game; the best first."""
    gains: dict[Player, tuple[float, Player, float]] = {}
    for entry in sorted(rated, key=lambda entry: entry.match.played_at):
        for player in entry.match.players:
            so_far = gains[player][0] if player in gains else 0
            gains[player] = so_far + entry.change_for(player), player, entry.rating_after(player)
    return sorted(gains.values(), key=lambda move: -tenths(move[0]))


def _controls(
    entries: Sequence[Entry], rated: Sequence[Entry], shown: list[Button], folded: list[Button]
) -> tuple[Button | Menu, ...]:
    first, last = entries[0].number, entries[-1].number
    numbers = f"{first}..{last}" if last > first else str(first)
    why, restore = Button("Why?", f"why {numbers}"), Button("Restore", f"restore {numbers}")
    if not rated:
        return restore, Menu([why])
    options = [
        why,
        *([Button("Edit", f"form edit {first}")] if first == last else []),
        Button("Undo", f"undo {numbers}"),
        *([restore] if len(rated) < len(entries) else []),
    ]
    return *shown, Menu([*options, *folded])


def _next_game(
    db: Database, context: Context, rated: Sequence[Entry], *, is_a_cup_game: bool
) -> tuple[list[Button], list[Button]]:
    """The buttons to show and those to fold away: none once one of its players has played again."""
    if not rated:
        return [], []
    number, report, match = rated[-1].number, rated[-1].report, rated[-1].match.winners_first()
    if report not in matches.not_followed(db, context.ladder, [match.played_at], [report]):
        return [], []
    buttons = [Button("Rematch", f"rematch {number}")]
    if len(match.players) == 4 and not is_a_cup_game:
        buttons.append(Button("Rotate", f"rotate {number}"))
    stay = [] if match.is_draw else [Button("Winners stay", f"stay {number}")]
    is_anyone_waiting = game_steps.open_call(db, context, seats_for(match.players), match.side_a)
    return (stay + buttons, []) if is_anyone_waiting else (buttons, stay)
