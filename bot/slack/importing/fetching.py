"""Getting a request's sheet ready, before its transaction and away from the changes."""

import logging
import threading
from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.app import dispatch
from bot.app.dispatch import Request
from bot.app.installation import Installation
from bot.importing import uploads
from bot.importing.sheets.layout import Hints
from bot.importing.uploaded_file import Sheet, read_in_sandbox, read_outline, read_rows
from bot.importing.uploads import Choice
from bot.replies.errors import cause
from bot.slack.client import Client
from bot.slack.forms import views
from bot.slack.importing import download
from bot.slack.origin import Origin
from rating.errors import Refused, StoreError

logger = logging.getLogger(__name__)


class SheetFetcher:
    def __init__(self, installation: Installation, client: Client) -> None:
        self._installation = installation
        self._client = client
        self._one_at_a_time = (
            threading.Lock()
        )  # one file at a time, so that their memory does not add up

    def prepare(self, request: Request, origin: Origin, now: datetime) -> tuple[Request, Origin]:
        """Add its sheet to a request, and to its origin any window that was opened for the wait."""
        invocation = request.invocation
        if invocation.command is uploads.COLUMNS:
            origin = views.open_waiting_window(self._client, origin)
        try:
            sheet = self._read(request, now)
        except (Refused, StoreError) as error:
            sheet = Sheet(problem=cause(error))
        except Exception:
            logger.exception("A file could not be read")
            sheet = Sheet(problem="I failed to read that file. The cause is in my log.")
        command = uploads.with_sheet(invocation.command, sheet)
        return replace(request, invocation=replace(invocation, command=command)), origin

    def _read(self, request: Request, now: datetime) -> Sheet:
        choice = Choice.read(request.invocation.text)
        hints = Hints(**choice.hints)
        zone = dispatch.ladder_of(self._installation, request).zone
        read = partial(read_rows, hints, zone, now)
        if request.invocation.command is uploads.COLUMNS:
            read = partial(read_outline, hints)
        with self._one_at_a_time:
            name, content = download.fetch(self._client, choice.file)
            return replace(read_in_sandbox(read, content, self._client.timing.reading), name=name)
