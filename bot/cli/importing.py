"""`import`: show how the file was read and what it would do, ask, then do all of it or nothing."""

import dataclasses
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

import click
from sqlite_utils import Database
from tqdm import tqdm

from bot.app import announce
from bot.app.installation import Installation
from bot.base import settings
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.settings import Settings
from bot.cli.common import installation_to_change, ladder_option, scratch_installation, yes_option
from bot.console import THE_CONSOLE
from bot.importing import planning, preview, rating_tables
from bot.importing.model import Import
from bot.importing.planning import Answer, Plan
from bot.importing.sheets.layout import Hints
from bot.importing.sheets.ratings import Ratings
from bot.importing.sheets.reading import Reading, file_tables, read_matches, read_ratings
from bot.importing.sheets.table import BadRows, Table
from bot.importing.summary import summary
from bot.importing.undoing import size
from bot.replies import text
from rating.calendar import FIRST_YEAR
from rating.ladder import Ladder
from rating.match import Player
from rating.service import queries
from rating.store import files

_TOP = 5
_HOW_TO_CHOOSE = "with --encoding"
_SKIP_THEM = "Mend them, or take the rest with --skip-bad."
_LONG_IMPORT = 10_000
_CHOOSE = """Say what this file is:
  --replace  a mended sheet: make the earlier import agree with it
  --add      more of the same sheet: add the new rows, and remove nothing
  --add-all  another sheet: add every row, even those that happen to be the same"""


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--side-a", metavar="COLUMNS", help="One or two columns, by heading or letter.")
@click.option("--side-b", metavar="COLUMNS", help="The other side's.")
@click.option(
    "--score-a", metavar="COLUMNS", help="Side A's goals or 10-7, a column a game; or a number."
)
@click.option("--score-b", metavar="COLUMNS", help="Side B's goals, a column a game; or a number.")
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
@click.option("--replace", is_flag=True, help="Make an earlier import agree with this file.")
@click.option("--add", is_flag=True, help="Add the new rows, and remove nothing.")
@click.option("--add-all", is_flag=True, help="Add every row: this is another sheet.")
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@ladder_option
def import_(
    file: Path,
    skip_bad: bool,
    replace: bool,
    add: bool,
    add_all: bool,
    yes: bool,
    dry_run: bool,
    ladder_name: str | None,
    **flags: Any,
) -> None:
    """Import matches, or ratings, from a CSV file, a text table or a workbook."""
    answers: dict[Answer, bool] = {"replace": replace, "add": add, "add-all": add_all}
    if sum(answers.values()) > 1:
        raise click.UsageError("Give only one of --replace, --add and --add-all.")
    answer = next(filter(answers.get, answers), None)
    given = settings.load()
    now = datetime.now(UTC)
    gc.disable()  # it would scan the growing list of rows again and again, and free nothing
    try:
        # The trial runs on a copy, so that the bot can go on recording while the question waits.
        with scratch_installation(given) as trial:
            ladder = trial.ladder(ladder_name)
            database = "the database" if files.exists(given.database) else "a new database at"
            click.echo(f"Into the ladder {ladder.name}, in {database} {given.database.absolute()}")
            hints = Hints(**flags)
            tables = file_tables(file, hints)
            if table := read_ratings(tables, hints):
                wanted = _preview_ratings(trial, ladder_name, table, skip_bad)
                if dry_run or not wanted:
                    raise _NothingToDo
                if not yes and not click.confirm("Set them?"):
                    raise Refusal("You said no.")
                _set_ratings(given, ladder_name, table)
                return
            reading = _read(tables, hints, ladder, now, skip_bad)
            del tables  # a long file's cells are as large as its matches
            job = _ImportJob(file.name, reading, ladder_name, now, skip_bad, answer)
            if dry_run or not yes:
                job = _try_and_ask(trial, job, is_dry_run=dry_run)
        with installation_to_change(given) as installation:
            imported = _carry_out(installation, job, is_quiet=not yes)
    except _NothingToDo:
        imported = None
    except click.Abort:
        raise Refusal("\nNothing was imported. --yes imports without asking.") from None
    except Refusal as refusal:
        raise Refusal(f"{refusal.cause}\nNothing was imported.") from refusal
    finally:
        gc.freeze()  # or the first collection would scan them all
        gc.enable()
    if imported:
        undo = f"undo import {imported.number}"
        click.echo(_receipt(f"Imported {size(imported)}", undo, given.command))
    else:
        click.echo("Nothing was imported.")


@dataclass(frozen=True)
class _ImportJob:
    name: str
    reading: Reading
    ladder_name: str | None
    now: datetime
    skips_bad: bool
    answer: Answer | None
    previewed: int | None = None  # the fingerprint of the plan that was shown


class _NothingToDo(Exception):
    pass


@contextmanager
def _transaction(
    installation: Installation, ladder_name: str | None, now: datetime
) -> Iterator[tuple[Database, Context]]:
    """Change a ladder as the console, and then bring its cups, games and messages in line."""
    ladder = installation.ladder(ladder_name)
    with installation.store.writing() as db:
        context = dataclasses.replace(installation.context(db, ladder, now), member=THE_CONSOLE)
        yield db, context
        announce.queue(db, context, [])


def _skipping(bad: BadRows, skip_bad: bool, advice: str) -> str:
    """The notice that bad rows are skipped. Without --skip-bad, they are refused with `advice`."""
    if not bad:
        return ""
    if not skip_bad:
        raise Refusal(f"{preview.bad_rows(bad)}\n{advice}")
    return f"Skipping {preview.bad_rows(bad)}\n"


def _advice(reading: Reading) -> str:
    if not reading.found:
        return "Mend them, or check the columns above."
    return preview.ONE_SIDED if reading.is_one_sided else _SKIP_THEM


def _preview_ratings(
    trial: Installation, ladder_name: str | None, table: Ratings, skip_bad: bool
) -> dict[Player, float]:
    with _transaction(trial, ladder_name, datetime.now(UTC)) as (db, context):
        wanted, description = rating_tables.plan(db, context, table, _HOW_TO_CHOOSE)
    click.echo("\n".join(description))
    click.echo(_skipping(table.bad, skip_bad, _SKIP_THEM), nl=False)
    return wanted


def _set_ratings(given: Settings, ladder_name: str | None, table: Ratings) -> None:
    with (
        installation_to_change(given) as installation,
        _transaction(installation, ladder_name, datetime.now(UTC)) as (db, context),
    ):
        wanted, _ = rating_tables.plan(db, context, table, _HOW_TO_CHOOSE)
        if not wanted:
            raise _NothingToDo
        rating_tables.carry_out(db, context, wanted)
    click.echo(_receipt(f"Set {text.count(len(wanted), 'rating')}", "undo import", given.command))


def _read(
    tables: list[Table], hints: Hints, ladder: Ladder, now: datetime, skip_bad: bool
) -> Reading:
    reading = read_matches(tables, hints, ladder.zone, now)
    click.echo("\n".join(preview.describe(reading, ladder.zone, _HOW_TO_CHOOSE)))
    click.echo(_skipping(reading.bad, skip_bad, _advice(reading)), nl=False)
    if not reading.found:
        raise Refusal("The file has no matches that I can read.")
    return reading


def _try_and_ask(trial: Installation, job: _ImportJob, *, is_dry_run: bool) -> _ImportJob:
    """Show what the job does to a copy of the database, and return it as the person agrees to."""
    with _transaction(trial, job.ladder_name, job.now) as (db, context):
        plan, comparison = _compare(db, context.ladder, job)
        click.echo(comparison)
        if plan.needs_answer and not job.answer:
            click.echo(_CHOOSE)
            if is_dry_run:
                raise _NothingToDo
            answer = click.prompt("Which", type=click.Choice(get_args(Answer), False))
            job = dataclasses.replace(job, answer=answer)
        imported = _enter(db, context, plan, job)
        click.echo(_top_of_the_board(db, context))
    if is_dry_run or not imported:
        raise _NothingToDo
    if not click.confirm(f"Import {size(imported)}?"):
        raise Refusal("You said no.")
    return dataclasses.replace(job, previewed=plan.fingerprint)


def _carry_out(installation: Installation, job: _ImportJob, *, is_quiet: bool) -> Import | None:
    # Nothing is printed while the database is locked, as a full pipe would keep it so.
    with _transaction(installation, job.ladder_name, job.now) as (db, context):
        plan, comparison = _compare(db, context.ladder, job)
        if job.previewed not in (None, plan.fingerprint):
            raise Refusal(f"{comparison}\nThe log has changed since the preview. Run this again.")
        if plan.needs_answer and not job.answer:
            raise Refusal(f"{comparison}\n{_CHOOSE}")
        imported = _enter(db, context, plan, job)
        top = _top_of_the_board(db, context)
    if not is_quiet:
        click.echo(f"{comparison}\n{top}")
    return imported


def _compare(db: Database, ladder: Ladder, job: _ImportJob) -> tuple[Plan, str]:
    """The job's plan for the log as it is now, and that plan in words."""
    reading = job.reading
    plan = planning.plan(db, ladder, reading.found, is_undated=reading.layout.is_undated)
    skipped = _skipping(plan.bad, job.skips_bad, _advice(reading))
    return plan, skipped + "\n".join(summary(db, ladder, plan))


def _enter(db: Database, context: Context, plan: Plan, job: _ImportJob) -> Import | None:
    count = len(plan.changes(job.answer).added)
    with tqdm(desc="Rating", total=count, unit=" matches", disable=count < _LONG_IMPORT) as bar:
        return planning.carry_out(db, context, plan, job.name, job.answer, bar.update)


def _top_of_the_board(db: Database, context: Context) -> str:
    records = [place.record for place in queries.board(db, context.ladder, context.now)]
    # Old history leaves everyone idle, and the penalties would hide what was imported.
    lines = ["The top of the board with them, before idle penalties:"]
    for record in sorted(records, key=lambda record: -record.rating)[:_TOP]:
        played = text.matches(record.matches)
        lines.append(f"  {text.rating(record.rating):>5}  {record.player.name} ({played})")
    return "\n".join(lines)


def _receipt(done: str, undo: str, command: str) -> str:
    return (
        f"{done}. In Slack, `{command} link` joins guests to accounts, and "
        f"`{command} {undo}` takes this back."
    )
