"""`board`, `export` and `backup`. All work while the bot runs, and need no Slack."""

import json
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import installation_to_read, ladder_option
from bot.ladder import board as the_board
from bot.replies import terminal, text
from bot.sheets.export import as_csv
from rating.service import queries
from rating.store import files, matches


@click.command()
@click.option("--json", "as_json", is_flag=True, help="A list of everyone, with unrounded numbers.")
@ladder_option
def board(as_json: bool, ladder_name: str | None) -> None:
    """Print the whole board."""
    now = datetime.now(UTC)
    with installation_to_read(settings.load()) as installation:
        ladder = installation.ladder(ladder_name)
        with installation.store.reading() as db:
            if not as_json:
                reply = the_board.board(db, installation.context(db, ladder, now), "all")
                click.echo(terminal.render(reply, installation.settings))
                return
            rows = queries.board(db, ladder, now)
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
    given, path = settings.load(), Path(file)
    _check_destination(path, given.database)
    if files.is_database(path):
        raise Refusal(f"{file} is a database, so I won't write over it.")
    with installation_to_read(given) as installation:
        ladder = installation.ladder(ladder_name)
        with installation.store.reading() as db:
            content, count = as_csv(matches.rated(db, ladder), ladder.zone)
    if file == "-" or (path.exists() and not path.is_file()):  # a pipe or a device
        with click.open_file(file, "wb") as output:
            output.write(content)
        return
    if not count and path.exists() and path.stat().st_size > len(content):
        raise _nothing_to_replace_it_with(path, given.database)
    with files.replacing(path) as draft:
        draft.write_bytes(content)
    click.echo(f"Wrote {text.matches(count)} to {file}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write a consistent copy of the database to FILE."""
    database = settings.load().database
    if not database.exists():
        raise Refusal(f"There is no database at {database}: check FOOSKING_DB.")
    _check_destination(file, database)
    if file.exists() and file.stat().st_size and not files.is_database(file):
        raise Refusal(f"{file} exists and is not an earlier backup: choose another name.")
    files.inspect(database)  # a damaged database must not replace a good backup
    if file.exists() and not files.holds_matches(database) and files.holds_matches(file):
        raise _nothing_to_replace_it_with(file, database)
    files.back_up(database, file)
    click.echo(f"Copied {database} to {file}.")


def _check_destination(file: Path, database: Path) -> None:
    if not file.parent.is_dir():
        raise Refusal(f"There is no folder {file.parent}.")
    own_files = [f"{database.resolve()}{ending}" for ending in ("", "-wal", "-shm", ".lock")]
    if str(file.resolve()) in own_files:
        raise Refusal(f"{file} is part of the database itself: choose another name.")


def _nothing_to_replace_it_with(file: Path, database: Path) -> Refusal:
    return Refusal(
        f"There are no matches in {database.resolve()}, so I won't write over {file}: check the "
        "working folder and FOOSKING_DB."
    )
