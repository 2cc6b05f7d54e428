"""Listening on the page's port, with limits that keep visitors from starving the bot."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

from bot.base.settings import EVERY_INTERFACE, SettingError
from bot.web.throttled_warning import ThrottledWarning

_NAME = "Foosking"
_LIMITS: dict[str, Any] = {
    # Each connection is a descriptor, and macOS gives the whole bot 256.
    # Further ones wait in the system's backlog, which costs none.
    "connection_limit": 64,
    "channel_timeout": 2,  # seconds of silence, after which a connection makes way
    "cleanup_interval": 1,
    "max_request_header_size": 8192,
    "max_request_body_size": 8192,
}


@contextmanager
def listening(address: tuple[str, int], app: WSGIApplication) -> Iterator[None]:
    """Serve the application in threads of its own, for as long as this is open."""
    sockets: dict[int, Any] = {}
    server: Any = create_server(app, sockets, sockets=[_bind(address)], ident=_NAME, **_LIMITS)
    stopping = threading.Event()

    def serve() -> None:  # waitress's own `run` can't be stopped from another thread
        while not stopping.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=sockets, count=1)

    thread = threading.Thread(target=serve, name="web", daemon=True)
    with _only_warnings_logged():
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            server.pull_trigger()
            thread.join()
            server.task_dispatcher.shutdown(timeout=1)
            wasyncore.close_all(sockets)


def check(address: tuple[str, int]) -> str:
    """Say that the page is served at this address, or could be. Otherwise raise `SettingError`."""
    host, port = address
    try:
        _bind(address).close()
    except SettingError:
        connection = HTTPConnection(EVERY_INTERFACE.get(host, host), port, timeout=3)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("HEAD", "/")
            if connection.getresponse().getheader("Server") == _NAME:
                return f"The page is being served on port {port}."
        raise
    return f"The page's port {port} is free."


def _bind(address: tuple[str, int]) -> socket.socket:
    host, port = address
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_ipv4_too = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server(address, family=family, dualstack_ipv6=takes_ipv4_too)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise SettingError(
            f"FOOSKING_WEB: I can't listen on port {port} there ({reason})."
        ) from error


@contextmanager
def _only_warnings_logged() -> Iterator[None]:
    """The other lines of waitress's log quote a request's path, which holds the secret."""
    overloaded = ThrottledWarning("The page can't take connections, and will retry.")

    def relay(record: logging.LogRecord) -> bool:
        if record.levelno == logging.WARNING:
            overloaded.give(record.getMessage())
        return False

    # It warns whenever a request has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    logger = logging.getLogger("waitress")
    logger.addFilter(relay)
    try:
        yield
    finally:
        logger.removeFilter(relay)
