"""The page: the table, the board, and a stage for the scenes. Its numbers are those of Slack."""

import base64
import hashlib
from datetime import datetime
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlite_utils import Database

from bot.app import practice
from bot.base.context import Context
from bot.cups import store as cups
from bot.ladder import board
from bot.play import store as games
from bot.play import turns
from bot.replies import text
from bot.web import cup_scenes, ladder_scenes
from rating.store import matches

_TOP = 10
_IN_LINE = 2  # games and calls, beside those that have a table

_files = PackageLoader("bot.web", "templates")
_templates = Environment(
    loader=_files, autoescape=True, undefined=StrictUndefined, auto_reload=False
)
_templates.filters |= {"rating": text.rating, "points": text.points, "count": text.count}


def _inline(name: str) -> str:
    """Read a style or script with LF line ends, as a browser hashes it, whatever the file has."""
    source, *_ = _files.get_source(_templates, name)
    return "\n".join(source.splitlines())


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


_STYLE = _inline("page.css")
_SCRIPT = _inline("page.js")
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_digest(_STYLE)}'; "
    f"script-src 'sha256-{_digest(_SCRIPT)}'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'"
)


def render(db: Database, context: Context, *, slack_lost_at: datetime | None = None) -> str:
    ladder = context.ladder
    view = board.read_board(db, context)
    active = board.leading(view, context, len(view.places))
    playing, waiting = turns.in_line(db, context, _IN_LINE)
    calls = games.calls(db, ladder, context.now)
    calls.sort(key=lambda call: call.starts_at or context.now)
    shown_cups = [*cup_scenes.just_won(db, context), *cups.in_state(db, ladder, "running")]
    if not ladder.is_closed:
        shown_cups += cups.in_state(db, ladder, "open")

    scenes = [
        *ladder_scenes.new_king(db, context),
        ladder_scenes.results(db, context),
        *ladder_scenes.race(db, context),
        *(scene for cup in shown_cups for scene in cup_scenes.of_cup(db, context, cup)),
        *ladder_scenes.further_places(active[_TOP:]),
    ]
    scenes.sort(key=lambda scene: not scene.is_an_honour)
    return _templates.get_template("page.html").render(
        style=_STYLE,
        script=_SCRIPT,
        build=_digest(POLICY),
        context=context,
        now=f"{context.today:%a} {text.clock(context, context.now)}",
        is_practice=context.settings.database == practice.DATABASE,
        slack_lost_at=slack_lost_at,
        view=view,
        has_matches=matches.latest_played_at(db, ladder) is not None,
        places=active[:_TOP],
        inactive=len(view.places) - len(active),
        playing=playing,
        waiting=waiting,
        queue_length=games.queue_length(db, ladder),
        calls=calls[: _IN_LINE - len(waiting)],
        scenes=scenes,
        # A browser without script loads the page each minute, and so sees them all in turn.
        opening=scenes[int(context.now.timestamp() // 60) % len(scenes)],
        name=lambda player: text.with_middle_cut(player.name) + view.guest_mark(player),
        when=partial(_when, context),
        long_absence=partial(board.long_absence, context=context),
    )


def _when(context: Context, moment: datetime) -> str:
    is_today = moment.astimezone(context.ladder.zone).date() == context.today
    return text.clock(context, moment) if is_today else text.day(context, moment)
