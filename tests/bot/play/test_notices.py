"""Nobody's turn changes in silence."""

import pytest

from tests.bot.play.test_playing import FOUR, gather
from tests.bot.play.test_queue import pinged, status
from tests.harness import A, B, C, D, E, M


def direct(shown):
    return [one for one in shown if (one.channel or "").startswith("D")]


def test_a_call_outlasts_the_games_ahead_of_it_and_then_says_that_it_lapsed(office):
    office.ask(f"play {A} vs {B}")
    office.ask(f"play {C} vs {D}")
    call = office.ask("play", "UEEE")
    office.tick("2026-07-15 15:16")
    office.tick("2026-07-15 15:25")
    assert "Stays open while the table is taken" in call.text
    office.ask("/match won 10-4", "UCCC")
    assert "Open until 15:45" in call.text
    (notice,) = office.tick("2026-07-15 15:46")
    assert notice.pings == {"UEEE"}
    assert "3 seats left\necho" in office.press(notice, "Ask again", "UEEE").text


def test_joining_renews_a_call(office):
    call = office.ask("play", "UAAA")
    office.tick("2026-07-15 15:18")
    office.press(call, "I'm in", "UBBB")
    assert office.tick("2026-07-15 15:30") == []
    assert "Open until 15:38" in call.text


def test_the_others_hear_who_cancelled(office):
    office.press(gather(office), "Cancel", "UBBB")
    (notice,) = office.new
    assert notice.pings == {"UAAA", "UCCC", "UDDD"}
    assert "bravo called your game off" in notice.text


def test_a_no_show_is_named_by_a_tap_and_told_and_the_turn_starts_again(office):
    game = gather(office)
    office.press(game, "I'm next", "UEEE")
    office.tick("2026-07-15 15:10")
    office.press(game, "No-show: delta", "UAAA")
    assert pinged(office) == [{"UEEE"}, {"UDDD"}]
    assert "alpha gave your seat away" in office.new[1].text
    assert office.tick("2026-07-15 15:20") == []
    assert status(game) == "Playing since 15:10"


def test_a_guest_with_a_long_name_does_not_break_the_message(office):
    game = office.ask(f'play {A} vs guest:"{"Ø" * 30}"')
    assert "No-show: alpha" in game.buttons


@pytest.mark.parametrize("when", ["15:08", "15:30"])
def test_leave_asks_once_the_game_may_have_been_played(office, when):
    game = gather(office)
    office.tick(f"2026-07-15 {when}")
    question = office.press(game, "Leave", "UAAA")
    assert " vs " in game.text
    office.press(question, "I did not play", "UAAA")
    assert "1 seat left" in game.text
    assert "alpha left, so your game is out of line" in office.new[0].text


def test_cancel_asks_which_of_two_games(office):
    first = office.ask(f"play {A} vs {B}")
    second = office.ask(f"play {A} vs {C}")
    office.press(office.ask("game cancel", "UAAA"), "Cancel the 1st", "UAAA")
    assert "called off" in first.text
    assert status(second) == "Playing since 15:00"


def test_a_late_rematch_pings(office):
    card = office.ask(f"/match {A} vs {B} 10-1")
    office.clock.advance(minutes=30)
    office.press(card, "Rematch", "UAAA")
    assert pinged(office) == [{"UAAA", "UBBB"}]


def test_one_card_leads_to_one_next_game(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    for user in ("UEEE", "UMMM"):
        office.ask("play", user)
    game = office.press(card, "Winners stay", "UAAA")
    assert list(card.buttons) == ["Why?", "Edit", "Undo"]
    assert "already down for the next game" in office.ask("rematch", "UCCC").text
    office.press(game, "Cancel", "UAAA")
    assert "Rematch" in card.buttons


def test_a_rematch_leaves_people_in_line_with_someone_who_waits(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    office.ask("play", "UEEE")
    call = office.ask("play", "UCCC")
    assert "charlie is in line with echo" in office.press(card, "Rematch", "UAAA").text
    assert "echo · charlie" in call.text


@pytest.mark.parametrize("size", ["", "1v1"])
def test_nobody_is_in_two_calls_for_now(office, size):
    office.ask(f"play {size} in 5 min", "UAAA")
    office.ask("play", "UAAA")
    office.tick("2026-07-15 15:06")
    assert office.ask("queue").text.count("alpha") == 1


def test_a_linked_guest_is_not_at_two_tables(office):
    office.ask("ladder tables 2", "UADMIN")
    office.ask(f"play {A} vs {B}")
    ahead = office.ask(f"play {E} vs {M}")
    game = office.ask(f"play {C} vs guest:Bob")
    office.ask(f"link guest:Bob {B}", "UADMIN")
    office.press(ahead, "Cancel", "UEEE")
    assert status(game) == "Next"


def test_only_the_newest_game_has_im_next(office):
    first = office.ask(f"play {A} vs {B}")
    second = office.ask(f"play {C} vs {D}")
    assert "I'm next" not in first.buttons
    assert "1v1 · 1 seat left\necho" in office.press(second, "I'm next", "UEEE").text
    office.press(second, "Cancel", "UCCC")
    assert "I'm next" in first.buttons


def test_an_invitation_can_be_answered_from_outside_the_channel(office):
    office.not_in_channel.add("UBBB")
    call = office.ask(f"challenge {B}", "UAAA")
    (invitation,) = direct(office.new)
    assert invitation.channel == "DUBBB"
    assert office.press(invitation, "I'm in", "UBBB") is call


def test_only_someone_outside_the_channel_gets_a_direct_message(idle_bot, slack):
    for n in range(250):  # so that the players are on the second page of members
        slack.add_user(f"UP{n}", f"p{n}")
    slack.not_in_channel.add("UP249")
    idle_bot.start()
    slack.type("/foos play <@UP248> vs <@UP249>")
    slack.wait_until(lambda: direct(slack.shown))
    idle_bot.stop()
    (message,) = direct(slack.shown)
    assert message.channel == "DUP249"
    assert "the table is yours" in message.text


def test_everyone_is_told_directly_if_slack_hides_the_members(bot, slack):
    slack.fail("conversations.members", "missing_scope")
    slack.type(f"/foos play {A} vs {B}")
    slack.wait_until(lambda: len(direct(slack.shown)) == 2)
    assert {message.channel for message in direct(slack.shown)} == {"DUAAA", "DUBBB"}


def test_a_refused_direct_message_is_not_tried_again(bot, slack):
    slack.not_in_channel.update(FOUR)
    slack.fail("chat.postMessage", "user_disabled", times=1, about='"channel": "UAAA"')
    slack.type(f"/foos play {A} vs {B}")
    slack.wait_until(lambda: direct(slack.shown))
    bot.restart()
    bot.stop()
    assert [message.channel for message in direct(slack.shown)] == ["DUBBB"]


def test_home_follows_its_own_buttons(bot, slack):
    slack.click(slack.open_home("UAAA"), "Who's in?", "UAAA")
    slack.wait_until(lambda: sum(shown.kind == "home" for shown in slack.shown) == 2)
    assert "3 seats left\nalpha" in [s for s in slack.shown if s.kind == "home"][-1].text


@pytest.mark.parametrize("user", ["USLACKBOT", "USLACK"])
def test_slacks_own_notices_get_no_answer(bot, slack, user):
    slack.write_directly("You have been removed from #foosball", user)
    assert slack.rest() == []
