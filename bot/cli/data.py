"""`board`, `export` and `backup`. All work while the bot runs, and need no Slack."""

import json
from datetime import UTC, datetime
from pathlib import Path

import click

from bot import settings
from bot.cli.common import ladder_option, office_to_read
from bot.replies import tables, terminal, text
from bot.replies.text import Voice
from rating import standings
from rating.errors import Refusal
from rating.sheets.export import as_csv
from rating.store import entries, files


@click.command()
@click.option("--json", "as_json", is_flag=True, help="A list of everyone, with unrounded numbers.")
@ladder_option
def board(as_json: bool, ladder_name: str | None) -> None:
    """Print the whole board."""
    now = datetime.now(UTC)
    with office_to_read(settings.load()) as office:
        ladder = office.ladder(ladder_name)
        with office.store.reading() as db:
            rows = standings.board(db, ladder, now)
    if not as_json:
        voice = Voice(office.settings, ladder, now)
        click.echo(terminal.render(tables.board(rows, None, voice, top=None), voice))
        return
    everyone = [
        {
            "rank": row.rank,
            "player": row.player.public_id,
            "name": row.player.name,
            "rating": row.record.rating,
            "penalty": row.penalty,
            "shown": row.shown,
            "matches": row.record.matches,
        }
        for row in rows
    ]
    click.echo(json.dumps(everyone, indent=2))


@click.command()
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True))
@ladder_option
def export(file: str, ladder_name: str | None) -> None:
    """Write the matches as CSV, to FILE or to standard output."""
    if files.is_database(Path(file)):
        raise Refusal(f"{file} is a database, so I won't write over it.")
    with office_to_read(settings.load()) as office:
        ladder = office.ladder(ladder_name)
        with office.store.reading() as db:
            content, matches = as_csv(entries.standing(db, ladder), ladder.zone)
    # Atomic for a real file, so that a full disk leaves the last export as it was.
    is_device = Path(file).exists() and not Path(file).is_file()
    with click.open_file(file, "wb", atomic=not is_device) as output:
        output.write(content)
    if file != "-":
        click.echo(f"Wrote {text.matches(matches)} to {file}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write a consistent copy of the database to FILE."""
    database = settings.load().database
    if not database.exists():
        raise Refusal(f"There is no database at {database}: check FOOSKING_DB.")
    if not file.parent.is_dir():
        raise Refusal(f"There is no folder {file.parent}.")
    if file.exists() and file.samefile(database):
        raise Refusal(f"{file} is the database itself: choose another name.")
    if file.exists() and file.stat().st_size and not files.is_database(file):
        raise Refusal(f"{file} exists and is not an earlier backup: choose another name.")
    files.inspect(database)  # a damaged database must not replace a good backup
    files.back_up(database, file)
    click.echo(f"Copied {database} to {file}.")
