"""The Home tab."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Heading, Part, Reply
from bot.cups import messages as cup_messages
from bot.ladder import board, history, players, races
from bot.play import turns
from bot.replies import text
from rating.entry import Entry
from rating.ladder import Ladder
from rating.service import queries
from rating.standings import Place, place_of
from rating.stats import FORM_LENGTH, result_letter
from rating.store import ladders, matches


def home(db: Database, context: Context, _: str) -> Reply:
    ladder = context.ladder
    view = board.read_board(db, context)
    latest = matches.latest(db, ladder, FORM_LENGTH, context.asker)
    mine = place_of(context.asker, view.places)
    at_the_table, calls = turns.overview(db, context)
    every = [one for one in ladders.every(db) if not one.is_closed]
    parts: list[Part | None] = [
        _switch(every, ladder),
        at_the_table,
        *calls,
        Heading("Your game" if mine else "Welcome to the table"),
        _my_place(mine, view, latest, context) if mine else _how_to_begin(context, len(every)),
        (
            Button("Who's in?", "play", "primary"),
            Button("Report a match", "form"),
            Button("How ratings work", "formula"),
        ),
    ]
    if my_cups := cup_messages.my_cups(db, context):
        parts += [Heading("Your cups"), *my_cups]
    if view.places:
        race = queries.gains(db, ladder, context.this("month"))
        parts += [
            Heading("The board"),
            *board.rows(view, context, top=10),
            Heading(f"The race for {text.month_name(context.month)}"),
            races.rows(race, 5, context) or "No matches yet this month.",
        ]
    if latest:
        parts += [Heading("Your last matches"), history.rows(latest, context, context.asker)]
    return Reply("Home", parts, is_home=True)


def _switch(ladders: Sequence[Ladder], current: Ladder) -> tuple[Button, ...]:
    return tuple(
        Button(ladder.name, "home", "primary" if ladder == current else None, ladder_id=ladder.id)
        for ladder in ladders
        if len(ladders) > 1
    )


def _my_place(mine: Place, view: board.Board, latest: Sequence[Entry], context: Context) -> str:
    seen = (entry.match.seen_by(context.asker) for entry in reversed(latest))
    results = "".join(result_letter(match.goals_a, match.goals_b) for match in seen)
    if view.is_dormant or board.inactive_since(mine, context):
        idle = "💤 One match puts you back in the running."
    elif mine.penalty:
        idle = f"💤 Your idle penalty is {mine.penalty:g}. One match clears it."
    elif context.rules.idle_penalty:
        deadline = context.rules.play_by(mine.record.last_played)
        idle = f"Play by {text.time(context, deadline)} to keep clear of the idle penalty."
    else:
        idle = ""
    form = f"Form {players.form(results)} (latest last)" if results else ""
    return text.lines([players.place_line(mine, len(view.places), context), form, idle])


def _how_to_begin(context: Context, ladder_count: int) -> str:
    rules = context.rules
    channel = context.ladder.channel
    where = f"<#{channel}>" if channel and ladder_count > 1 else "any channel"
    return (
        f"Everyone starts at {rules.start:g}. Play a match, then press *Report a match*, or type "
        f"{text.code(context, 'match beat @someone 10-7')} in {where}."
    )
