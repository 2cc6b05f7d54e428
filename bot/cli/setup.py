"""`setup`: from nothing to a checked `.env`."""

import sys
from pathlib import Path

import click

from bot.base import settings
from bot.base.settings import ENV_FILE, SettingError

_MANIFEST_FILE = Path("foosking-manifest.yml")

_STEPS = """\
1. Create the Slack app by opening this link, and choose your workspace:

{link}

   If Slack shows templates or an empty editor, choose From a manifest, then YAML, and paste
   what is in {file}

2. Get its two tokens.
   If Slack offers Create and Install, click it. Both are under "Your app credentials".
   If it offers only Create, click that. Then:
   - Under Install App, install it, and copy the Bot User OAuth Token (xoxb-).
   - Under Basic Information, App-Level Tokens, make one (xapp-) with the scope connections:write.

3. In the foosball channel, type /invite @Foosking. Then copy a link to the channel.
"""


@click.command()
def setup() -> None:
    """Create the Slack app, check its tokens, and write .env."""
    from bot.cli import finishing
    from bot.slack import checks, manifest
    from bot.slack.client import Client
    from bot.slack.errors import SlackError
    from bot.slack.timing import Timing

    values = settings.given_values()
    asked = settings.NEEDED_FOR_SLACK
    others = {name: text for name, text in values.items() if name not in asked}
    local = settings.parse(others)
    _MANIFEST_FILE.write_text(manifest.text(local), "utf-8")
    click.echo(_STEPS.format(link=manifest.create_app_link(local), file=_MANIFEST_FILE.absolute()))
    answers = {name: _ask(name, values.get(name)) for name in asked}

    given = settings.parse(others | answers, for_slack=True)
    client = Client(given, Timing())
    try:
        workspace = checks.identify(client)
        checks.check_socket(client, given)
    except SlackError as error:
        raise click.ClickException(f"{error.remedy} Nothing was written to .env.") from error
    except SettingError as error:
        raise SettingError(f"{error} Nothing was written to .env.") from error

    # The names of the commands went into the app, so they must outlive this shell.
    kept = {name: text for name, text in others.items() if name.endswith("_COMMAND")}
    settings.write_env(kept | answers | {"FOOSKING_CHANNEL": given.channel})
    click.echo(f"Wrote {ENV_FILE} for the workspace {workspace.name}.")
    finishing.finish(others | answers)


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
