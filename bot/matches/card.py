"""The result card."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Menu, Note, Reply
from bot.cups import queries as cup_queries
from bot.cups import series as cup_series
from bot.cups.cup import Cup
from bot.cups.messages import game_label
from bot.cups.standing import Result
from bot.play import steps as game_steps
from bot.play.game import seats_for
from bot.replies import text
from bot.replies.text import name, numbered, points
from rating.entry import Correction, Entry
from rating.match import Player, Side
from rating.rounding import tenths
from rating.store import corrections, matches

_BACKDATED = timedelta(minutes=2)
_VERBS = {"undo": "↩️ undone", "edit": "✏️ edited"}


def card(db: Database, context: Context, report: int, news: str) -> Reply:
    entries = matches.of_report(db, context.ladder, report)
    rated = [entry for entry in entries if not entry.undone]
    corrected = _corrections_that_show(db, context, entries)
    played_for = cup_queries.played_for(db, context.ladder, [entry.number for entry in entries])
    cup_labels = [game_label(cup, result.a, result.b) for cup, result in played_for]
    series = [list(games) for _, games in groupby(entries, key=lambda entry: entry.match.sides)]
    small_print = [
        *_move_lines(rated),
        "" if corrected else news,
        _footer(entries, cup_labels, corrected, context),
    ]
    shown, folded = _next_game(db, context, rated, played_for)
    return Reply(
        "; ".join(map(_summary, entries)),
        [
            text.lines(map(_headline, series)),
            Note(text.lines(small_print)),
            _controls(entries, rated, shown, folded),
        ],
        receipt="Recorded",
    )


def _corrections_that_show(
    db: Database, context: Context, entries: Sequence[Entry]
) -> list[Correction]:
    """An undone match shows its undo, and any other match shows its latest edit."""
    shown = []
    for entry in entries:
        trail = corrections.trail(db, context.ladder, entry.number)
        action = "undo" if entry.undone else "edit"
        shown += [step for step in trail if step.action == action][-1:]
    return shown


def _summary(entry: Entry) -> str:
    return f"{numbered(entry)} (undone)" if entry.undone else numbered(entry)


def _footer(
    entries: Sequence[Entry],
    cup_labels: Sequence[str],
    corrected: Sequence[Correction],
    context: Context,
) -> str:
    first = entries[0]
    numbers = f"#{first.number}"
    if len(entries) > 1:
        numbers += f"–{entries[-1].number}"
    backdated = [e for e in entries if abs(e.reported_at - e.match.played_at) > _BACKDATED]
    items = [
        numbers,
        *cup_labels,
        *(f"played {text.time(context, entry.match.played_at)}" for entry in backdated),
        f"by {name(first.reporter)}" if first.reporter else "",
        *(f"{_VERBS[correction.action]} by {name(correction.by)}" for correction in corrected),
    ]
    return text.dotted(*dict.fromkeys(items))


def _move_lines(rated: Sequence[Entry]) -> list[str]:
    """Write a line for each amount gained or lost, with the ratings of those who moved by it."""
    moves = _moves(rated)
    lines = []
    for gain, alike in groupby(moves, key=lambda move: tenths(move.gain)):
        ratings = (f"{name(move.player)} {text.rating(move.rating)}" for move in alike)
        lines.append(f"*{points(gain)}*  {text.dotted(*ratings)}")
    return [text.dotted(*lines)] if len(moves) == 2 else lines


def _headline(games: Sequence[Entry]) -> str:
    """Say who won one game or a series. The line is struck through if all of it is undone."""
    rated = [entry.match for entry in games if not entry.undone]
    counted = rated or [entry.match for entry in games]

    def wins(side: Side) -> int:
        seen = (match.seen_by(side[0]) for match in counted)
        return sum(match.goals_a > match.goals_b for match in seen)

    winners, losers = sorted((counted[0].side_a, counted[0].side_b), key=wins, reverse=True)
    is_level = wins(winners) == wins(losers)

    def score(entry: Entry) -> str:
        goals = f"{entry.match.goals_of(winners[0])}-{entry.match.goals_of(losers[0])}"
        return f"~{goals}~" if entry.undone and rated else goals

    if len(games) > 1:
        total = f"{wins(winners)}-{wins(losers)}"
        detail = f" ({', '.join(map(score, games))})"
    else:
        total = score(games[0])
        is_an_egg = not is_level and counted[0].goals_of(losers[0]) == 0
        detail = " 🥚" if is_an_egg else ""
    point = f"{text.side(winners)} {'drew' if is_level else 'won'} {total}"
    rest = f"{'with' if is_level else 'against'} {text.side(losers)}{detail}"
    return f"*{point}* {rest}" if rated else f"~{point} {rest}~"


class _Move(NamedTuple):
    player: Player
    gain: float
    rating: float  # after their last game of the report


def _moves(rated: Sequence[Entry]) -> list[_Move]:
    """Sum up what the report did to each of its players, the greatest gain first."""
    moves: dict[Player, _Move] = {}
    for entry in sorted(rated, key=lambda entry: entry.match.played_at):
        for player in entry.match.players:
            so_far = moves[player].gain if player in moves else 0
            gain = so_far + entry.change_for(player)
            moves[player] = _Move(player, gain, entry.rating_after(player))
    return sorted(moves.values(), key=lambda move: -tenths(move.gain))


def _controls(
    entries: Sequence[Entry], rated: Sequence[Entry], shown: list[Button], folded: list[Button]
) -> tuple[Button | Menu, ...]:
    is_single = len(entries) == 1
    numbers = str(entries[0].number) if is_single else f"{entries[0].number}..{entries[-1].number}"
    why = Button("Why?", f"why {numbers}")
    restore = Button("Restore", f"restore {numbers}")
    if not rated:
        return restore, Menu([why])
    options = [why]
    if is_single:
        options.append(Button("Edit", f"form edit {numbers}"))
    options.append(Button("Undo", f"undo {numbers}"))
    if len(rated) < len(entries):
        options.append(restore)
    return *shown, Menu([*options, *folded])


def _next_game(
    db: Database, context: Context, rated: Sequence[Entry], played_for: Sequence[tuple[Cup, Result]]
) -> tuple[list[Button], list[Button]]:
    """Return the buttons that line up the next game: those to show, and those to fold away."""
    if not rated or _has_been_followed(db, context, rated[-1]):
        return [], []
    number = rated[-1].number
    match = rated[-1].match.winners_first()
    lined_up = game_steps.lined_up_since(db, context, rated[-1])
    buttons = []
    if not lined_up:
        if played_for:
            cup, result = played_for[-1]
            buttons += cup_series.buttons(cup, result)
            if result.is_open and buttons:
                return buttons, []
        buttons.append(Button("Rematch", f"rematch {number}"))
        if len(match.players) == 4 and not played_for:
            buttons.append(Button("Rotate", f"rotate {number}"))
    if match.is_draw or lined_up & {*match.side_a}:
        return buttons, []
    stay = Button("Winners stay", f"stay {number}")
    is_anyone_waiting = game_steps.open_call(db, context, seats_for(match.players), match.side_a)
    return ([stay, *buttons], []) if is_anyone_waiting else (buttons, [stay])


def _has_been_followed(db: Database, context: Context, entry: Entry) -> bool:
    """A match has been followed once one of its players has played again."""
    latest = matches.not_followed(db, context.ladder, [entry.match.played_at], [entry.report])
    return entry.report not in latest
