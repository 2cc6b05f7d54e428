"""What the page shows. Its numbers come from the queries that Slack's replies use."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlite_utils import Database

from bot.base.context import Context
from bot.cups import overview
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.overview import Round
from bot.ladder import board
from bot.play import store as games
from bot.play import turns
from bot.replies import text
from bot.replies.first_names import short_names
from rating.match import Side
from rating.service import queries
from rating.store import matches

_TOP = 10
_RESULTS = 5
_RACERS = 4
_IN_LINE = 2
_CUP_LINES = 8
_LONGEST_NAME = 12

_files = PackageLoader("bot.web", "templates")
_templates = Environment(
    loader=_files, autoescape=True, undefined=StrictUndefined, auto_reload=False
)
_templates.filters |= {"rating": text.rating, "points": text.points, "count": text.count}
_STYLE, _SCRIPT = (_files.get_source(_templates, name)[0] for name in ("page.css", "page.js"))


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


POLICY = (
    f"default-src 'none'; style-src 'sha256-{_digest(_STYLE)}'; "
    f"script-src 'sha256-{_digest(_SCRIPT)}'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def render(db: Database, context: Context) -> str:
    ladder = context.ladder
    view = board.read_board(db, context)
    playing, waiting = turns.in_line(db, context, _IN_LINE)
    results = matches.latest(db, ladder, _RESULTS)
    calls = games.calls(db, ladder, context.now)
    calls.sort(key=lambda call: call.starts_at or context.now)
    del calls[_IN_LINE - len(waiting) :]
    everyone = {p for entry in results for p in entry.match.players}
    everyone |= {player for game in (*playing, *waiting, *calls) for player in game.players}
    names = short_names(list(everyone), _LONGEST_NAME)
    running = cups.in_state(db, ladder, "running")

    def side(players: Side) -> list[str]:
        return [names[player] for player in players]

    def when(moment: datetime) -> str:
        is_today = moment.astimezone(ladder.zone).date() == context.today
        return text.clock(context, moment) if is_today else text.day(context, moment)

    return _templates.get_template("page.html").render(
        style=_STYLE,
        script=_SCRIPT,
        build=_digest(POLICY),
        context=context,
        view=view,
        places=board.leading(view, context, _TOP),
        playing=playing,
        waiting=waiting,
        queue_length=games.queue_length(db, ladder),
        calls=calls,
        results=results,
        race=_race(db, context),
        cup=_cup(db, context, running[-1]) if running else None,
        side=side,
        when=when,
    )


def _race(db: Database, context: Context) -> dict[str, Any]:
    """The leaders' lines, in a box of 100 by 100 that runs from the 1st to the latest match."""
    curves = queries.race_curves(db, context.ladder, context.this("month"), _RACERS)
    points = [(moment.timestamp(), value) for curve in curves.values() for moment, value in curve]
    if not points:
        return {}
    times, values = zip(*points, strict=True)
    start = min(times)
    duration = (max(times) - start) or 1
    top = max(values)
    height = (top - min(values)) or 1

    def x(moment: datetime) -> str:
        return f"{(moment.timestamp() - start) / duration * 96:.1f}"

    def y(value: float) -> str:
        return f"{(top - value) / height * 100:.1f}"

    def path(curve: Sequence[tuple[datetime, float]]) -> str:
        steps = "".join(f"H{x(moment)}V{y(value)}" for moment, value in curve)
        return f"M0 {y(0)}{steps}H100"

    lines = [(player.name, curve[-1][1], path(curve)) for player, curve in curves.items()]
    return {"lines": lines, "zero": y(0)}


def _cup(db: Database, context: Context, cup: Cup) -> dict[str, Any]:
    """The table's top, or the bracket from the first round that is still being played."""
    standing = cup_queries.standing(db, context.ladder, cup)
    if standing.table:
        rounds = [Round("", overview.table(cup, standing))]
    else:
        bracket = overview.bracket(cup, standing)
        rounds = overview.without_early_rounds(bracket, _CUP_LINES, with_titles=True)
    rows = [row for title, lines in rounds for row in (title, *lines) if row]
    shown = rows[:_CUP_LINES]
    if len(rows) > _CUP_LINES:
        shown.pop()  # to make room for the line that says how many more there are
    if isinstance(shown[-1], str):  # a title without its games
        shown.pop()
    left_out = sum(not isinstance(row, str) for row in rows[len(shown) :])
    return {"name": cup.name, "is_league": bool(standing.table), "rows": shown, "more": left_out}
