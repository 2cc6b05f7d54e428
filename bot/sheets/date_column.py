"""What a row's date owes to the rows around it: a day or time left blank, or a year left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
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
    carried: set[int]  # lines that take their day or their time from above
    untimed: set[int]  # those of them that have no time of their own


def read_date_column(layout: Layout, hints: Hints) -> DateColumn:
    """Each row's date as text, with its year, and the order of day and month in the column."""
    texts, carried, untimed = _carried_down(layout)
    with_any_year = {line: dates.with_any_year(text) for line, text in texts.items()}
    yearless = {line: stand_in for line, stand_in in with_any_year.items() if stand_in}
    if hints.year is None and yearless:
        dated = {line: text for line, text in texts.items() if line not in yearless}
        if not any(map(dates.is_a_date, dated.values())):
            line = min(yearless)
            raise Refusal(
                f"The dates have no year (line {line} has {texts[line]}). "
                "Give the oldest row's with --year."
            )
        # The few without a year become bad rows, and have no say in the order.
        return DateColumn(texts, hints.dates or dates.decide_order(dated.items()), carried, untimed)
    order = hints.dates or dates.decide_order(texts.items())
    if hints.year:
        texts |= _with_years(yearless, order, hints.year)
    return DateColumn(texts, order, carried, untimed)


def _carried_down(layout: Layout) -> tuple[dict[int, str], set[int], set[int]]:
    """A day holds until the next is written, and a time until the next time or another day."""
    pick = picker(layout.when)
    if layout.label(layout.when[0]) == export.EXACT_TIME:
        return {row.line: next(filter(None, pick(row)), "") for row in layout.body}, set(), set()
    texts = {}
    carried = set()
    untimed = set()
    day = clock = ""
    is_a_day = cache(lambda text: dates.is_a_date(dates.with_any_year(text) or text))
    for row in layout.body:
        cells = pick(row)
        texts[row.line] = " ".join(cells).strip()
        own_day, own_clock = _day_and_clock(*cells)
        if own_day not in ("", day):
            day, clock = own_day, ""
        if dates.CLOCK.fullmatch(own_clock):
            clock = own_clock
        needs_nothing = own_day and (own_clock or not clock)
        if needs_nothing or not is_a_day(day) or is_remark(row, layout):
            continue
        texts[row.line] = f"{day} {own_clock or clock}".strip()
        carried.add(row.line)
        if not own_clock:
            untimed.add(row.line)
    return texts, carried, untimed


def _day_and_clock(cell: str, time_cell: str = "") -> tuple[str, str]:
    is_only_a_time = dates.CLOCK.fullmatch(cell) and "." not in cell  # 14.07 may be a day
    day, clock = ("", cell) if is_only_a_time else dates.split_clock(cell)
    return day, time_cell or clock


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
    texts = {}
    previous = None
    for line, day, clock in rows:
        step = (day - (previous or day)).days
        if step < -_LATE_ENTRY:
            year += 1
        elif step > _YEAR - _LATE_ENTRY:  # a late entry from before New Year
            year -= 1
        texts[line] = f"{year}-{day:%m-%d} {clock}".strip()
        previous = day
    return texts


def _runs_backwards(days: Sequence[date]) -> bool:
    steps_back = [(a - b).days % _YEAR for a, b in pairwise(days) if a != b]
    return sum(step <= _USUAL_GAP for step in steps_back) * 2 > len(steps_back)
