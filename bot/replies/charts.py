"""Line charts that can be read on a phone. matplotlib is imported only when one is drawn."""

import io
import threading
import warnings
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from bot.replies import text
from bot.replies.model import File, Reply
from rating.calendar import Month
from rating.match import Player

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Curves = Mapping[Player, Sequence[tuple[datetime, float]]]

# Okabe and Ito's colour-blind safe palette. Each line also runs up to its own name.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000"
MOST_LINES = len(_COLOURS)
_LEAST_SPAN = timedelta(minutes=10)  # so that a single match is still a line
_LONGEST_LABEL = 16
_LABEL_GAP = 0.07  # of the chart's height

_drawing = threading.Lock()  # matplotlib's font cache is not thread-safe


def ratings(curves: Curves, zone: ZoneInfo) -> File:
    title = "Ratings over time"
    return File("ratings.png", title, partial(_draw, title, curves, zone, signed=False))


def race(month: Month, curves: Curves, zone: ZoneInfo) -> File:
    title = f"The race for {text.month_name(month)}"
    return File(f"race-{month}.png", title, partial(_draw, title, curves, zone, signed=True))


def captioned(chart: File, curves: Curves) -> Reply:
    caption = f"{chart.title}: {text.listing([text.name(player) for player in curves])}"
    return Reply(caption, [caption], file=chart)


def _draw(title: str, curves: Curves, zone: ZoneInfo, *, signed: bool) -> bytes:
    from matplotlib.figure import Figure

    with _drawing, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it: a box
        figure = Figure(figsize=(6.4, 4.8), dpi=170, layout="constrained")
        axes = figure.subplots()
        axes.set_title(title, loc="left", fontsize=17, fontweight="bold", pad=12)
        axes.set_ylabel("Points won this month" if signed else "Rating", fontsize=12)
        axes.tick_params(labelsize=12, left=False)
        axes.grid(axis="y", color="#E3E3E3")
        axes.spines[["top", "right", "left"]].set_visible(False)
        _plot(axes, curves, zone)
        _label_lines(axes, curves, signed=signed)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()


def _plot(axes: "Axes", curves: Curves, zone: ZoneInfo) -> None:
    first = min(curve[0][0] for curve in curves.values())
    last = max(curve[-1][0] for curve in curves.values())
    for curve, colour in zip(curves.values(), _COLOURS, strict=False):
        # A rating holds until the next match, so each line steps, and runs on to its label.
        steps = [*curve, (last + _LEAST_SPAN, curve[-1][1])]
        axes.plot(
            [moment.timestamp() for moment, _ in steps],
            [value for _, value in steps],
            color=colour,
            linewidth=2 if len(curve) < 100 else 1.2,
            drawstyle="steps-post",
        )
    span = last + _LEAST_SPAN - first
    axes.set_xlim(first.timestamp(), (first + span * 1.01).timestamp())
    ticks = [(first + span * share).astimezone(zone) for share in (0, 0.3, 0.6, 0.9)]
    pattern = "%b %Y" if span.days > 300 else "%d %b" if span.days > 3 else "%d %b\n%H:%M"
    axes.set_xticks([t.timestamp() for t in ticks], [f"{t:{pattern}}".lstrip("0") for t in ticks])


def _label_lines(axes: "Axes", curves: Curves, *, signed: bool) -> None:
    """Name each line in the right margin, level with its end but clear of its neighbours."""
    low, high = axes.get_ylim()
    styled = zip(curves.items(), _COLOURS, strict=False)
    ends = sorted((c[-1][1], p.name, colour) for (p, c), colour in styled)
    height = -1.0
    for index, (value, name, colour) in enumerate(ends):
        ceiling = 1 - _LABEL_GAP * (len(ends) - index - 0.5)
        height = min(max((value - low) / (high - low), height + _LABEL_GAP), ceiling)
        line_end = (value - low) / (high - low)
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
            fontfamily=_fonts_for(name),
            parse_math=False,  # or a name with two dollar signs would be read as a formula
        )
    axes.set_ylim(low, high)


def _fonts_for(name: str) -> list[str]:
    """matplotlib's own font, then installed ones for the letters that it lacks."""
    from matplotlib import font_manager

    default = font_manager.findfont("DejaVu Sans")
    missing = set(map(ord, name)) - font_manager.get_font(default).get_charmap().keys()
    families = ["DejaVu Sans"]
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: "Sans" not in font.name):
        if missing and font.weight == 400 and not font.name.startswith("Last Resort"):
            try:
                found = missing & font_manager.get_font(font.fname).get_charmap().keys()
            except (OSError, RuntimeError):
                continue
            families += [font.name] if found else []
            missing -= found
    return families
