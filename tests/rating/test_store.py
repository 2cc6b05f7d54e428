import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from rating.errors import StoreError
from rating.store import files
from rating.store.migrations import migrations
from tests import model
from tests.harness import DATA, OFFICE_ZONE, at, board_json, foosking, free_port, link_in, sql

DATABASE = Path("foosking.db")


@pytest.fixture
def version_1():
    """Frozen. Every release must open it whole, so it is never written again."""
    shutil.copy(DATA / "version-1.db", DATABASE)


def check_version_1_is_whole():
    # 10-9 between equals is 16; then an egg by ten at 1016 against 984, with K = 20.
    egg = 20 * (1 - 1 / (1 + 10 ** (-32 / 400))) * 1.25 * 1.5
    ratings = {row["player"]: row["rating"] for row in board_json()}
    assert ratings == pytest.approx({"UAAA": 1016 + egg, "UBBB": 984 - egg})
    assert [row["player"] for row in board_json("--ladder", "London")] == ["guest:Zoë", "UAAA"]
    shown = foosking("console", input="why 1\nwhy 2\nwhy 3\nrules\n").stdout
    for expected in ("Edited by", "Guest linked by", "It is undone", "20 from 1 August 2026"):
        assert expected in shown


def test_a_version_1_database_opens_whole(version_1):
    check_version_1_is_whole()
    assert "differ" not in foosking("doctor").stdout


def test_a_version_1_database_still_knows_the_rows_that_it_imported(version_1):
    result = foosking("import", DATA / "sheets/plain.csv", "--dry-run", "--ladder", "Archive")
    assert "0 new, 6 already" in result.stdout


def test_an_earlier_releases_import_is_undone_as_one(version_1):
    shown = foosking("console", "--ladder", "Archive", input="imports\nundo import\n").stdout
    assert "undid import 1: 6 matches" in shown
    assert board_json("--ladder", "Archive") == []
    check_version_1_is_whole()


def look_up(slack, line, user="UMMM"):
    """The private answer. This Slack lacks a frozen file's messages, so some are posted anew."""
    slack.type(line, user)
    return next(shown for shown in iter(slack.next, None) if shown.only_for)


def test_a_version_2_database_opens_whole(idle_bot, slack):
    """Frozen at 14:55 on the tests' day, with a game, a call and a league under way."""
    shutil.copy(DATA / "version-2.db", DATABASE)
    assert "differ" not in foosking("doctor").stdout
    # Three wins by 10-9 between equals, at 16 each. The fourth match is undone.
    assert idle_bot.ratings() == {"UAAA": 1032, "UBBB": 984, "UCCC": 1000, "UDDD": 984}
    assert sql("SELECT player FROM mentions ORDER BY 1") == [("UBBB",), ("UDDD",)]

    idle_bot.start(welcome=False)
    board = look_up(slack, "/foos board").text
    assert "🌴" in board
    assert "delta" not in board
    assert "Edited by" in look_up(slack, "/foos why 1").text
    assert "It is undone" in look_up(slack, "/foos why 2").text
    assert "Guest linked by" in look_up(slack, "/foos why 3").text
    assert "Spring · charlie" in look_up(slack, "/foos cups").text
    assert "2 of 3 played" in look_up(slack, "/foos cup").text
    slack.type("/match won 10-9", "UAAA")
    slack.wait_until(lambda: any("alpha won 10-9 against bravo" in s.text for s in slack.shown))
    slack.type("/foos play 1v1", "UEEE")
    slack.wait_until(lambda: any(shown.pings == {"UCCC", "UEEE"} for shown in slack.shown))


def test_a_version_3_database_opens_whole(idle_bot, slack):
    """Frozen at 14:55 on the tests' day, with a queue, two cups, a live board and a link."""
    shutil.copy(DATA / "version-3.db", DATABASE)
    assert "differ" not in foosking("doctor").stdout
    # Two wins by 10-9 between equals.
    assert idle_bot.ratings() == {"UAAA": 1016, "UBBB": 984, "UCCC": 1016, "UDDD": 984}
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start(welcome=False)
    assert look_up(slack, "/foos queue").text.splitlines()[:5] == [
        "Playing since 14:55 · alpha vs charlie",
        "Playing since 14:55 · bravo vs delta",
        "Next · echo vs mike",
        "Who's in? 2v2 · 2 seats left",
        "boss & Zoë",
    ]
    assert "Spring · alpha" in look_up(slack, "/foos cups").text
    assert "w/o echo – alpha" in look_up(slack, "/foos cup").text
    ((secret,),) = sql("SELECT secret FROM screens", DATABASE)
    assert link_in(look_up(slack, "/foos tv")).endswith(secret)


@pytest.fixture
def version_4(database):
    """Frozen at 14:55 on the tests' day, after two days of use."""
    shutil.copy(DATA / "version-4.db", DATABASE)


SAM = "guest:Sam Whitlock"
PRIYA = "guest:Priya Nair"
FORGOTTEN = "guest:Former player 1"
# Left out: a row that a mended sheet replaced, an imported twin, and a report that was undone.
STANDING_IN_VERSION_4 = [
    (at("2026-06-29 12:00"), ["UEEE"], [SAM], 10, 8),
    (at("2026-06-30 12:00"), [SAM], [PRIYA], 10, 5),
    (at("2026-07-01 12:00"), [PRIYA], ["UEEE"], 10, 9),
    (at("2026-07-02 12:00"), ["UEEE"], [SAM], 10, 4),
    (at("2026-07-14 12:30"), ["UAAA"], ["UBBB"], 10, 7),
    (at("2026-07-14 12:52"), ["UCCC"], [FORGOTTEN], 10, 0),
    (at("2026-07-14 13:32"), ["UCCC"], ["UAAA"], 10, 8),
    (at("2026-07-15 12:20"), ["UDDD"], ["UBBB"], 10, 6),
    (at("2026-07-15 12:40"), ["UAAA", "UBBB"], ["UCCC", "UDDD"], 10, 9),
]


def test_a_version_4_database_has_its_ratings_and_closed_days(version_4, time_machine):
    now = at("2026-07-24 12:00")
    time_machine.move_to(now, tick=False)
    ratings, _, last_played = model.replay(STANDING_IN_VERSION_4, model.default_rule, OFFICE_ZONE)
    del ratings[FORGOTTEN]
    closed = {date(2026, 7, day) for day in range(6, 11)}

    board = board_json()
    assert {row["player"]: row["rating"] for row in board} == pytest.approx(ratings)
    assert {row["player"]: row["penalty"] for row in board} == {
        player: model.penalty(last_played[player], now, closed, OFFICE_ZONE) for player in ratings
    }
    assert [row["rating"] for row in board_json("--ladder", "London")] == [1016, 984]
    assert "differ" not in foosking("doctor").stdout


def test_a_version_4_database_opens_whole(version_4, idle_bot, slack):
    """This Slack has other names for the file's accounts, and those are the ones shown."""
    idle_bot.configure(zone=None, web=("127.0.0.1", free_port()))
    idle_bot.start(welcome=False)
    assert "Michael Chen won 10-9 against Oliver Hart" in slack.next().text  # it was still owed
    assert look_up(slack, "/foos queue").text.splitlines()[:5] == [
        "Playing since 14:55 · bravo vs delta",
        "Playing since 14:55 · mike vs Sam Whitlock",
        "Next · echo vs Priya Nair",
        "Who's in? 2v2 · 3 seats left",
        "boss",
    ]
    assert look_up(slack, "/foos settings").text.splitlines()[:5] == [
        "Time zone: Europe/Copenhagen",
        "Weekly post: Friday 12:00",
        "King's post, on the 1st: off",
        "Tables: 2",
        "Admins: delta and boss",
    ]
    assert "Spring · charlie" in look_up(slack, "/foos cups").text
    assert "Summer · 1 of 3 played" in look_up(slack, "/foos cup").text
    assert "It is undone" in look_up(slack, "/foos why 12").text
    assert "table-mended.csv" in look_up(slack, "/foos imports").text
    ((secret,),) = sql("SELECT secret FROM screens")
    assert link_in(look_up(slack, "/foos tv")).endswith(secret)

    # Emma's holiday has begun, and Chloé's begins on the 20th.
    assert look_up(slack, "/foos board").text.count("🌴") == 2  # with the one in the key

    slack.type("/foos yes")
    slack.wait_until(lambda: any("drew 5-5" in shown.text for shown in slack.shown))


def test_a_version_4_database_still_knows_whom_it_forgot(version_4):
    Path("old.csv").write_text("Date,Red,Blue,Score\n2026-06-01,Gunhild Westergaard,Ann,10-7\n")
    assert foosking("import", "old.csv", "--yes").exit_code == 0
    exported = foosking("export").stdout
    assert "Gunhild" not in exported
    assert exported.count("Former player 1") == 2


def test_a_version_4_database_can_undo_its_mended_import(version_4, idle_bot):
    foosking("console", input="undo import 2\n")
    assert idle_bot.log()[3] == {"a": ["UEEE"], "b": [SAM], "score": [10, 6]}


@pytest.fixture
def version_5(database):
    """Frozen at 14:55 on the tests' day, with a set rating, a past rule and a best of three."""
    shutil.copy(DATA / "version-5.db", DATABASE)


def test_a_version_5_database_opens_whole(version_5, idle_bot, slack):
    assert "equal a replay" in foosking("doctor").stdout
    # The rating was set to 1200, and then came a win by 10-9 against 1000, with K = 20.
    gain = 20 * (1 - 1 / (1 + 10 ** (-200 / 400)))
    assert idle_bot.ratings()["UAAA"] == pytest.approx(1200 + gain)
    assert idle_bot.ratings()["UCCC"] == pytest.approx(1010)

    idle_bot.start(welcome=False)
    assert "20 from 14 July 2026" in look_up(slack, "/foos rules").text
    assert "Playing since 14:55 · echo vs mike" in look_up(slack, "/foos queue").text
    assert "won by" not in look_up(slack, "/foos cup").text
    assert "#6 charlie" in look_up(slack, "/match <@UCCC> vs <@UDDD> 10-3", "UCCC").text
    assert "won by charlie" in look_up(slack, "/foos cup").text

    slack.type("/foos yes")
    slack.wait_until(lambda: any("drew 5-5" in shown.text for shown in slack.shown))


def test_a_version_5_database_can_undo_its_amended_import(version_5, idle_bot):
    assert idle_bot.log()[1]["score"] == [10, 4]
    foosking("console", input="undo import 2\n")
    assert idle_bot.log()[1]["score"] == [10, 6]


def schema_once_opened(path):
    files.open_store(path).close()
    statements = sql("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL", path)
    return {name: re.sub(r'--.*|["\s]', "", statement) for name, statement in statements}


@pytest.mark.parametrize("frozen", sorted(DATA.glob("version-*.db")), ids=lambda path: path.stem)
def test_no_released_migration_was_edited(frozen):
    """An edit reaches only new databases, so their schema would part from a frozen one's."""
    shutil.copy(frozen, DATABASE)
    assert schema_once_opened(DATABASE) == schema_once_opened(Path("new.db"))


def with_next_migration(monkeypatch, migration):
    monkeypatch.setattr(migrations, "_migrations", [*migrations._migrations])
    migrations(name="next")(migration)


def test_an_upgrade_first_leaves_a_copy(version_1, monkeypatch):
    with_next_migration(monkeypatch, lambda db: db.execute("CREATE TABLE later (x)"))
    check_version_1_is_whole()
    assert sql("SELECT * FROM later") == []
    assert sql("SELECT count(*) FROM matches", "foosking.db.v1.backup") == [(10,)]
    assert sql("SELECT name FROM _sqlite_migrations", "foosking.db.v1.backup") == [("v1",)]


def test_a_failed_upgrade_changes_nothing(version_1, monkeypatch):
    def fail_halfway(db):
        db.execute("DELETE FROM tallies")
        raise RuntimeError

    with monkeypatch.context() as patch:
        with_next_migration(patch, fail_halfway)
        with pytest.raises(RuntimeError):
            files.open_store(DATABASE)
    check_version_1_is_whole()


def make_newer():
    sql("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('foosking', 'v99')")


def make_damaged():
    content = bytearray(DATABASE.read_bytes())
    content[8192:40000] = b"\xff" * (40000 - 8192)
    DATABASE.write_bytes(content)


def make_foreign():
    DATABASE.unlink()
    sql("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "remedy"),
    [
        (make_newer, "upgrade Foosking"),
        (make_damaged, "latest backup"),
        (lambda: DATABASE.write_text("not a database, only text\n" * 9), "latest backup"),
        (make_foreign, "choose another file"),
    ],
)
def test_an_unusable_database_gets_one_sentence_and_no_change(version_1, spoil, remedy):
    spoil()
    before = DATABASE.read_bytes()
    for command in (
        ["board"],
        ["console"],
        ["backup", "copy.db"],
        ["import", DATA / "sheets/plain.csv"],
    ):
        result = foosking(*command)
        assert result.exit_code == 1
        assert len(result.stderr.splitlines()) == 1
        assert remedy in result.stderr
    assert remedy in foosking("doctor").stdout
    assert DATABASE.read_bytes() == before


def test_every_connection_is_durable_and_strict():
    with closing(files.open_store(DATABASE)) as store, store.writing() as db:
        wanted = {"journal_mode": "delete", "synchronous": 3, "fullfsync": 1, "foreign_keys": 1}
        assert {name: db.execute(f"PRAGMA {name}").fetchone()[0] for name in wanted} == wanted
        assert all(
            table.strict for table in db.tables if not table.name.startswith(("_", "sqlite"))
        )


def test_a_store_recovers_once_its_lock_is_gone():
    with closing(files.open_store(DATABASE)) as store, closing(sqlite3.connect(DATABASE)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"), store.writing(0.05):
            pass
        other.rollback()
        with store.writing(0.05) as db:
            assert db.conn.in_transaction


def test_an_old_sqlite_gets_one_sentence(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    result = foosking("console")
    assert result.exit_code == 1
    assert "needs 3.37" in result.stderr
    assert not DATABASE.exists()


def test_the_file_that_is_read_only_is_the_one_named(version_1, monkeypatch):
    """`os.access` stands in for permissions, as tests may run as a user whom nothing stops."""
    Path("foosking.db-shm").touch()
    monkeypatch.setattr("os.access", lambda path, _: not str(path).endswith("-shm"))
    assert "foosking.db-shm is read-only" in foosking("doctor").stdout


def test_version_1s_undelivered_card_and_open_question_survive(idle_bot, slack):
    """The file is the released version's, stopped while Slack refused its card."""
    shutil.copy(DATA / "version-1-unfinished.db", DATABASE)
    idle_bot.start(welcome=False)
    card = slack.next()
    assert "alpha beat bravo 10-7" in card.text
    assert "charlie drew 5-5 with delta" in slack.ask("/foos confirm 1").text
    assert slack.press(card, "Undo").text == "That button has expired. Type /foos undo 1 instead."
    assert slack.press(card, "Rematch").text == "That button has expired. Type /match instead."
    idle_bot.stop()
    idle_bot.start(welcome=False)
    assert slack.rest() == []
