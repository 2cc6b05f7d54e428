"""Line charts that can be read on a phone."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from itertools import count
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import File, Reply
from bot.ladder import board, history, races
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS
from bot.parsing.periods import read_period, read_players_and_period
from bot.replies import text
from bot.replies.pictures import fonts_for, png
from rating.calendar import from_micros
from rating.match import Player
from rating.period import Period
from rating.service import player_queries, queries
from rating.store import people, ratings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Curves = Mapping[Player, Sequence[tuple[datetime, float]]]
# Okabe and Ito's colour-blind safe palette. Each line also runs up to its own name.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000"
_LEADERS = 4
MOST_LINES = len(_COLOURS)
_MOST_TICKS = 6
_LONGEST_LABEL = 16
_LABEL_GAP = 0.07  # of the chart's height


def chart(db: Database, context: Context, words: str) -> Reply:
    word, _, rest = undecorated(words).lower().partition(" ")
    if COMMAND_WORDS.get(word, word) == "king":
        return race_chart(db, context, read_period(rest, context, "month"))

    named, period = read_players_and_period(words, context)
    if len(named) > MOST_LINES:
        raise Refusal(f"A chart has room for {MOST_LINES} players, not {len(named)}.")
    ladder = context.ladder
    span = context.span_of(period)
    shown = named or _leaders(db, context, span)
    curves = {
        p: curve for p in shown if (curve := player_queries.rating_curve(db, ladder, p, span))
    }
    if not period and (missing := [player for player in named if player not in curves]):
        return history.has_not_played(missing[0])
    label = text.during(period, context)
    if not curves and period:
        return history.page_of([], named, label, "", context)
    if not curves:
        return board.nothing_yet(db, context)
    return _chart("ratings.png", f"Ratings {label or 'over time'}", curves, context, signed=False)


def _leaders(
    db: Database, context: Context, span: tuple[datetime, datetime] | None
) -> list[Player]:
    """The asker and the top of the board, as it is now or as it was when the span ended."""
    if span:
        start, end = span
        at_the_end = {
            id_: rating
            for id_, (rating, last_played) in ratings.ratings_at(db, context.ladder, end).items()
            if from_micros(last_played) >= start
        }
        players = people.by_row_id(db, at_the_end)
        ranked = [players[id_] for id_ in sorted(players, key=lambda id_: (-at_the_end[id_], id_))]
    else:
        ranked = [place.player for place in queries.board(db, context.ladder, context.now)]
    return [
        player for index, player in enumerate(ranked) if index < _LEADERS or player == context.asker
    ]


def race_chart(db: Database, context: Context, period: Period) -> Reply:
    curves = queries.race_curves(db, context.ladder, period, MOST_LINES)
    if not curves:
        return races.of_period(db, context, period)
    title = f"The race for {text.period_name(period)}"
    start = period.first_month if period.unit == "month" else f"{period.unit}-{period.first_day}"
    return _chart(f"race-{start}.png", title, curves, context, signed=True)


def _chart(name: str, title: str, curves: Curves, context: Context, *, signed: bool) -> Reply:
    leader = max(curves, key=lambda player: curves[player][-1][1])
    bold = context.asker if context.asker in curves else leader

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.set_title(title, loc="left", fontsize=17, fontweight="bold", pad=12)
        axes.set_ylabel("Points won" if signed else "Rating", fontsize=12)
        axes.tick_params(labelsize=12, left=False)
        axes.grid(axis="y", color="#E3E3E3")
        axes.spines[["top", "right", "left"]].set_visible(False)
        _plot(axes, curves, bold, context.ladder.zone)
        _label_lines(axes, curves, bold, signed=signed)

    caption = f"{title}: {text.listing([text.name(player) for player in curves])}"
    return Reply(caption, [caption], file=File(name, title, partial(png, paint, (6.4, 4.8))))


def _plot(axes: "Axes", curves: Curves, bold: Player, zone: ZoneInfo) -> None:
    lines = {player: daily(curve, zone) for player, curve in curves.items()}
    first = min(map(min, lines.values()))
    last = max(map(max, lines.values()))
    for (player, line), colour in zip(lines.items(), _COLOURS, strict=False):
        days = [min(line) + timedelta(n) for n in range((last - min(line)).days + 1)]
        # A rating holds until the next match.
        values = [line[days[0]]]
        for day in days[1:]:
            values.append(line.get(day, values[-1]))
        points = [day.toordinal() for day in days], values
        width = 3.2 if player == bold else 1.4
        layer = 3 if player == bold else 2
        axes.plot(*points, color=colour, linewidth=width, zorder=layer)
    axes.set_xlim(first.toordinal(), last.toordinal() + (last - first).days / 100)
    marks = ticks(first, last)
    axes.set_xticks([day.toordinal() for day in marks], list(marks.values()))


def daily(curve: Sequence[tuple[datetime, float]], zone: ZoneInfo) -> dict[date, float]:
    """Each day has the curve's value at its end. The opening value belongs to the day before."""
    by_day = [(moment.astimezone(zone).date(), value) for moment, value in curve]
    (start, opening), *rest = by_day
    return {start - timedelta(1): opening} | dict(rest)


def ticks(first: date, last: date) -> dict[date, str]:
    """The time axis labels: on Mondays, or on the first of months if Mondays are too many."""
    days = [first + timedelta(n) for n in range((last - first).days + 1)]
    if len(days) <= 9 * 7:
        marks = [day for day in days if day.weekday() == 0 or len(days) <= _MOST_TICKS]
        stride = math.ceil(len(marks) / _MOST_TICKS)
        return {day: f"{day.day} {day:%b}" for day in marks[::stride]}
    for months in count(1):
        marks = [d for d in days if d.day == 1 and (d.year * 12 + d.month - 1) % months == 0]
        if len(marks) <= _MOST_TICKS and (12 % months == 0 or months % 12 == 0):
            break
    return {day: f"{day:%Y}" if day.month == 1 else f"{day:%b}" for day in marks}


def _label_lines(axes: "Axes", curves: Curves, bold: Player, *, signed: bool) -> None:
    """Name each line in the right margin, level with its end but clear of its neighbours."""
    low, high = axes.get_ylim()
    styled = zip(curves.items(), _COLOURS, strict=False)
    ends = sorted((c[-1][1], p.name, colour, p == bold) for (p, c), colour in styled)
    height = -1.0
    for index, (value, name, colour, is_bold) in enumerate(ends):
        ceiling = 1 - _LABEL_GAP * (len(ends) - index - 0.5)
        line_end = (value - low) / (high - low)
        height = min(max(line_end, height + _LABEL_GAP), ceiling)
        leader = [0.99, 1.05], [line_end, height]
        axes.plot(
            *leader, "-o", color=colour, markevery=[1], transform=axes.transAxes, clip_on=False
        )
        figure = text.points(value) if signed else text.rating(value)
        axes.annotate(
            f"\u200e{figure} {text.shortened(name, _LONGEST_LABEL)}",
            (1.08, height),
            xycoords="axes fraction",
            verticalalignment="center",
            fontsize=12,
            fontweight="bold" if is_bold else "normal",
            fontfamily=fonts_for(name),
            parse_math=False,  # or a name with two dollar signs would be read as a formula
        )
    axes.set_ylim(low, high)
