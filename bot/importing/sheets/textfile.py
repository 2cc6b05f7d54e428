"""Reading CSV, TSV and text tables, and refusing text that is not a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot.base.encoding import decode
from bot.base.refusal import Refusal, Unclear
from bot.importing.sheets.dates import is_a_date
from bot.importing.sheets.table import (
    RATING,
    ROOM_FOR_TITLES,
    SAMPLE_ROWS,
    Row,
    Table,
    check_length,
)

_SEPARATORS = {
    "\t": "tabs",
    "|": "bars",
    "│": "bars",
    "║": "bars",
    ";": "semicolons",
    ",": "commas",
}
_FEWEST_COLUMNS = 3
_RULER = re.compile(r"[\s\-=+|:_~*`,;\"\u2500-\u257f]*")
_GAP = re.compile(r" {2,}|\t+")
_OPENINGS = {
    "JSON": r'\s*(?:\[\s*)*\{\s*["}]|\s*\[\s*(?:[\["]|\]\s*$)',
    "a database": r"SQLite format 3\0|\0\x01\0\0Standard (?:Jet|ACE) DB|PGDMP",
    "a database dump": r"(?:\s|--.*\n|/\*.*\n)*(?:PRAGMA|BEGIN;|BEGIN TRANSACTION|CREATE TABLE"
    r"|DROP TABLE|INSERT INTO)",
    "a web page or XML": r"(?i)\s*<(?:\?xml|!doctype|html|table)",
    "a PDF": r"%PDF-",
}
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp][Mm])?"
_CHAT_LINE = re.compile(
    rf"^\[[^\]]*{_CLOCK}\]"  # [12:30] Ann: …
    rf"|{_CLOCK}\]?\s+(?:- )?[^\W\d][^:\d]*: "  # 12:30 - Ann: …
    rf"|^[^\W\d]\D*\s\[?{_CLOCK}\]?$"  # Ann 12:30 PM, above her message
    r"|(?:^|\s)/(?:match|foos)\b|@\w.*\s(?:vs?\.?|beat|mod|slog)\s|^[^\W\d][^:\d]*: \D.*\d-\d"
)
_VERSUS = re.compile(
    r"(?i)\S\s+(?:vs?\.?|versus|beats?|def\.?|defeated|lost to|mod|slog|gegen)\s+\S"
)
_A_SCORE = re.compile(r"(?<![\d:/-])\d\d? ?[-–:] ?\d\d?(?![\d:/-])")
_NAMES_AND_SCORE = re.compile(r"[^\W\d]{2}.*\s[-–]\s.*[^\W\d]{2}:?\s+\d\d? ?[-–:] ?\d\d?$")
_NAME_AND_RATING = re.compile(rf"(?:\d+[.)]? +)?(\D{{1,80}}?)[\s:=–-]+({RATING.pattern})")


def read_text(data: bytes, encoding: str | None, most_rows: int) -> Table:
    _check_opening(data[:32].decode("latin-1"))  # a database is in no encoding
    try:
        text, read_as = decode(data, encoding)
    except (LookupError, UnicodeError):
        problem = f"not {encoding} text" if encoding else "neither text nor a workbook"
        remedy = "If it is text, name its encoding"
        raise Unclear(f"The file is {problem}.", remedy, "--encoding NAME") from None
    _check_opening(text)
    text = text.rstrip("\x1a\0")  # old DOS programs end a file so
    if "\0" in text:
        raise Refusal("The file is neither text nor a workbook.")
    text = re.sub(r"\r+\n|\r", "\n", text)

    filled = (line.rstrip("\n") for line in io.StringIO(text) if not _RULER.fullmatch(line))
    sample = list(islice(filled, SAMPLE_ROWS))
    uncommented = [line for line in sample if not line.startswith(("#", "//"))] or sample
    between_two = _separator_of_two_columns(uncommented)
    separator = between_two or _likeliest_separator(uncommented)
    if separator == "|":  # Markdown, where the winners are often in bold
        text = re.sub(r"\*\*([^*|\n]+)\*\*", r"\1", text)
    is_delimited = between_two or _is_delimited(uncommented, separator)
    if is_delimited:
        rows = _delimited(text, separator)
        form = f"separated by {_SEPARATORS[separator]}"
    else:
        rows = _aligned(text, sample)
        form = "in columns lined up with spaces"
    kept = []
    for row in rows:
        if not all(map(_RULER.fullmatch, row.cells)):
            kept.append(row)
            check_length(len(kept), most_rows)
    has_columns = is_delimited or any(len(_by_gaps(line)) >= _FEWEST_COLUMNS for line in sample)
    guessed = read_as if not encoding and read_as.startswith("Windows") else ""
    return Table("", f"{read_as} text, {form}", kept, not has_columns, guessed)


def _separator_of_two_columns(lines: list[str]) -> str | None:
    """The separator of a table of names and ratings, which alone has just two columns."""
    for separator in _SEPARATORS:
        pairs = [row for row in _split(lines, separator) if len(row) == 2]
        if sum(any(map(RATING.fullmatch, map(str.strip, row))) for row in pairs) * 3 > len(lines):
            return separator
    return None


def _likeliest_separator(lines: list[str]) -> str:
    # Titles and cells have commas of their own, but hardly tabs.
    tabbed = sum(sum(map(bool, row)) >= _FEWEST_COLUMNS for row in _split(lines, "\t"))
    if tabbed * 2 >= len(lines):
        return "\t"
    return max(_SEPARATORS, key=lambda separator: _fit(_split(lines, separator)))


def _is_delimited(lines: list[str], separator: str) -> bool:
    """Whether the separator makes a table of the lines, and as good a one as wide gaps do."""
    by_separator = _fit(_split(lines, separator))
    by_gaps = _fit([_by_gaps(line) for line in lines])
    return by_separator > (0, 0) and by_separator >= by_gaps


def _split(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _by_gaps(line: str) -> list[str]:
    return _GAP.split(line.strip())


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows make a table when split this way, and how many of them agree on its width."""
    widths = Counter(len(row) for row in rows if len(row) >= _FEWEST_COLUMNS)
    return widths.total(), max(widths.values(), default=0)


def _delimited(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quote that is never closed would swallow every row after it, without a trace.
            if reader.line_num > line and any(
                _is_a_row(part.split(separator), len(cells))
                for cell in cells
                for part in cell.split("\n")[1:]
            ):
                raise csv.Error
            if any(cells):
                yield Row(line, list(map(str.strip, cells)))
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"Line {line} has a quote that is never closed, or a huge cell.") from None


def _is_a_row(cells: list[str], width: int) -> bool:
    """Whether cells are a row, not a line of a note. A row may lack its empty last cells."""
    return len(cells) > _FEWEST_COLUMNS and (len(cells) >= width or any(map(is_a_date, cells)))


def _aligned(text: str, sample: list[str]) -> Iterator[Row]:
    """Cells are told apart by wide gaps or, where some are empty, by their place on the line."""
    body = [line.expandtabs() for line in sample if len(_by_gaps(line)) >= _FEWEST_COLUMNS]
    if not body:
        for number, line in enumerate(io.StringIO(text), 1):
            rated = _NAME_AND_RATING.fullmatch(line.strip())
            yield Row(number, [rated[1], rated[2]] if rated else line.split())
        return
    longest = max(map(len, body))
    ink = "".join(
        "x" if any(line[at : at + 1].strip() for line in body) else " " for at in range(longest)
    )
    starts = [0, *(gap.end() for gap in re.finditer(r"(?<=x) {2,}(?=x)", ink))]
    width = max(len(_by_gaps(line)) for line in body)
    for number, line in enumerate(io.StringIO(text), 1):
        cells = _by_gaps(line)
        if 1 < len(cells) < width == len(starts):
            spans = zip(starts, [*starts[1:], None], strict=True)
            cells = [line.expandtabs()[start:end].strip() for start, end in spans]
        elif 1 < len(cells) < width:
            raise Refusal(
                f"Line {number} has empty cells, and the columns don't line up well enough to tell "
                "which. Save the table as CSV."
            )
        yield Row(number, cells)


def _check_opening(start: str) -> None:
    for kind, opening in _OPENINGS.items():
        if re.match(opening, start[:4096]):
            raise _refusal(kind)


def check_is_a_table(table: Table) -> None:
    """Refuse pasted chat and typed lines.

    A table's rows can look like those too, so call this only if no columns were found.
    """
    rows = table.rows[:ROOM_FOR_TITLES]
    lines = [" ".join(row.cells)[:200] for row in rows]
    if sum(bool(_CHAT_LINE.search(line)) for line in lines) * 4 > len(lines):
        raise _refusal("pasted chat")
    if sum(_is_typed(row, table) for row in rows) * 2 > len(rows):
        raise _refusal("typed lines")


def _is_typed(row: Row, table: Table) -> bool:
    """Whether a row has a score, and both sides in one cell."""
    line = " ".join(row.cells)[:200]
    cells = [line] if table.is_split_at_spaces else [cell[:200] for cell in row.cells]
    has_both_sides = any(_VERSUS.search(cell) or _NAMES_AND_SCORE.search(cell) for cell in cells)
    return has_both_sides and bool(_A_SCORE.search(line))


def _refusal(kind: str) -> Refusal:
    return Refusal(
        f"This looks like {kind}, and I read only tables. "
        "Save the matches as CSV or a workbook: one a row, "
        "with a column each for the date, the two sides and the score."
    )
