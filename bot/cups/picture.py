"""A cup as a picture: its bracket, or its table."""

from functools import partial
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import File, Reply
from bot.cups.messages import round_name
from bot.replies import text
from bot.replies.pictures import fonts_for, png
from rating.cup_standing import Fixture, Standing
from rating.cups import Cup
from rating.service import cup_queries
from rating.store import cups

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LONGEST_NAME = 13
_ROW_INCHES, _COLUMN_INCHES, _TITLE_INCHES = 0.34, 3.0, 1.0
_INK, _FAINT, _WINNING = "#1D1C1D", "#868686", "#0072B2"


def picture(db: Database, context: Context, id_: int) -> Reply:
    cup = cups.with_id(db, context.ladder, id_)
    standing = cup_queries.standing(db, context.ladder, cup)
    if standing.table:
        rows, width, fill = len(standing.table), 6.4, _table
    else:
        rows, width, fill = (
            3 * len(standing.rounds[0]),
            _COLUMN_INCHES * len(standing.rounds) + 0.4,
            _bracket,
        )

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.set_axis_off()
        axes.set_ylim(rows, -1.4)
        style: dict[str, Any] = {
            "fontsize": 16,
            "fontweight": "bold",
            "fontfamily": fonts_for(cup.name),
        }
        axes.set_title(cup.name, loc="left", parse_math=False, **style)
        fill(axes, cup, standing)

    caption = f"{text.escape(cup.name)}: the {'table' if standing.table else 'bracket'}"
    size = max(width, 4.4), rows * _ROW_INCHES + _TITLE_INCHES
    return Reply(caption, [caption], file=File("cup.png", cup.name, partial(png, paint, size)))


def _bracket(axes: "Axes", cup: Cup, standing: Standing) -> None:
    axes.set_xlim(0, len(standing.rounds))
    for column, fixtures in enumerate(standing.rounds):
        _write(axes, column, -0.9, round_name(len(fixtures)), _FAINT)
        pitch = 3 * 2**column
        for index, fixture in enumerate(fixtures):
            middle = (index + 0.5) * pitch - 0.5
            _fixture(axes, cup, fixture, column, middle)
            xs, ys = [column, column + 0.94], [middle, middle]
            if fixtures[1:]:  # on to the game that its winner plays
                onward = middle + pitch / 2 * (-1 if index % 2 else 1)
                xs, ys = [*xs, column + 0.94, column + 1], [*ys, onward, onward]
            axes.plot(xs, ys, color="#C4C4C4", linewidth=1)


def _fixture(axes: "Axes", cup: Cup, fixture: Fixture, left: int, middle: float) -> None:
    for seed, y in ((fixture.a, middle - 0.45), (fixture.b, middle + 0.5)):
        if seed is None:
            _write(axes, left + 0.02, y, "bye" if fixture.is_bye else "", _FAINT)
            continue
        result, has_won = fixture.result, fixture.winner == seed
        colour = _INK if not result else _WINNING if has_won else _FAINT
        _write(axes, left + 0.02, y, _label(cup, seed), colour, bold=bool(result) and has_won)
        if result:
            goals = str(result.goals_of(seed)) if result.match else "w/o" * has_won
            _write(axes, left + 0.91, y, goals, colour, bold=has_won, align="right")


def _table(axes: "Axes", cup: Cup, standing: Standing) -> None:
    axes.set_xlim(0, 1)
    columns = 0.66, 0.73, 0.8, 0.98
    for x, heading in zip(columns, ("W", "D", "L", "Goals"), strict=True):
        _write(axes, x, -0.9, heading, _FAINT, align="right")
    for y, row in enumerate(standing.table):
        is_first = row.rank == 1 and bool(standing.results)
        colour = _WINNING if is_first else _INK
        axes.axhline(y - 0.5, color="#E3E3E3", linewidth=1)
        _write(axes, 0, y, f"{row.rank}. {_label(cup, row.seed)}", colour, bold=is_first)
        figures = row.won, row.drawn, row.lost, f"{row.scored}-{row.conceded}"
        for x, figure in zip(columns, figures, strict=True):
            _write(axes, x, y, str(figure), colour, bold=is_first, align="right")


def _label(cup: Cup, seed: int) -> str:
    side = cup.sides[seed]
    return " & ".join(
        text.shortened(player.name, 2 * _LONGEST_NAME // len(side)) for player in side
    )


def _write(
    axes: "Axes",
    x: float,
    y: float,
    words: str,
    colour: str,
    *,
    bold: bool = False,
    align: str = "left",
) -> None:
    axes.text(
        x,
        y,
        f"\u200e{words}",
        color=colour,
        fontsize=10,
        fontweight="bold" if bold else "normal",
        fontfamily=fonts_for(words),
        horizontalalignment=align,
        verticalalignment="center",
        parse_math=False,
        in_layout=False,
    )
