"""A column of dates. Whether the day or the month comes first is decided once, for all of it."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import Literal, NamedTuple

from bot.base.refusal import Refusal, Unclear
from rating.calendar import MONTHS

DateOrder = Literal["dmy", "mdy", "ymd"]

CLOCK = re.compile(
    r"(?:@\s*)?"
    r"(\d\d?)(?:[:.h](\d\d|\d(?=:))(?:[:.](\d\d?)(?:[.,](\d+))?)?|(?=\s*[ap]\.?m))\s*(?:([ap])\.?m\.?)?"
    r"\s*(z|utc|gmt|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?)?",
    re.IGNORECASE,
)
_CLOCK_AT_END = re.compile(
    rf"(?:(?<=\d)T|(?<=\d)(?=@)|[\s,]+(?:at\s+|kl\.?\s*)?)(?={CLOCK.pattern}$)", re.IGNORECASE
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.:Z+-]*")
_STAMP = re.compile(  # as in a file's name, which can't have colons
    r"((?:19|20)\d{6}|\d{1,4}[-./]\d\d?[-./]\d{1,4}(?!\d))[-T. ]*(\d\d|\d(?=\D))[-.:h]?(\d\d)m?"
    r"(?:[-.:]?(\d\d)s?(?:[-.,](\d{3}|\d{6}))?)?[- ]??([ap]m|z|utc|[+-]\d{4}|)",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(\d{1,4})\s*([-/. ])\s*(\d\d?)\s*[-/. ]\s*(\d{1,4})\.?")
_SIX_DIGITS = re.compile(r"(\d\d)(\d\d)(\d\d)")
_SHORT_WITH_NAME = re.compile(r"(\d\d)[-/. ][^\W\d]{3,}[-/. ]([0-2]\d|3[01])(?!\d)")
_YEARLESS = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?) ?[-/.] ?(\d\d?)\.?")
_ONE_NUMBER = re.compile(r"\D*\d\d?\D*")
_DAY_NUMBER_OR_UNIX_TIME = re.compile(r"\d{5}([.,]\d+)?|\d{9,10}(\.\d+)?|\d{12,13}")
_LEAP_YEAR = 2000
_DAY_OR_MONTH = "--dates dmy or --dates mdy"
_OTHER_MONTH_NAMES = (
    "januar janvier enero januari gennaio",
    "februar fevrier febrero februari febbraio",
    "marz marts mars marzo maart mrt",
    "avril abril aprile",
    "mai maj mayo mei maggio",
    "juni juin junio giugno",
    "juli juillet julio luglio",
    "aout agosto augustus augusti",
    "septembre septiembre settembre",
    "oktober octobre octubre ottobre",
    "novembre noviembre",
    "dezember decembre diciembre dicembre desember",
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 (a serial number has no zone)


class WrittenDate(NamedTuple):
    """A date as the sheet gives it. `clock` has a zone only if the sheet names one."""

    day: date
    clock: time | None
    has_seconds: bool = False

    @property
    def is_to_the_second(self) -> bool:
        """Whether the time has seconds. 00:00:00 does not count: it is often a bare date."""
        clock = self.clock
        return self.has_seconds and bool(clock and (clock.hour or clock.minute or clock.second))


def decide_order(cells: dict[int, str]) -> DateOrder | None:
    """Whether the day or the month comes first in a column, whose cells are given by line.

    None if no date depends on it. Refused if the column does not say.
    """
    examples: dict[DateOrder | None, str] = {}  # the first cell that needs each order, or fits both
    ends = []  # the first and last numbers of dates that may start or end with the year
    for line, cell in cells.items():
        day, _ = split_clock(with_any_year(cell) or cell)
        if _SIX_DIGITS.fullmatch(day):
            raise _where_is_the_year()
        if named := _SHORT_WITH_NAME.match(cell):
            ends.append((int(named[1]), int(named[2])))
        if day[:4].isdecimal() or not (found := _NUMERIC.search(day)):
            continue
        first, second, last = map(int, found.group(1, 3, 4))
        if len(found[1]) == len(found[4]) == 2 and second <= 12 and last <= 31:
            ends.append((first, last))
        if len(found[1]) < 4 and first != second and min(first, second) <= 12:
            order: DateOrder | None = "dmy" if first > 12 else "mdy" if second > 12 else None
            examples.setdefault(order, f"line {line} has {cell}")
    if ends:  # a log's years vary less than its days
        first_spread, last_spread = (max(end) - min(end) for end in zip(*ends, strict=True))
        if last_spread and last_spread >= first_spread:
            raise _where_is_the_year()
    return _only_order(examples)


def _where_is_the_year() -> Unclear:
    problem = "I can't tell whether these dates start or end with the year."
    return Unclear(problem, "Say which", f"--dates ymd, {_DAY_OR_MONTH}")


def _only_order(examples: dict[DateOrder | None, str]) -> DateOrder | None:
    if "dmy" in examples and "mdy" in examples:
        problem = f"The dates disagree: {examples['dmy']}, but {examples['mdy']}."
        raise Unclear(problem, "Mend them, or choose an order", _DAY_OR_MONTH)
    if list(examples) == [None]:
        problem = f"I can't tell whether the day or the month comes first ({examples[None]})."
        raise Unclear(problem, "Say which", _DAY_OR_MONTH)
    return next(filter(None, examples), None)


def read_date(cell: str, order: DateOrder | None) -> WrittenDate:
    try:
        if _ISO.fullmatch(cell):  # the usual case, quickly
            moment = datetime.fromisoformat(cell)
            return WrittenDate(moment.date(), moment.timetz(), has_seconds=True)
        day, clock = split_clock(cell)
        if _DAY_NUMBER_OR_UNIX_TIME.fullmatch(day):
            return _from_number(float(day.replace(",", ".")), clock)
        return WrittenDate(_day(day, order), *_clock(clock))
    except (ValueError, OverflowError):
        if with_any_year(cell):
            raise Refusal(
                f"“{cell[:40]}” has no year. Add it, or give the oldest row's year."
            ) from None
        raise Refusal(f"“{cell[:40]}” is not a date." if cell else "The date is missing.") from None


def is_a_date(cell: str) -> bool:
    for order in ("dmy", "mdy", "ymd"):
        try:
            read_date(cell, order)
        except Refusal:
            continue
        return True
    return False


def with_any_year(cell: str) -> str:
    """A date such as 14/7 or July 14, in a year that has every day. Empty for anything else."""
    if cell[:4].isdecimal():
        return ""
    day, clock = split_clock(cell)
    if found := _YEARLESS.fullmatch(day):
        return f"{found[1]}/{found[2]}/{_LEAP_YEAR} {clock}".strip()
    whole = f"{day} {_LEAP_YEAR} {clock}".strip()
    has_month = _ONE_NUMBER.fullmatch(day) and any(map(_month, re.findall(r"[^\W\d]{3,}", day)))
    return whole if has_month else ""


@lru_cache(maxsize=4096)
def split_clock(cell: str) -> tuple[str, str]:
    """Split a cell into its day and its time of day."""
    if _ISO.fullmatch(cell):
        return cell[:10], cell[11:]
    cell = " ".join(cell[:80].strip("'\"=").replace("_", "-").split())
    for found in _CLOCK_AT_END.finditer(cell):
        # In "Tue 09.06.26" the part after the space is the date itself.
        if re.search(r"\d", cell[: found.start()]):
            return cell[: found.start()], cell[found.end() :]
    if stamp := _STAMP.fullmatch(cell):
        day, *figures, fraction, suffix = stamp.groups()
        clock = ":".join(filter(None, figures))
        if fraction:
            clock += f".{fraction}"
        return day, clock + suffix
    return cell, ""


def _from_number(number: float, clock: str) -> WrittenDate:
    """Read a spreadsheet's day number, or seconds or milliseconds since 1970."""
    if number < 100_000:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        if number.is_integer():
            return WrittenDate(moment.date(), *_clock(clock))
        return WrittenDate(moment.date(), moment.time(), has_seconds=bool(moment.second))
    moment = datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    return WrittenDate(moment.date(), moment.timetz(), has_seconds=True)


@lru_cache(maxsize=4096)
def _day(text: str, order: DateOrder | None) -> date:
    if re.fullmatch(r"\d{8}", text):
        return date.fromisoformat(text)
    if digits := _SIX_DIGITS.fullmatch(text):
        text = "-".join(digits.groups())
    without_weekday = re.sub(r"^[^\W\d]+\.?,? ", "", text)
    found = _NUMERIC.fullmatch(without_weekday)
    if not found:
        return _day_with_month_name(text, order)
    first, second, last = found.group(1, 3, 4)
    if len(first) == 4 or order == "ymd":
        return date(_year(first), int(second), int(last))
    if order == "mdy":
        return date(_year(last), int(first), int(second))
    return date(_year(last), int(second), int(first))


def _day_with_month_name(text: str, order: DateOrder | None) -> date:
    # The last word that fits is the month: in "mar 9 juin", mar is the weekday.
    months = list(filter(None, map(_month, re.findall(r"[^\W\d]{3,}", text))))
    numbers = re.findall(r"\d+", text)
    if not months or len(numbers) != 2:
        raise ValueError
    first, last = numbers
    if len(first) == 4 or (order == "ymd" and len(last) < 4):
        return date(_year(first), months[-1], int(last))
    return date(_year(last), months[-1], int(first))


def _year(digits: str) -> int:
    return datetime.strptime(digits, "%Y" if len(digits) == 4 else "%y").year  # noqa: DTZ007


def _month(word: str) -> int | None:
    start = unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()
    fitting = [
        number
        for number, (english, others) in enumerate(zip(MONTHS, _OTHER_MONTH_NAMES, strict=True), 1)
        if any(name.startswith(start) for name in (english, *others.split()))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _clock(text: str) -> tuple[time | None, bool]:
    """The time of day, and whether its seconds are written."""
    if not (found := CLOCK.fullmatch(text)):
        return None, False
    hour, minute, second, fraction, half, zone = found.groups()
    hours = int(hour)
    if half:
        hours %= 12
        if half.lower() == "p":
            hours += 12
    micros = int((fraction or "").ljust(6, "0")[:6])
    return time(hours, int(minute or 0), int(second or 0), micros, _zone(zone)), second is not None


def _zone(text: str | None) -> timezone | None:
    if text is None:
        return None
    if not (offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", text)):
        return UTC
    distance = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
    return timezone(distance if offset[1] == "+" else -distance)
