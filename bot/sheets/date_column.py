"""What a row's date owes to the rows around it: a date left blank, or a year left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from bot.base.refusal import Refusal
from bot.sheets import dates, export
from bot.sheets.dates import Order
from bot.sheets.layout import Hints, Layout
from bot.sheets.rows import is_remark, picker

_YEAR = 366
_LATE_ENTRY = 31  # days that a row may be out of order without starting a new year
_USUAL_GAP = 90  # days between one row and the next


@dataclass(frozen=True)
class DateColumn:
    texts: dict[int, str]  # by line
    order: Order | None
    carried: set[int]  # lines that take their day from above


def read_date_column(layout: Layout, hints: Hints) -> DateColumn:
    texts, carried = _carried_down(layout)
    yearless = {line: whole for line, text in texts.items() if (whole := dates.with_any_year(text))}
    if hints.year is None and yearless:
        dated = {line: text for line, text in texts.items() if line not in yearless}
        if not any(map(dates.is_a_date, dated.values())):
            line = min(yearless)
            raise Refusal(
                f"The dates have no year (line {line} has {texts[line]}). "
                "Give the oldest row's with --year."
            )
        return DateColumn(texts, hints.dates or dates.decide_order(dated.items()), carried)
    order = hints.dates or dates.decide_order(texts.items())
    if hints.year:
        texts |= _with_years(yearless, order, hints.year)
    return DateColumn(texts, order, carried)


def _carried_down(layout: Layout) -> tuple[dict[int, str], set[int]]:
    pick = picker(layout.when)
    if layout.label(layout.when[0]) == export.EXACT_TIME:
        return {row.line: next(filter(None, pick(row)), "") for row in layout.body}, set()
    texts, carried, above = {}, set(), ""
    for row in layout.body:
        cells = pick(row)
        if cells[0]:
            above = cells[0]
        elif dates.is_a_whole_day(above) and not is_remark(row, layout):
            cells = dates.split_clock(above)[0] if any(cells) else above, *cells[1:]
            carried.add(row.line)
        texts[row.line] = " ".join(cells).strip()
    return texts, carried


def _with_years(yearless: dict[int, str], order: Order | None, year: int) -> dict[int, str]:
    """`year` is the oldest row's, and the next begins where the dates start again."""
    order = "mdy" if order == "ymd" else order
    rows = []
    for line, text in yearless.items():
        try:
            rows.append((line, dates.read_date(text, order).day, dates.split_clock(text)[1]))
        except Refusal:
            continue  # it is listed with the other bad rows
    if _runs_backwards([day for _, day, _ in rows]):
        rows.reverse()
    texts, previous = {}, None
    for line, day, clock in rows:
        step = (day - (previous or day)).days
        year += (step < -_LATE_ENTRY) - (step > _YEAR - _LATE_ENTRY)
        texts[line], previous = f"{year}-{day:%m-%d} {clock}".strip(), day
    return texts


def _runs_backwards(days: Sequence[date]) -> bool:
    steps_back = [(a - b).days % _YEAR for a, b in pairwise(days) if a != b]
    return sum(step <= _USUAL_GAP for step in steps_back) * 2 > len(steps_back)
