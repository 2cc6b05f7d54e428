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


def test_without_tokens_it_opens_the_practice_console():
    result = foosking(
        input="/match @Ann vs @bo 10-7\n/foos board\nbeat @ann 10-0\nchart\nquit\nundo\n"
    )
    assert "foosking setup" in result.stdout
    assert "Ann won 10-7 against bo\n  +20.8  Ann 1021 · -20.8  bo 979\n" in result.stdout
    assert "2.  979 🥈 bo 🌱 · 0W 1L" in result.stdout
    assert "undid" not in result.stdout
    picture = Path(result.stdout.partition("Saved as ")[2].strip())
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert Path("practice.db").exists()
    assert not Path("foosking.db").exists()
