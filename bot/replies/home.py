"""The Home tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.context import Context
from bot.replies import players, tables, text
from bot.replies.model import Button, Heading, Part, Reply
from rating.calendar import Month
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player
from rating.rules import Rules
from rating.standings import Gain, Standing, place_of
from rating.stats import result_letter


@dataclass(frozen=True)
class Overview:
    viewer: Player
    ladders: Sequence[Ladder]
    rules: Rules
    board: Sequence[Standing]
    month: Month
    race: Sequence[Gain]
    latest: Sequence[Entry]  # the viewer's, newest first


def home(view: Overview, context: Context) -> Reply:
    mine = place_of(view.viewer, view.board)
    parts: list[Part | None] = [
        _switch(view.ladders, context.ladder),
        Heading("Your game" if mine else "Welcome to the table"),
        _my_standing(mine, view, context) if mine else _how_to_begin(view.rules, context),
        (Button("Report a match", "form", "primary"), Button("How ratings work", "formula")),
    ]
    if view.board:
        parts += tables.board(view.board, view.viewer, context, top=10).parts
        race = tables.race_rows(view.race, 5, view.viewer) or "No matches yet this month."
        parts.append(f"*The race for {text.month_name(view.month)}*\n{race}")
    if view.latest:
        parts.append(f"*Your last matches*\n{tables.match_rows(view.latest, context, view.viewer)}")
    return Reply("Home", parts, is_home=True)


def _switch(ladders: Sequence[Ladder], current: Ladder) -> tuple[Button, ...]:
    return tuple(
        Button(ladder.name, "home", "primary" if ladder == current else None, ladder_id=ladder.id)
        for ladder in ladders
        if len(ladders) > 1
    )


def _my_standing(mine: Standing, view: Overview, context: Context) -> str:
    results = ""
    for match in (entry.match for entry in reversed(view.latest)):
        goals = match.goals_a, match.goals_b
        results += result_letter(*(goals if view.viewer in match.side_a else goals[::-1]))
    if mine.penalty:
        idle = f"💤 Your idle penalty is {mine.penalty:g}. One match clears it."
    elif view.rules.idle_penalty:
        deadline = mine.record.last_played + view.rules.idle_period
        idle = f"Play by {text.time(context, deadline)} to keep clear of the idle penalty."
    else:
        idle = ""
    return text.lines(
        [players.place(mine, len(view.board)), f"Form {players.form(results)} (latest last)", idle]
    )


def _how_to_begin(rules: Rules, context: Context) -> str:
    return (
        f"Everyone starts at {rules.start:g}. Play a match, then press *Report a match*, or type "
        f"{text.code(context, 'match beat @someone 10-7')} in any channel."
    )
