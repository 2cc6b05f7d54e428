"""From "who's in?" to a rated match."""

from pathlib import Path

import pytest

from tests import model
from tests.harness import OFFICE_ZONE, A, B, C, D, empty_database, foosking

FOUR = "UAAA", "UBBB", "UCCC", "UDDD"
FIRST_WON = "alpha & bravo won: 10-7"


def gather(office, wish=""):
    call = office.ask(f"play {wish}", "UAAA")
    for user in FOUR[1:]:
        office.press(call, "I'm in", user)
    return call


def first_pick(game, score):
    return next(label for label in game.buttons if label.endswith(f"won: {score}"))


def test_four_people_play_a_rotation_by_taps_alone_with_a_restart_at_every_step(bot, slack):
    def tap(shown, label, user):
        slack.click(shown, label, user)
        bot.restart()

    slack.click(slack.open_home("UAAA"), "Who's in?", "UAAA")
    message, _receipt, _home = slack.take(3)
    for user in FOUR[1:]:
        tap(message, "I'm in", user)
    ping = slack.next()
    assert ping.thread == message.ts
    assert ping.pings == set(FOUR)

    for number in (1, 2, 3):
        slack.updated(message, "won")
        tap(message, first_pick(message, "10-7"), "UCCC")
        slack.updated(message, f"#{number} · ")
        if number < 3:
            tap(message, "Rotate", "UDDD")
            message = slack.next()
    assert slack.rest() == []

    log = bot.log()
    partners = {frozenset(side) for match in log for side in (match["a"], match["b"])}
    assert len(log) == 3
    assert len(partners) == 6
    played = [(bot.clock(), match["a"], match["b"], 10, 7) for match in log]
    assert bot.ratings() == pytest.approx(model.replay(played, model.default_rule, OFFICE_ZONE)[0])


def test_twenty_people_tapping_at_once_fill_five_games(idle_bot, slack):
    crowd = [slack.add_user(f"UP{n:02}", f"p{n:02}")["id"] for n in range(20)]
    idle_bot.start()
    call = slack.ask("/foos play", crowd[0])
    button = call.buttons["I'm in"]
    as_seen = type(call)("message", {"blocks": [button]}, call.channel, ts=call.ts)
    taps = [slack.click(as_seen, "I'm in", user, wait=False) for user in crowd[1:] * 2]
    slack.wait_until(lambda: all(tap.acked for tap in taps))
    idle_bot.stop()
    idle_bot.start()

    def public(in_thread):
        return [s for s in slack.shown[1:] if s.only_for is None and bool(s.thread) == in_thread]

    slack.wait_until(lambda: sum(" vs " in game.text for game in public(False)) == 5)
    slack.wait_until(lambda: public(True))
    assert len(public(True)) == 1
    slack.type("/foos ladder tables 5", "UADMIN")
    slack.wait_until(lambda: len(public(True)) == 5)
    assert sorted(user for ping in public(True) for user in ping.pings) == crowd
    for game in public(False)[:5]:
        (ping,) = (ping for ping in public(True) if ping.thread == game.ts)
        assert all(f"p{user[2:]}" in game.text for user in ping.pings)


@pytest.mark.parametrize("deleted_as", ["call", "game"])
def test_a_deleted_message_loses_neither_game_nor_result(bot, slack, deleted_as):
    message = slack.ask("/foos play 1v1")
    message.deleted = deleted_as == "call"
    slack.type("/foos play 1v1", "UBBB")
    slack.wait_until(lambda: any("mike won" in shown.text for shown in slack.shown))
    message.deleted = True
    bot.clock.advance(minutes=5)
    slack.type("/match won 10-4")
    slack.wait_until(
        lambda: any(
            "mike won 10-4 against bravo\n+" in s.text and not s.deleted for s in slack.shown
        )
    )


def test_other_score_opens_the_form_and_settles_the_game(bot, slack):
    game = slack.ask(f"/foos play {A} vs {B}")
    _ping = slack.next()
    slack.submit(slack.press(game, "bravo won: Other score", "UBBB"), goals_a="11", goals_b="13")
    slack.updated(game, "bravo won 13-11 against alpha")


def test_a_call_invites_without_seating_and_can_be_left(office):
    call = office.ask(f"play {B} {C}", "UAAA")
    assert [(post.pings, post.thread) for post in office.new] == [
        (set(), None),
        ({"UBBB", "UCCC"}, call.ts),
    ]
    assert call.text.splitlines()[:3] == [
        "⚽ Who's in? 2v2 · 3 seats left",
        "alpha",
        "Invited: bravo and charlie · Open until 15:20",
    ]
    assert office.ask(f"play {B}", "UDDD") is call
    assert office.new == []
    assert "already in a call" in office.ask("play 1v1", "UAAA").text
    assert "Only its players" in office.press(call, "Play 1v1 now", "UEEE").text
    office.ask("leave", "UAAA")
    assert "takes two" in office.ask("start", "UDDD").text
    office.press(call, "Leave", "UDDD")
    assert call.text == "The call for a 2v2 was called off."
    assert call.buttons == {}


def test_a_challenge_does_not_fill_someone_elses_call(office):
    other = office.ask("play 1v1", "UCCC")
    challenge = office.ask(f"play 1v1 {B}", "UAAA")
    assert challenge is not other
    assert office.ask("play 1v1", "UBBB") is challenge
    assert "alpha vs bravo" in challenge.text


def test_three_who_will_not_wait_get_the_fairest_split(office):
    office.seed(("UAAA", "UCCC", 10, 9, "2026-07-14 12:00"))
    for user in FOUR[:3]:
        game = office.ask("spil", user)
    office.press(game, "Play 2v1 now", "UBBB")
    assert game.text.splitlines()[:3] == [
        "⚽ alpha & charlie vs bravo",
        "Playing since 15:00 · an even game",
        "Played? Pick the winners' score",
    ]


def test_a_timed_call_waits_for_its_time(office):
    office.tick()
    call = gather(office, "at 4:30")
    assert "2v2 at 16:30 · full" in call.text
    assert office.ask("play", "UAAA") is not call
    assert "at 16:30" in office.press(call, "I'm in", "UEEE").text
    assert "has passed" in office.ask("play at 14:00").text
    (lapsed,) = office.tick("2026-07-15 16:29")
    assert lapsed.pings == {"UAAA"}
    (ping,) = office.tick("2026-07-15 16:30")
    assert ping.pings == set(FOUR)
    assert FIRST_WON in call.buttons
    assert office.tick("2026-07-15 16:31") == []


def test_calls_and_games_lapse(office):
    office.tick()
    game = gather(office)
    call = office.ask("play")
    timed = office.ask("play at 15:30")
    seen = type(game)("message", game.payload, game.channel)
    (reminder,) = office.tick("2026-07-15 15:21")
    assert reminder.thread == game.ts
    assert reminder.pings == set()
    assert "Open until 15:41" in call.text
    office.clock.set("2026-07-16 00:00")
    assert "not waiting" in office.press(seen, FIRST_WON, "UAAA").text  # before any tick
    assert [post.thread for post in office.tick()] == [call.ts, timed.ts]
    assert timed.text == "The call for a 2v2 at 15:30 has lapsed."
    assert game.buttons == {}
    assert office.log() == []


def test_a_pick_counts_once_and_only_on_the_line_up_that_was_seen(office):
    game = gather(office)
    seen = type(game)("message", game.payload, game.channel)
    assert "Only its players" in office.press(game, FIRST_WON, "UEEE").text
    office.press(game, "Shuffle", "UBBB")
    assert "has changed" in office.press(seen, FIRST_WON, "UAAA").text
    assert "has changed" in office.press(seen, "Shuffle", "UAAA").text

    seen.payload = game.payload
    office.press(seen, "bravo & delta won: 10-2", "UAAA")
    second = office.press(seen, "alpha & charlie won: 10-9", "UBBB")
    assert "already scored by alpha: #1 bravo & delta beat alpha & charlie 10-2" in second.text
    office.press(game, "Undo", "UBBB")
    assert office.log() == []
    assert "Restore" in game.buttons


def test_games_go_to_the_ladders_usual_score(office):
    office.seed(*(("UCCC", "UDDD", 5, n, f"2026-07-0{n + 1} 12:00") for n in range(5)))
    game = office.press(office.ask(f"odds {A} vs {B}"), "Play")
    assert [label for label in game.buttons if label.startswith("alpha")] == [
        f"alpha won: {score}" for score in ("5-4", "5-3", "5-2", "5-1", "5-0", "Other score")
    ]


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("won 10-4", [10, 4]),
        ("4-10 won", [10, 4]),
        ("lost 10-4", [4, 10]),
        ("vi tabte 4-10", [4, 10]),
    ],
)
def test_a_typed_result_is_from_my_side(office, typed, score):
    game = gather(office)
    office.clock.advance(minutes=5)
    assert office.ask(f"/match {typed}", "UDDD") is game
    assert office.log() == [{"a": ["UCCC", "UDDD"], "b": ["UAAA", "UBBB"], "score": score}]


def test_a_typed_result_without_a_game_or_a_winner_is_asked_about(office):
    assert "need the players" in office.ask("/match won 10-4", "UAAA").text
    game = gather(office)
    question = office.ask("/match 4-10", "UAAA")
    assert "does not say which" in office.ask("yes", "UAAA").text
    assert office.press(question, "charlie & delta won", "UAAA") is game

    office.clock.set("2026-07-15 23:59")
    assert "these sides again" in office.ask("/match won 10-1", "UAAA").text
    office.clock.advance(minutes=2)
    assert "need the players" in office.ask("/match won 10-1", "UAAA").text
    assert [match["score"] for match in office.log()] == [[4, 10]]


def test_a_full_report_settles_the_game_but_yesterdays_does_not(office):
    game = gather(office)
    assert office.ask(f"/match {D} {C} vs {B} {A} 10-3 yesterday") is not game
    assert office.ask(f"/match {D} {C} vs {B} {A} 10-3") is game


def test_the_next_game(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    assert "Only its players" in office.press(card, "Rematch", "UEEE").text
    rematch = office.press(card, "Rematch", "UAAA")
    assert "already have a game" in office.ask("rematch", "UBBB").text
    assert office.press(rematch, FIRST_WON, "UBBB") is rematch  # the same score is no repeat here

    call = office.press(rematch, "Winners stay", "UCCC")
    assert "already down for" in office.press(rematch, "Winners stay", "UAAA").text
    office.ask("play", "UEEE")
    office.ask("play", "UMMM")
    assert call.text.splitlines()[0] == "⚽ alpha & bravo vs echo & mike"
    assert "Shuffle" not in call.buttons
    office.press(call, "Cancel", "UEEE")
    assert call.text == "alpha & bravo vs echo & mike was called off."
    assert "waiting" not in office.press(office.ask(f"teams {A} {B} {C} {D}"), "Play").text


def test_the_round_in_the_practice_console():
    Path("practice.db").write_bytes(empty_database())
    lines = [
        "play",
        *(f"as @{name} play" for name in ("ann", "bo", "cy")),
        "as @bo game score 1 v0 10-9",
    ]
    shown = foosking(
        input="\n".join([*lines, "as @di rotate 1", "rotate", "/match lost 4-10"])
    ).stdout
    for expected in (
        "@ann, @bo, @cy and @newcomer: the table is yours",
        "ann & bo won 10-9 against cy & newcomer",
    ):
        assert expected in shown
    assert shown.count("Only its players") == 1
    assert shown.count(" won 10-4 against ") == 1


def test_a_result_typed_just_after_its_tap_is_not_taken_for_the_next_game(office):
    game = gather(office)
    office.press(game, FIRST_WON, "UBBB")
    office.press(game, "Rotate", "UBBB")
    assert "Already recorded as #1" in office.ask("/match won 10-7", "UAAA").text
    assert len(office.log()) == 1


@pytest.mark.parametrize(
    ("meanwhile", "answer"), [(FIRST_WON, "already scored"), ("Shuffle", "has changed")]
)
def test_a_late_answer_keeps_to_the_game_that_was_asked_about(office, meanwhile, answer):
    game = gather(office)
    question = office.ask("/match 10-4", "UAAA")
    office.clock.advance(minutes=11)
    office.press(game, meanwhile, "UBBB")
    assert answer in office.press(question, "alpha & bravo won", "UAAA").text
    assert [10, 4] not in [match["score"] for match in office.log()]


def test_a_pick_settles_its_own_game_among_several_alike(office):
    first = gather(office)
    second = gather(office)
    third = gather(office)
    assert office.press(second, FIRST_WON, "UAAA") is second
    question = office.ask(f"/match {A} {B} vs {C} {D} 10-1", "UAAA")
    assert office.press(question, "Record the first", "UAAA") is first
    assert FIRST_WON in third.buttons


def test_a_game_that_starts_takes_its_players_out_of_other_calls_for_now(office):
    timed = office.ask("play 1v1 at 15:10", "UAAA")
    untimed = office.ask("play 1v1", "UAAA")
    office.clock.advance(minutes=11)
    office.press(timed, "I'm in", "UBBB")
    assert "alpha vs bravo" in timed.text
    assert untimed.buttons == {}


def test_a_link_seats_nobody_twice_and_renames_what_is_shown(office):
    call = office.ask("play guest:Bob", "UBBB")
    assert "bravo twice" in office.ask(f"link guest:Bob {B}", "UADMIN").text
    office.ask(f"link guest:Bob {C}", "UADMIN")
    assert "bravo · charlie" in call.text
