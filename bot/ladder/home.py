"""The Home tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Heading, Part, Reply
from bot.ladder import board, history, kings, players
from bot.ladder.board import Board, read_board
from bot.replies import text
from rating.entry import Entry
from rating.ladder import Ladder
from rating.rules import Rules
from rating.standings import Gain, Place, place_of
from rating.stats import FORM_LENGTH, result_letter
from rating.store import ladders, matches, ratings


@dataclass(frozen=True)
class Overview:
    ladders: Sequence[Ladder]
    board: Board
    race: Sequence[Gain]
    latest: Sequence[Entry]  # the viewer's, newest first


def home(db: Database, context: Context, _: str) -> Reply:
    overview = Overview(
        ladders=[ladder for ladder in ladders.every(db) if not ladder.is_closed],
        board=read_board(db, context),
        race=ratings.gains(db, context.ladder, context.month),
        latest=matches.latest(db, context.ladder, FORM_LENGTH, context.asker),
    )
    return _worded(overview, context)


def _worded(view: Overview, context: Context) -> Reply:
    mine = place_of(context.asker, view.board.places)
    parts: list[Part | None] = [
        _switch(view.ladders, context.ladder),
        Heading("Your game" if mine else "Welcome to the table"),
        _my_place(mine, view, context) if mine else _how_to_begin(context.rules, context),
        (
            Button("Who's in?", "play", "primary"),
            Button("Report a match", "form"),
            Button("How ratings work", "formula"),
        ),
    ]
    if view.board.places:
        parts += [
            Heading("The board"),
            *board.rows(view.board, context, top=10),
            Heading(f"The race for {text.month_name(context.month)}"),
            kings.race_rows(view.race, 5, context) or "No matches yet this month.",
        ]
    if view.latest:
        parts += [Heading("Your last matches"), history.rows(view.latest, context, context.asker)]
    return Reply("Home", parts, is_home=True)


def _switch(ladders: Sequence[Ladder], current: Ladder) -> tuple[Button, ...]:
    return tuple(
        Button(ladder.name, "home", "primary" if ladder == current else None, ladder_id=ladder.id)
        for ladder in ladders
        if len(ladders) > 1
    )


def _my_place(mine: Place, view: Overview, context: Context) -> str:
    seen = (entry.match.seen_by(context.asker) for entry in reversed(view.latest))
    results = "".join(result_letter(match.goals_a, match.goals_b) for match in seen)
    if board.inactive_since(mine, context):
        idle = "💤 One match puts you back in the running."
    elif mine.penalty:
        idle = f"💤 Your idle penalty is {mine.penalty:g}. One match clears it."
    elif context.rules.idle_penalty:
        deadline = mine.record.last_played + context.rules.idle_period
        idle = f"Play by {text.time(context, deadline)} to keep clear of the idle penalty."
    else:
        idle = ""
    return text.lines(
        [
            players.place_line(mine, len(view.board.places), context),
            f"Form {players.form(results)} (latest last)",
            idle,
        ]
    )


def _how_to_begin(rules: Rules, context: Context) -> str:
    return (
        f"Everyone starts at {rules.start:g}. Play a match, then press *Report a match*, or type "
        f"{text.code(context, 'match beat @someone 10-7')} in any channel."
    )
