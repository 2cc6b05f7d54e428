import json
import shutil

import pytest

from tests.harness import A, B, C, foosking


def test_a_card_follows_its_corrections(office):
    card = office.ask(f"/match {A} vs {B} 10-9")
    assert "undid match #1" in office.press(card, "Undo", "UBBB").text
    assert card.markup.startswith("~alpha edged bravo 10-9~")
    assert "undone by bravo" in card.text
    assert "+16.0" not in card.text
    assert "Undo" not in card.buttons

    office.press(card, "Restore")
    assert ("undone" in card.text, "+16.0" in card.text) == (False, True)
    office.ask("/foos edit 1 10-0", "UAAA")
    for expected in ("10-0", "+30.0", "edited by alpha"):
        assert expected in card.text


def test_a_card_of_several_games_strikes_only_the_undone(office):
    card = office.ask(f"/match {A} vs {B} 10-9\n{A} vs {C} 10-2")
    office.ask("/foos undo 2")
    assert "~alpha crushed charlie 10-2~" in card.markup
    assert {"Undo", "Restore"} <= set(card.buttons)
    assert "undid match #1" in office.press(card, "Undo").text


def test_a_burst_of_changes_is_folded_and_ends_true(idle_bot, slack):
    idle_bot.set_timing(update=600)
    idle_bot.start()
    card = slack.ask(f"/match {A} vs {B} 10-9")
    for goals in range(9):
        slack.ask(f"/foos edit 1 10-{goals}")
    idle_bot.restart()
    slack.updated(card, "10-8")
    assert len(card.earlier) <= 2


@pytest.mark.parametrize("fault", [429, "update_failed", "not_in_channel", "lost"])
def test_an_update_outlasts_slacks_trouble(bot, slack, fault):
    card = slack.ask(f"/match {A} vs {B} 10-9")
    slack.fail("chat.update", fault, times=1)
    slack.ask("/foos undo")
    slack.wait_until(lambda: slack.calls["chat.update"] == 2)
    slack.updated(card, "undone by mike")


def test_a_deleted_card_is_left_alone(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9").deleted = True
    assert "undid match #1" in slack.ask("/foos undo").text
    bot.restart()
    assert (slack.rest(), slack.calls["chat.update"]) == ([], 1)


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_button_spares_the_match_that_took_its_number(bot, slack, version):
    bot.restart()  # so that the backup knows of the welcome, and a restore does not repeat it
    foosking("backup", "backup.db")
    card = slack.ask(f"/match {A} vs {B} 10-9")
    if version == 1:
        action = card.buttons["Undo"]
        action.get("selected_option", action)["value"] = json.dumps({"run": "undo 1", "ladder": 1})
    bot.stop()
    shutil.copy("backup.db", "foosking.db")
    bot.clock.advance(minutes=1)
    bot.start()
    slack.ask(f"/match {A} vs {C} 10-2")
    assert "older than match #1" in slack.press(card, "Undo").text
    assert len(bot.log()) == 1


def test_a_click_in_a_thread_is_answered_there(bot, slack):
    card = slack.ask(f"/match {A} vs {B} 10-9")
    slack.mention("why 1", thread_ts=card.ts)
    why = slack.next()
    assert slack.press(why, "Undo", "UEEE").thread == card.ts
    assert slack.press(card, "Why?").thread is None
