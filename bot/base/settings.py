"""Settings: from the environment, then `.env`."""

import io
import os
import re
import socket
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from datetime import time
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Final, NamedTuple, get_args
from zoneinfo import ZoneInfo

from dotenv.parser import parse_stream

from bot.base.encoding import decode
from rating.calendar import WEEKDAYS, time_of_day, zone_named
from rating.match import ACCOUNT_ID

ENV_FILE = Path(".env")
PAGE_PATH = "/tv/"
EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # each with its loopback address


class SettingError(Exception):
    """A bad setting. The message names it, and never repeats its value, which may be a token."""


class Unset(Enum):
    """UNSET leaves a post's time to each ladder, whereas None turns the post off."""

    UNSET = "unset"


UNSET: Final = Unset.UNSET


def _matching(pattern: str, text: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text):
        return found
    raise ValueError


def _channel(text: str) -> str:
    return _matching(r"(?:\S*[/#=])?([CG][A-Z0-9]{2,})(?:[/?&|>].*)?", text)[1]


def _zone(text: str) -> ZoneInfo:
    if zone := zone_named(text):
        return zone
    raise ValueError


def _path(text: str) -> Path:
    # Between double quotes in `.env`, the \t of "C:\table.db" has become a tab.
    return Path(_matching(r"[^\x00-\x1f]+", text)[0]).expanduser()


def _admins(text: str) -> frozenset[str]:
    ids = re.findall(r"[^\s,;]+", text)
    return frozenset(_matching(rf"<?@?({ACCOUNT_ID})(?:\|.*)?>?", id_)[1] for id_ in ids)


def _clock(text: str) -> time | None:
    if text.lower() == "off":
        return None
    if re.fullmatch("[1-6]", text):  # it may be of the night or of the afternoon
        raise ValueError
    return time_of_day(text).replace(second=0)


def _weekly(text: str) -> tuple[int, time] | None:
    if text.lower() == "off":
        return None
    day, clock = _matching(r"([a-z]{3,}),?\s+(?:at\s+)?(\d.*)", text.lower()).groups()
    weekday = [name.startswith(day) for name in WEEKDAYS].index(True)
    return weekday, _clock(clock) or time()


def _slash(text: str) -> str:
    return "/" + _matching(r"/?([\w-]{1,31})", text.lower())[1]


def _web(text: str) -> tuple[str, int]:
    name, ipv6, port = _matching(r"(?:(?:([\w.-]+)|\[([\da-fA-F:]+)\]):)?(\d{1,5})", text).groups()
    if not 0 < int(port) < 2**16:
        raise ValueError
    return name or ipv6 or "127.0.0.1", int(port)


def _text_like(pattern: str) -> Callable[[str], str]:
    return lambda text: _matching(pattern, text)[0]


def _web_url(text: str) -> str:
    return _matching(r"https?://[^\s/?#<>|]+[^\s?#<>|]*", text)[0].rstrip("/")


@dataclass(frozen=True)
class Variable:
    """How a field of `Settings` is read from the environment."""

    name: str
    read: Callable[[str], Any]
    expected: str  # ends the sentence "NAME must be …"


@dataclass(frozen=True, repr=False)  # no repr, so that the tokens can't reach a log
class Settings:
    bot_token: Annotated[
        str,
        Variable(
            "SLACK_BOT_TOKEN",
            _text_like(r"xoxb-[!-~]+"),
            "the Bot User OAuth Token, which starts with xoxb-",
        ),
    ] = ""
    app_token: Annotated[
        str,
        Variable(
            "SLACK_APP_TOKEN",
            _text_like(r"xapp-[!-~]+"),
            "an App-Level Token, which starts with xapp-",
        ),
    ] = ""
    channel: Annotated[
        str,
        Variable(
            "FOOSKING_CHANNEL",
            _channel,
            "a channel's id (C0123ABCD) or a link to the channel, not its name",
        ),
    ] = ""
    zone: Annotated[
        ZoneInfo | None,
        Variable("FOOSKING_TIMEZONE", _zone, "a time zone such as Copenhagen or Europe/Copenhagen"),
    ] = None
    database: Annotated[
        Path,
        Variable(
            "FOOSKING_DB", _path, "a file's path, with no double quotes if it has backslashes"
        ),
    ] = Path("foosking.db")
    admins: Annotated[
        frozenset[str],
        Variable("FOOSKING_ADMINS", _admins, "member ids (U0123ABCD), separated by commas"),
    ] = frozenset()
    weekly_at: Annotated[
        tuple[int, time] | Unset | None,  # Monday is 0
        Variable("FOOSKING_WEEKLY_AT", _weekly, "a day and a time (mon 09:00), or off"),
    ] = UNSET
    king_at: Annotated[
        time | Unset | None, Variable("FOOSKING_KING_AT", _clock, "a time (09:00), or off")
    ] = UNSET
    match_command: Annotated[
        str, Variable("FOOSKING_MATCH_COMMAND", _slash, "one word, such as /match")
    ] = "/match"
    command: Annotated[str, Variable("FOOSKING_COMMAND", _slash, "one word, such as /foos")] = (
        "/foos"
    )
    web: Annotated[
        tuple[str, int] | None,  # the host and port of the page for a screen
        Variable("FOOSKING_WEB", _web, "HOST:PORT, such as 0.0.0.0:8080, or a port alone"),
    ] = None
    web_url: Annotated[
        str,
        Variable(
            "FOOSKING_WEB_URL", _web_url, "an http(s) address, such as http://foos.example.com:8080"
        ),
    ] = ""
    api_url: Annotated[
        str, Variable("SLACK_API_URL", _text_like(r"https?://[!-~]+"), "an http(s) address")
    ] = "https://slack.com/api/"

    def page_link(self, secret: str) -> str:
        host, port = self.web or ("", 0)
        if host in EVERY_INTERFACE:
            host = socket.gethostname()
        if ":" in host:  # IPv6
            host = f"[{host}]"
        own = f"http://{host}:{port}"
        return f"{self.web_url or own}{PAGE_PATH}{secret}"


_VARIABLE_OF_FIELD = {field.name: get_args(field.type)[1] for field in fields(Settings)}
SETTINGS: dict[str, Variable] = {one.name: one for one in _VARIABLE_OF_FIELD.values()}
NEEDED_FOR_SLACK = ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "FOOSKING_CHANNEL")


def _env_file_text() -> str:
    """Read `.env` as its author sees it, without the invisible signs that editors add."""
    if not ENV_FILE.is_file():
        return ""
    try:
        text, _ = decode(ENV_FILE.read_bytes())
    except (OSError, UnicodeError) as error:
        raise SettingError(f"{ENV_FILE} can't be read: check that it is readable text.") from error
    return "\n".join(text.replace("\xa0", " ").replace("\u200b", "").splitlines())


class EnvLine(NamedTuple):
    name: str  # in capitals; empty for a comment
    value: str
    text: str  # as it is written, with any blank lines above it


def _env_lines() -> Iterator[EnvLine]:
    # `dotenv_values` would skip a line that it can't read, and a setting would be lost unseen.
    for binding in parse_stream(io.StringIO(_env_file_text())):
        text = binding.original.string
        if binding.error or (binding.key and binding.value is None):
            blank_lines = text.removesuffix(text.lstrip()).count("\n")
            number = binding.original.line + blank_lines
            raise SettingError(f"Line {number} of {ENV_FILE} is not NAME=value.")
        yield EnvLine((binding.key or "").upper(), binding.value or "", text)


def write_env(values: dict[str, str]) -> None:
    """Set these values in `.env`, and keep every other line."""
    kept = [line.text for line in _env_lines() if line.name not in values]
    lines = "".join(kept).splitlines()
    lines += [f"{name}={value}" for name, value in values.items()]
    # A temporary file has mode 600 from its first byte. dotenv's `set_key` would keep a looser
    # mode, miss a name in lower case, and could stop with only some of the values written.
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", dir=".", prefix=".env.", delete=False
    ) as draft:
        draft.write("\n".join(lines) + "\n")
    Path(draft.name).replace(ENV_FILE)


def given_values() -> dict[str, str]:
    """The settings that are set, as text. An empty value counts as unset."""
    from_file = {line.name: line.value for line in _env_lines()}
    values = {}
    for name in SETTINGS:
        written = os.environ.get(name, "").strip() or from_file.get(name, "")
        if value := unquoted(written):
            values[name] = value
    return values


def unquoted(value: str) -> str:
    return value.strip().strip("\"'“”‘’").strip()


def read_setting(name: str, text: str) -> Any:
    try:
        return SETTINGS[name].read(text)
    except (ValueError, RuntimeError):
        raise SettingError(f"{name} must be {SETTINGS[name].expected}.") from None


def parse(values: Mapping[str, str], *, for_slack: bool = False) -> Settings:
    """Read settings from text. Without `for_slack`, the tokens are neither needed nor read."""
    if not for_slack:
        values = {name: text for name, text in values.items() if not name.endswith("_TOKEN")}
    elif missing := [name for name in NEEDED_FOR_SLACK if name not in values]:
        raise SettingError(f"{', '.join(missing)} must be set: `foosking setup` does it with you.")
    read = {name: read_setting(name, text) for name, text in values.items()}
    settings = Settings(
        **{field: read[one.name] for field, one in _VARIABLE_OF_FIELD.items() if one.name in read}
    )
    if settings.command == settings.match_command:
        raise SettingError("FOOSKING_COMMAND and FOOSKING_MATCH_COMMAND must differ.")
    return settings


def load(*, for_slack: bool = False) -> Settings:
    return parse(given_values(), for_slack=for_slack)
