import errno
import json
import sqlite3
import stat
from contextlib import closing
from datetime import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from bot.base import settings
from bot.slack import layouts
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL
from tests.harness import A, B, at, board_json, foosking, slack_environment


def test_setup(slack):
    Path(".env").write_text("# mine\nFOOSKING_COMMAND=/table\nSLACK_BOT_TOKEN=\n")
    answers = [
        APP_TOKEN,
        BOT_TOKEN,
        APP_TOKEN,
        f"https://x.slack.com/archives/{CHANNEL}",
    ]
    wrong = foosking("setup", input="\n".join(answers).replace(BOT_TOKEN, "xoxb-wrong") + "\n")
    assert wrong.exit_code == 2
    assert "Nothing was written" in wrong.stderr
    assert "xoxb" not in Path(".env").read_text()

    result = foosking("setup", input="\n".join(answers) + "\n")
    link = next(word for word in result.stdout.split() if word.startswith("https://api.slack.com"))
    manifest = yaml.safe_load(parse_qs(urlsplit(link).query)["manifest_yaml"][0])
    assert [c["command"] for c in manifest["features"]["slash_commands"]] == ["/match", "/table"]
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert Path(".env").read_text().startswith("# mine\n")
    assert foosking("doctor").exit_code == 0
    assert "secret" not in foosking("setup", input="\n" * 4).output
