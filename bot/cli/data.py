"""`board` and `export`. Both work while the bot runs, and need no Slack."""

import json
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.admin.csv_export import as_csv
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import check_destination, installation_to_read, ladder_option
from bot.ladder import board as the_board
from bot.replies import terminal, text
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
            reply = the_board.board(db, installation.context(db, ladder, now), "all")
            rows = queries.board(db, ladder, now)
    if not as_json:
        click.echo(terminal.render(reply, installation.settings))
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
    given = settings.load()
    path = Path(file)
    check_destination(path, given.database)
    if files.is_database(path):
        raise Refusal(f"{file} is a database, so I won't write over it.")
    with installation_to_read(given) as installation:
        ladder = installation.ladder(ladder_name)
        with installation.store.reading() as db:
            entries = matches.rated(db, ladder)
            count = matches.count(db, ladder)
    content = as_csv(entries, ladder.zone)
    is_pipe_or_device = path.exists() and not path.is_file()
    if file == "-" or is_pipe_or_device:
        with click.open_file(file, "wb") as output:
            output.write(content)
        return
    if not count and path.exists() and path.stat().st_size > len(content):
        raise Refusal(
            f"There are no matches in {given.database.absolute()}, so I won't write over {file}: "
            "check the working folder and FOOSKING_DB."
        )
    with files.replacing(path) as draft:
        draft.write_bytes(content)
    click.echo(f"Wrote {text.matches(count)} to {file}.")
