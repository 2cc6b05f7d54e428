"""A reply as plain text."""

import re
import textwrap

from bot.replies.model import Button, Heading, Menu, Note, Part, Reply, Row
from bot.replies.text import plain, typed
from bot.settings import Settings

_CONTROL = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2007]"
)  # most of these could drive the terminal


def render(reply: Reply, settings: Settings) -> str:
    texts = [_text(part, settings) for part in reply.parts if part]
    return _CONTROL.sub(" ", "\n".join(filter(None, texts)))


def _text(part: Part, settings: Settings) -> str:
    match part:
        case str():
            return plain(part)
        case Heading():
            return part.text
        case Note():
            return textwrap.indent(plain(part.text), "  ")
        case Row():
            return f"{plain(part.text)}  {_button(part.button, settings)}"
        case tuple():
            buttons = [b for c in part for b in (c.options if isinstance(c, Menu) else [c])]
            usable = [button for button in buttons if not button.command.startswith("form")]
            return textwrap.indent("  ".join(_button(button, settings) for button in usable), "  ")


def _button(button: Button, settings: Settings) -> str:
    return f"[{button.label}: {typed(settings, button.command)}]"
