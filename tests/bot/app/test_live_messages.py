import shutil

import pytest

from tests.harness import A, B, C, foosking


def test_a_card_follows_its_corrections(office):
    card = office.ask(f"/match {A} vs {B} 10-9")
    assert "undid match #1" in office.press(card, "Undo", "UBBB").text
    assert card.markup.startswith("~alpha won 10-9 against bravo~")
    assert "undone by bravo" in card.text
    assert "+16.0" not in card.text
    assert "Undo" not in card.buttons

    office.press(card, "Restore")
    assert "undone" not in card.text
    assert "+16.0" in card.text
    office.ask("/foos edit 1 10-0", "UAAA")
    for expected in ("10-0", "+30.0", "edited by alpha"):
        assert expected in card.text


def test_a_card_of_several_games_strikes_only_the_undone(office):
    card = office.ask(f"/match {A} vs {B} 10-9\n{A} vs {C} 10-2")
    office.ask("/foos undo 2")
    assert "~alpha won 10-2 against charlie~" in card.markup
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
def test_an_update_outlasts_a_slack_outage(bot, slack, fault):
    card = slack.ask(f"/match {A} vs {B} 10-9")
    slack.fail("chat.update", fault, times=1)
    slack.ask("/foos undo")
    slack.wait_until(lambda: slack.calls["chat.update"] == 2)
    slack.updated(card, "undone by mike")


def test_a_deleted_card_is_left_alone(bot, slack):
    slack.ask(f"/match {A} vs {B} 10-9").deleted = True
    assert "undid match #1" in slack.ask("/foos undo").text
    bot.restart()
    assert slack.rest() == []
    assert slack.calls["chat.update"] == 1


def test_an_old_button_spares_the_match_that_took_its_number(bot, slack):
    bot.restart()  # so that the backup knows of the welcome, and a restore does not repeat it
    foosking("backup", "backup.db")
    card = slack.ask(f"/match {A} vs {B} 10-9")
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


def scoring(slack):
    public = (shown for shown in slack.shown if not shown.only_for)
    return [s for s in public if any(label.endswith(": 10-4") for label in s.buttons)]


def first_pick(game):
    return next(label for label in game.buttons if label.endswith(": 10-4"))


@pytest.mark.parametrize("fate", ["deleted", "frozen"])
@pytest.mark.parametrize(("opening", "change"), [("play", "play"), ("cup new X", "cup join")])
def test_an_open_message_that_cannot_be_updated_is_posted_anew(bot, slack, fate, opening, change):
    old = slack.ask(f"/foos {opening}")
    setattr(old, fate, True)
    slack.type(f"/foos {change}", "UBBB")
    slack.wait_until(lambda: any(s.buttons and "bravo" in s.text for s in slack.shown))
    assert "bravo" not in old.text


def test_a_tap_shows_that_an_unconfirmed_post_arrived(bot, slack):
    slack.fail("chat.postMessage", "lost", times=1)
    slack.type("/foos play")
    call, _receipt = slack.take(2)
    slack.click(call, "I'm in", "UBBB")
    slack.updated(call, "bravo")
    slack.ask(f"/match {A} vs {C} 10-9")
    bot.stop()
    assert [shown for shown in slack.shown if "I'm in" in shown.buttons and not shown.only_for] == [
        call
    ]


def test_a_tap_on_a_second_copy_brings_it_up_to_date(idle_bot, slack):
    bot = idle_bot
    bot.set_timing(ambiguity=0)
    bot.start()
    slack.fail("chat.postMessage", "lost", times=1)
    slack.type(f"/foos play {A} vs {B}")
    stray, game = slack.wait_until(lambda: scoring(slack)[1:] and scoring(slack))
    bot.restart()
    slack.click(game, first_pick(game), "UAAA")
    slack.click(stray, first_pick(stray), "UBBB")
    slack.updated(stray, "recorded as #1")
    assert "Undo" in slack.updated(game, "#1").buttons
    assert len(bot.log()) == 1


def test_a_refused_pick_can_be_picked_again(bot, slack):
    game = slack.ask(f"/foos play {A} vs {B}")
    bot.restart()
    slack.click(game, first_pick(game), "UEEE")
    slack.wait_until(lambda: game.earlier)  # the fake insists on fresh block ids


def test_a_calls_time_is_in_each_readers_zone(office):
    assert "<!date^1784127600^{time}|17:00>" in office.ask("play at 17:00").markup
