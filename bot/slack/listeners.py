"""Bolt's listeners. Each acks, and hands a job to the desk without touching a disk or a network."""

import json
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from slack_bolt import Ack, App

from bot.commands.registry import EDITED, FORM
from bot.commands.routing import Call, route, route_message, route_report
from bot.settings import Settings
from bot.slack import form
from bot.slack.checks import Workspace
from bot.slack.directory import Roster
from bot.slack.presenter import Job, home_job
from bot.slack.respond import Origin
from bot.slack.worker import Desk

Payload = dict[str, Any]

_SPOKEN_SUBTYPES = None, "file_share", "thread_broadcast"


def listen(
    app: App,
    desk: Desk,
    roster: Roster,
    settings: Settings,
    workspace: Workspace,
    clock: Callable[[], datetime],
) -> None:
    @app.command(re.compile(".*"))
    def on_command(ack: Ack, body: Payload) -> None:
        ack()
        desk.accept(_command_job(body, settings))

    @app.action(re.compile(r"run_\d+"))
    def on_click(ack: Ack, body: Payload) -> None:
        ack()
        desk.accept(_click_job(body))

    @app.shortcut("report_match")
    def on_shortcut(ack: Ack, body: Payload) -> None:
        ack()
        origin = Origin("form", body["user"]["id"], trigger_id=body["trigger_id"])
        desk.accept(Job(Call(FORM, ""), origin))

    @app.view(form.CALLBACK_ID)
    def on_form(ack: Ack, body: Payload) -> None:
        submission = form.read(body["view"], body["user"]["id"], roster.directory, clock())
        if submission.errors:
            ack(response_action="errors", errors=submission.errors)
        else:
            ack()
            desk.accept(_form_job(body, submission))

    @app.event("app_mention")
    @app.event("message")
    def on_message(body: Payload, event: Payload) -> None:
        if _is_spoken_to_us(event):
            desk.accept(_message_job(body, settings, workspace))

    @app.event("app_home_opened")
    def on_home(event: Payload) -> None:
        if event.get("tab", "home") == "home":
            last_shown = (event.get("view") or {}).get("private_metadata") or ""
            desk.accept(
                home_job(event["user"], int(last_shown) if last_shown.isdecimal() else None)
            )

    @app.event("user_change")
    def on_user_change(event: Payload) -> None:
        roster.changed(event["user"])


def _command_job(body: Payload, settings: Settings) -> Job:
    text = body.get("text") or ""
    origin = Origin(
        "command",
        body["user_id"],
        team=body.get("team_id"),
        channel=body.get("channel_id"),
        response_url=body.get("response_url"),
        trigger_id=body["trigger_id"],
    )
    call = route_report(text) if body["command"] == settings.match_command else route(text)
    return Job(call, origin, key=f"trigger:{body['trigger_id']}")


def _click_job(body: Payload) -> Job:
    button = json.loads(body["actions"][0]["value"])
    origin = Origin(
        "home" if (body.get("view") or {}).get("type") == "home" else "button",
        body["user"]["id"],
        team=body["user"].get("team_id"),
        channel=(body.get("channel") or {}).get("id"),
        response_url=body.get("response_url"),
        trigger_id=body["trigger_id"],
        thread=(body.get("container") or {}).get("thread_ts"),
    )
    # A second click has a new trigger. Changes are safe from it, as they check the match's state.
    key = f"share:{button['share']}" if "share" in button else f"trigger:{body['trigger_id']}"
    return Job(route(button["run"]), origin, key, button["ladder"], shares="share" in button)


def _form_job(body: Payload, submission: form.Submission) -> Job:
    memo, user = submission.memo, body["user"]
    origin = Origin("form", user["id"], team=user.get("team_id"), channel=memo.channel)
    key = f"form:{body['view']['id']}"
    return Job(
        route(submission.command), origin, key, memo.ladder_id, refreshes_home=memo.from_home
    )


def _is_spoken_to_us(event: Payload) -> bool:
    if event.get("bot_id") or event.get("subtype") not in _SPOKEN_SUBTYPES or not event.get("user"):
        return False
    return bool(event["type"] == "app_mention" or event.get("channel_type") == "im")


def _message_job(body: Payload, settings: Settings, workspace: Workspace) -> Job:
    event = body["event"]
    is_mention = event["type"] == "app_mention"
    origin = Origin(
        "mention" if is_mention else "direct",
        event["user"],
        team=event.get("user_team") or event.get("team"),
        channel=event["channel"],
        thread=event.get("thread_ts"),
        message=event["ts"] if is_mention else None,
    )
    # A mention may be anywhere in the text. In a direct message only an opening one is a greeting.
    our_name = rf"{'' if is_mention else '^'}<@{workspace.bot_user_id}(?:\|[^>]*)?>[:,]?"
    call = route_message(re.sub(our_name, " ", event.get("text") or "", count=1), settings)
    if event.get("edited") and call.command.writes:
        call = Call(EDITED, "")
    return Job(call, origin, key=f"event:{body['event_id']}")
