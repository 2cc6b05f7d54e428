"""The practice console: what `foosking` opens until it has Slack's tokens."""

import socket
import sys
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.app import practice
from bot.app.installation import Installation, open_installation
from bot.base import settings
from bot.cli.running import converse, page_alone
from bot.console import PRACTICE_NAME
from bot.ladder import board
from bot.replies import text
from rating.store import files

_TOP = 5
_SUGGESTIONS = (
    "match beat @anna 10-8",
    "why",
    "stats @ben",
    "kings",
    "cup",
    "teams @anna @ben @kofi @lena",
    "undo",
)


def practise() -> None:
    real = settings.load()
    given = replace(real, database=practice.DATABASE, channel="", web=None, web_url="")
    if sys.stdin.isatty():
        given = replace(given, web=_free_address())
    with ExitStack() as stack:
        installation = stack.enter_context(open_installation(given))
        if installation.is_new:
            practice.invent_office(installation, datetime.now(UTC))
        _greet(installation)
        if given.web:
            link = stack.enter_context(page_alone(installation, installation.ladder()))
            click.echo(f"The page for the office TV follows what you type: {link}")
        click.echo(f"To connect Slack, run `{_program()} setup`.")
        if files.exists(real.database):
            click.echo(f"Your real ladder is in {real.database}: `{_program()} console` opens it.")
        click.echo()
        converse(installation, None, is_practice=True)


def _greet(installation: Installation) -> None:
    file = practice.DATABASE
    if installation.is_new:
        click.echo(f"This is a practice ladder, in {file}. Its people and matches are invented.")
    else:
        click.echo(f"This is the practice ladder as you left it. To start afresh, delete {file}.")
    ladder = installation.ladder()
    with installation.store.reading() as db:
        context = installation.context(db, ladder, datetime.now(UTC))
        view = board.read_board(db, context)
    if view.places:
        rows, _ = board.rows(replace(view, places=view.places[:_TOP]), context, top=None)
        click.echo(f"\n{text.plain(rows)}")
    click.echo(f"\nYou are @{PRACTICE_NAME}, and any @name is a player. Try these, as in Slack:\n")
    for line in _SUGGESTIONS:
        click.echo(f"  {text.typed(installation.settings, line)}")
    click.echo()


def _free_address() -> tuple[str, int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()
    return host, port


def _program() -> str:
    """The command as it was typed, which works in a virtual environment that is not activated."""
    typed = Path(sys.argv[0])
    return str(typed) if typed.stem == "foosking" and not typed.is_absolute() else "foosking"
