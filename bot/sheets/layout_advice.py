"""What to tell someone whose table's columns could not be told apart."""

from collections.abc import Sequence

from bot.replies.text import shortened
from bot.sheets.layout import Layout, Source
from bot.sheets.table import Row, Table, column_letter

COLUMNS_SHOWN = 16


def advice(layout: Layout, table: Table) -> str:
    """What was found, and the flags that would say the rest."""
    if not table.rows:
        return "The file is empty."
    parts = {"sides": layout.side_a and layout.side_b, "scores": layout.scores, "date": layout.when}
    missing = " or the ".join(part for part, sources in parts.items() if not sources)
    fixed = "A fixed value may stand for a column: --score-a 10, --date 2026-06-09."
    if not layout.scores:
        fixed += " The rules can't rate a match without its score."
        if layout.verdict or layout.shares or layout.winners_first:
            fixed += " Two fixed scores are the winner's and the loser's: --score-a 10 --score-b 5."
    lines = [
        f"I can't tell which columns hold the {missing}. I read {table.form}:",
        *_column_lines(layout, table),
        "Name them, by heading or by letter:",
        f"  {_suggested_flags(layout)}",
        fixed,
    ]
    return "\n".join(lines)


def _column_lines(layout: Layout, table: Table) -> list[str]:
    """A line for each column: its letter, its heading and an example."""
    rows = layout.body or table.rows
    example = max(rows[:5], key=lambda row: len(row.cells))
    header = layout.header or Row(0, [])
    lines = [
        f"  {column_letter(at):>2}  {brief(header.cell(at)):<30}  {brief(example.cell(at))}"
        for at in range(max(len(example.cells), len(header.cells)))
        if header.cell(at) or example.cell(at)
    ]
    hidden = len(lines) - COLUMNS_SHOWN
    if hidden > 1:
        lines = [*lines[:COLUMNS_SHOWN], f"  and {hidden:,} more columns"]
    return [line.rstrip() for line in lines]


def _suggested_flags(layout: Layout) -> str:
    def flag(name: str, sources: Sequence[Source], placeholder: str) -> str:
        return f"--{name} {layout.as_typed(sources) if sources else placeholder}"

    flags = [
        flag("side-a", layout.side_a, "COLUMN,COLUMN"),
        flag("side-b", layout.side_b, "COLUMN,COLUMN"),
        flag("score-a", layout.scores_of(0), "COLUMN"),
    ]
    if len(layout.scores) != 1:
        flags.append(flag("score-b", layout.scores_of(1), "COLUMN"))
    flags.append(flag("date", layout.when, "COLUMN"))
    return " ".join(flags)


def brief(cell: str) -> str:
    return shortened(" ".join(cell.split()), 30)
