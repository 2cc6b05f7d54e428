"""Bolt's listeners. Each turns a payload into a request, without touching a disk or a network."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from slack_bolt import App, BoltContext

from bot.app.announce import Tap
from bot.app.dispatch import Request
from bot.app.registry import EXPIRED, UNKNOWN
from bot.app.routing import Invocation, route, route_edited, route_message, route_report
from bot.base.context import About
from bot.base.reply import Subject
from bot.base.settings import Settings
from bot.importing import uploads
from bot.slack.checks import Workspace
from bot.slack.directory import SYSTEM_USERS, SlackDirectory
from bot.slack.forms import report as form
from bot.slack.forms import settings as settings_form
from bot.slack.importing import columns_form, download
from bot.slack.origin import Origin
from bot.slack.worker import Worker
from rating.calendar import from_micros

Payload = dict[str, Any]

_SPOKEN_SUBTYPES = None, "file_share", "thread_broadcast"
_SHEET_WORD = re.compile(r"\b(?:(?:spread)?sheet|file|csv|xlsx?|excel|import|attached)\b", re.I)


def listen(
    app: App,
    worker: Worker,
    directory: SlackDirectory,
    settings: Settings,
    workspace: Workspace,
    clock: Callable[[], datetime],
) -> None:
    def accept(context: BoltContext, request: Request, origin: Origin) -> None:
        done = worker.accept(request, origin)
        if request.invocation.command.writes:
            context["ack_after"](done)
        context.ack()

    @app.command(re.compile(".*"))
    def on_command(context: BoltContext, body: Payload) -> None:
        accept(context, *_command(body, settings))

    @app.action(re.compile(r"run_\d+.*"))
    def on_click(context: BoltContext, body: Payload) -> None:
        accept(context, *_click(body))

    @app.shortcut("report_match")
    def on_shortcut(context: BoltContext, body: Payload) -> None:
        origin = Origin("form", body["user"]["id"], trigger_id=body["trigger_id"])
        accept(context, Request(route("form")), origin)

    @app.view(form.CALLBACK_ID)
    @app.view(form.CHECKLIST_ID)
    @app.view(settings_form.CALLBACK_ID)
    @app.view(columns_form.CALLBACK_ID)
    def on_form(context: BoltContext, body: Payload, view: Payload) -> None:
        match view["callback_id"]:
            case form.CHECKLIST_ID:
                submission = form.read_checklist(view)
            case settings_form.CALLBACK_ID:
                submission = settings_form.read(view)
            case columns_form.CALLBACK_ID:
                submission = columns_form.read(view)
            case _:
                submission = form.read(view, directory, clock())
        if submission.errors:
            context.ack(response_action="errors", errors=submission.errors)
            return
        request, origin = _submitted(body, submission)
        if view["callback_id"] == columns_form.CALLBACK_ID and _is_direct(origin.channel or ""):
            origin = replace(origin, via="direct")  # so the preview stays, unlike a private answer
        accept(context, request, origin)

    @app.event("app_mention")
    @app.event("message")
    def on_message(context: BoltContext, event: Payload) -> None:
        if _is_spoken_to_us(event):
            accept(context, *_message(event, settings, workspace))

    @app.event("app_home_opened")
    def on_home(event: Payload) -> None:
        if event.get("tab", "home") == "home":
            last_shown = (event.get("view") or {}).get("private_metadata") or ""
            worker.show_home(event["user"], int(last_shown) if last_shown.isdecimal() else None)

    @app.event("user_change")
    def on_user_change(event: Payload) -> None:
        directory.changed(event["user"])


def _is_direct(channel: str) -> bool:
    return channel.startswith("D")


def read_action(action: Payload) -> Payload:
    """Decode the command that a button, an option or a menu of people carries."""
    value = action.get("selected_option", action).get("value")
    if not value:  # a menu of people has none, so its id carries it
        value = action["action_id"].partition(":")[2]
    button: Payload = json.loads(value)
    if person := action.get("selected_user"):
        button["run"] += f" <@{person}>"
    return button


def _command(body: Payload, settings: Settings) -> tuple[Request, Origin]:
    text = body.get("text") or ""
    origin = Origin(
        "command",
        body["user_id"],
        team=body.get("team_id"),
        channel=body.get("channel_id"),
        response_url=body.get("response_url"),
        trigger_id=body["trigger_id"],
    )
    invocation = route_report(text) if body["command"] == settings.match_command else route(text)
    return Request(invocation, f"trigger:{body['trigger_id']}", origin.channel), origin


def _click(body: Payload) -> tuple[Request, Origin]:
    action = body["actions"][0]
    container = body.get("container") or {}
    button = read_action(action)
    ts = container.get("message_ts")
    thread = container.get("thread_ts") or (body.get("message") or {}).get("thread_ts")
    is_on_home = (body.get("view") or {}).get("type") == "home"
    invocation = route(button["run"])
    origin = Origin(
        "home" if is_on_home else "button",
        body["user"]["id"],
        team=body["user"].get("team_id"),
        channel=(body.get("channel") or {}).get("id"),
        response_url=body.get("response_url"),
        trigger_id=body["trigger_id"],
        thread=None if thread == ts else thread,  # a message with replies is not in its thread
        on_private_message=bool(container.get("is_ephemeral")),
        shares="share" in button,
        refreshes_home=is_on_home and invocation.command.writes,
    )
    if "at" not in button:  # it can't be told from one for a match that a restore took away
        return Request(Invocation(EXPIRED, button["run"]), channel=origin.channel), origin
    # A second click has a new trigger. Changes are safe from it, as they check what stands.
    key = f"share:{button['share']}" if origin.shares else f"trigger:{body['trigger_id']}"
    subject = Subject(*button["on"]) if "on" in button else None
    is_a_pick = action.get("type", "").endswith("_select")
    tap = Tap(ts, subject, is_a_pick) if ts and not origin.on_private_message else None
    request = Request(
        invocation,
        key,
        origin.channel,
        button["ladder"],
        shown_at=from_micros(button["at"]),
        tap=tap,
        via="button",
    )
    return request, origin


def _submitted(body: Payload, submission: form.Submission) -> tuple[Request, Origin]:
    metadata = submission.metadata
    user = body["user"]
    origin = Origin(
        "form",
        user["id"],
        team=user.get("team_id"),
        channel=metadata.channel,
        thread=metadata.thread,
        refreshes_home=metadata.from_home,
    )
    request = Request(
        route(submission.command),
        f"form:{body['view']['id']}",
        metadata.channel,
        metadata.ladder_id,
        shown_at=from_micros(metadata.opened_at),
        via="form",
        about=About(*metadata.game or ()),
    )
    return request, origin


def _is_spoken_to_us(event: Payload) -> bool:
    is_by_a_person = event.get("user") not in (None, *SYSTEM_USERS) and not event.get("bot_id")
    if not is_by_a_person or event.get("subtype") not in _SPOKEN_SUBTYPES:
        return False
    return bool(event["type"] == "app_mention" or event.get("channel_type") == "im")


def _message(event: Payload, settings: Settings, workspace: Workspace) -> tuple[Request, Origin]:
    # A direct message that mentions us comes as both kinds of event, so its kind decides nothing.
    channel = event["channel"]
    edited = event.get("edited")
    is_direct = _is_direct(channel)
    origin = Origin(
        "direct" if is_direct else "mention",
        event["user"],
        team=event.get("user_team") or event.get("team"),
        channel=channel,
        thread=event.get("thread_ts"),
        message=None if is_direct else event["ts"],
    )
    our_name = rf"<@{workspace.bot_user_id}(?:\|[^>]*)?>[:,]?"
    # In a direct message, our name among the words is a player's, to be refused as a bot.
    greeting = rf"^\s*{our_name}|{our_name}\s*$" if is_direct else our_name
    words = re.sub(greeting, " ", event.get("text") or "", count=1)
    invocation = route_message(words, settings)
    key = f"message:{channel}:{event['ts']}"
    if edited:
        key += f":{edited.get('ts')}"
        invocation = route_edited(invocation)
    sent_at = datetime.fromtimestamp(float(event["ts"]), UTC)
    request = Request(invocation, key, channel, sent_at=sent_at, thread=origin.thread)
    if files := _files_to_import(_files_of(event), words, invocation):
        request = replace(request, invocation=_preview_of(files), via="file")
    elif _lacks_its_file(event, words, invocation):
        request = replace(request, invocation=Invocation(uploads.NO_FILE, ""))
    return request, origin


def _files_of(event: Payload) -> list[Payload]:
    """Return a message's own files, or else those of the messages that it forwards."""
    attachments = event.get("attachments") or []
    return event.get("files") or [file for each in attachments for file in each.get("files") or []]


def _lacks_its_file(event: Payload, words: str, invocation: Invocation) -> bool:
    """Whether a message seems meant to bring a sheet. Pasted cells come as an attachment."""
    asks_for_something_else = words.strip() and invocation.command not in (UNKNOWN, uploads.HOW)
    if asks_for_something_else or _files_of(event):
        return False
    speaks_of_one = invocation.command is UNKNOWN and _SHEET_WORD.search(words)
    return bool(speaks_of_one or event.get("attachments") or event.get("subtype") == "file_share")


def _files_to_import(files: list[Payload], words: str, invocation: Invocation) -> list[Payload]:
    """Files are not imported if they came along with another command, or are pictures in a chat."""
    documents = [file for file in files if not download.is_media(file.get("mimetype"))]
    if not words.strip() or invocation.command in uploads.COMMANDS:
        return documents or files
    return documents if invocation.command is UNKNOWN else []


def _preview_of(files: list[Payload]) -> Invocation:
    if len(files) > 1:
        return Invocation(uploads.SEVERAL_FILES, "")
    return Invocation(uploads.PREVIEW, uploads.Choice(files[0]["id"]).as_text)
