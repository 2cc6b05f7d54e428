"""The fake's two listeners: HTTP for the Web API, and a WebSocket for Socket Mode."""

import asyncio
import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


class Web(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, handle, tls=None):
        """`handle(path, headers, body)` gives (status, headers, body), or None to hang up."""

        class Handler(BaseHTTPRequestHandler):
            wbufsize = -1

            def do_POST(self):
                expected = int(self.headers.get("Content-Length") or 0)
                body = self.rfile.read(expected)
                answer = len(body) == expected and handle(self.path, self.headers, body)
                if answer:
                    status, headers, content = answer
                    self.send_response(status)
                    for name, value in ({"Content-Length": len(content)} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            def do_GET(self):
                self.do_POST()

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def disconnect(reason="refresh_requested"):
    return {"type": "disconnect", "reason": reason}


def _encoded(frame):
    return frame if isinstance(frame, bytes) else json.dumps(frame).encode()


class Socket:
    def __init__(self, on_message):
        self.connections = []
        self.hellos = 0
        self.attempts = 0
        self.is_blocked = False
        self.greeting = ["hello"]  # the frames that a new connection gets
        self.others = 0  # connections that are counted, but not served here
        self.counts_lost = False  # whether those that end without a close frame join `others`
        self.endings = []  # for each connection that ended: did the bot send a close frame?
        self._on_message = on_message
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = self._run(self._listen())
        self.url = (
            f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/?ticket=secret-ticket"
        )

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(10)

    async def _listen(self):
        options = {"ping_interval": None, "close_timeout": 0.1, "process_request": self._admit}
        return await serve(self._serve, "127.0.0.1", 0, **options)

    def _admit(self, connection, _request):
        self.attempts += 1
        return connection.respond(403, "No WebSockets here") if self.is_blocked else None

    async def _serve(self, connection):
        count = len(self.connections) + self.others + 1
        self.connections.append(connection)
        with contextlib.suppress(ConnectionClosed):
            for frame in self.greeting:
                hello = {"type": "hello", "num_connections": count}
                await connection.send(_encoded(hello if frame == "hello" else frame), text=True)
            self.hellos += "hello" in self.greeting
            async for message in connection:
                self._on_message(json.loads(message))
        if connection in self.connections:
            self.connections.remove(connection)
        self.endings.append(connection.protocol.close_rcvd is not None)

    def send(self, message):
        """As a text frame: bytes as they are, and anything else as JSON."""
        self._run(self.connections[-1].send(_encoded(message), text=True))

    def hang_up(self):
        self._run(self.connections.pop().close())

    def cut(self):
        self._loop.call_soon_threadsafe(self._lose().transport.abort)

    def go_silent(self):
        """As a router does when it forgets a connection: nothing arrives, and nothing closes.

        Returns a function that lets through what the bot has sent meanwhile.
        """
        transport = self._lose().transport
        self._loop.call_soon_threadsafe(transport.pause_reading)

        def resume():
            transport.write = lambda _: None  # a pong would meet a reset, and lose what is unread
            transport.resume_reading()

        return lambda: self._loop.call_soon_threadsafe(resume)

    def _lose(self):
        self.others += self.counts_lost
        return self.connections.pop()

    def close(self):
        async def close():
            self._server.close()
            await self._server.wait_closed()

        self._run(close())
        self._loop.call_soon_threadsafe(self._loop.stop)
