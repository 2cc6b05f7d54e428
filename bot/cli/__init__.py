"""The `foosking` command. Slack's libraries are imported only by the commands that need them."""

import io
import sys
from typing import Any

import click

from bot.base import settings
from bot.base.settings import SettingError
from bot.cli import backups, data, doctor, importing, logs, moving, practice, running, setup
from bot.replies.errors import cause
from rating.errors import Refused, StoreError


class _Boundary(click.Group):
    """A fault that a person can mend ends in its own sentence, not in a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `foosking export | head` expects
        except OSError as error:
            message = f"{error.filename or 'foosking'}: {error.strerror or error}."
            code = 1
        except (StoreError, Refused) as error:
            message = cause(error)
            code = 1
        except SettingError as error:
            message = str(error)
            code = 2
        click.echo(logs.redact(message), err=True)
        raise click.exceptions.Exit(code)


@click.group(cls=_Boundary, invoke_without_command=True)
@click.version_option(package_name="foosking")
@click.pass_context
def main(context: click.Context) -> None:
    """The office foosball ladder.

    With no command it runs the bot or, if there are no Slack tokens yet, a practice console.
    """
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old terminal must not crash on an emoji
    logs.configure()
    if context.invoked_subcommand is None:
        has_tokens = any(name.endswith("_TOKEN") for name in settings.given_values())
        context.invoke(running.run if has_tokens else practice.practise)


for command in (
    running.run,
    running.web,
    running.console,
    setup.setup,
    doctor.doctor,
    data.board,
    importing.import_,
    data.export,
    backups.backup,
    backups.restore,
    moving.move_workspace,
):
    main.add_command(command)
