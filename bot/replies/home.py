"""The Home tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.context import Context
from bot.replies import board, history, kings, players, text
from bot.replies.board import Board
from bot.replies.model import Button, Heading, Part, Reply
from rating.entry import Entry
from rating.ladder import Ladder
from rating.rules import Rules
from rating.standings import Gain, Standing, place_of
from rating.stats import result_letter


@dataclass(frozen=True)
class Overview:
    ladders: Sequence[Ladder]
    board: Board
    race: Sequence[Gain]
    latest: Sequence[Entry]  # the viewer's, newest first


def home(view: Overview, context: Context) -> Reply:
    mine = place_of(context.asker, view.board.standings)
    parts: list[Part | None] = [
        _switch(view.ladders, context.ladder),
        Heading("Your game" if mine else "Welcome to the table"),
        _my_standing(mine, view, context) if mine else _how_to_begin(context.rules, context),
        (
            Button("Who's in?", "play", "primary"),
            Button("Report a match", "form"),
            Button("How ratings work", "formula"),
        ),
    ]
    if view.board.standings:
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


def _my_standing(mine: Standing, view: Overview, context: Context) -> str:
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
            players.place(mine, len(view.board.standings), context),
            f"Form {players.form(results)} (latest last)",
            idle,
        ]
    )


def _how_to_begin(rules: Rules, context: Context) -> str:
    return (
        f"Everyone starts at {rules.start:g}. Play a match, then press *Report a match*, or type "
        f"{text.code(context, 'match beat @someone 10-7')} in any channel."
    )
