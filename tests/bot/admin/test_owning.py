"""An owner's half year, with only the two tokens and a channel set, on a machine in UTC."""

from datetime import date
from pathlib import Path

from tests import model
from tests.harness import OFFICE_ZONE, A, B, C, D, at, board_json, foosking

LEAVER = "<@ULEAVER>"


def test_a_colleague_takes_over_and_never_needs_a_terminal(
    idle_bot, slack, monkeypatch, time_machine
):
    monkeypatch.delenv("FOOSKING_TIMEZONE")
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "UTC")
    slack.add_user("ULEAVER", "Gunhild Westergaard")
    for user in slack.users.values():
        user["tz"] = "Europe/Copenhagen"
    bot = idle_bot
    bot.configure(zone=None)
    bot.clock.set("2026-06-29 12:00")
    bot.start(welcome=False)
    assert "Europe/Copenhagen" in slack.next().text

    def say(line, user):
        return slack.ask(line, user).text

    def weekly_posts(*moments):
        shown = []
        for moment in moments:
            bot.clock.set(moment)
            for _ in range(2):  # the first start ticks, and the second sends what that queued
                bot.stop()
                bot.start(welcome=False)
            shown += slack.rest()
        return [post for post in shown if "The week at the table" in post.text]

    say(f"/match {A} vs {B} 10-4", "UAAA")
    say(f"/match {C} vs {LEAVER} 10-8", "UCCC")
    assert "Ask boss" in say("/foos settings weekly fri 12:00", "UDDD")
    say(f"/foos admin add {D}", "UADMIN")
    say("/foos settings weekly fri 12:00", "UDDD")
    say("/foos away all from 1 july until 31 july", "UDDD")
    assert weekly_posts("2026-07-03 12:00", "2026-07-31 12:00", "2026-08-03 09:00") == []
    say(f"/match {A} vs {C} 10-7", "UAAA")
    assert len(weekly_posts("2026-08-07 12:00")) == 1

    slack.press(slack.ask(f"/foos forget {LEAVER}", "UDDD"), "Forget for good", "UDDD")
    slack.type("/foos backup", "UDDD")
    (copy,) = slack.wait_until(lambda: [shown for shown in slack.shown if shown.channel == "DUDDD"])
    bot.stop()
    for content in (copy.content, Path("foosking.db").read_bytes()):
        assert b"Gunhild" not in content
        assert b"ULEAVER" not in content

    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    Path("from-slack.db").write_bytes(copy.content)
    assert foosking("restore", "from-slack.db", "--yes").exit_code == 0

    july = {date(2026, 7, day) for day in range(1, 32)}
    last_played = {
        "UAAA": at("2026-08-03 09:00"),
        "UBBB": at("2026-06-29 12:00"),
        "UCCC": at("2026-08-03 09:00"),
    }
    # Twelve weeks after 3 August at 09:00 end at 08:00, as the clocks go back on 25 October.
    for moment in ("08-06 11:59", "08-06 12:01", "10-26 07:59", "10-26 08:01", "10-29 11:01"):
        now = at(f"2026-{moment}")
        time_machine.move_to(now, tick=False)
        assert {row["player"]: row["penalty"] for row in board_json()} == {
            player: model.penalty(last, now, july, OFFICE_ZONE)
            for player, last in last_played.items()
        }
