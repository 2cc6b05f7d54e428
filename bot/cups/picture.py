"""A cup as a poster that can be read on a phone: its champions, over its bracket or table."""

from functools import partial
from typing import TYPE_CHECKING

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import File, Reply
from bot.cups import overview, queries
from bot.cups import store as cups
from bot.cups.overview import Round, StandingRow
from bot.replies import text
from bot.replies.pictures import fonts_for, png

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH = 4.8  # inches. At a phone's width, a point is then about a pixel
_ROW = 0.3
_MOST_LINES = 16
_FELT = "#0F3D2A"
_GOLD = "#F5C451"
_WHITE = "#FFFFFF"
_FAINT = "#A9C7B6"


def picture(db: Database, context: Context, id_: int) -> Reply:
    cup = cups.with_id(db, context.ladder, id_)
    standing = queries.standing(db, context.ladder, cup)
    champions = [text.with_middle_cut(p.name) for seed in cup.winners for p in cup.sides[seed]]
    how = overview.how_it_was_won(standing) if champions else ""
    rounds = (
        [Round("", overview.table(cup, standing))]
        if standing.table
        else _latest_first(overview.bracket(cup, standing))
    )
    top = 2 + (4.4 + 1.2 * len(champions) if champions else 0)
    rows = top + sum(len(lines) + _title_rows(title) for title, lines in rounds)
    write_line = _table_line if standing.table else _game_line

    def paint(figure: "Figure") -> None:
        figure.set(facecolor=_FELT, layout_engine="none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(rows, -0.2))
        axes.set_axis_off()
        _write(axes, 0.5, 0.9, cup.name, _WHITE, 18, room=0.9)
        if champions:
            _trophy(axes, 2)
            for n, champion in enumerate(champions):
                _write(axes, 0.5, 5.4 + 1.2 * n, champion, _GOLD, 20, room=0.9)
            _write(axes, 0.5, top - 1.1, f"won {how}", _FAINT)
        y = top
        for title, lines in rounds:
            _write(axes, 0.5, y + 0.3, title.upper(), _FAINT, 9)
            y += _title_rows(title)
            for line in lines:
                write_line(axes, line, y)
                y += 1

    caption = f"{text.escape(cup.name)}: the {'table' if standing.table else 'bracket'}"
    file = File("cup.png", cup.name, partial(png, paint, (_WIDTH, rows * _ROW)))
    return Reply(caption, [caption], file=file)


def _title_rows(title: str) -> float:
    return 1.3 if title else 0


def _latest_first(rounds: list[Round]) -> list[Round]:
    """The rounds that fit, the latest first. A round with a game that is due is always shown."""
    if _is_too_long(rounds):
        rounds = [one for one in rounds if any(line.is_won or line.is_due for line in one.lines)]
    while len(rounds) > 1 and _is_too_long(rounds):
        if any(line.is_due for line in rounds[0].lines):
            break
        rounds = rounds[1:]
    return rounds[::-1]


def _is_too_long(rounds: list[Round]) -> bool:
    return sum(len(one.lines) for one in rounds) > _MOST_LINES


def _game_line(axes: "Axes", line: StandingRow, y: float) -> None:
    _write(axes, 0.42, y, line.first, _WHITE, align="right", room=0.4, bold=line.is_won)
    _write(axes, 0.5, y, line.figure, _GOLD if line.is_won else _FAINT, bold=line.is_won)
    _write(axes, 0.58, y, line.second, _FAINT if line.is_won else _WHITE, align="left", room=0.4)


def _table_line(axes: "Axes", line: StandingRow, y: float) -> None:
    colour = _GOLD if line.is_won else _WHITE
    _write(axes, 0.12, y, line.figure, _FAINT, align="right")
    _write(axes, 0.15, y, line.first, colour, align="left", room=0.52, bold=line.is_won)
    _write(axes, 0.94, y, line.second, colour, align="right")


def _trophy(axes: "Axes", top: float) -> None:
    """Draw a trophy, since the fonts that come with matplotlib have none."""
    bowl_to_foot = (0.06, 0), (0.055, 0.8), (0.035, 1.3), (0.01, 1.55), (0.01, 2), (0.04, 2.3)
    handle = (0.055, 0.2), (0.09, 0.2), (0.08, 0.8), (0.045, 1.1)
    for side in (-1, 1):
        xs, ys = zip(*((0.5 + side * x, top + y) for x, y in handle), strict=True)
        axes.plot(xs, ys, color=_GOLD, linewidth=2.5)
        xs, ys = zip(*((0.5 + side * x, top + y) for x, y in bowl_to_foot), strict=True)
        axes.fill_betweenx(ys, 0.5, xs, color=_GOLD)


def _write(
    axes: "Axes",
    x: float,
    y: float,
    words: str,
    colour: str,
    size: float = 12,
    *,
    align: str = "center",
    room: float = 1,
    bold: bool = False,
) -> None:
    """Write words, in smaller letters if they would take more than `room` of the width."""
    written = axes.text(x, y, f"\u200e{words}", color=colour, size=size, ha=align, va="center")
    weight = "bold" if bold or size > 12 else "normal"
    written.set(fontweight=weight, fontfamily=fonts_for(words), parse_math=False)
    share = written.get_window_extent().width / axes.bbox.width
    written.set_fontsize(size * min(1, room / share) if share else size)
