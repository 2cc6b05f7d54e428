"""A reply as plain text."""

import re
import textwrap
from collections.abc import Sequence

from bot.base import mrkdwn
from bot.base.reply import Button, Heading, LineWithButton, Menu, Note, Part, Reply
from bot.base.settings import Settings
from bot.replies.text import plain, typed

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
        case LineWithButton():
            return f"{plain(part.text)}  {_button(part.button, settings)}"
        case tuple():
            buttons = [button for control in part for button in _unfolded(control)]
            usable = [button for button in buttons if "form" not in button.command.split()[:2]]
            return textwrap.indent("  ".join(_button(button, settings) for button in usable), "  ")


def _unfolded(control: Button | Menu) -> Sequence[Button]:
    """The first option stands for a menu of scores."""
    if isinstance(control, Button):
        return [control]
    first = control.options[0]
    return (
        [Button(f"{control.label} {first.label}", first.command)]
        if control.label
        else control.options
    )


def _button(button: Button, settings: Settings) -> str:
    plain_command = mrkdwn.decode(re.sub(r"<(@\w+)>", r"\1", typed(settings, button.command)))
    return f"[{button.label}: {plain_command}{' @name' * button.picks_a_person}]"
