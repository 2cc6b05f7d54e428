"""The form for a ladder's settings. Submitted, it becomes a command with what was changed."""

from collections.abc import Mapping
from typing import Any

from bot.admin.ladder_settings import LADDER_SETTINGS
from bot.base import mrkdwn
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Reply, SettingsForm
from bot.replies import blockkit
from bot.replies.blockkit import Block, plain_text
from bot.slack.forms.report import FormMetadata, Submission, input_block
from bot.slack.origin import Origin

CALLBACK_ID = "settings_form"


def view(form: SettingsForm, reply: Reply, origin: Origin, context: Context) -> Block:
    blocks = []
    for name, value in form.values.items():
        box = {"type": "plain_text_input", "initial_value": value, "max_length": 60}
        setting = LADDER_SETTINGS[name]
        blocks.append(input_block(name, setting.label, box) | {"hint": plain_text(setting.hint)})
    picker: Block = {"type": "multi_users_select"}
    if form.admins:
        picker["initial_users"] = [player.key for player in form.admins]
    blocks.append(input_block("admins", "Admins, besides the workspace's", picker, optional=True))
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "title": plain_text("Settings"),
        "submit": plain_text("Save"),
        "close": plain_text("Cancel"),
        "private_metadata": FormMetadata.of(origin, context, "settings set").as_text,
        "blocks": [*blocks, *blockkit.notes(reply)],
    }


def read(submitted: Mapping[str, Any]) -> Submission:
    """Untouched fields are left out, so that they don't take back a colleague's newer change."""
    metadata = FormMetadata.read(submitted)
    opened = {b["block_id"]: b["element"] for b in submitted["blocks"] if b["type"] == "input"}
    clauses = []
    errors = {}
    for name, block in submitted["state"]["values"].items():
        (field,) = block.values()
        if name == "admins":
            before = opened[name].get("initial_users") or []
            clauses += _admin_clauses(before, field.get("selected_users") or [])
        elif field.get("value") != opened[name]["initial_value"]:
            words = mrkdwn.encode(field.get("value") or "")
            try:
                LADDER_SETTINGS[name].read(words)
            except Refusal as refusal:
                errors[name] = refusal.cause
            clauses.append(f"{name} {words}")
    command = f"{metadata.command} {'; '.join(clauses)}" if clauses else "settings"
    return Submission(metadata, command, errors)


def _admin_clauses(before: list[str], after: list[str]) -> list[str]:
    mentions = {
        "add": [f"<@{id_}>" for id_ in after if id_ not in before],
        "remove": [f"<@{id_}>" for id_ in before if id_ not in after],
    }
    return [f"admin {verb} {' '.join(whom)}" for verb, whom in mentions.items() if whom]
