from pathlib import Path

import pytest

from bot.store import admins
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL
from tests.harness import A, B, M, foosking, sql

BOSS = "UADMIN"


@pytest.fixture
def playing(office):
    """Connected on Wednesday 15 July."""
    office.seed(("UAAA", "UBBB", 10, 5, "2026-07-15 12:00"))
    return office


@pytest.mark.parametrize(
    ("changes", "days"),
    [
        ({"2026-07-22 15:00": "fri 12:00"}, [20, 31]),
        ({"2026-07-20 08:00": "fri 12:00"}, [24, 31]),
        ({"2026-07-16 15:00": "Friday at 12:00", "2026-07-22 15:00": "mon 9.00"}, [17, 22, 27]),
        ({"2026-07-16 15:00": "off", "2026-07-22 15:00": "tue 09:00"}, [28]),
    ],
    ids=["later, once sent", "later, before it is sent", "to a time that has passed", "on again"],
)
def test_moving_the_weekly_post_neither_repeats_nor_skips_one(playing, changes, days):
    found = []
    for day in range(16, 32):
        for hour in ("08:00", "15:00"):
            now = f"2026-07-{day} {hour}"
            posts = playing.tick(now)
            if now in changes:
                playing.ask(f"settings weekly {changes[now]}", BOSS)
                posts = [*posts, *playing.tick()]
            found += [day for post in posts if "The week at" in post.text]
    assert found == days


def test_a_king_that_is_turned_on_again_crowns_no_old_month(playing):
    playing.ask("settings king off", BOSS)
    assert not any("of July" in post.text for post in playing.tick("2026-08-20 12:00"))
    assert "next coronation is on Tue 1 Sep" in playing.ask("settings king 10:00", BOSS).text
    assert playing.tick() == []


@pytest.mark.parametrize("change", ["weekly off", "king 00:00", "tables 3"])
def test_a_change_is_announced_and_can_be_undone(office, change):
    before = office.ask("settings").text
    post = office.ask(f"settings {change}", BOSS)
    assert office.new == [post]
    assert office.ask("settings").text != before
    assert "Only admins can do that. Ask boss." in office.press(post, "Undo").text
    office.press(post, "Undo", BOSS)
    assert office.ask("settings").text == before


def test_post_times_belong_to_a_ladder(office):
    office.ask("ladder new London", BOSS, "CLONDON")
    office.ask("settings weekly fri 12:00", BOSS, "CLONDON")
    assert "Friday 12:00" in office.ask("settings", channel="CLONDON").text
    assert "Monday 09:00" in office.ask("settings").text


def test_the_environment_wins(office):
    assert "FOOSKING_TIMEZONE is set" in office.ask("settings zone Asia/Tokyo", BOSS).text
    assert "Europe/Copenhagen (fixed by FOOSKING_TIMEZONE" in office.ask("settings").text


@pytest.mark.parametrize(
    "words", ["weekly", "weekly fri 25:00", "king soon", "king 2", "tables 0", "x", "set"]
)
def test_a_bad_value_is_refused(office, words):
    office.ask(f"settings {words}", BOSS)
    assert office.was_refused


def test_handing_over(office):
    office.ask(f"admin add {M}", BOSS)
    assert "Ask mike or boss." in office.ask("tv reset", "UAAA").text
    assert "made alpha an admin" in office.ask(f"admin add {A}").text
    removal = office.ask("admin remove me")
    assert "Only admins" in office.press(removal, "Undo").text
    office.press(removal, "Undo", "UAAA")
    with office.database() as (db, _):
        assert [one.name for one in admins.named(db, office.settings)] == ["alpha", "mike"]


def test_nobody_can_lock_the_office_out(office):
    office.ask(f"admin add {M}", BOSS)
    assert "admin of the workspace" in office.ask("admin remove @boss").text
    office.add_user(BOSS, "boss", is_admin=True, active=False)
    assert "would leave no admin" in office.ask("admin remove me").text
    assert "made bravo an admin" in office.ask(f"admin add {B}").text


@pytest.mark.parametrize("whom", ["guest:Sam", "<@UBOT>", "<@UOUT>", ""])
def test_only_colleagues_can_be_admins(office, whom):
    office.add_user("UOUT", "visitor", is_outsider=True)
    office.ask(f"admin add {whom}", BOSS)
    assert office.was_refused


def test_the_form_changes_several_things_with_one_undo(idle_bot, slack):
    idle_bot.configure(zone=None)
    idle_bot.start()
    before = slack.ask("/foos settings", BOSS)
    form = slack.press(before, "Change", BOSS)
    slack.submit(form, zone="asia/tokyo", weekly="fri 12:00", admins=["UAAA"])
    post = slack.next()
    assert (
        "boss put this ladder on Asia/Tokyo time, set the weekly post to Friday 12:00 "
        "and made alpha an admin." in post.text
    )
    slack.press(post, "Undo", "UAAA")
    after = slack.ask("/foos settings", BOSS)
    assert after.text.splitlines()[:5] == before.text.splitlines()[:5]


@pytest.fixture
def on_a_utc_machine(idle_bot, slack, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "UTC")
    monkeypatch.delenv("FOOSKING_TIMEZONE")
    idle_bot.configure(zone=None)
    slack.users["UAAA"]["tz"] = "America/New_York"
    slack.users["UBBB"]["tz"] = slack.users["UCCC"]["tz"] = "Asia/Tokyo"
    return idle_bot


def test_the_first_connection_takes_the_zone_of_the_people(on_a_utc_machine, slack):
    on_a_utc_machine.start(welcome=False)
    assert "Asia/Tokyo time" in slack.next().text
    on_a_utc_machine.stop()
    slack.users["UBBB"]["tz"] = "America/New_York"
    on_a_utc_machine.start(welcome=False)
    assert sql("SELECT zone FROM ladders") == [("Asia/Tokyo",)]


@pytest.mark.parametrize(("played", "zone"), [("12:00", "Asia/Tokyo"), ("20:00", "UTC")])
def test_a_guessed_zone_moves_no_match_to_another_day(on_a_utc_machine, slack, played, zone):
    Path("old.csv").write_text(f"date,a,b,score\n2026-06-30 {played},Ann,Bo,10-5\n")
    assert foosking("import", "old.csv", "--yes").exit_code == 0
    on_a_utc_machine.start(welcome=False)
    assert f"{zone} time" in slack.next().text


def test_a_chosen_zone_stays(on_a_utc_machine, slack):
    foosking("console", input="settings zone UTC\n")
    on_a_utc_machine.start(welcome=False)
    assert "UTC time" in slack.next().text


@pytest.mark.parametrize(
    ("answers", "named"),
    [("", None), ("\n", None), ("nobody\n@alpha\n", "UAAA"), ("UBBB\n", "UBBB")],
)
def test_setup_asks_who_runs_the_ladder(slack, answers, named):
    result = foosking("setup", input=f"{BOT_TOKEN}\n{APP_TOKEN}\n{CHANNEL}\n{answers}")
    assert result.exit_code == 0
    assert len(Path(".env").read_text().splitlines()) == 3
    if named:
        assert sql("SELECT key FROM admins JOIN people ON id = player_id") == [(named,)]
    else:
        assert not Path("foosking.db").exists()


def test_the_next_post_is_not_promised_for_a_closed_day(playing):
    playing.ask("away all from 16 july until 9 august", BOSS)
    assert (
        "next weekly post is on Fri 14 Aug" in playing.ask("settings weekly fri 10:00", BOSS).text
    )


def test_an_old_undo_asks_before_it_overrides_a_newer_change(office):
    old = office.ask("settings tables 2", BOSS)
    office.ask("settings tables 3", BOSS)
    question = office.press(old, "Undo", BOSS)
    assert "Tables: from 3 back to 1?" in question.text
    assert "Tables: 3" in office.ask("settings").text

    office.ask("settings tables 4", BOSS)
    question = office.press(question, "Change it back", BOSS)
    assert "Tables: from 4 back to 1?" in question.text
    office.press(question, "Change it back", BOSS)
    assert "Tables: 1" in office.ask("settings").text


def test_an_undo_does_not_ask_about_a_change_to_another_setting(office):
    old = office.ask("settings tables 2", BOSS)
    office.ask("settings king off", BOSS)
    assert "set this ladder to 1 table" in office.press(old, "Undo", BOSS).text
