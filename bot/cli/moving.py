"""`move-workspace`: the one way to hand a database to another Slack workspace."""

from contextlib import closing

import click

from bot.app.installation import open_installation
from bot.base import settings
from bot.cli.common import check_has_database, confirm, yes_option
from bot.replies import text
from rating.store import files, people
from rating.store.lock import DatabaseLock


@click.command("move-workspace")
@yes_option
def move_workspace(yes: bool) -> None:
    """Hand the database to the workspace whose tokens are set."""
    from bot.slack import checks, home_workspace
    from bot.slack.client import Client
    from bot.slack.errors import SlackError
    from bot.slack.timing import Timing

    given = settings.load(for_slack=True)
    database = given.database.absolute()
    check_has_database(database)
    client = Client(given, Timing())
    try:
        workspace = checks.identify(client)
    except SlackError as error:
        raise click.ClickException(error.remedy) from error

    with closing(DatabaseLock(database)):
        old_home = home_workspace.other_home(client, workspace, database)
        if not old_home:
            click.echo(f"{database} can already be used in the workspace {workspace.name}.")
            return
        with files.opened(database) as db:
            accounts = people.accounts(db)
        strangers = list(home_workspace.strangers(client, accounts))
        click.echo(
            f"{database} belongs to {old_home}. Everyone in {workspace.name} would see its "
            "players' names and results."
        )
        if not yes:
            confirm(f"Move it to {workspace.name}?")
        copy = files.copy_before_a_move(database)
        files.back_up(database, copy)
        with open_installation(given) as installation:
            home_workspace.move(installation, workspace, strangers)

    click.echo(f"Moved. To go back: foosking restore {copy}")
    if strangers:
        players = text.count(len(strangers), "player")
        click.echo(f"{players} had no account there: `{given.command} link` joins each to one.")
