import pytest

from tests.fake_slack import CHANNEL
from tests.harness import A, B, C, D, board_json


def test_undo_restore_and_edit_leave_a_trail(office):
    card = office.ask(f"/match {A} vs {B} 10-9 2026-06-20 10:15")
    office.ask(f"/match {A} vs {C} 10-9")

    undone = office.press(card, "Undo", user="UBBB")
    assert undone.channel == CHANNEL
    assert undone.only_for is None
    assert "bravo undid match #1" in undone.text
    assert "1 other moved by up to 0.7" in undone.text
    assert "The king of June 2026 is now nobody" in undone.text
    assert office.ratings() == {"UAAA": 1016, "UCCC": 984}

    assert "alpha restored match #1" in office.press(undone, "Restore", user="UAAA").text
    assert ": delta beat bravo 10-0" in office.ask(f"/foos edit #1 {B} vs {D} 0-10").text
    assert office.ratings() == {"UAAA": 1016, "UCCC": 984, "UBBB": 970, "UDDD": 1030}
    trail = office.ask("/foos why 1").text
    for expected in (
        "Played 20 Jun 10:15",
        "Undone by bravo",
        "Restored by alpha",
        "Edited by mike 15 Jul 15:00. It was: alpha beat bravo 10-9",
    ):
        assert expected in trail


def test_an_edit_can_give_only_a_score_or_a_date(office):
    office.ask(f"/match {B} vs {A} 10-3\n{C} vs {D} 7-10")
    who_won = office.ask("/foos edit 2 8-10")
    assert ": delta beat charlie 10-8 (was 10-7)" in office.press(who_won, "delta won").text
    assert ": delta beat charlie 10-6 (was 10-8)" in office.ask("/foos edit 2 10-6").text
    assert ": bravo beat alpha 10-8" in office.ask("/foos edit 1 10-8").text
    assert ": bravo beat alpha 10-8 · 14 Jul 12:00" in office.ask("/foos edit 1 yesterday").text
    assert "already says that" in office.ask("/foos edit 1 10-8").text
    assert "one score" in office.ask("/foos edit 1 10-8 10-2").text
    assert "Is 10:30 a game's score?" in office.ask("/foos edit 1 10:30").text
    assert ": bravo beat alpha 10-6" in office.ask("/foos edit 1 10 6").text
    assert "drew with" in office.press(office.ask("/foos edit 1 9-9"), "Yes, record it").text


def test_undo_takes_back_a_whole_report(office):
    office.ask(f"/match {A} vs {B} 10-1")
    office.ask(f"/match {A} vs {B} 10-7 8-10\n{C} vs {D} 10-2")
    office.ask(f"/match {C} vs {A} 10-3", user="UCCC")
    assert "undid matches #2, #3, #4" in office.ask("/foos undo").text
    assert [match["score"] for match in office.log()] == [[10, 1], [10, 3]]


def test_a_button_clicked_by_many_acts_once(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-7")
    slack.ask(f"/match {A} vs {B} 10-2")
    for user in ("UMMM", "UMMM", "UAAA", "UADMIN"):
        slack.click(card, "Undo", user, wait=False)
    shown = [slack.next() for _ in range(4)]
    assert sum(message.only_for is None for message in shown) == 1
    assert sum("already undone" in message.text for message in shown) == 3
    assert len(bot.log()) == 1


def test_who_may_correct_and_administer(idle_bot, slack):
    slack.add_user("UOWNER", "owner", is_owner=True)
    slack.add_user("UOTHER", "visitor", is_admin=True, team_id="TELSEWHERE")
    idle_bot.configure(admins=frozenset({"UDDD", "UOTHER"}))
    idle_bot.start()
    card = slack.ask(f"/match {A} vs guest:Bo 10-7")
    for user in ("UEEE", "UOTHER"):
        assert "Only its reporter" in slack.press(card, "Undo", user).text
        assert "Only its reporter" in slack.press(slack.ask("/foos why 1", user), "Edit", user).text
        for command in ("undo 1", "restore 1", "edit 1 10-1"):
            assert "Only its reporter" in slack.ask(f"/foos {command}", user).text
        for command in ("rules set k=20", "ladder new x", f"link guest:Bo {B}"):
            assert "Only admins" in slack.ask(f"/foos {command}", user).text
    slack.mention("export", "UOTHER")
    assert "Only members" in slack.next().text
    for k, user in enumerate(("UADMIN", "UOWNER", "UDDD"), 20):
        assert "changed the rules" in slack.ask(f"/foos rules set k={k}", user).text


def test_rules_only_change_forward(office):
    office.ask(f"/match {A} vs {B} 10-8")
    for start in ("start", "2026-07-15"):
        assert "1 match again" in office.ask(f"/foos rules set k=24 from {start}", "UADMIN").text
    announced = office.ask("/foos rules set k=24 margin=1.1, 1.2, 1.3, 1.5", "UADMIN")
    assert announced.only_for is None
    assert announced.channel == CHANNEL
    assert "+13.2  charlie" in office.ask(f"/match {C} vs {D} 10-8").text

    office.ask(f"/match {A} vs {B} 10-9 2026-07-01")
    office.ask("/foos undo")
    assert office.ratings()["UAAA"] == pytest.approx(1019.2)
    assert "32 × (1 − 0.500) × 1.2 = +19.2" in office.ask("/foos why 1").text

    office.ask("/foos rules set egg=2 from 2026-09-01", "UADMIN")
    formula = office.ask("/foos formula").text
    assert "K = 24 (from 15 July 2026 15:00)" in formula
    assert "Egg ×1.25 (from the start; 2 from 1 September 2026)" in formula
    assert "10-7 gives +14.4" in formula
    office.ask("/foos rules set egg=1.5 from 2026-08-01", "UADMIN")
    assert "egg  1.25 from the start; 1.5 from 1 August 2026\n" in office.ask("/foos rules").text


def test_rules_have_bounds(office):
    for setting, cause in {
        "k=0": "runs from 1 to 200",
        "k=nan": "name=value",
        "egg=1,5": "one number",
        "margin=1,5": "one number, or 4",
        "margin=1.5,1.2,1.2,1.2": "less for a wider win",
        "idle-days=1.5": "whole number",
        "idle-days=3 from 2027-01-01": "takes no date",
        "k=20 eg=2": "Did you mean egg?",
        "k=20 solo=9": "runs from 1 to 5",
        "k=20 from soon": "expect a date",
    }.items():
        assert cause in office.ask(f"/foos rules set {setting}", "UADMIN").text
    assert "k  32 from the start\n" in office.ask("/foos rules").text


def test_display_rules_apply_at_once(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-09 12:00"))
    office.ask("/foos rules set idle-days=3 idle-penalty=10 provisional=0", "UADMIN")
    assert "1. 996 🥇 alpha · 1W 0L 💤-20" in office.ask("/foos board").text


def test_each_ladder_is_a_pool_of_its_own(office):
    assert "already the home" in office.ask("/foos ladder new Second", "UADMIN").text
    assert (
        office.ask("/foos ladder new London europe/london", "UADMIN", "CLONDON").channel
        == "CLONDON"
    )
    office.ask("/foos rules set k=10", "UADMIN", "CLONDON")

    london = office.ask(f"/match {A} vs {B} 10-9", channel="CLONDON")
    main = office.ask(f"/match {B} vs {A} 10-9")
    assert london.channel == "CLONDON"
    assert main.channel == CHANNEL
    assert "London" not in london.text
    assert "🪜 main" in office.ask("/foos board", channel="CRANDOM").text
    assert "#1 · " in main.text
    assert "Played 15 Jul 14:00" in office.press(london, "Why?").text
    assert "🥇 bravo" in office.ask("/foos board", channel="CRANDOM").text
    assert [row["rating"] for row in board_json("--ladder", "london")] == [1005, 995]

    office.press(london, "Undo")
    assert office.ratings() == {"UBBB": 1016, "UAAA": 984}


def test_undo_acts_only_on_what_was_clearly_meant(office):
    office.ask(f"/match {A} vs {B} 10-1 10-2 10-3")
    office.ask("/foos ladder new London", "UADMIN", "CLONDON")
    office.ask(f"/match {C} vs {D} 10-4", channel="CLONDON")

    assert "on the ladder London" in office.ask("/foos undo", channel="CRANDOM").text
    assert "not sure what you meant" in office.ask("/match undo?").text
    assert "like this: /foos undo N" in office.ask("/foos undo 1-2").text
    assert "no such question" in office.ask("/foos no").text
    assert len(office.log()) == 3
    assert "undid matches #1, #2" in office.ask("/foos undo 1 and 2").text
    assert "undid match #3" in office.ask("/foos undo last match").text


def test_a_first_match_is_measured_from_the_start_value_of_its_time(office):
    office.ask(f"/match {A} vs guest:Sam 10-9 yesterday")
    office.ask("/foos rules set start=1200", "UADMIN")
    office.ask("/foos yes", "UADMIN")

    assert "alpha leaves the board" in office.ask("/foos undo 1").text
    assert "alpha +16.0 → 1016" in office.ask("/foos restore 1").text
    office.ask(f"/foos link guest:Sam {D}", "UADMIN")
    edited = office.ask(f"/foos edit 1 {B} vs {D} 10-9").text
    assert "bravo +16.0 → 1016" in edited
    assert "alpha leaves the board" in edited


def test_a_ladder_s_zone_is_never_taken_for_its_name_and_can_be_put_right(office):
    def start(words):
        return office.ask(f"/foos ladder new {words}", "UADMIN", "CLONDON").text

    for wrong in ("SF PST", "SF America/San Fran", "Europe/London"):
        assert "a name and then a time zone" in start(wrong)
    assert "ladder Team Singapore, with its own" in start("Team Singapore")
    assert "on America/New_York time" in start("team singapore America/New York")
    office.ask(f"/match {A} vs {B} 10-9", channel="CLONDON")
    assert "already a ladder" in start("Team Singapore Asia/Singapore")


def test_a_reversed_result_says_who_had_won(office):
    office.ask(f"/match {A} vs {B} 10-4")
    assert "bravo beat alpha 10-4 (was alpha beat bravo 10-4)" in office.ask("edit 4-10").text
