import stat
from pathlib import Path

import pytest

from bot.base import settings


@pytest.fixture
def env(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(".env")


def test_a_bad_line_is_named_by_its_own_number(env):
    env.write_text("FOOSKING_DB=a.db\n\n\nFOOSKING_KING_AT 10:00\n")
    with pytest.raises(settings.SettingError, match="Line 4 "):
        settings.load()


def test_writing_replaces_every_spelling_and_makes_the_file_private(env):
    env.write_text("# søren\nexport slack_bot_token = old\n'SLACK_BOT_TOKEN'=x\nA=1", "utf-16")
    env.chmod(0o644)
    settings.write_env({"SLACK_BOT_TOKEN": "xoxb-new"})
    assert env.read_text("utf-8") == "# søren\nA=1\nSLACK_BOT_TOKEN=xoxb-new\n"
    assert stat.S_IMODE(env.stat().st_mode) == 0o600


def test_a_windows_path_is_read_as_written_or_refused(env):
    for written in (r"C:\foos\table.db", r"'C:\foos\table.db'"):
        env.write_text(f"FOOSKING_DB={written}")
        assert str(settings.load().database) == r"C:\foos\table.db"
    env.write_text(r'FOOSKING_DB="C:\foos\table.db"')
    with pytest.raises(settings.SettingError, match="no double quotes"):
        settings.load()
