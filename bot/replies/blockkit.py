"""A reply as Block Kit, cut to fit Slack's limits however long it is."""

import json
from collections.abc import Iterator
from secrets import token_hex
from typing import Any, NamedTuple

from bot.base.context import Context
from bot.base.reply import Button, Heading, LineWithButton, Menu, Note, Part, Reply, Subject
from bot.replies.text import shortened
from rating.calendar import to_micros

Block = dict[str, Any]
Message = dict[str, Any]

OPTION_VALUE_LIMIT = 150
_TEXT_LIMIT = 3000
_BUTTON_VALUE_LIMIT = 2000
_BUTTONS_IN_A_ROW = 25
_BLOCKS_IN_A_MESSAGE = 50
_MESSAGE_BUDGET = 12_000  # Slack refuses very long messages, at a length that it does not publish


class Stamp(NamedTuple):
    """What each button carries besides its command."""

    ladder_id: int = 0
    at: int = 0  # when it was rendered, in microseconds
    subject: Subject | None = None  # of its message, if that is live

    @classmethod
    def of(cls, context: Context, subject: Subject | None = None) -> "Stamp":
        return cls(context.ladder.id, to_micros(context.now), subject)


def messages(reply: Reply, stamp: Stamp) -> list[Message]:
    """Render a reply as Slack messages: nearly always one, but a board of hundreds takes more."""
    pages: list[list[Block]] = [[]]
    size = 0
    for block in blocks(reply, stamp):
        length = len(json.dumps(block, ensure_ascii=False))
        if len(pages[-1]) == _BLOCKS_IN_A_MESSAGE or size + length > _MESSAGE_BUDGET:
            pages.append([])
            size = 0
        pages[-1].append(block)
        size += length
    return [{"text": next(_chunks(reply.summary)), "blocks": page} for page in pages]


def message(reply: Reply, stamp: Stamp) -> Message:
    """Render a reply as a single message, which a live message must be."""
    return {"text": next(_chunks(reply.summary)), "blocks": blocks(reply, stamp)}


def blocks(reply: Reply, stamp: Stamp) -> list[Block]:
    return [block for part in reply.parts if part for block in _blocks(part, stamp)]


def notes(reply: Reply) -> list[Block]:
    """Render only a reply's small print, which is all of it that a form shows."""
    return [block for block in blocks(reply, Stamp()) if block["type"] == "context"]


def plain_text(text: str, limit: int = 150) -> Block:
    defused = text.replace("<", "‹").replace(">", "›")  # so that it can't even look like a ping
    return {"type": "plain_text", "text": shortened(defused, limit), "emoji": False}


def _markup(text: str) -> Block:
    # Without `verbatim`, Slack would turn a bare @name or #channel into a link.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _section(text: str) -> Block:
    # Without `expand`, Slack folds it after about five lines on the screen.
    return {"type": "section", "text": _markup(text), "expand": True}


def _blocks(part: Part, stamp: Stamp) -> list[Block]:
    match part:
        case str():
            return [_section(text) for text in _chunks(part)]
        case Heading():
            return [{"type": "header", "text": plain_text(part.text)}]
        case Note():
            return [{"type": "context", "elements": [_markup(text)]} for text in _chunks(part.text)]
        case LineWithButton():
            *earlier, last = _blocks(part.text, stamp)
            button = _element(part.button, 0, stamp)
            if _fits(button):
                last["accessory"] = button
            return [*earlier, last]
        case tuple():
            return _rows_of_controls(part, stamp)


def _rows_of_controls(controls: tuple[Button | Menu, ...], stamp: Stamp) -> list[Block]:
    elements = [_element(control, index, stamp) for index, control in enumerate(controls)]
    elements = [element for element in elements if _fits(element)]
    starts = range(0, len(elements), _BUTTONS_IN_A_ROW)
    rows = (elements[start : start + _BUTTONS_IN_A_ROW] for start in starts)
    # A menu shows its last pick until its block has a new id.
    return [{"type": "actions", "block_id": token_hex(4), "elements": row} for row in rows]


def _fits(element: Block) -> bool:
    return len(element.get("value", "")) <= _BUTTON_VALUE_LIMIT


def _element(control: Button | Menu, index: int, stamp: Stamp) -> Block:
    element: Block = {"action_id": f"run_{index}"}
    if isinstance(control, Button) and control.picks_a_person:  # which has no value of its own
        label, value = _option(control, stamp).values()
        return {"type": "users_select", "placeholder": label, "action_id": f"run_{index}:{value}"}
    if isinstance(control, Button):
        style = {"style": control.style} if control.style else {}
        return element | {"type": "button"} | _option(control, stamp) | style
    element["options"] = [_option(option, stamp) for option in control.options]
    if control.label:
        return element | {"type": "static_select", "placeholder": plain_text(control.label)}
    return element | {"type": "overflow"}


def _option(button: Button, stamp: Stamp) -> Block:
    """Buttons live on in old messages, so every later release must read the value made here."""
    value = {"run": button.command, "ladder": button.ladder_id or stamp.ladder_id, "at": stamp.at}
    if button.shares:
        value["share"] = token_hex(8)  # so that a second click shares nothing
    if stamp.subject:
        value["on"] = stamp.subject
    return {"text": plain_text(button.label, 75), "value": json.dumps(value, ensure_ascii=False)}


def _chunks(text: str) -> Iterator[str]:
    """Cut long text between lines if possible, then between words, and never inside an entity."""
    # Slack may count an emoji as two characters, as JavaScript does.
    while len(text.encode("utf-16-le", "replace")) > 2 * _TEXT_LIMIT:
        head = text.encode("utf-16-le", "replace")[: 2 * _TEXT_LIMIT].decode("utf-16-le", "ignore")
        places = (head.rfind(sign) for sign in ("\n", " ", "&"))
        cut = next((place for place in places if place > 0), len(head))
        yield text[:cut]
        text = text[cut:].lstrip()
    if text:
        yield text
