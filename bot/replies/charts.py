"""Line charts that can be read on a phone. matplotlib is imported only when one is drawn."""

import io
import threading
import warnings
from collections.abc import Mapping, Sequence
from datetime import datetime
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

# Okabe and Ito's colour-blind safe palette. Each line also ends in its own marker and name.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000"
_MARKERS = "osD^vP"
MOST_LINES = len(_COLOURS)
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
    from matplotlib import dates
    from matplotlib.figure import Figure

    with _drawing, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it: a box
        figure = Figure(figsize=(6.4, 4.8), dpi=170, layout="constrained")
        axes = figure.subplots()
        axes.set_title(title, loc="left", fontsize=17, fontweight="bold", pad=12)
        axes.set_ylabel("Points won this month" if signed else "Rating", fontsize=12)
        axes.tick_params(labelsize=12, length=0)
        axes.grid(axis="y", color="#E3E3E3")
        axes.spines[["top", "right", "left"]].set_visible(False)
        for curve, colour, marker in zip(curves.values(), _COLOURS, _MARKERS, strict=False):
            days = dates.date2num([moment for moment, _ in curve])  # type: ignore[no-untyped-call]
            axes.plot(
                days,
                [value for _, value in curve],
                color=colour,
                linewidth=2 if len(curve) < 300 else 1,
                drawstyle="steps-post",  # a rating holds until the next match
                marker=marker,
                markevery=[-1],
            )
        first, last = axes.dataLim.intervalx
        margin = max((last - first) * 0.03, 0.5 / 24)
        axes.set_xlim(first - margin, last + margin)
        locator = dates.AutoDateLocator(zone, minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))  # type: ignore[no-untyped-call]
        _label_lines(axes, curves, signed=signed)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()


def _label_lines(axes: "Axes", curves: Curves, *, signed: bool) -> None:
    """Name each line in the right margin, level with its end but clear of its neighbours."""
    low, high = axes.get_ylim()
    styled = zip(curves.items(), _COLOURS, _MARKERS, strict=False)
    ends = sorted((c[-1][1], p.name, colour, marker) for (p, c), colour, marker in styled)
    height = -1.0
    for index, (value, name, colour, marker) in enumerate(ends):
        ceiling = 1 - _LABEL_GAP * (len(ends) - index - 0.5)
        height = min(max((value - low) / (high - low), height + _LABEL_GAP), ceiling)
        axes.plot(1.03, height, marker, color=colour, transform=axes.transAxes, clip_on=False)
        figure = text.points(value) if signed else text.rating(value)
        axes.annotate(
            f"\u200e{figure} {text.shortened(name, _LONGEST_LABEL)}",
            (1.06, height),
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
