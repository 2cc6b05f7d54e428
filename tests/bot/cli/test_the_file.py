"""The database in the hands of someone who has not read the manual."""

import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from rating.store import files
from tests.fake_slack import CHANNEL
from tests.harness import DATA, A, B, board_json, foosking, process, slack_environment, sql

DATABASE = Path("foosking.db")


def report(number):
    return f"/match {A} vs guest:Player{number} 10-{number % 10}"


def opponents(path=DATABASE):
    """Read with nothing but SQLite, from a copy of that one file."""
    shutil.copyfile(path, "look.db")
    rows = sql("SELECT name FROM matches JOIN people ON people.id = b1", "look.db")
    return {int(name.removeprefix("Player")) for (name,) in rows}


def wait_for_rest(slack):
    slack.wait_until(lambda: sql("SELECT count(*) FROM outbox WHERE shown < version") == [(0,)])
    slack.rest()


def crash(script):
    """Run SQL in a process that then dies without closing the database."""
    program = (
        f"import os, sqlite3; db = sqlite3.connect('foosking.db'); db.executescript({script!r})"
    )
    subprocess.run([sys.executable, "-c", f"{program}; os._exit(0)"], check=True)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_no_mix_of_kills_copies_and_restores_loses_a_match_that_got_a_card(idle_bot, slack):
    dice = random.Random(22)
    numbers = iter(range(100))
    standing = set()
    copies = {}
    ways_back = ["copy it over", "restore", "delete and restore", "none"] * 2
    dice.shuffle(ways_back)
    for round_, way_back in enumerate(ways_back):
        with process(slack, FOOSKING_WEEKLY_AT="off", FOOSKING_KING_AT="off"):
            wait_for_rest(slack)
            for _ in range(dice.randint(1, 3)):
                number = next(numbers)
                assert f"Player{number}" in slack.ask(report(number)).text
                standing.add(number)
            wait_for_rest(slack)
            shutil.copy(DATABASE, f"plain-{round_}.db")
            foosking("backup", f"backup-{round_}.db")
            for name in (f"plain-{round_}.db", f"backup-{round_}.db"):
                assert opponents(name) == standing
                copies[name] = set(standing)
            number = next(numbers)
            slack.ask(report(number))
            standing.add(number)
            wait_for_rest(slack)
        assert opponents() == standing  # the bot has been killed

        chosen = dice.choice(sorted(copies))
        if way_back == "copy it over":
            shutil.copy(chosen, DATABASE)
        if way_back == "delete and restore":
            DATABASE.unlink()
        if way_back.endswith("restore"):
            assert foosking("restore", chosen, "--yes").exit_code == 0
        if way_back != "none":
            standing = set(copies[chosen])
        assert opponents() == standing
        assert "is sound" in foosking("doctor").stdout


def test_a_file_that_the_last_release_left_with_a_wal_upgrades_whole():
    shutil.copy(DATA / "version-3.db", DATABASE)
    crash("PRAGMA journal_mode = WAL; UPDATE people SET name = 'Renamed' WHERE key = 'UAAA'")
    assert Path("foosking.db-wal").stat().st_size > 0

    assert "Renamed" in [row["name"] for row in board_json()]
    assert sorted(path.name for path in Path().iterdir()) == [
        "foosking.db",
        "foosking.db.v3.backup",
    ]
    assert sql("SELECT 1 FROM people WHERE name = 'Renamed'", "foosking.db.v3.backup") == [(1,)]


@pytest.mark.parametrize("command", ["board", "doctor", "backup copy.db", "export"])
def test_a_kill_in_the_middle_of_a_commit_recovers_by_itself(command):
    foosking("console", input=f"{A} vs {B} 10-9\n")
    sql("VACUUM")  # a rollback does not bring back what unused pages held
    whole = DATABASE.read_bytes()
    # A small cache makes SQLite write to the file early, as a commit does.
    crash("""PRAGMA cache_size = 1; BEGIN; DELETE FROM records;
        CREATE TABLE filler AS SELECT zeroblob(1000000)""")
    assert DATABASE.read_bytes() != whole

    result = foosking(*command.split())
    assert "foosking.db" not in result.stderr
    assert DATABASE.read_bytes() == whole


def test_a_look_up_does_not_wait_out_a_long_change(bot, slack):
    with closing(files.open_store(DATABASE)) as importer, importer.writing() as db:
        db.execute("CREATE TABLE filler AS SELECT zeroblob(20000000)")
        assert "No matches yet" in slack.ask("/foos board").text


def move_away():
    DATABASE.rename("elsewhere.db")


def swap_for_a_copy():
    Path("early.db").replace(DATABASE)


@pytest.mark.parametrize(
    ("mishap", "what_happened"),
    [
        (DATABASE.unlink, "was moved or deleted"),
        (move_away, "was moved or deleted"),
        (swap_for_a_copy, "was replaced"),
    ],
)
def test_a_file_that_is_taken_from_under_the_bot_is_noticed_and_saved(
    bot, slack, mishap, what_happened
):
    slack.ask(report(1))
    foosking("backup", "early.db")
    slack.ask(report(2))
    wait_for_rest(slack)
    mishap()

    answer = slack.ask(report(3)).text
    assert answer.startswith(f"Nothing was recorded. The database foosking.db {what_happened}")
    bot.stop()
    assert foosking("restore", "--yes").exit_code == 0
    assert opponents() == {1, 2}


@pytest.mark.parametrize("other", ["early.db", DATA / "version-1.db", DATA / "version-3.db"])
def test_a_file_that_is_copied_over_the_bots_is_noticed_and_left_whole(bot, slack, other):
    slack.ask(report(1))
    foosking("backup", "early.db")
    slack.ask(report(2))
    wait_for_rest(slack)
    shutil.copyfile(other, DATABASE)

    assert "was replaced" in slack.ask(report(3)).text
    bot.stop()
    assert DATABASE.read_bytes() == Path(other).read_bytes()


def test_a_file_that_is_put_back_is_used_again(bot, slack):
    wait_for_rest(slack)
    move_away()
    slack.ask(report(1))
    Path("elsewhere.db").rename(DATABASE)
    assert "#1 · " in slack.ask(report(2)).text


def test_only_its_owner_can_read_the_database_or_a_backup():
    shutil.copy(DATA / "version-3.db", DATABASE)
    Path("backups").mkdir()
    old_files = ["foosking.db.v2.backup", "backups/foosking-2026-07-01-120000.db", "mine.db"]
    for name in old_files:
        shutil.copy(DATABASE, name)
    for name in [DATABASE, *old_files]:
        Path(name).chmod(0o644)

    foosking("board")
    foosking("backup", "mine.db")
    foosking("console", input="", FOOSKING_DB="new.db")
    every = [DATABASE, *old_files, "foosking.db.v3.backup", "new.db"]
    assert {name: mode(name) for name in every} == dict.fromkeys(every, 0o600)


def test_a_lock_file_that_can_only_be_read_lets_no_second_bot_in(bot, slack, monkeypatch):
    """SQLite's own switch stands in for permissions, as tests may run as root."""
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda path, **options: (
            connect(f"file:{path}?mode=ro", uri=True, **options)
            if str(path).endswith(".lock")
            else connect(path, **options)
        ),
    )
    assert foosking("restore").stderr.startswith(("I can't use", "Another Foosking"))
    bot.stop()
    assert "foosking.db.lock" in foosking("restore").stderr


@pytest.mark.parametrize("spoil", [Path.mkdir, lambda path: path.write_text("notes\n" * 99)])
def test_a_spoilt_lock_file_is_named(slack, spoil):
    spoil(Path("foosking.db.lock"))
    result = foosking("run", **slack_environment(slack))
    assert result.exit_code == 1
    assert "foosking.db.lock, which keeps a second Foosking from starting" in result.stderr


def test_a_lock_file_that_is_tidied_away_is_taken_again(bot, slack):
    Path("foosking.db.lock").unlink()
    slack.wait_until(Path("foosking.db.lock").exists)
    slack.ask("/foos board")
    assert "already running" in foosking("restore").stderr


def test_whatever_creates_a_database_says_where(slack, tmp_path):
    notice = f"Created a new, empty database at {tmp_path}/"
    assert f"{notice}a.db" in foosking("console", input="", FOOSKING_DB="a.db").stderr
    assert "Created" not in foosking("console", input="", FOOSKING_DB="a.db").stderr

    imported = foosking("import", DATA / "sheets/plain.csv", "--yes", FOOSKING_DB="b.db")
    assert f"Into the ladder main, in a new database at {tmp_path}/b.db" in imported.stdout
    assert f"{notice}b.db" in imported.stderr

    with process(slack):
        assert f"{notice}foosking.db" in Path("bot.log").read_text()


def to_another_workspace(slack):
    slack.team = {"team": "Acme", "team_id": "TACME"}
    for user in slack.users.values():
        user["team_id"] = "TACME"
    del slack.users["UAAA"]
    slack.channels["CNEW"] = {"name": "new", "is_member": True}
    return slack_environment(slack) | {"FOOSKING_CHANNEL": "CNEW"}


def test_another_workspaces_tokens_are_refused_until_the_ladder_is_moved(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9")
    bot.stop()
    before = DATABASE.read_bytes()
    environment = to_another_workspace(slack)

    refused = foosking("run", **environment)
    assert refused.exit_code == 2
    assert "belongs to the workspace Office" in refused.stderr
    assert "foosking move-workspace" in refused.stderr
    assert "belongs to the workspace Office" in foosking("doctor", **environment).stdout
    assert "Nothing was changed" in foosking("move-workspace", input="n\n", **environment).stderr
    assert DATABASE.read_bytes() == before
    assert slack.rest() == []

    assert "1 player had no account" in foosking("move-workspace", "-y", **environment).stdout
    assert foosking("doctor", **environment).exit_code == 0
    assert {row["player"]: row["rating"] for row in board_json()} == {
        "guest:alpha": 1016,
        "UBBB": 984,
    }

    foosking("restore", "foosking.db.moved.backup", "--yes")
    assert sql("SELECT workspace_name, channel FROM installation, ladders") == [("Office", CHANNEL)]


def test_a_file_of_format_3_knows_another_workspace_by_its_players(slack):
    shutil.copy(DATA / "version-3.db", DATABASE)
    environment = to_another_workspace(slack)
    slack.users.clear()
    assert "belongs to another workspace" in foosking("run", **environment).stderr
    assert DATABASE.read_bytes() == (DATA / "version-3.db").read_bytes()
