"""Listening on the page's port, so that no visitor can hold up the screens or the bot."""

import io
import logging
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot import server as http
from cheroot import wsgi

from bot.base.settings import EVERY_INTERFACE, SettingError
from bot.web.throttled_warning import ThrottledWarning

logger = logging.getLogger(__name__)

_NAME = "Foosking"
_LONGEST_HEAD = 8192  # bytes, of a request's first line and headers
_PAUSE_SECONDS = 0.2  # after the system has refused to accept a connection

# Each connection is a descriptor, and macOS gives the whole bot 256.
_WORKERS = 4
_MOST_QUEUED = 16  # for a worker; further ones wait in the system's backlog, which costs none
_MOST_IDLE = 64

# Some clients send an empty line first.
_FIRST_LINE = rb"(?:\r\n)?[A-Z]+ [!-~]+ HTTP/1\.[01]\r\n"
_HEADERS = rb"(?:[\w!#$%&'*+.^`|~-]+:[^\r\n]*\r\n)*"
_WHOLE_HEAD = re.compile(_FIRST_LINE + _HEADERS + rb"\r\n")
_PART_OF_A_HEAD = re.compile(rb"(?:\r\n)?[ -~]*\r?|" + _FIRST_LINE + _HEADERS + rb"[^\r\n]*\r?")


@contextmanager
def listening(address: tuple[str, int], app: WSGIApplication) -> Iterator[None]:
    """In a thread of its own, for as long as this is open."""
    server = _bound(address, app)
    threading.Thread(target=server.serve, name="web", daemon=True).start()
    try:
        yield
    finally:
        server.stop()


def check(address: tuple[str, int]) -> str:
    """A sentence, if the page is served there or could be. Otherwise it raises `SettingError`."""
    host, port = address
    try:
        _bound(address, None).stop()
    except SettingError:
        connection = HTTPConnection(EVERY_INTERFACE.get(host, host), port, timeout=3)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("HEAD", "/")
            if connection.getresponse().getheader("Server") == _NAME:
                return f"The page is being served on port {port}."
        raise
    return f"The page's port {port} is free."


def _bound(address: tuple[str, int], app: WSGIApplication | None) -> "_Server":
    server = _Server(address, app)
    try:
        server.prepare()
    except OSError as error:
        reason = str(error).rpartition("] ")[2].rstrip(")")
        raise SettingError(
            f"FOOSKING_WEB: I can't listen on port {address[1]} there ({reason})."
        ) from error
    return server


class _Request(http.HTTPRequest):
    def parse_request(self) -> None:
        """Refuse whatever is malformed. cheroot alone takes some of that for a bug of ours."""
        head = self.conn.head
        if _WHOLE_HEAD.match(head):
            try:
                super().parse_request()
            except ValueError:
                self.simple_response("400 Bad Request", "Bad request")
        elif len(head) == _LONGEST_HEAD:
            self.simple_response("431 Request Header Fields Too Large", "Too long")
        else:
            self.simple_response("400 Bad Request", "Bad request")

    def read_request_headers(self) -> bool:
        is_read = bool(super().read_request_headers())  # type: ignore[no-untyped-call]
        if is_read and not self.inheaders.get(b"Content-Length", b"0").isdigit():
            raise ValueError("a length with a sign")
        return is_read


class _Connection(http.HTTPConnection):
    RequestHandlerClass = _Request
    head = b""  # as much of the request as has arrived

    def read_on(self) -> bool:
        """Take what has arrived, without waiting. Returns whether more of the head is to come."""
        self.socket.setblocking(False)
        try:
            more = self.socket.recv(_LONGEST_HEAD - len(self.head))
        except BlockingIOError:
            return True
        self.head += more
        has_room = len(self.head) < _LONGEST_HEAD
        return bool(more and has_room and _PART_OF_A_HEAD.fullmatch(self.head))

    def communicate(self) -> bool:
        """Answer from what has arrived, so that a worker never waits for a client to send."""
        self.rfile.close()
        self.rfile = io.BytesIO(self.head)
        self.socket.settimeout(self.server.timeout)
        return bool(super().communicate())  # type: ignore[no-untyped-call]

    def close(self) -> None:
        super().close()
        with suppress(OSError):  # it may still hold an answer to someone who has hung up
            self.wfile.close()


class _Listener(socket.socket):
    def __init__(self, bound: Any) -> None:
        timeout = bound.gettimeout()
        super().__init__(fileno=bound.detach())
        self.settimeout(timeout)
        self._not_accepting = ThrottledWarning("The page can't take connections, and will retry.")

    def accept(self) -> tuple[socket.socket, Any]:
        """With no descriptor left, cheroot would retry at once for ever, and never close any."""
        try:
            return super().accept()
        except (TimeoutError, ConnectionError):
            raise
        except OSError as error:
            self._not_accepting.give(error)
            time.sleep(_PAUSE_SECONDS)
            raise TimeoutError from error  # which it takes for nobody being there


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    keep_alive_conn_limit = 0  # a connection carries one request

    def __init__(self, address: tuple[str, int], app: Any) -> None:
        super().__init__(
            address,
            app,
            _WORKERS,
            _NAME,
            request_queue_size=256,
            shutdown_timeout=1,
            accepted_queue_size=_MOST_QUEUED,
            accepted_queue_timeout=None,  # type: ignore[arg-type]
        )
        self._idle: dict[_Connection, None] = {}  # the longest silent first

    def prepare(self) -> None:
        super().prepare()
        self.socket = _Listener(self.socket)

    def process_conn(self, conn: Any) -> None:
        """Give a request a worker once its head has arrived, so one that stalls has none."""
        self._idle.pop(conn, None)
        try:
            is_unfinished = conn.read_on()
        except OSError:
            conn.close()
            return
        if is_unfinished:
            self._keep_waiting_for(conn)
        elif conn.head:
            super().process_conn(conn)
        else:
            conn.close()

    def _keep_waiting_for(self, conn: _Connection) -> None:
        self._idle[conn] = None
        self.put_conn(conn)
        if len(self._idle) > _MOST_IDLE:
            oldest = next(iter(self._idle))
            del self._idle[oldest]
            # cheroot is watching it, so it is woken as if by a hang-up, and closed then.
            with suppress(OSError):  # it has timed out already
                oldest.socket.shutdown(socket.SHUT_RDWR)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Write to our log, which takes secrets out. cheroot would write to standard error."""
        logger.log(level if traceback else logging.DEBUG, "%s", msg, exc_info=traceback)
