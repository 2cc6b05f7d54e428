"""A reply as plain text."""

import re
import textwrap
from collections.abc import Sequence

from bot.base import mrkdwn
from bot.base.reply import Button, Heading, LineWithButton, Menu, Note, Part, Reply
from bot.base.settings import Settings
from bot.replies.text import plain, typed

# Most of these characters could drive the terminal.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2007]")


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
        case LineWithButton():
            return f"{plain(part.text)}  {_button(part.button, settings)}"
        case tuple():
            buttons = [button for control in part for button in _unfolded(control)]
            usable = [button for button in buttons if not _opens_a_form(button)]
            return textwrap.indent("  ".join(_button(button, settings) for button in usable), "  ")


def _opens_a_form(button: Button) -> bool:
    return "form" in button.command.split()[:2]


def _unfolded(control: Button | Menu) -> Sequence[Button]:
    """Turn a menu into buttons. A labelled menu is long, so its first option stands for it."""
    if isinstance(control, Button):
        return [control]
    if not control.label:
        return control.options
    first = control.options[0]
    return [Button(f"{control.label} {first.label}", first.command)]


def _button(button: Button, settings: Settings) -> str:
    plain_command = mrkdwn.decode(re.sub(r"<(@\w+)>", r"\1", typed(settings, button.command)))
    if button.picks_a_person:
        plain_command += " @name"
    return f"[{button.label}: {plain_command}]"
