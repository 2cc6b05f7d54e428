"""How a file was read, as plain text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from zoneinfo import ZoneInfo

from bot.importing.sheets.reading import Reading
from bot.importing.sheets.table import BadRows
from bot.replies import text
from rating.match import Player, fold

ONE_SIDED = "Mend them, or check the score columns: the rest are one side's wins only."
_FIRST_MATCHES = 3
_OF_A_KIND = 3
_BAD_ROWS_SHOWN = 20
_LINES_SHOWN = 10
_NAMES_SHOWN = 30
_ORDER_NOTES = {"dmy": " (day first)", "mdy": " (month first)", "ymd": " (year first)", None: ""}


def describe(reading: Reading, zone: ZoneInfo, how: str) -> list[str]:
    """Say how a file was read. `how` says where the person can choose an encoding."""
    encoding = encoding_note(reading.guessed_encoding, reading.players, how)
    return [
        *_column_lines(reading, zone),
        *encoding,
        *notes(reading),
        *_match_lines(reading, zone),
    ]


def encoding_note(guessed: str, players: Iterable[Player], how: str) -> list[str]:
    """Show the accented names if the encoding was guessed, as only a person can check them."""
    accented = [player.name for player in players if not player.name.isascii()]
    if not (guessed and accented):
        return []
    return [
        f"The file is not Unicode, so check these names: {text.listing(accented, _NAMES_SHOWN)}.",
        f"If they look wrong, choose another encoding than {guessed} {how}. "
        "Polish and Czech are Central European (cp1250).",
    ]


def _column_lines(reading: Reading, zone: ZoneInfo) -> list[str]:
    layout = reading.layout
    labels = layout.labels
    order = _ORDER_NOTES[reading.dates.order]
    lines = [
        f"Read as {reading.form}" + (", newest first." if reading.newest_first else "."),
        f"  Side A: {labels(layout.side_a)}",
        f"  Side B: {labels(layout.side_b)}",
        f"  Score:  {labels(layout.all_scores)}",
        f"  Date:   {labels(layout.when)}{order}, in {zone.key} time",
    ]
    if winner := layout.verdict or layout.shares:
        lines.append(f"  Winner: {labels(winner)}")
    if layout.unused:
        lines.append(f"  Not used: {labels(layout.unused)}")
    return lines


def notes(reading: Reading) -> list[str]:
    """What the person may not expect of how the rows were read."""
    lines = []
    header = reading.layout.header
    if reading.layout.body and reading.layout.body[0].line < header.line:
        lines.append(f"Line {header.line} is taken for the headings, though rows stand above it.")
    games = Counter(found.line for found in reading.found)
    if series := sum(count > 1 for count in games.values()):
        lines.append(f"Each game is a match: there are several in {text.count(series, 'row')}.")
    if reading.naming.has_seeds:
        lines.append("A number in brackets beside a name is taken for a seed, and left out.")
    if carried := len(games.keys() & reading.dates.carried):
        lines.append(
            f"The date or time is carried down from above for {text.count(carried, 'row')}."
        )
    if reading.repeats:
        lines.append(
            f"Repeats another row to the second, so counts once: {_lines(reading.repeats)}."
        )
    if reading.remarks:
        lines.append(f"Skipped as titles or notes: {_lines(reading.remarks)}.")
    if alike := [" / ".join(names[:_OF_A_KIND]) for names in _lookalikes(reading.players)]:
        lines.append(f"These look alike, but count as different players: {text.listing(alike)}")
    return lines


def _lookalikes(players: Iterable[Player]) -> list[list[str]]:
    """Guests' names that differ only in accents, punctuation or markup."""
    groups: dict[str, list[str]] = {}
    for player in players:
        if player.is_guest:
            letters = unicodedata.normalize("NFKD", fold(player.name))
            bare = re.sub(r"<[^<>]*>|&\w+;|[\W_]", "", letters) or letters
            groups.setdefault(bare, []).append(player.name)
    return [names for names in groups.values() if len(names) > 1]


def _match_lines(reading: Reading, zone: ZoneInfo) -> list[str]:
    if not reading.found:
        return []
    lines = [f"Found {text.matches(len(reading.found))}. The first:"]
    for found in reading.found[:_FIRST_MATCHES]:
        played = found.match.played_at.astimezone(zone)
        lines.append(f"  {played:%Y-%m-%d %H:%M}  {text.plain(text.result(found.match))}")
    if len(reading.found) > _FIRST_MATCHES:  # where a wrong year or order of dates shows
        lines.append(f"The last is on {reading.found[-1].match.played_at.astimezone(zone).date()}.")
    return lines


def bad_rows(bad: BadRows) -> str:
    """The number of bad rows, and a few examples of each kind."""
    rows: list[str] = []
    seen = Counter[str]()
    for line, cause in bad:
        # Apart from what it quotes and counts, a cause ends the same way in every row.
        kind = " ".join(re.sub(r"(?s)“.*”|\d", "", cause).split()[-3:])
        seen[kind] += 1
        if seen[kind] <= _OF_A_KIND and len(rows) < _BAD_ROWS_SHOWN:
            rows.append(f"  line {line}: {' '.join(cause.split())}")
    if len(bad) > len(rows):
        rows.append(f"  and {len(bad) - len(rows):,} more")
    return "\n".join([f"{text.count(len(bad), 'bad row')}:", *rows])


def _lines(numbers: Sequence[int]) -> str:
    noun = "lines" if len(numbers) > 1 else "line"
    return f"{noun} {text.listing(list(map(str, numbers)), _LINES_SHOWN)}"
