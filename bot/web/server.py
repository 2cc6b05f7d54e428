"""Serving the page: one secret path for each ladder, and the same 404 for everything else."""

import hashlib
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from cheroot import wsgi
from sqlite_utils import Database

from bot.app.installation import Installation
from bot.base.settings import EVERY_INTERFACE, PAGE_PATH, SettingError
from bot.play import store as games
from bot.replies.errors import cause
from bot.store import screens
from bot.web import page
from rating.errors import StoreError
from rating.store import ladders
from rating.store.database import revision

logger = logging.getLogger(__name__)

_NAME = "Foosking"
_FRESH_SECONDS = 1  # so that a burst of results is rendered once, however many screens there are
_LONGEST_REQUEST = 8192
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": page.POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


@contextmanager
def serving(installation: Installation, clock: Callable[[], datetime]) -> Iterator[None]:
    """In a thread of its own, for as long as this is open."""
    assert installation.settings.web
    server = _listening(installation.settings.web, _Pages(installation, clock))
    threading.Thread(target=server.serve, name="web", daemon=True).start()
    try:
        yield
    finally:
        server.stop()


def check(address: tuple[str, int]) -> str:
    """A sentence, if the page is served there or could be. Otherwise it raises `SettingError`."""
    host, port = address
    try:
        _listening(address, None).stop()
    except SettingError:
        connection = HTTPConnection(EVERY_INTERFACE.get(host, host), port, timeout=3)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("HEAD", "/")
            if connection.getresponse().getheader("Server") == _NAME:
                return f"The page is being served on port {port}."
        raise
    return f"The page's port {port} is free."


def _listening(address: tuple[str, int], app: Any) -> "_Server":
    server = _Server(address, app, 4, _NAME, request_queue_size=256, shutdown_timeout=1)
    try:
        server.prepare()
    except OSError as error:
        reason = str(error).rpartition("] ")[2].rstrip(")")
        raise SettingError(
            f"FOOSKING_WEB: I can't listen on port {address[1]} there ({reason})."
        ) from error
    return server


class _Server(wsgi.Server):
    keep_alive_conn_limit = 0  # or a worker would wait for the body of a request that it refused
    max_request_header_size = _LONGEST_REQUEST

    def process_conn(self, conn: Any) -> None:
        """Give a request a worker once its headers have arrived, so one that stalls has none."""
        try:
            conn.socket.setblocking(False)
            arrived = conn.socket.recv(_LONGEST_REQUEST, socket.MSG_PEEK)
            if len(arrived) <= getattr(conn, "arrived", 0):  # it woke us only to hang up
                raise ConnectionResetError
        except BlockingIOError:
            arrived = b""
        except OSError:
            conn.close()
            return
        is_whole = b"\r\n\r\n" in arrived or len(arrived) == _LONGEST_REQUEST
        conn.arrived = len(arrived)
        conn.socket.settimeout(self.timeout)
        wake_at_bytes = 1 if is_whole else len(arrived) + 1  # only when there is more
        with suppress(OSError):
            conn.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, wake_at_bytes)
        if is_whole:
            super().process_conn(conn)
        else:
            self.put_conn(conn)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Write to our log, which takes secrets out. cheroot would write to standard error."""
        logger.log(level if traceback else logging.DEBUG, "%s", msg, exc_info=traceback)


class _Page(NamedTuple):
    inputs: object
    checked_at: float
    html: bytes
    tag: str


class _Pages:
    """The WSGI application."""

    def __init__(self, installation: Installation, clock: Callable[[], datetime]) -> None:
        self._installation = installation
        self._clock = clock
        self._latest: dict[int, _Page] = {}  # by ladder
        self._rendering = threading.Lock()

    def __call__(self, request: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        try:
            status, headers, body = self._answer(request)
        except StoreError as error:
            logger.warning("The page was not shown. %s", cause(error))
            status = "503 Service Unavailable"
            headers = {}
            body = b"Back soon"
        start_response(status, [*(_HEADERS | headers).items(), ("Content-Length", str(len(body)))])
        return [] if request["REQUEST_METHOD"] == "HEAD" else [body]

    def _answer(self, request: WSGIEnvironment) -> tuple[str, dict[str, str], bytes]:
        _, is_ours, secret = request["PATH_INFO"].rpartition(PAGE_PATH)
        with self._installation.store.reading() as db:
            ladder_id = screens.ladder_id_for(db, secret) if is_ours else None
            if not ladder_id:
                return "404 Not Found", {}, b"Not found"
            if request["REQUEST_METHOD"] not in ("GET", "HEAD"):
                return "405 Method Not Allowed", {"Allow": "GET, HEAD"}, b"Read only"
            with self._rendering:
                latest = self._page(db, ladder_id)
        if request.get("HTTP_IF_NONE_MATCH") == latest.tag:
            return "304 Not Modified", {"ETag": latest.tag}, b""
        return "200 OK", {"ETag": latest.tag}, latest.html

    def _page(self, db: Database, ladder_id: int) -> _Page:
        latest = self._latest.get(ladder_id)
        if latest and time.monotonic() - latest.checked_at < _FRESH_SECONDS:
            return latest
        ladder = ladders.with_id(db, ladder_id)
        now = self._clock()
        # The minute stands for all that time alone changes: penalties, lapses, the month.
        inputs = ladder, revision(db), games.fingerprint(db, ladder), now.timestamp() // 60
        if not latest or latest.inputs != inputs:
            html = page.render(db, self._installation.context(db, ladder, now)).encode()
            latest = _Page(inputs, 0, html, f'"{hashlib.sha256(html).hexdigest()[:16]}"')
        self._latest[ladder_id] = latest._replace(checked_at=time.monotonic())
        return latest
