"""Serving the page: one secret path for each ladder, and the same 404 for everything else."""

import hashlib
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from sqlite_utils import Database

from bot.app.installation import Installation, open_installation
from bot.base.settings import PAGE_PATH
from bot.play import store as games
from bot.replies.errors import cause
from bot.store import screens
from bot.web import page, unattended
from bot.web.listening import listening
from bot.web.throttled_warning import ThrottledWarning
from rating.errors import StoreError
from rating.ladder import Ladder
from rating.store import ladders
from rating.store.database import revision

logger = logging.getLogger(__name__)

_LINK = re.compile(rf"{PAGE_PATH}(\w+)/?\Z", re.IGNORECASE)  # a proxy may put more before it
_FRESH_SECONDS = 1  # so that a burst of results is rendered once, however many screens there are
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": page.POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


def serving(
    installation: Installation,
    clock: Callable[[], datetime],
    slack_lost_at: Callable[[], datetime | None],
) -> AbstractContextManager[None]:
    """Serve the page of a running bot, for as long as this is open."""
    assert installation.settings.web
    return listening(installation.settings.web, _Pages(installation, clock, slack_lost_at))


@contextmanager
def serving_alone(installation: Installation, clock: Callable[[], datetime]) -> Iterator[None]:
    """Serve the page without a bot, for as long as this is open."""
    assert installation.settings.web
    pages = _PagesAlone(installation, clock)
    with pages.reopened, listening(installation.settings.web, pages):
        yield


class _Page(NamedTuple):
    inputs: object
    checked_at: float
    html: bytes
    tag: str


class _Pages:
    """The WSGI application."""

    def __init__(
        self,
        installation: Installation,
        clock: Callable[[], datetime],
        slack_lost_at: Callable[[], datetime | None],
    ) -> None:
        self._installation = installation
        self._clock = clock
        self._slack_lost_at = slack_lost_at
        self._latest: dict[int, _Page] = {}  # by ladder
        self._rendering = threading.Lock()
        self._not_shown = ThrottledWarning("The page was not shown.")

    def __call__(self, request: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        try:
            status, headers, body = self._answer(request)
        except StoreError as error:
            self._not_shown.give(cause(error))
            status = "503 Service Unavailable"
            headers = {}
            body = b"Back soon"
        except Exception:  # waitress's own report of it is dropped, as that quotes the link
            logger.exception("The page could not be made")
            status = "500 Internal Server Error"
            headers = {}
            body = b"Something went wrong"
        start_response(status, [*(_HEADERS | headers).items(), ("Content-Length", str(len(body)))])
        return [] if request["REQUEST_METHOD"] == "HEAD" else [body]

    def _answer(self, request: WSGIEnvironment) -> tuple[str, dict[str, str], bytes]:
        link = _LINK.search(request["PATH_INFO"])
        with self._installation.store.reading() as db:
            ladder_id = screens.ladder_id_for(db, link[1]) if link else None
        if not ladder_id:
            return "404 Not Found", {}, b"Not found"
        if request["REQUEST_METHOD"] not in ("GET", "HEAD"):
            return "405 Method Not Allowed", {"Allow": "GET, HEAD"}, b"Read only"
        with self._rendering:  # outside any transaction, as a commit would wait for it too
            latest = self._page(ladder_id)
        if request.get("HTTP_IF_NONE_MATCH") == latest.tag:
            return "304 Not Modified", {"ETag": latest.tag}, b""
        return "200 OK", {"ETag": latest.tag}, latest.html

    def _page(self, ladder_id: int) -> _Page:
        latest = self._latest.get(ladder_id)
        if latest and time.monotonic() - latest.checked_at < _FRESH_SECONDS:
            return latest
        now = self._clock()
        # The minute stands for all that time alone changes: penalties, lapses, the month.
        minute = now.timestamp() // 60
        slack_lost_at = self._slack_lost_at()
        with self._installation.store.reading() as db:
            ladder = ladders.with_id(db, ladder_id)
            inputs = ladder, revision(db), games.fingerprint(db, ladder), minute, slack_lost_at
        if not latest or latest.inputs != inputs:
            with self._view(ladder, now) as db:
                context = self._installation.context(db, ladder, now)
                html = page.render(db, context, slack_lost_at=slack_lost_at).encode()
            latest = _Page(inputs, 0, html, f'"{hashlib.sha256(html).hexdigest()[:16]}"')
        self._latest[ladder_id] = latest._replace(checked_at=time.monotonic())
        return latest

    def _view(self, ladder: Ladder, now: datetime) -> AbstractContextManager[Database]:
        return self._installation.store.reading()


class _PagesAlone(_Pages):
    def __init__(self, installation: Installation, clock: Callable[[], datetime]) -> None:
        super().__init__(installation, clock, lambda: None)
        self.reopened = ExitStack()

    def _answer(self, request: WSGIEnvironment) -> tuple[str, dict[str, str], bytes]:
        """Unlike a bot, a page alone has nothing to lose by following a restored database."""
        try:
            return super()._answer(request)
        except StoreError as error:
            if error.problem != "replaced":
                raise
        restored = open_installation(self._installation.settings)
        self._installation = self.reopened.enter_context(restored)
        return super()._answer(request)

    def _view(self, ladder: Ladder, now: datetime) -> AbstractContextManager[Database]:
        return unattended.caught_up(self._installation, ladder, now)
