"""`import`: show how the file was read and what it would do, ask, then do all of it or nothing."""

import gc
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click
from tqdm import tqdm

from bot.app import announce
from bot.app.installation import Installation
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import installation_to_change, ladder_option, scratch_installation, yes_option
from bot.replies import text
from bot.sheets import importing
from bot.sheets.layout import Hints
from bot.sheets.reading import Reading, read_file
from rating.calendar import FIRST_YEAR
from rating.ladder import Ladder
from rating.service import match_log, queries
from rating.store import files

_FIRST_MATCHES = 3
_TOP = 5
_OF_A_KIND = 3
_BAD_ROWS_SHOWN = 20
_LINES_SHOWN = 10
_ORDER_NOTES = {"dmy": " (day first)", "mdy": " (month first)", "ymd": " (year first)", None: ""}
_LONG_IMPORT = 10_000


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--side-a", metavar="COLUMNS", help="One or two columns, by heading or letter.")
@click.option("--side-b", metavar="COLUMNS", help="The other side's.")
@click.option(
    "--score-a", metavar="COLUMN", help="Side A's goals, a fixed number, or a 10-7 column."
)
@click.option("--score-b", metavar="COLUMN", help="Side B's goals, or a fixed number.")
@click.option(
    "--date", metavar="COLUMN", help="The date column, DATE,TIME columns, or a fixed date."
)
@click.option(
    "--dates", type=click.Choice(["dmy", "mdy", "ymd"], False), help="How to read 03/04/2026."
)
@click.option(
    "--year",
    type=click.IntRange(FIRST_YEAR, 9999),
    metavar="YEAR",
    help="The oldest row's, for dates such as 14/7.",
)
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option("--encoding", metavar="NAME", help="Such as cp1250, if accents come out wrong.")
@click.option("--skip-bad", is_flag=True, help="Import the good rows, even if some are bad.")
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@ladder_option
def import_(
    file: Path, skip_bad: bool, yes: bool, dry_run: bool, ladder_name: str | None, **flags: Any
) -> None:
    """Import matches from a CSV file, a text table or a workbook."""
    given = settings.load()
    now = datetime.now(UTC)
    gc.disable()  # it would scan the growing list of rows again and again, and free nothing
    try:
        # The trial runs on a copy, so that the bot can go on recording while the question waits.
        with scratch_installation(given) as trial:
            ladder = trial.ladder(ladder_name)
            database = "the database" if files.exists(given.database) else "a new database at"
            click.echo(f"Into the ladder {ladder.name}, in {database} {given.database.absolute()}")
            reading = read_file(file, Hints(**flags), ladder.zone, now)
            _describe(reading, ladder.zone)
            if reading.bad:
                _list_bad_rows(reading.bad, reading, skip_bad)
            if not reading.found:
                raise Refusal("The file has no matches that I can read.")
            needs_trial = dry_run or not yes
            new = _apply(trial, ladder, reading, now, skip_bad) if needs_trial else None
        if dry_run or new == 0:
            click.echo("Nothing was imported.")
            return
        if not yes and not click.confirm(f"Import {text.matches(new or 0)}?"):
            raise Refusal("You said no.")
        with installation_to_change(given) as installation:
            ladder = installation.ladder(ladder_name)
            added = _apply(installation, ladder, reading, now, skip_bad, quiet=needs_trial)
    except click.Abort:
        raise Refusal("\nNothing was imported. --yes imports without asking.") from None
    except Refusal as refusal:
        raise Refusal(f"{refusal.cause}\nNothing was imported.") from refusal
    finally:
        gc.freeze()  # or the first collection would scan them all
        gc.enable()
    next_step = f"In Slack, `{given.command} link` joins guests to accounts."
    click.echo(f"Imported {text.matches(added)}. {next_step}" if added else "Nothing was imported.")


def _describe(reading: Reading, zone: ZoneInfo) -> None:
    lines = [*_column_lines(reading, zone), *_notes(reading), *_match_lines(reading, zone)]
    click.echo("\n".join(lines))


def _column_lines(reading: Reading, zone: ZoneInfo) -> list[str]:
    layout = reading.layout
    order = _ORDER_NOTES[reading.dates.order]

    def labels(sources: Sequence[int | str]) -> str:
        return text.listing([text.shortened(layout.label(source), 40) for source in sources])

    lines = [
        f"Read as {reading.form}" + (", newest first." if reading.newest_first else "."),
        f"  Side A: {labels(layout.side_a)}",
        f"  Side B: {labels(layout.side_b)}",
        f"  Score:  {labels(layout.scores)}",
        f"  Date:   {labels(layout.when)}{order}, in {zone.key} time",
    ]
    if winner := layout.verdict or layout.shares:
        lines.append(f"  Winner: {labels(winner)}")
    if layout.unused:
        lines.append(f"  Not used: {labels(layout.unused)}")
    return lines


def _notes(reading: Reading) -> list[str]:
    """What the person may not expect of how the rows were read."""
    lines = []
    if carried := sum(found.line in reading.dates.carried for found in reading.found):
        lines.append(
            f"The date or time is carried down from above for {text.count(carried, 'row')}."
        )
    if reading.twins:
        lines.append(f"Repeats another row to the second, so counts once: {_lines(reading.twins)}.")
    if reading.remarks:
        lines.append(f"Skipped as titles or notes: {_lines(reading.remarks)}.")
    if alike := [" / ".join(names[:_OF_A_KIND]) for names in reading.lookalikes()]:
        lines.append(f"These look alike, but count as different players: {text.listing(alike)}")
    return lines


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


def _list_bad_rows(bad: Sequence[tuple[int, str]], reading: Reading, skip_bad: bool) -> None:
    """List a few bad rows of each kind: as a refusal, unless they are to be skipped."""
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
    listed = "\n".join([f"{text.count(len(bad), 'bad row')}:", *rows])
    if skip_bad:
        click.echo(f"Skipping {listed}")
    elif not reading.found:
        raise Refusal(f"{listed}\nMend them, or check the columns above.")
    elif reading.is_one_sided:
        raise Refusal(
            f"{listed}\nMend them, or check the score columns: the rest are one side's wins only."
        )
    else:
        raise Refusal(f"{listed}\nMend them, or take the rest with --skip-bad.")


def _apply(
    installation: Installation,
    ladder: Ladder,
    reading: Reading,
    now: datetime,
    skip_bad: bool,
    *,
    quiet: bool = False,
) -> int:
    """Add what is new, show the top of the board that results, and return how many were added."""
    with installation.store.writing() as db:
        plan = importing.plan(db, ladder, reading.found, is_undated=reading.layout.is_undated)
        if plan.bad and not (quiet and skip_bad):
            _list_bad_rows(plan.bad, reading, skip_bad)
        is_short = len(plan.new) < _LONG_IMPORT
        with tqdm(desc="Rating", total=len(plan.new), unit=" matches", disable=is_short) as bar:
            matches = [row.match for row in plan.new]
            fingerprints = [row.fingerprint for row in plan.new]
            match_log.add_imported(db, ladder, matches, fingerprints, now, bar.update)
        context = installation.context(db, ladder, now)
        announce.queue(db, context, [])
        records = [place.record for place in queries.board(db, ladder, now)]
    if not quiet:
        click.echo(f"{len(plan.new):,} new, {plan.known:,} already on the ladder.")
        # Old history leaves everyone idle, and the penalties would hide what was imported.
        click.echo("The top of the board with them, before idle penalties:")
        for record in sorted(records, key=lambda record: -record.rating)[:_TOP]:
            played = text.matches(record.matches)
            click.echo(f"  {text.rating(record.rating):>5}  {record.player.name} ({played})")
    return len(plan.new)


def _lines(numbers: Sequence[int]) -> str:
    noun = "lines" if len(numbers) > 1 else "line"
    return f"{noun} {text.listing(list(map(str, numbers)), _LINES_SHOWN)}"
