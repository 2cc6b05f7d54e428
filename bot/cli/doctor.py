"""`doctor`: check everything, change nothing, and say how to mend each fault."""

from collections.abc import Iterator

import click

from bot import settings
from bot.cli.common import scratch_installation
from bot.installation import open_installation
from bot.settings import SettingError, Settings
from rating.errors import StoreError
from rating.service import replay
from rating.store import files, ladders, log, ratings

Finding = tuple[bool, str]  # whether it is fine, and the sentence


@click.command()
@click.option("--rebuild", is_flag=True, help="First work out every rating again from the log.")
def doctor(rebuild: bool) -> None:
    """Check the settings, Slack and the database. Exits 1 on any fault."""
    healthy = True
    for is_fine, sentence in _examine(rebuild):
        click.echo(f"{'ok   ' if is_fine else 'FAULT'}  {sentence}")
        healthy &= is_fine
    if not healthy:
        raise click.exceptions.Exit(1)


def _examine(rebuild: bool) -> Iterator[Finding]:
    try:
        values = settings.given_values()
    except SettingError as error:
        yield False, str(error)
        return
    for name in [*values]:
        try:
            settings.read_setting(name, values[name])
        except SettingError as error:
            yield False, str(error)
            values[name] = ""
    usable = {name: text for name, text in values.items() if text}
    try:
        local = settings.parse(usable)
    except SettingError as error:
        yield False, str(error)
        return

    channels = {local.channel}
    try:
        yield from _examine_database(local, channels, rebuild)
    except (StoreError, SettingError) as error:
        yield False, str(error)
    try:
        if all(values.get(name) != "" for name in settings.NEEDED_FOR_SLACK):
            yield from _examine_slack(settings.parse(usable, for_slack=True), channels)
    except SettingError as error:
        yield False, str(error)


def _examine_database(given: Settings, channels: set[str], rebuild: bool) -> Iterator[Finding]:
    """Also adds each ladder's channel to `channels`."""
    path = given.database
    files.check_writable(path)
    if not path.exists():
        yield True, f"There is no database at {path} yet: the first run makes it."
        return
    files.inspect(path)
    yield True, f"The database {path} is sound."
    if rebuild:
        with open_installation(given) as installation, installation.store.writing() as db:
            for ladder in ladders.every(db):
                replay.rerate(db, ladder)
    with scratch_installation(given) as copy, copy.store.writing() as db:
        for ladder in ladders.every(db):
            channels.add(ladder.channel or "")
            stored = ratings.checksum(db, ladder)
            replay.rerate(db, ladder)
            what = f"The ratings of the ladder {ladder.name}"
            if stored == ratings.checksum(db, ladder):
                yield True, f"{what} equal a replay of its {log.last_number(db, ladder):,} matches."
            else:
                yield False, f"{what} differ from a replay: run `foosking doctor --rebuild`."


def _examine_slack(given: Settings, channels: set[str]) -> Iterator[Finding]:
    from bot.slack import checks
    from bot.slack.client import SlackTrouble, web_client

    client = web_client(given)
    try:
        workspace = checks.identify(client)
        yield True, f"SLACK_BOT_TOKEN works, in the workspace {workspace.name}."
        fault = checks.scope_fault(workspace)
        yield not fault, fault or "The app has every scope that it needs."
        for channel in sorted(filter(None, channels)):
            fault = checks.channel_fault(client, channel)
            yield not fault, fault or f"I am in the channel {channel}."
        checks.check_app_token(client, given)
        yield True, "SLACK_APP_TOKEN works."
    except SlackTrouble as trouble:
        yield False, trouble.advice
