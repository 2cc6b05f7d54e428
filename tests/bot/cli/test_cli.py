import errno
import json
import sqlite3
from contextlib import closing
from datetime import time
from pathlib import Path

import pytest

from bot.base import settings
from bot.slack import layouts
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL
from tests.harness import A, B, at, board_json, foosking, slack_environment


def test_with_a_token_it_means_run():
    result = foosking(SLACK_BOT_TOKEN=BOT_TOKEN)
    assert result.exit_code == 2
    assert "SLACK_APP_TOKEN" in result.stderr


def test_the_console_shows_names_as_written_and_invents_nobody():
    lines = [
        'guest:"*a* <b>&_" vs <@UBBB|bravo> 5-5',
        "yes",
        "@bravo vs @nobody 10-1",
        "beat @bravo 1-0",
    ]
    shown = foosking("console", input="\n".join(lines)).stdout
    assert "*a* <b>&_ drew 5-5 with bravo\n  +0.0  *a* <b>&_ 1000" in shown
    assert shown.count("Nothing was recorded") == 2


def test_board_json(time_machine):
    time_machine.move_to(at("2026-07-15 15:00"))
    assert board_json() == []
    foosking("console", input="<@UAAA|alpha> vs guest:Zoë 10-7 2026-07-01\n")
    assert board_json() == [
        {
            "rank": 1,
            "player": "UAAA",
            "name": "alpha",
            "rating": 1020.8,
            "penalty": 100,
            "shown": 920.8,
            "matches": 1,
        },
        {
            "rank": 2,
            "player": "guest:Zoë",
            "name": "Zoë",
            "rating": 979.2,
            "penalty": 100,
            "shown": 879.2,
            "matches": 1,
        },
    ]
    assert "1.  921 🥇 alpha 🌱 · 1W 0L 💤-100" in foosking("board").stdout
    assert "The ladders are: main" in foosking("board", "--ladder", "moon").stderr


def test_a_new_zone_moves_months_but_no_rating(monkeypatch):
    foosking(
        "console", input=f"{A} vs {B} 10-5 2026-06-12 00:30\n{A} vs {B} 10-9 2026-07-01 00:30\n"
    )
    before = board_json()
    monkeypatch.setenv("FOOSKING_TIMEZONE", "America/New_York")
    assert board_json() == before
    monkeypatch.delenv("FOOSKING_TIMEZONE")
    assert "2 matches" in foosking("console", input="king 2026-06\n").stdout


def test_a_zone_set_before_any_match_moves_the_margin_rule_too(monkeypatch):
    foosking("console", input="board\n")
    monkeypatch.setenv("FOOSKING_TIMEZONE", "America/New_York")
    assert "+16.0" in foosking("console", input=f"{A} vs {B} 10-5 2026-06-11 23:59\n").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_env_files_as_people_write_them(monkeypatch, encoding):
    monkeypatch.setenv("FOOSKING_KING_AT", "off")
    lines = [
        f"export SLACK_BOT_TOKEN = “{BOT_TOKEN}”",
        f"SLACK_APP_TOKEN='{APP_TOKEN}'  # søren's",
        "FOOSKING_CHANNEL=https://office.slack.com/archives/C0123ABCD/p1700000000",
        "FOOSKING_ADMINS=UAAA, <@UBBB>,",
        "FOOSKING_WEEKLY_AT=Friday 9.30\xa0",
        "FOOSKING_KING_AT=10:00",
        "foosking_command=Table",
        "FOOSKING_DB=",
    ]
    Path(".env").write_bytes("\r\n".join(lines).encode(encoding))
    given = settings.load(for_slack=True)
    assert given.bot_token == BOT_TOKEN
    assert given.app_token == APP_TOKEN
    assert given.channel == "C0123ABCD"
    assert given.admins == {"UAAA", "UBBB"}
    assert given.command == "/table"
    assert given.weekly_at == (4, time(9, 30))
    assert given.king_at is None
    assert given.database == Path("foosking.db")
    assert "secret" not in repr(given)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FOOSKING_CHANNEL", "#foosball"),
        ("FOOSKING_TIMEZONE", "Mars/Olympus"),
        ("FOOSKING_WEEKLY_AT", "someday 09:00"),
        ("FOOSKING_KING_AT", "25:00"),
        ("FOOSKING_ADMINS", "@boss"),
        ("FOOSKING_COMMAND", "/match"),
    ],
)
def test_a_wrong_setting_is_named(slack, name, value):
    result = foosking("run", **slack_environment(slack) | {name: value})
    assert result.exit_code == 2
    assert name in result.stderr
    assert name in foosking("doctor", **{name: value}).stdout


def test_doctor_finds_each_fault_and_its_remedy(slack):
    environment = slack_environment(slack)
    foosking("console", input=f"{A} vs {B} 10-9\n")
    assert foosking("doctor", **environment).exit_code == 0

    slack.scopes.remove("files:write")
    slack.channels[CHANNEL]["is_member"] = False
    with closing(sqlite3.connect("foosking.db")) as db, db:
        db.execute("UPDATE tallies SET rating = rating + 0.01")
    before = Path("foosking.db").read_bytes()
    result = foosking("doctor", **environment)
    faults = [line for line in result.stdout.splitlines() if line.startswith("FAULT")]
    assert result.exit_code == 1
    for fault, remedy in zip(faults, ("--rebuild", "files:write", "/invite"), strict=True):
        assert remedy in fault
    assert Path("foosking.db").read_bytes() == before

    assert "differ" not in foosking("doctor", "--rebuild", **environment).stdout
    assert [row["rating"] for row in board_json()] == [1016, 984]
    slack.fail("auth.test", 503)
    assert "can't reach Slack" in foosking("doctor", **environment).stdout


def test_backup_and_export_overwrite_nothing_precious():
    assert "no database" in foosking("backup", "copy.db").stderr
    foosking("console", input=f"{A} vs {B} 10-9\n")
    Path("notes.txt").write_text("precious")
    for command in (
        "backup foosking.db",
        "backup notes.txt",
        "backup no/where.db",
        "export foosking.db",
        "export foosking.db-wal",
        "export no/where.csv",
    ):
        assert foosking(*command.split()).exit_code == 1
    assert Path("notes.txt").read_text() == "precious"
    assert len(board_json()) == 2
    assert [foosking("backup", "copy.db").exit_code for _ in range(2)] == [0, 0]
    assert "is a database" in foosking("export", "copy.db").stderr


def test_an_empty_database_replaces_no_backup_and_no_export():
    foosking("console", input="guest:Ann vs guest:Bo 10-7\n")
    foosking("console", input="board\n", FOOSKING_DB="empty.db")
    for command, file, cause in (
        ("backup", Path("copy.db"), "has 1 match that"),
        ("export", Path("out.csv"), "no matches in"),
    ):
        foosking(command, file)
        good = file.read_bytes()
        assert cause in foosking(command, file, FOOSKING_DB="empty.db").stderr
        assert file.read_bytes() == good


def test_an_export_that_fails_halfway_leaves_the_last_one(monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("match,da")
        raise OSError(errno.ENOSPC, "No space left on device")

    foosking("console", input="guest:Ann vs guest:Bo 10-7\n")
    Path("out.csv").write_text("the last export")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in foosking("export", "out.csv").stderr
    assert Path("out.csv").read_text() == "the last export"


def test_doctor_has_slack_check_every_kind_of_menu():
    checked = json.dumps(layouts._layouts(settings.parse({})))
    for kind in ("static_select", "users_select", "multi_users_select", "overflow", "datepicker"):
        assert f'"type": "{kind}"' in checked


def test_doctor_says_what_slack_would_not_check(slack):
    environment = slack_environment(slack)
    assert "ok     Slack accepts the message layouts" in foosking("doctor", **environment).stdout
    slack.fail("blocks.validate", "invalid_blocks")
    assert "FAULT  Slack rejects the layout" in foosking("doctor", **environment).stdout

    slack.fail("blocks.validate", "unknown_method")
    slack.sends_scopes = False
    result = foosking("doctor", **environment)
    assert result.exit_code == 0
    assert result.stdout.count("not checked") == 2
    assert "every scope" not in result.stdout
