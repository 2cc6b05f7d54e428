"""The log as a CSV file that Excel opens correctly and the importer reads back."""

import codecs
import csv
import io
from collections.abc import Iterable
from zoneinfo import ZoneInfo

from rating.entry import Entry
from rating.match import Player, Side

SEATS = "side_a_1", "side_a_2", "side_b_1", "side_b_2"
EXACT_TIME = "played_utc"
COLUMNS = (
    "match",
    "date",
    *SEATS,
    "score_a",
    "score_b",
    *(f"{seat}_id" for seat in SEATS),
    *(f"{seat}_change" for seat in SEATS),
    EXACT_TIME,
)


def guarded(name: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date."""
    return name if name[:1].isalpha() else f"'{name}"


def unguarded(cell: str) -> str:
    return cell.removeprefix("'")


def as_csv(entries: Iterable[Entry], zone: ZoneInfo) -> bytes:
    content = io.BytesIO()
    content.write(codecs.BOM_UTF8)  # or Excel reads it in the machine's code page
    with io.TextIOWrapper(content, "utf-8", newline="", write_through=True) as text:
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        writer.writerows(_row(entry, zone) for entry in entries)
        return content.getvalue()


def _two_seats(side: Side) -> list[Player | None]:
    return [*side] if len(side) == 2 else [*side, None]


def _row(entry: Entry, zone: ZoneInfo) -> list[object]:
    match = entry.match
    seats = [*_two_seats(match.side_a), *_two_seats(match.side_b)]
    return [
        entry.number,
        f"{match.played_at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
        *(guarded(player.name) if player else "" for player in seats),
        match.goals_a,
        match.goals_b,
        *(player.key if player and not player.is_guest else "" for player in seats),
        *(f"{round(entry.change_for(player), 6) + 0:.6f}" if player else "" for player in seats),
        f"{match.played_at:%Y-%m-%dT%H:%M:%S.%fZ}",
    ]
