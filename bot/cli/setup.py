"""`setup`: from nothing to a checked `.env`."""

import sys
from collections.abc import Callable
from functools import partial

import click

from bot.app.installation import open_installation
from bot.base import settings
from bot.base.members import Member
from bot.base.settings import ENV_FILE, SettingError, Settings
from bot.replies.errors import cause
from bot.store import admins
from rating.errors import StoreError

_STEPS = """\
1. Create the Slack app by opening this link, and choose your workspace:

{link}

2. Under Install App, install it, and copy the Bot User OAuth Token (xoxb-).
3. Under Basic Information, App-Level Tokens, make a token (xapp-) with the scope connections:write.
4. In the foosball channel, type /invite @Foosking. Then copy a link to the channel.
"""


@click.command()
def setup() -> None:
    """Create the Slack app, check its tokens, and write .env."""
    from bot.slack import checks, directory, home_workspace, manifest
    from bot.slack.client import Client
    from bot.slack.errors import SlackError
    from bot.slack.timing import Timing

    values = settings.given_values()
    asked = settings.NEEDED_FOR_SLACK
    others = {name: text for name, text in values.items() if name not in asked}
    click.echo(_STEPS.format(link=manifest.create_app_link(settings.parse(others))))
    answers = {name: _ask(name, values.get(name)) for name in asked}

    given = settings.parse(others | answers, for_slack=True)
    client = Client(given, Timing())
    try:
        workspace = checks.identify(client)
        checks.check_socket(client, given)
    except SlackError as error:
        raise click.ClickException(f"{error.remedy} Nothing was written.") from error
    except SettingError as error:
        raise SettingError(f"{error} Nothing was written.") from error

    # The names of the commands went into the app, so they must outlive this shell.
    kept = {name: text for name, text in others.items() if name.endswith("_COMMAND")}
    settings.write_env(kept | answers | {"FOOSKING_CHANNEL": given.channel})
    click.echo(
        f"Wrote {ENV_FILE} for the workspace {workspace.name}. Start the bot with `foosking`."
    )
    faults = [checks.scope_fault(workspace), checks.channel_fault(client, given.channel)]
    for fault in filter(None, faults):
        click.echo(f"Still to do: {fault}")
    try:
        home_workspace.check(client, workspace, given.database)
    except SettingError as error:
        click.echo(f"Still to do: {error}")
        return
    try:
        _name_an_admin(given, partial(directory.search, client, workspace))
    except SlackError as error:
        click.echo(f"No admin was added. {error.remedy}")
    except StoreError as error:
        click.echo(f"No admin was added. {cause(error)}")


def _name_an_admin(given: Settings, search: Callable[[str], list[Member]]) -> None:
    member = _ask_who_runs_it(search)
    if member is None:
        click.echo(f"The workspace's admins can name others with `{given.command} admin add`.")
        return
    with open_installation(given) as installation:
        ladder = installation.ladder()
        with installation.store.writing() as db:
            admins.add(db, ladder, member.player)
    click.echo(f"{_described(member)} is an admin. The rest is in `{given.command} settings`.")


def _ask_who_runs_it(search: Callable[[str], list[Member]]) -> Member | None:
    question = "Who runs the ladder? Their Slack name or member id [Enter skips]"
    while True:
        try:
            answer = click.prompt(question, default="", show_default=False)
        except click.Abort:  # the input has ended, and all that is needed has been written
            click.echo()
            return None
        name = settings.unquoted(answer).removeprefix("@")
        if not name:
            return None
        found = [member for member in search(name) if member.may_be_admin]
        if len(found) == 1:
            return found[0]
        if found:
            click.echo(f"That could be {' or '.join(sorted(map(_described, found)))}.", err=True)
        else:
            click.echo(f"I find nobody called {name} in this workspace.", err=True)


def _described(member: Member) -> str:
    return f"{member.real_name or member.name} ({member.id})"


def _ask(name: str, current: str | None) -> str:
    is_secret = name.endswith("_TOKEN")
    prompt = f"{name}, {settings.SETTINGS[name].expected}"
    if current and is_secret:
        prompt += " [Enter keeps the current one]"
    while True:
        answer = click.prompt(
            prompt,
            default=current,
            show_default=not is_secret,
            hide_input=is_secret and sys.stdin.isatty(),
        )
        try:
            settings.read_setting(name, settings.unquoted(answer))
        except SettingError as error:
            click.echo(str(error), err=True)
        else:
            return settings.unquoted(answer)
