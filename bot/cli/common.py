"""What several commands share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from bot.app.installation import Installation, open_installation
from bot.backups import folder as backups
from bot.base.refusal import Refusal
from bot.base.settings import Settings
from rating.store import files
from rating.store.database import side_files
from rating.store.lock import lock_file

ladder_option = click.option(
    "--ladder", "ladder_name", metavar="NAME", help="Default: the main one."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Don't ask.")


def confirm(question: str) -> None:
    """Ask a question, and refuse to go on without a yes."""
    try:
        if not click.confirm(question):
            raise Refusal("Nothing was changed.")
    except click.Abort:
        raise Refusal("\nNothing was changed. --yes goes ahead without asking.") from None


@contextmanager
def installation_to_change(settings: Settings) -> Iterator[Installation]:
    """The real database, which is created if there is none."""
    with open_installation(settings) as installation:
        if installation.is_new:
            click.echo(installation.creation_notice, err=True)
        yield installation


@contextmanager
def scratch_installation(settings: Settings) -> Iterator[Installation]:
    """A copy of the database, or a new one if there is none, that is thrown away afterwards."""
    backups.check_is_not_lost(settings.database)
    with tempfile.TemporaryDirectory(prefix="foosking-") as folder:
        copy = Path(folder) / settings.database.name
        if files.exists(settings.database):
            files.back_up(settings.database, copy)
        with open_installation(replace(settings, database=copy)) as installation:
            yield installation


@contextmanager
def installation_to_read(settings: Settings) -> Iterator[Installation]:
    """The real database, or else a scratch one, so that a mistyped path leaves no file behind."""
    if files.exists(settings.database):
        with open_installation(settings) as installation:
            yield installation
    else:
        with scratch_installation(settings) as installation:
            click.echo(f"There is no database at {settings.database.absolute()} yet.", err=True)
            yield installation


def check_has_database(database: Path) -> None:
    backups.check_is_not_lost(database)
    if not files.exists(database):
        raise Refusal(
            f"There is no database at {database.absolute()}: check the working folder and "
            "FOOSKING_DB."
        )


def check_destination(file: Path, database: Path) -> None:
    if not file.parent.is_dir():
        raise Refusal(f"There is no folder {file.parent}.")
    real = database.resolve()
    if file.resolve() in (real, *side_files(real), lock_file(real)):
        raise Refusal(f"{file} is part of the database itself: choose another name.")
