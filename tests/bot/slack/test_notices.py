"""The bot's alerts reach its admins once, and a backup reaches one of them alone."""

import stat
from pathlib import Path

import pytest

from bot.slack.errors import SlackError
from bot.store import screens
from rating.errors import StoreError
from rating.store.database import Store
from tests.fake_slack import CHANNEL
from tests.harness import A, B, board_json, foosking, sql

MATCH = "UAAA", "UBBB", 10, 9, "2026-07-15 12:00"


def told(slack, words):
    """Where a notice with these words has gone."""
    return [shown.channel for shown in slack.shown if shown.is_notice and words in shown.text]


def wait_for(slack, words, count=1):
    slack.wait_until(lambda: len(told(slack, words)) >= count)
    slack.rest()
    return told(slack, words)


@pytest.fixture
def owned(idle_bot):
    idle_bot.configure(admins=frozenset({"UEEE"}))
    idle_bot.start()
    return idle_bot


def test_a_failed_backup_is_told_once_and_again_when_it_comes_back(owned, slack):
    Path("backups").write_text("in the folder's way")
    owned.seed(MATCH)
    wait_for(slack, "backup")
    owned.restart()
    owned.stop()
    assert told(slack, "backup") == ["DUEEE"]

    Path("backups").unlink()
    owned.start()
    owned.stop()
    Path("backups").rename("elsewhere")
    Path("backups").write_text("in the way again")
    owned.start()
    assert wait_for(slack, "backup", 2) == ["DUEEE", "DUEEE"]


def test_a_full_disk_is_told_without_a_write(owned, slack, monkeypatch):
    def fill_the_disk(store, db):
        raise StoreError("full", store.path)

    monkeypatch.setattr(Store, "_commit", fill_the_disk)
    for goals in (1, 2):
        slack.type(f"/match {A} vs {B} 10-{goals}")
        assert wait_for(slack, "full disk") == ["DUEEE"]


def test_a_database_that_is_gone_is_told_in_the_channel_if_nobody_is_named(bot, slack):
    Path("foosking.db").unlink()
    assert wait_for(slack, "gone from its place") == [CHANNEL]


def test_a_closed_channel_is_told_to_the_workspaces_admins(bot, slack):
    slack.channels[CHANNEL]["is_member"] = False
    slack.ask(f"/match {A} vs {B} 10-1")
    assert slack.rest() == []
    slack.wait_until(lambda: bot.clock.advance(minutes=6) or told(slack, "/invite"))
    assert wait_for(slack, "/invite") == ["DUADMIN"]


def test_a_post_that_is_dropped_after_a_week_is_told(owned, slack):
    slack.channels[CHANNEL]["is_member"] = False
    slack.type(f"/match {A} vs {B} 10-1")
    wait_for(slack, "/invite")
    owned.stop()
    owned.clock.advance(days=8)
    owned.start()
    assert wait_for(slack, "gave up") == ["DUEEE"]
    assert told(slack, "/invite") == ["DUEEE"]


def test_a_post_that_slack_never_answers_is_told(owned, slack):
    owned.set_timing(ambiguity=0)
    owned.restart()
    slack.fail("chat.postMessage", "lost", about="alpha")
    slack.type(f"/match {A} vs {B} 10-1")
    assert wait_for(slack, "may be missing") == ["DUEEE"]


def test_a_notice_that_is_refused_goes_to_the_channel_and_makes_no_other(owned, slack):
    slack.fail("chat.postMessage", "channel_not_found", about="UEEE")
    slack.socket.others = 1
    owned.restart()
    wait_for(slack, "second Foosking")
    assert told(slack, "") == [CHANNEL]


def test_a_second_copy_is_not_told_for_some_hours_after_a_crash(owned, slack):
    owned.stop()
    sql("UPDATE installation SET is_running = 1")
    slack.socket.others = 1
    for _ in range(2):  # a clean restart does not make Slack forget the connection
        owned.start()
        slack.ask("/foos board")
        owned.stop()
    assert told(slack, "second Foosking") == []
    owned.clock.advance(hours=13)
    owned.start()
    assert wait_for(slack, "second Foosking") == ["DUEEE"]


@pytest.mark.parametrize(("platform", "is_named"), [("darwin", True), ("linux", False)])
def test_a_mac_is_told_of_its_certificate_step(monkeypatch, platform, is_named):
    monkeypatch.setattr("sys.platform", platform)
    remedy = SlackError("unreachable", "certificate").remedy
    assert ("Install Certificates.command" in remedy) == is_named


@pytest.mark.parametrize("way", ["command", "mention", "direct"])
def test_a_backup_goes_to_the_admin_alone_and_restores(bot, slack, way):
    bot.seed(MATCH)
    with bot.database() as (db, ladder):
        secret = screens.secret_of(db, ladder)
    if way == "command":
        slack.type("/foos backup", "UADMIN")
    else:
        say = slack.mention if way == "mention" else slack.write_directly
        say("backup", "UADMIN", thread_ts="1.000001")
    [file] = slack.wait_until(lambda: [shown for shown in slack.shown if shown.kind == "file"])
    bot.stop()
    assert file.channel == "DUADMIN"
    assert file.thread is None
    assert secret.encode() not in file.content
    assert sql("SELECT secret FROM screens") == [(secret,)]
    for shown in slack.rest():
        assert shown.only_for == "UADMIN" or shown.channel == "DUADMIN"
        assert not shown.buttons

    Path("sent.db").write_bytes(file.content)
    assert foosking("restore", "sent.db", "--yes", FOOSKING_DB="new.db").exit_code == 0
    assert [row["rating"] for row in board_json(FOOSKING_DB="new.db")] == [1016, 984]


def test_a_backup_is_for_admins(bot, slack):
    assert "admin" in slack.ask("/foos backup").text
    assert slack.calls["files.getUploadURLExternal"] == 0


def test_a_refused_backup_says_so(bot, slack):
    slack.fail("files.getUploadURLExternal", "file_uploads_disabled")
    answer = slack.ask("/foos backup", "UADMIN").text
    assert answer.startswith("Slack did not take backup-2026-07-15.db")
    assert "foosking backup FILE" in answer


def test_the_console_saves_a_private_backup(database):
    foosking("console", input="backup\n")
    [saved] = Path().glob("foosking-backup-*.db")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
