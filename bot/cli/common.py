"""What several commands share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from bot.app.installation import Installation, open_installation
from bot.base.settings import Settings
from rating.store import files

ladder_option = click.option(
    "--ladder", "ladder_name", metavar="NAME", help="Default: the main one."
)


@contextmanager
def scratch_installation(settings: Settings) -> Iterator[Installation]:
    """A copy of the database, or a new one if there is none, that is thrown away afterwards."""
    with tempfile.TemporaryDirectory(prefix="foosking-") as folder:
        copy = Path(folder) / settings.database.name
        if settings.database.exists():
            files.back_up(settings.database, copy)
        with open_installation(replace(settings, database=copy)) as installation:
            yield installation


@contextmanager
def installation_to_read(settings: Settings) -> Iterator[Installation]:
    """Looking must not leave a new, empty database behind a mistyped path."""
    exists = settings.database.exists()
    if not exists:
        click.echo(f"There is no database at {settings.database} yet.", err=True)
    with (open_installation if exists else scratch_installation)(settings) as installation:
        yield installation
