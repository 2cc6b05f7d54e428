"""Where a request came from, and so which ways lead back."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Origin:
    via: Literal["command", "button", "mention", "direct", "home", "form"]
    user: str
    team: str | None = None
    channel: str | None = None
    response_url: str | None = None
    trigger_id: str | None = None
    window: str | None = None  # the id of an open form that waits for the answer
    thread: str | None = None  # the thread that the request was made in
    message: str | None = None  # a mention's own ts, under which a thread can start
    on_private_message: bool = False  # a click on a private message, which the answer replaces
    shares: bool = False  # the answer is for all to read
    refreshes_home: bool = False
