"""A reply as Block Kit, cut to fit Slack's limits however long it is."""

import json
import secrets
from collections.abc import Iterator
from typing import Any

from bot.replies.model import Button, Heading, Note, Part, Reply, Row
from bot.replies.text import shortened

Block = dict[str, Any]
Message = dict[str, Any]

_TEXT_LIMIT = 3000
_BUTTON_VALUE_LIMIT = 2000
_BUTTONS_IN_A_ROW = 25
_BLOCKS_IN_A_MESSAGE = 50
_MESSAGE_BUDGET = 12_000  # Slack refuses very long messages, at a length that it does not publish


def messages(reply: Reply, ladder_id: int) -> list[Message]:
    """Nearly always one. A board of hundreds takes more."""
    pages: list[list[Block]] = [[]]
    size = 0
    for block in blocks(reply, ladder_id):
        length = len(json.dumps(block, ensure_ascii=False))
        if len(pages[-1]) == _BLOCKS_IN_A_MESSAGE or size + length > _MESSAGE_BUDGET:
            pages.append([])
            size = 0
        pages[-1].append(block)
        size += length
    summary = next(_chunks(reply.summary))
    return [{"text": summary, "blocks": page} for page in pages]


def blocks(reply: Reply, ladder_id: int) -> list[Block]:
    return [block for part in reply.parts if part for block in _blocks(part, ladder_id)]


def plain_text(text: str, limit: int = 150) -> Block:
    defused = text.replace("<", "‹").replace(">", "›")  # so that it can't even look like a ping
    return {"type": "plain_text", "text": shortened(defused, limit), "emoji": False}


def _markup(text: str) -> Block:
    # Without `verbatim`, Slack would turn a bare @name or #channel into a link.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _blocks(part: Part, ladder_id: int) -> list[Block]:
    match part:
        case str():
            return [{"type": "section", "text": _markup(text)} for text in _chunks(part)]
        case Heading():
            return [{"type": "header", "text": plain_text(part.text)}]
        case Note():
            return [{"type": "context", "elements": [_markup(text)]} for text in _chunks(part.text)]
        case Row():
            button = _button(part.button, 0, ladder_id)
            return [{"type": "section", "text": _markup(part.text), "accessory": button}]
        case tuple():
            buttons = [_button(button, index, ladder_id) for index, button in enumerate(part)]
            buttons = [button for button in buttons if len(button["value"]) <= _BUTTON_VALUE_LIMIT]
            return [
                {"type": "actions", "elements": buttons[start : start + _BUTTONS_IN_A_ROW]}
                for start in range(0, len(buttons), _BUTTONS_IN_A_ROW)
            ]


def _button(button: Button, index: int, ladder_id: int) -> Block:
    """Buttons live on in old messages, so every later release must read this value."""
    value = {"run": button.command, "ladder": button.ladder_id or ladder_id}
    if button.shares:
        value["share"] = secrets.token_hex(8)  # so that a second click shares nothing
    return {
        "type": "button",
        "action_id": f"run_{index}",
        "text": plain_text(button.label, 75),
        "value": json.dumps(value, ensure_ascii=False),
        **({"style": button.style} if button.style else {}),
    }


def _chunks(text: str) -> Iterator[str]:
    """Cut between lines if possible, then between words, and never inside an entity."""
    # Slack may count an emoji as two characters, as JavaScript does.
    while len(text.encode("utf-16-le", "replace")) > 2 * _TEXT_LIMIT:
        head = text.encode("utf-16-le", "replace")[: 2 * _TEXT_LIMIT].decode("utf-16-le", "ignore")
        cut = next((at for sign in "\n &" if (at := head.rfind(sign)) > 0), len(head))
        yield text[:cut]
        text = text[cut:].lstrip()
    if text:
        yield text
