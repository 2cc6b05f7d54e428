"""What the fake answers when the bot calls it."""

import itertools
import json
import mimetypes
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl

import yaml

from tests.fake_slack import limits
from tests.fake_slack.transport import Web

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "manifest.yml").read_text("utf-8"))
BOT_TOKEN, APP_TOKEN = "xoxb-1-made-up-secret", "xapp-1-made-up-secret"
TEAM, BOT = "TOFFICE", "UBOT"

SCOPE_OF_METHOD = {
    "auth.test": None,
    "apps.connections.open": None,
    "views.open": None,
    "views.update": None,
    "views.publish": None,
    "chat.postMessage": "chat:write",
    "blocks.validate": None,
    "chat.update": "chat:write",
    "chat.postEphemeral": "chat:write",
    "users.info": "users:read",
    "users.list": "users:read",
    "conversations.info": "channels:read",
    "conversations.members": "channels:read",
    "conversations.open": "im:write",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
}
_SIGN_IN = 200, {"Content-Type": "text/html; charset=utf-8"}, b"<!DOCTYPE html><h1>Sign in</h1>"


class Refused(Exception):
    """An `ok: false` answer."""


@dataclass
class Shown:
    """Something that people would see: a message, a window or a file."""

    kind: str
    payload: dict
    channel: str | None = None
    only_for: str | None = None
    thread: str | None = None
    ts: str | None = None
    content: bytes = b""
    at: float = field(default_factory=time.perf_counter)
    earlier: list[dict] = field(default_factory=list)  # payloads that updates have replaced
    deleted: bool = False
    frozen: bool = False  # the workspace's edit window has closed on it

    def _walk(self, node):
        if isinstance(node, dict):
            yield node
        if isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                yield from self._walk(child)

    @property
    def markup(self):
        texts = [n["text"] for n in self._walk(self.payload.get("blocks")) if "text" in n]
        return "\n".join(text for text in texts if isinstance(text, str))

    @property
    def text(self):
        """The words on the screen."""
        shown = re.sub("[*`\u2060\u2068\u2069]", "", self.markup or self.payload.get("text", ""))
        return (
            re.sub(r"<!date[^|]*\|([^>]*)>", r"\1", shown)
            .replace("\u2007", "")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
        )

    @property
    def is_notice(self):
        """A notice is an alert that the bot sends unasked."""
        return self.text.startswith("⚠️")

    @property
    def pings(self):
        return set(
            re.findall(
                r"<[@!](?!date\^)([^>|]+)", json.dumps([self.markup, self.payload.get("text")])
            )
        )

    @property
    def buttons(self):
        """Each as the action that a click on it sends. A menu's options count too."""
        actions = {}
        for node in self._walk(self.payload.get("blocks")):
            if node.get("type") == "button":
                actions[node["text"]["text"]] = node
            elif node.get("type") in ("overflow", "static_select"):
                menu = node["placeholder"]["text"] + ": " if "placeholder" in node else ""
                for option in node["options"]:
                    action = {"type": node["type"], "action_id": node["action_id"]}
                    actions[menu + option["text"]["text"]] = action | {"selected_option": option}
            elif node.get("type") == "users_select":
                actions[node["placeholder"]["text"]] = node
        return actions


@dataclass
class ResponseUrl:
    user: str
    channel: str
    uses: int = 0
    made: float = field(default_factory=time.monotonic)


class WebApi:
    def __init__(self):
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.team = {"team": "Office", "team_id": TEAM}
        self.users = {}
        self.channels = {}
        self.not_in_channel = set()  # everyone else is a member of every channel
        self.shown = []
        self.removed = 0
        self.violations = []
        self.calls = Counter()
        self.delay = {}
        self.list_pages_left = None  # before `users.list` is rate limited
        self.socket_url = None
        self.has_socket_mode = True
        self.sends_scopes = True
        self.retry_after = "1"
        self.now = time.time
        self._stamps = set()
        self._updated_at = []
        self._closing = threading.Event()
        self.changed = threading.Condition()
        self._faults = {}
        self._response_urls = {}
        self._triggers = {}
        self._uploads = {}
        self.files = {}  # that people sent, as `files.info` describes them
        self.downloads = {}  # each file's answer: status, headers and body
        self.signs_in_by_redirect = False
        self._ids = itertools.count(1)
        self._web = Web(self._handle)
        self.api_url = f"{self._web.url}/api/"
        self.upload_url = self._web.url  # Slack's is on another host than its API

    def behind_a_proxy(self, tls):
        """Another way in, where an inspecting proxy shows its own certificate. Close it after."""
        return Web(self._handle, tls)

    def new_id(self, prefix):
        return f"{prefix}{next(self._ids):06}"

    def new_ts(self):
        with self.changed:
            micros = int(self.now() * 10**6)
            while micros in self._stamps:
                micros += 1
            self._stamps.add(micros)
        return f"{micros // 10**6}.{micros % 10**6:06}"

    def new_response_url(self, user, channel):
        path = "/respond/" + self.new_id("R")
        self._response_urls[path] = ResponseUrl(user, channel)
        return self._web.url + path

    def new_trigger(self, user):
        trigger = self.new_id(f"trigger.{self._web.server_port}.")
        self._triggers[trigger] = user, time.monotonic()
        return trigger

    def add_file(self, name, content, **fields):
        """A file for a message's `files`."""
        id_ = self.new_id("F")
        mimetype = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self.downloads[id_] = 200, {"Content-Type": mimetype}, content
        self.files[id_] = {
            "id": id_,
            "name": name,
            "mimetype": mimetype,
            "size": len(content),
            "mode": "hosted",
            "is_external": False,
            "url_private_download": f"{self._web.url}/download/{id_}",
        } | fields
        return self.files[id_]

    def _download(self, id_, headers):
        if headers.get("Authorization") == f"Bearer {BOT_TOKEN}" and "files:read" in self.scopes:
            return self.downloads.get(id_, (404, {}, b""))
        return self.sign_in()

    def sign_in(self):
        """What a download gets without the token or the scope."""
        return (302, {"Location": "/signin"}, b"") if self.signs_in_by_redirect else _SIGN_IN

    def fail(self, method, fault, times=10**6, about=""):
        """Fail the calls whose body holds `about`.

        `fault` is an error's name, an HTTP status, a body in bytes, "lost" (taken, but never
        answered) or "hang" (neither taken nor answered). A "fatal_error" is taken too.
        """
        self._faults[method] = [fault, times, about.encode()]

    def mend(self):
        self._faults.clear()

    def _show(self, *args, **kwargs):
        shown = Shown(*args, ts=self.new_ts(), **kwargs)
        with self.changed:
            self.shown.append(shown)
            self.changed.notify_all()
        return shown

    def _handle(self, path, headers, body):
        path, _, query = path.partition("?")
        body = body or query.encode()
        method = path.removeprefix("/api/") if path.startswith("/api/") else path.split("/")[1]
        with self.changed:
            self.calls[method] += 1
            planned = self._faults.get(method, [None, 0, b""])
            fault = planned[0] if planned[1] > 0 and planned[2] in body else None
            planned[1] -= fault is not None
        if fault == "hang":
            return self._closing.wait() and None
        time.sleep(self.delay.get(method, 0))
        if isinstance(fault, bytes):
            return 200, {}, fault
        if isinstance(fault, int):
            return fault, {"Retry-After": self.retry_after}, b'{"ok": false, "error": "failed"}'
        try:
            if fault == "fatal_error":
                self._call(method, headers, body)
            if fault not in (None, "lost"):
                raise Refused(fault)
            if method == "respond":
                return self._respond(path, json.loads(body))
            if method == "download":
                return self._download(path.split("/")[2], headers)
            if method == "signin":
                return _SIGN_IN
            if method == "upload":
                self._uploads[path.split("/")[2]]["content"] = body
                return 200, {}, b"OK"
            answer = {"ok": True, **self._call(method, headers, body)}
        except Refused as refused:
            answer = {"ok": False, "error": str(refused)}
        except (limits.Invalid, KeyError) as invalid:
            self.violations.append(f"{method}: {invalid!r}")
            answer = {"ok": False, "error": "invalid_blocks"}
        if fault == "lost":
            return None
        status = 429 if answer.get("error") == "ratelimited" else 200
        headers = {"Retry-After": self.retry_after}
        if self.sends_scopes:
            headers["x-oauth-scopes"] = ",".join(sorted(self.scopes))
        return status, headers | {"Content-Type": "application/json"}, json.dumps(answer).encode()

    def _call(self, method, headers, body):
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if headers.get("Authorization") != f"Bearer {token}":
            raise Refused("invalid_auth")
        scope = SCOPE_OF_METHOD[method]
        in_manifest = scope in [None, *MANIFEST["oauth_config"]["scopes"]["bot"]]
        limits.require(in_manifest, f"the manifest lacks {scope}")
        if scope and scope not in self.scopes:
            raise Refused("missing_scope")
        is_json = body.startswith(b"{")
        arguments = json.loads(body) if is_json else dict(parse_qsl(body.decode()))
        return getattr(self, "_" + method.replace(".", "_").lower())(arguments)

    def _respond(self, path, message):
        url = self._response_urls[path]
        url.uses += 1
        if url.uses > 5 or time.monotonic() - url.made > 30 * 60:
            return 404, {}, b"used_url"
        if message.get("delete_original"):
            self.removed += 1
        else:
            limits.check_message(message)
            is_public = message.get("response_type") == "in_channel"
            # Left unsaid, it would overwrite the message whose button was clicked.
            limits.require("replace_original" in message, "replace_original is not stated")
            limits.require(not (is_public and message["replace_original"]), "can't be made public")
            thread = message.get("thread_ts") if is_public else None
            self._show("message", message, url.channel, None if is_public else url.user, thread)
        return 200, {}, b"ok"

    def _postable(self, channel):
        if channel[0] in "UW":
            return "D" + channel
        if channel[0] != "D":
            if channel not in self.channels:
                raise Refused("channel_not_found")
            if not self.channels[channel]["is_member"]:
                raise Refused("not_in_channel")
        return channel

    def _auth_test(self, _):
        return self.team | {"user_id": BOT, "bot_id": "BBOT"}

    def _apps_connections_open(self, _):
        warning = {"response_metadata": {"messages": ["[WARN] Socket Mode is not turned on."]}}
        return {"url": self.socket_url} | ({} if self.has_socket_mode else warning)

    def _chat_postmessage(self, message):
        limits.check_message(message)
        channel = self._postable(message["channel"])
        return {"ts": self._show("message", message, channel, thread=message.get("thread_ts")).ts}

    def _chat_update(self, message):
        limits.require("blocks" in message and message["parse"] == "none", "blocks and parse")
        limits.check_message({key: value for key, value in message.items() if value})
        self._updated_at.append(time.monotonic())
        in_a_minute = [at for at in self._updated_at if at > time.monotonic() - 60]
        limits.require(len(in_a_minute) <= 50, "over 50 updates a minute")
        for shown in self.shown:
            if (shown.channel, shown.ts, shown.deleted) == (
                message["channel"],
                message["ts"],
                False,
            ):
                if shown.frozen:
                    raise Refused("edit_window_closed")
                old_ids = {block.get("block_id") for block in shown.payload.get("blocks", ())}
                new_ids = {b.get("block_id") for b in message["blocks"] if b["type"] == "actions"}
                limits.require(not new_ids & {None, *old_ids}, "a menu would keep its last pick")
                with self.changed:
                    shown.earlier.append(shown.payload)
                    shown.payload = message
                    self.changed.notify_all()
                return {"ts": shown.ts}
        raise Refused("message_not_found")

    def _blocks_validate(self, arguments):
        if "view" in arguments:
            limits.check_view(json.loads(arguments["view"]))
        else:
            limits.check_blocks(json.loads(arguments["blocks"]), 50)
        return {}

    def _chat_postephemeral(self, message):
        limits.check_message(message)
        channel = self._postable(message["channel"])
        self._show("message", message, channel, message["user"], message.get("thread_ts"))
        return {}

    def _users_info(self, arguments):
        if arguments["user"] not in self.users:
            raise Refused("user_not_found")
        return {"user": self.users[arguments["user"]]}

    def _users_list(self, arguments):
        if self.list_pages_left is not None:
            if self.list_pages_left <= 0:
                raise Refused("ratelimited")
            self.list_pages_left -= 1
        ours = [user for user in list(self.users.values()) if user["team_id"] == TEAM]
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments["limit"]), 200) - 3  # pages may be short
        cursor = str(end) if end < len(ours) else ""
        return {"members": ours[start:end], "response_metadata": {"next_cursor": cursor}}

    def _conversations_info(self, arguments):
        if arguments["channel"] not in self.channels:
            raise Refused("channel_not_found")
        return {"channel": self.channels[arguments["channel"]]}

    def _conversations_members(self, arguments):
        if arguments["channel"] not in self.channels:
            raise Refused("channel_not_found")
        members = [id_ for id_ in list(self.users) if id_ not in self.not_in_channel]
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments["limit"]), 200) - 3  # pages may be short
        cursor = str(end) if end < len(members) else ""
        return {"members": members[start:end], "response_metadata": {"next_cursor": cursor}}

    def _conversations_open(self, arguments):
        return {"channel": {"id": "D" + arguments["users"]}}

    def _views_open(self, arguments):
        user, made = self._triggers.pop(arguments["trigger_id"], (None, 0))
        if user is None or time.monotonic() - made > 3:
            raise Refused("expired_trigger_id")
        limits.check_view(arguments["view"])
        view = arguments["view"] | {"id": self.new_id("V")}
        self._show("modal", view, only_for=user)
        return {"view": view}

    def _views_update(self, arguments):
        limits.check_view(arguments["view"])
        for shown in self.shown:
            if shown.payload.get("id") == arguments["view_id"] and not shown.deleted:
                with self.changed:
                    shown.earlier.append(shown.payload)
                    shown.payload = arguments["view"] | {"id": arguments["view_id"]}
                    self.changed.notify_all()
                return {"view": shown.payload}
        raise Refused("not_found")

    def _files_info(self, arguments):
        if arguments["file"] not in self.files:
            raise Refused("file_not_found")
        return {"file": self.files[arguments["file"]]}

    def _views_publish(self, arguments):
        limits.check_view(arguments["view"])
        self._show("home", arguments["view"], only_for=arguments["user_id"])
        return {}

    def _files_getuploadurlexternal(self, arguments):
        file_id = self.new_id("F")
        self._uploads[file_id] = arguments
        return {"file_id": file_id, "upload_url": f"{self.upload_url}/upload/{file_id}"}

    def _files_completeuploadexternal(self, arguments):
        (file,) = json.loads(arguments["files"])
        upload = self._uploads.pop(file["id"])
        limits.require(arguments["channel_id"][0] in "CGD", "a file needs a conversation's id")
        limits.check_escaped(arguments.get("initial_comment", ""))
        payload = {"filename": upload["filename"], "text": arguments.get("initial_comment", "")}
        channel, thread = self._postable(arguments["channel_id"]), arguments.get("thread_ts")
        self._show("file", payload, channel, thread=thread, content=upload["content"])
        return {"files": [{"id": file["id"]}]}
