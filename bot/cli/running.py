"""`run`, `web`, `console`, and the practice console."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.app.installation import Installation, open_installation
from bot.base import settings
from bot.base.refusal import Refusal
from bot.cli.common import installation_to_change, ladder_option
from bot.console import PRACTICE_NAME, run_line
from bot.store import screens
from rating.store import backups, files

logger = logging.getLogger(__name__)
_PRACTICE = Path("practice.db")
_WEB_ALONE = "127.0.0.1", 8080

_FIRST_STEPS = """\
Foosking is not connected to Slack yet. To connect it:
  1. Run `{program} setup`. It gives you a link that creates the Slack app, and asks for its tokens.
  2. In the foosball channel, type /invite @Foosking.
  3. Run `{program}` again.

Meanwhile, this is a practice console on practice.db, where any @name is a player, and you
are @{you}. Try:
  {match} @ann @bo vs @cy @di 10-7
  {foos} play 1v1
  as @ann {foos} play 1v1
  {match} won 10-4
  yes
  {foos} board
  {foos} help
"""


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
    from bot.web.server import serving_alone

    given = settings.load()
    backups.check_is_not_lost(given.database)
    if not files.exists(given.database):
        if not files.exists(_PRACTICE):
            place = given.database.absolute()
            raise Refusal(f"There is no database at {place}: import or report a match first.")
        given = replace(given, database=_PRACTICE, channel="")
    given = replace(given, web=given.web or _WEB_ALONE)
    with (
        open_installation(given) as installation,
        serving_alone(installation, lambda: datetime.now(UTC)),
    ):
        ladder = installation.ladder(ladder_name)
        with installation.store.writing() as db:
            link = given.page_link(screens.secret_of(db, ladder))
        click.echo(f"Showing {given.database} until Ctrl+C, at\n{link}")
        _wait_for_a_signal()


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
        _converse(installation, ladder_name, practice=False)


def practise() -> None:
    given = replace(settings.load(), database=_PRACTICE, channel="")
    # As it was typed, so that the steps work from a virtual environment that is not activated.
    typed = Path(sys.argv[0])
    program = typed if typed.stem == "foosking" and not typed.is_absolute() else "foosking"
    click.echo(
        _FIRST_STEPS.format(
            program=program, match=given.match_command, foos=given.command, you=PRACTICE_NAME
        )
    )
    with installation_to_change(given) as installation:
        _converse(installation, None, practice=True)


def _converse(installation: Installation, ladder_name: str | None, *, practice: bool) -> None:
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
                installation, ladder, line, practice=practice, is_piped=not interactive
            )
            click.echo(shown + "\n")
