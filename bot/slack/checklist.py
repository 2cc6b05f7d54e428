"""A form of ticks, which becomes a typed command."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from bot.base.context import Context
from bot.base.reply import Checklist
from bot.replies.blockkit import Block, plain_text
from bot.slack.form import Memo, Submission, input_block
from bot.slack.origin import Origin

CALLBACK_ID = "checklist"
_TICKS_IN_A_BLOCK = 10


def view(checklist: Checklist, origin: Origin, context: Context) -> Block:
    options = [
        {"text": plain_text(label, 75), "value": argument}
        for argument, label in checklist.arguments.items()
    ]
    blocks = []
    for start in range(0, len(options), _TICKS_IN_A_BLOCK):
        group = options[start : start + _TICKS_IN_A_BLOCK]
        ticks = {"type": "checkboxes", "options": group, "initial_options": group}
        label = "More" if start else "Untick any that are wrong"
        blocks.append(input_block(f"ticks_{start}", label, ticks, optional=True))
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "title": plain_text(checklist.title, 24),
        "submit": plain_text(checklist.command.title()),
        "private_metadata": json.dumps(asdict(Memo.of(origin, context, command=checklist.command))),
        "blocks": blocks,
    }


def read(submitted: Mapping[str, Any]) -> Submission:
    memo = Memo(**json.loads(submitted["private_metadata"]))
    ticked = [
        option["value"]
        for block in submitted["state"]["values"].values()
        for field in block.values()
        for option in field.get("selected_options") or ()
    ]
    errors = {} if ticked else {"ticks_0": "Tick at least one."}
    return Submission(memo, f"{memo.command} {'; '.join(ticked)}", errors)
