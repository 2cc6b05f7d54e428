"""`doctor`: check everything, change nothing, and say how to mend each fault."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.app.installation import open_installation
from bot.backups import folder as backups
from bot.backups.keeper import describe_surplus
from bot.base import settings
from bot.base.settings import SettingError, Settings
from bot.cli.common import scratch_installation
from bot.replies.errors import cause
from rating.errors import StoreError
from rating.service import replay
from rating.store import files, ladders, matches, ratings

Finding = tuple[bool | None, str]  # whether a check passed (None if unknown), and what to say

_LABELS = {True: "ok   ", False: "FAULT", None: "?    "}


@click.command()
@click.option("--rebuild", is_flag=True, help="First work out every rating again from the log.")
def doctor(rebuild: bool) -> None:
    """Check the settings, Slack and the database. Exits 1 on any fault."""
    healthy = True
    for is_fine, sentence in _until_a_fault(_examine(rebuild)):
        click.echo(f"{_LABELS[is_fine]}  {sentence}")
        if is_fine is False:
            healthy = False
    if not healthy:
        raise click.exceptions.Exit(1)


def _until_a_fault(findings: Iterator[Finding]) -> Iterator[Finding]:
    """An error that ends some checks becomes their last finding."""
    try:
        yield from findings
    except StoreError as error:
        yield False, cause(error)
    except SettingError as error:
        yield False, str(error)


def _examine(rebuild: bool) -> Iterator[Finding]:
    values = settings.given_values()
    faulty = set()
    for name, text in values.items():
        try:
            settings.read_setting(name, text)
        except SettingError as error:
            yield False, str(error)
            faulty.add(name)
    unusable = faulty | {name for name, text in values.items() if not text}
    usable = {name: text for name, text in values.items() if name not in unusable}
    local = settings.parse(usable)
    channels = {local.channel}
    yield from _until_a_fault(_examine_database(local, channels, rebuild))
    if local.web:
        yield from _until_a_fault(_examine_page(local.web))
    if unusable.isdisjoint(settings.NEEDED_FOR_SLACK):
        yield from _examine_slack(settings.parse(usable, for_slack=True), channels)


def _examine_page(address: tuple[str, int]) -> Iterator[Finding]:
    from bot.web import listening

    yield True, listening.check(address)


def _examine_database(given: Settings, channels: set[str], rebuild: bool) -> Iterator[Finding]:
    """Check the file, its backups and its ratings, and add each ladder's channel to `channels`."""
    path = given.database.absolute()
    files.check_writable(path)
    backups.check_is_not_lost(path)
    if not files.exists(path):
        yield True, f"There is no database at {path} yet: the first run makes it."
        return
    files.inspect(path, thoroughly=True)
    yield True, f"The database {path} is sound."
    yield from _examine_backups(path)
    if rebuild:
        with open_installation(given) as installation, installation.store.writing() as db:
            for ladder in ladders.every(db):
                replay.rebuild(db, ladder)
    with scratch_installation(given) as copy, copy.store.writing() as db:
        for ladder in ladders.every(db):
            channels.add(ladder.channel or "")
            stored = ratings.checksum(db, ladder)
            replay.rebuild(db, ladder)
            what = f"The ratings of the ladder {ladder.name}"
            if stored == ratings.checksum(db, ladder):
                count = matches.count(db, ladder)
                yield True, f"{what} equal a replay of its {count:,} matches."
            else:
                yield False, f"{what} differ from a replay: run `foosking doctor --rebuild`."


def _examine_backups(database: Path) -> Iterator[Finding]:
    folder = backups.folder_of(database)
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield False, f"No backup can be made: {folder} must be a folder that the bot may write to."
        return
    every = backups.newest_first(database, datetime.now(UTC).date())
    for file in (database, *(backup.path for backup in every)):
        if not files.is_private(file):
            yield None, f"Others can read {file}. The bot mends that if the file is its own."
    if not every:
        when = "A running bot makes one within ten minutes of the first match."
        yield None, f"There is no backup in {folder} yet. {when}"
        return
    latest = every[0]
    try:
        files.inspect(latest.path)
    except StoreError:
        yield False, f"The latest backup is damaged: delete {latest.path}, and restart the bot."
        return
    yield True, f"The latest backup was made on {latest.made_at:%Y-%m-%d at %H:%M}: {latest.path}"
    for path, missing in backups.holding_more(database, than=database).items():
        what = f"{path.name} has {describe_surplus(missing)} that the database lacks, so it is kept"
        yield None, f"{what}. Delete it if you meant that, or run `foosking restore {path}`."


def _examine_slack(given: Settings, channels: set[str]) -> Iterator[Finding]:
    from bot.slack import checks, home_workspace, layouts
    from bot.slack.client import Client
    from bot.slack.errors import SlackError
    from bot.slack.timing import Timing

    client = Client(given, Timing())
    try:
        workspace = checks.identify(client)
        yield True, f"SLACK_BOT_TOKEN works, in the workspace {workspace.name}."
        with suppress(StoreError):  # which has its own line above
            home_workspace.check(client, workspace, given.database)
        if workspace.missing_scopes is None:
            yield None, "The scopes were not checked: Slack did not say which the app has."
        else:
            fault = checks.scope_fault(workspace)
            yield not fault, fault or "The app has every scope that it needs."
        for channel in sorted(filter(None, channels)):
            fault = checks.channel_fault(client, channel)
            yield not fault, fault or f"I am in the channel {channel}."
        yield layouts.check(client, given)
        checks.check_socket(client, given)
        yield True, "SLACK_APP_TOKEN works, and Slack says hello on the socket."
    except SlackError as error:
        yield False, error.remedy
