"""The end of `setup`, once the tokens are saved. Any of it can be left for later."""

import sys
from collections.abc import Callable
from functools import partial

import click

from bot.app.installation import open_installation
from bot.base import settings
from bot.base.members import Member
from bot.base.settings import ENV_FILE, SettingError, Settings
from bot.replies.errors import cause
from bot.slack import checks, directory, home_workspace
from bot.slack.client import Client
from bot.slack.errors import SlackError
from bot.slack.timing import Timing
from bot.store import admins
from rating.errors import StoreError

Check = Callable[[Settings], str | None]

_PAGE_PORT = 8080
_FAILURES = SettingError, SlackError, StoreError


def finish(values: dict[str, str]) -> None:
    try:
        # A pipe can't go and click in Slack, and its next line answers another question.
        if sys.stdin.isatty():
            _wait_until_mended(_token_fault, values, "SLACK_BOT_TOKEN", "a new token")
            _wait_until_mended(_channel_fault, values, "FOOSKING_CHANNEL", "another channel's link")
        given = settings.parse(values, for_slack=True)
        _name_an_admin(given)
        if not given.web:
            _offer_the_page(given)
    except click.Abort:  # the input has ended, or it was Ctrl+C
        click.echo()
    faults = _faults_left(values)
    for fault in faults:
        click.echo(f"Still to do: {fault}")
    click.echo(f"{'Then' if faults else 'All is ready:'} start the bot with `foosking`.")


def _token_fault(given: Settings) -> str | None:
    client = Client(given, Timing())
    workspace = checks.identify(client)
    home_workspace.check(client, workspace, given.database)
    return checks.scope_fault(workspace)


def _channel_fault(given: Settings) -> str | None:
    return checks.channel_fault(Client(given, Timing()), given.channel)


def _faults_left(values: dict[str, str]) -> list[str]:
    faults = []
    for check in (_token_fault, _channel_fault):
        try:
            faults.append(check(settings.parse(values, for_slack=True)))
        except _FAILURES as error:
            faults.append(_in_words(error))
    in_effect = settings.given_values()
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"):
        if in_effect[name] != values[name]:
            faults.append(f"Unset {name} in the environment, which overrides {ENV_FILE}.")
    return list(filter(None, faults))


def _wait_until_mended(check: Check, values: dict[str, str], name: str, other: str) -> None:
    """Repeat a check until it passes. A new value for the setting goes into `values` and `.env`."""
    answer = values[name]
    while answer.lower() != "skip":
        try:
            fault = check(settings.parse(values | {name: answer}, for_slack=True))
        except _FAILURES as error:
            fault = _in_words(error)
        else:
            values[name] = settings.read_setting(name, answer)
            settings.write_env({name: values[name]})
        if not fault:
            return
        typed = click.prompt(
            f"\n{fault}\nPress Enter to check again, paste {other}, or type skip",
            default=values[name],
            show_default=False,
            hide_input=name.endswith("_TOKEN"),
        )
        answer = settings.unquoted(typed)


def _in_words(error: SettingError | SlackError | StoreError) -> str:
    if isinstance(error, SlackError):
        return error.remedy
    return cause(error) if isinstance(error, StoreError) else str(error)


def _name_an_admin(given: Settings) -> None:
    client = Client(given, Timing())
    name = _ask_who_runs_it()
    try:
        workspace = checks.identify(client)
        home_workspace.check(client, workspace, given.database)
        member = _find(name, partial(directory.search, client, workspace))
        if member is None:
            click.echo(f"The workspace's admins can name others with `{given.command} admin add`.")
            return
        with open_installation(given) as installation:
            ladder = installation.ladder()
            with installation.store.writing() as db:
                admins.add(db, ladder, member.player)
    except _FAILURES as error:
        click.echo(f"No admin was added. {_in_words(error)}")
        return
    click.echo(f"{_described(member)} is an admin. The rest is in `{given.command} settings`.")


def _ask_who_runs_it() -> str:
    question = "Who runs the ladder? Their Slack name or member id [Enter skips]"
    answer = click.prompt(question, default="", show_default=False)
    return settings.unquoted(answer).removeprefix("@")


def _find(name: str, search: Callable[[str], list[Member]]) -> Member | None:
    while name:
        found = [member for member in search(name) if member.may_be_admin]
        if len(found) == 1:
            return found[0]
        if found:
            click.echo(f"That could be {' or '.join(sorted(map(_described, found)))}.", err=True)
        else:
            click.echo(f"I find nobody called {name} in this workspace.", err=True)
        name = _ask_who_runs_it()
    return None


def _described(member: Member) -> str:
    return f"{member.real_name or member.name} ({member.id})"


def _offer_the_page(given: Settings) -> None:
    if click.confirm("Serve a page with the ladder, for a screen on the office network?"):
        settings.write_env({"FOOSKING_WEB": f"0.0.0.0:{_PAGE_PORT}"})
        click.echo(
            f"The bot will serve it on port {_PAGE_PORT}, which is FOOSKING_WEB in {ENV_FILE}. "
            f"`{given.command} tv` gives its secret link."
        )
