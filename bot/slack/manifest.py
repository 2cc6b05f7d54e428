"""The Slack app's manifest."""

import re
from pathlib import Path
from urllib.parse import quote

from bot.base.settings import Settings

_PACKAGE = Path(__file__).resolve().parents[1]


def _source() -> str:
    # A wheel carries it inside the package; a checkout has it at the top.
    packaged = _PACKAGE / "manifest.yml"
    return (packaged if packaged.exists() else _PACKAGE.parent / "manifest.yml").read_text("utf-8")


def scopes() -> set[str]:
    """Return the required scopes. The manifest lists the optional ones under `bot` as well."""
    section = _source().partition("oauth_config:")[2].partition("\nsettings:")[0]
    every, _, optional = section.partition("bot_optional:")
    return set(re.findall(r"- (\S+)", every)) - set(re.findall(r"- (\S+)", optional))


def text(settings: Settings) -> str:
    names = {"/match": settings.match_command, "/foos": settings.command}
    return re.sub(r"(?<=command: )/\w+", lambda found: names[found[0]], _source())


def create_app_link(settings: Settings) -> str:
    return "https://api.slack.com/apps?new_app=1&manifest_yaml=" + quote(text(settings), safe="")
