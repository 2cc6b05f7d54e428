"""`run`, `web` and `console`."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

import click

from bot.app import practice
from bot.app.installation import Installation, open_installation
from bot.backups import folder as backups
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import installation_to_change, ladder_option
from bot.console import run_line
from bot.store import screens
from rating.ladder import Ladder
from rating.store import files

logger = logging.getLogger(__name__)
_WEB_ALONE = "127.0.0.1", 8080


@click.command()
def run() -> None:
    """Run the bot, over Socket Mode."""
    given = settings.load(for_slack=True)
    from bot.slack.app import serving
    from bot.slack.errors import SlackError
    from bot.slack.timing import Timing

    _on_a_signal_to_stop(sys.exit)  # while starting, nothing is owed
    try:
        with serving(given, Timing()):
            _wait_for_a_signal()
            logger.info("Stopping, once everything that was accepted is done.")
    except SlackError as error:
        raise click.ClickException(error.remedy) from error


@click.command()
@ladder_option
def web(ladder_name: str | None) -> None:
    """Serve only the page for a screen, and print its link."""
    given = settings.load()
    backups.check_is_not_lost(given.database)
    if not files.exists(given.database):
        if not files.exists(practice.DATABASE):
            place = given.database.absolute()
            raise Refusal(f"There is no database at {place}: import or report a match first.")
        given = replace(given, database=practice.DATABASE, channel="")
    given = replace(given, web=given.web or _WEB_ALONE)
    with (
        open_installation(given) as installation,
        page_alone(installation, installation.ladder(ladder_name)) as link,
    ):
        click.echo(f"Showing {given.database} until Ctrl+C, at\n{link}")
        _wait_for_a_signal()


@contextmanager
def page_alone(installation: Installation, ladder: Ladder) -> Iterator[str]:
    """Serve the page without a bot, and give its link."""
    from bot.web.server import serving_alone

    with serving_alone(installation, lambda: datetime.now(UTC)):
        with installation.store.writing() as db:
            secret = screens.secret_of(db, ladder)
        yield installation.settings.page_link(secret)


def _on_a_signal_to_stop(act: Callable[[], object]) -> None:
    numbers = [signal.SIGTERM, signal.SIGINT]
    # SIGHUP is a closed terminal. `nohup` has it ignored, so that the bot outlives that.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: act())


def _wait_for_a_signal() -> None:
    stop = threading.Event()
    _on_a_signal_to_stop(stop.set)
    while not stop.wait(1):  # Windows delivers no signal during an endless wait
        pass


@click.command()
@ladder_option
def console(ladder_name: str | None) -> None:
    """Type or pipe the Slack commands, as an admin, on the real database."""
    with installation_to_change(settings.load()) as installation:
        converse(installation, ladder_name, is_practice=False)


def converse(installation: Installation, ladder_name: str | None, *, is_practice: bool) -> None:
    ladder = installation.ladder(ladder_name)
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` its line editing)
        click.echo("Type help for the commands, or quit.")
    while True:
        try:
            line = input("foosking> " if interactive else "").replace("\ufeff", "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line.lower() in ("quit", "exit"):
            return
        if line:
            shown = run_line(
                installation, ladder, line, practice=is_practice, is_piped=not interactive
            )
            click.echo(shown + "\n")
