"""`import`: show how the file was read and what it would do, ask, then do all of it or nothing."""

import gc
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from bot.app import announce
from bot.app.installation import Installation
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import installation_to_change, ladder_option, scratch_installation, yes_option
from bot.replies import text
from bot.sheets import importing, preview
from bot.sheets.layout import Hints
from bot.sheets.reading import Reading, read_file
from rating.calendar import FIRST_YEAR
from rating.ladder import Ladder
from rating.service import match_log, queries
from rating.store import files

_TOP = 5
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
            click.echo("\n".join(preview.describe(reading, ladder.zone)))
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


def _list_bad_rows(bad: Sequence[tuple[int, str]], reading: Reading, skip_bad: bool) -> None:
    if not skip_bad:
        raise preview.refusal_of(bad, reading)
    click.echo(f"Skipping {preview.bad_rows(bad)}")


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
