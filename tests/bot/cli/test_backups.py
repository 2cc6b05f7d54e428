import os
import shutil
from contextlib import closing
from datetime import UTC, date, timedelta
from pathlib import Path

import pytest

from bot.backups import folder as backups
from rating.errors import StoreError
from rating.store import files
from tests.harness import (
    DATA,
    A,
    B,
    C,
    at,
    board_json,
    foosking,
    free_port,
    link_in,
    slack_environment,
    sql,
)

DATABASE = Path("foosking.db")


def names():
    return sorted(path.name for path in Path("backups").glob("foosking-2*.db"))


def days():
    return [name[9:19] for name in names()]


def count(path=DATABASE):
    return sql("SELECT count(*) FROM matches", path)[0][0]


def record(*goals, **environment):
    lines = "".join(f"{A} vs {B} 10-{number}\n" for number in goals)
    foosking("console", input=lines, **environment)


@pytest.fixture
def backed_up(bot, slack):
    """A stopped bot with one match, and the backup that it made."""
    slack.ask(f"/match {A} vs {B} 10-9")
    bot.stop()
    return bot


def test_there_is_one_backup_for_each_day_with_a_change(idle_bot, slack):
    idle_bot.configure(weekly_at=None)
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-9")
    slack.wait_until(names)
    slack.ask(f"/match {A} vs {B} 10-2")
    idle_bot.clock.set("2026-07-15 15:11")
    slack.wait_until(lambda: names() == ["foosking-2026-07-15-151100.db"])
    assert count("backups/foosking-2026-07-15-151100.db") == 2

    # A tick stores the new players' handles, which is a change too.
    slack.wait_until(lambda: not sql("SELECT 1 FROM people WHERE handle = ''"))
    idle_bot.stop()
    for day, line in (("2026-07-16", "/foos board"), ("2026-07-17", f"/match {A} vs {C} 10-2")):
        idle_bot.clock.set(f"{day} 12:00")  # while stopped, or a job under way has the day before
        idle_bot.start()
        slack.ask(line)
        idle_bot.stop()
    assert days() == ["2026-07-15", "2026-07-17"]
    assert "The latest backup was made on 2026-07-17 at 12:00" in foosking("doctor").stdout


def test_a_ladder_with_only_a_set_rating_is_backed_up(bot, slack):
    slack.ask("/foos rating set guest:Sam 1240", "UADMIN")
    bot.stop()
    assert len(names()) == 1


def test_the_last_seven_and_four_weekly_ones_are_kept(idle_bot, slack):
    Path("backups").mkdir()
    Path("backups/notes.txt").write_text("mine")
    for ago in range(1, 60):
        Path(f"backups/foosking-{date(2026, 7, 15) - timedelta(ago)}-120000.db").touch()
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-9")
    idle_bot.stop()
    weekly = ["2026-06-21", "2026-06-28", "2026-07-05", "2026-07-08"]
    assert days() == [*weekly, *(f"2026-07-{day:02}" for day in range(9, 16))]
    assert Path("backups/notes.txt").exists()


def test_a_stale_copy_does_not_cost_the_days_backup(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9")
    foosking("backup", "stale.db")
    slack.ask(f"/match {A} vs {B} 10-2")
    bot.stop()
    shutil.copy("stale.db", DATABASE)
    assert "has 1 match that the database lacks" in foosking("doctor").stdout
    bot.start()
    bot.stop()
    assert [count(f"backups/{name}") for name in names()] == [2, 1]


def back_up_on(*moments):
    with closing(files.open_store(DATABASE)) as store:
        for moment in moments:
            backups.add(store, moment)


@pytest.fixture
def old_copy(time_machine):
    """A copy with one match, of a database that has three and is backed up."""
    time_machine.move_to(at("2026-07-01 11:00"))
    record(1)
    foosking("backup", "old.db")
    record(2, 3)
    back_up_on(at("2026-07-01 12:00", UTC))
    return "old.db"


def test_a_backup_with_matches_that_the_database_lacks_never_ages_out(old_copy):
    shutil.copy(old_copy, DATABASE)
    back_up_on(*(at("2026-07-02 12:00") + timedelta(day) for day in range(50)))
    assert count("backups/foosking-2026-07-01-120000.db") == 3
    assert len(names()) == 1 + 4 + 7


@pytest.mark.parametrize("is_restored", [False, True])
def test_the_admins_hear_of_it_once_unless_they_restored(old_copy, idle_bot, slack, is_restored):
    if is_restored:
        foosking("restore", old_copy, "--yes")
    else:
        shutil.copy(old_copy, DATABASE)
    idle_bot.configure(admins=frozenset({"UEEE"}))
    for _ in range(2):
        idle_bot.start(welcome=False)
        idle_bot.stop()
    notices = [shown.text for shown in slack.shown if shown.is_notice]
    assert len(notices) == (0 if is_restored else 1)
    for notice in notices:
        assert "A backup has 2 matches that my database lacks" in notice
        assert f"foosking restore {Path.cwd()}/backups/foosking-2026-07-01-120000.db" in notice
        assert "delete foosking-2026-07-01-120000.db" in notice


def test_damage_that_a_backup_finds_is_said_of_the_database():
    record(1)
    [(page,)] = sql("SELECT rootpage FROM sqlite_schema WHERE name = 'corrections'")
    [(size,)] = sql("PRAGMA page_size")
    with closing(files.open_store(DATABASE)) as store:
        with DATABASE.open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"x" * size)
        with pytest.raises(StoreError) as raised:
            backups.add(store, at("2026-07-15 15:00"))
    assert (raised.value.problem, raised.value.path) == ("damaged", DATABASE.absolute())


def test_a_restore_learns_who_was_forgotten_from_the_latest_backup(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9")
    foosking("backup", "early.db")
    slack.click(slack.ask("/foos forget me", "UBBB"), "Forget for good", "UBBB")
    slack.wait_until(lambda: sql("SELECT 1 FROM traces"))
    bot.stop()
    DATABASE.unlink()
    assert foosking("restore", "early.db", "--yes").exit_code == 0
    assert count() == 1
    assert not sql("SELECT 1 FROM people WHERE key = 'UBBB'")


def test_a_failed_backup_stops_nothing_else(idle_bot, slack, caplog):
    Path("backups").write_text("a file, where the folder should be")
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-9")
    slack.wait_until(lambda: any("couldn't make a backup" in shown.text for shown in slack.shown))
    assert "No backup was made" in caplog.text
    assert "#2 · " in slack.ask(f"/match {A} vs {B} 10-2").text
    assert "FAULT  No backup can be made" in foosking("doctor").stdout


def test_restore_says_what_would_be_lost_and_asks_and_can_be_taken_back(backed_up):
    record(1, 2)
    foosking("console", input="undo 1\n")
    before = DATABASE.read_bytes()
    for answer in ("n\n", ""):
        declined = foosking("restore", input=answer)
        assert "holds 1 match, the last entered on 15 July 2026 at 15:00" in declined.stdout
        assert "2 matches and 1 correction in" in declined.stdout
        assert "Nothing was changed" in declined.stderr
        assert DATABASE.read_bytes() == before

    restored = foosking("restore", input="y\n")
    assert count() == 1
    kept = restored.stdout.partition("is kept as ")[2].strip()
    foosking("restore", kept, "--yes")
    assert count() == 3


@pytest.mark.parametrize(
    "spoil",
    [
        DATABASE.unlink,
        lambda: DATABASE.write_bytes(b""),
        lambda: DATABASE.write_bytes(DATABASE.read_bytes()[:9000]),
        lambda: DATABASE.write_text("not a database\n" * 99),
    ],
)
def test_a_missing_or_damaged_database_points_to_restore_which_mends_it(backed_up, slack, spoil):
    spoil()
    for command in (["run"], ["console"], ["board"], ["import", DATA / "sheets/plain.csv", "-y"]):
        result = foosking(*command, **slack_environment(slack))
        assert result.exit_code == 1
        assert "foosking restore" in result.stderr
    assert "foosking restore" in foosking("doctor").stdout

    assert foosking("restore", "--yes").exit_code == 0
    assert [row["rating"] for row in board_json()] == [1016, 984]


def test_restore_refuses_while_the_bot_runs(backed_up):
    backed_up.start()
    assert "already running" in foosking("restore", "--yes").stderr


def test_restore_names_a_backup_that_was_made_by_hand():
    record(3)
    Path("backups").mkdir()
    foosking("backup", "backups/mine.db")
    DATABASE.unlink()
    assert foosking("restore", "--yes").stderr.strip().endswith("mine.db")


def test_restore_passes_over_a_damaged_backup(backed_up):
    Path("backups/foosking-2026-07-16-120000.db").write_text("half a file\n" * 99)
    DATABASE.unlink()
    assert "is damaged, so I am passing over it" in foosking("restore", "--yes").stdout
    assert count() == 1


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (DATA / "sheets/plain.csv", "is not a backup"),
        ("empty.db", "is not a backup"),
        ("nowhere.db", "There is no file"),
        ("backups", "There is no file"),
        (DATABASE, "the database itself"),
    ],
)
def test_restore_takes_nothing_but_a_backup(backed_up, file, cause):
    Path("empty.db").touch()
    before = DATABASE.read_bytes()
    assert cause in foosking("restore", file, "--yes").stderr
    assert DATABASE.read_bytes() == before


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_a_backup_of_any_format_restores_in_an_empty_folder(version):
    source = DATA / f"version-{version}.db"
    frozen = source.read_bytes()
    assert foosking("restore", source, "--yes").exit_code == 0
    assert "equal a replay" in foosking("doctor").stdout
    assert "UAAA" in [row["player"] for row in board_json()]
    assert source.read_bytes() == frozen


def test_a_restore_revives_no_link_and_repeats_no_post(idle_bot, slack):
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start()
    slack.ask(f"/match {A} vs {B} 10-9")
    old_link = link_in(slack.ask("/foos tv"))
    idle_bot.restart()
    foosking("backup", "early.db")
    new_link = link_in(slack.ask("/foos tv reset", "UADMIN"))
    idle_bot.clock.set("2026-07-20 09:00")
    assert "The week at the table" in slack.next().text
    idle_bot.stop()

    foosking("restore", "early.db", "--yes")
    idle_bot.start()
    assert link_in(slack.ask("/foos tv")) == new_link
    assert slack.rest() == []
    idle_bot.stop()

    DATABASE.unlink()
    assert "get a new one" in foosking("restore", "early.db", "--yes").stdout
    assert not any(old_link.endswith(secret) for (secret,) in sql("SELECT secret FROM screens"))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_restores_belongs_to_the_folders_owner():
    Path("data").mkdir()
    os.chown("data", 10001, 10001)
    for _ in range(2):
        foosking("restore", DATA / "version-3.db", "--yes", FOOSKING_DB="data/foosking.db")
    assert {path.stat().st_uid for path in Path("data").rglob("*")} == {10001}


def test_a_backup_replaces_only_an_earlier_state_of_the_same_history():
    record(1, 2)
    foosking("backup", "copy.db")
    record(1, 2, 3, FOOSKING_DB="other.db")
    assert "has 2 matches that" in foosking("backup", "copy.db", FOOSKING_DB="other.db").stderr

    shutil.copy(DATABASE, "stale.db")
    foosking("console", input="undo 1\n")
    assert foosking("backup", "copy.db").exit_code == 0
    assert "has 1 correction that" in foosking("backup", "copy.db", FOOSKING_DB="stale.db").stderr
