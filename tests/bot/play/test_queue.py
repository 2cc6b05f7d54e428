"""One table, and whose turn it is."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from bot.play import queue
from bot.play import store as games
from tests import model
from tests.bot.play.test_playing import FOUR, first_pick, gather
from tests.harness import DATA, OFFICE_ZONE, A, B, C, D, E, M, at, foosking
from tests.offline import Office

NOON = at("2026-07-15 12:00")


def status(game):
    return game.text.splitlines()[1].partition(" · ")[0]


def pinged(office):
    return [post.pings for post in office.new if post.pings]


@pytest.mark.parametrize(
    ("turns", "tables", "expected"),
    [
        ([("ab", None), ("cd", None)], 1, ([], [0], [1])),
        ([("ab", 14), ("cd", None)], 1, ([], [], [1])),
        ([("ab", 15), ("cd", None), ("ef", None)], 1, ([0], [1], [2])),
        ([("ab", 1), ("ac", None), ("ef", None)], 2, ([], [2], [1])),
        ([("ab", 1), ("cd", 1), ("ef", None)], 1, ([], [], [2])),  # a table was taken away
    ],
)
def test_the_order(turns, tables, expected):
    given = [
        queue.Turn(n, frozenset(players), None if ago is None else NOON - timedelta(minutes=ago))
        for n, (players, ago) in enumerate(turns)
    ]
    order = queue.order(given, tables, NOON)
    assert tuple([turn.game_id for turn in part] for part in order[:3]) == expected


@pytest.mark.parametrize(("seed", "tables"), [(1, 1), (2, 1), (3, 2), (4, 3)])
def test_whatever_people_do_the_order_is_kept(database, seed, tables):
    dice = random.Random(seed)
    people = [f"UP{n:02}" for n in range(14)]
    office = None
    before = {}
    told = set()
    last_played = {}
    ever_waited = 0

    def reopened():
        office = Office(database)
        for id_ in people:
            office.add_user(id_, id_.lower())
        return office

    office = reopened()
    office.ask(f"ladder tables {tables}", "UADMIN")
    for _ in range(250):
        me, other = dice.sample(people, 2)
        line = dice.choice(
            ["play"] * 7
            + ["play 1v1", f"play with <@{other}>", "leave", f"leave <@{other}>", "stay", "rematch"]
            + ["won 10-4", "game cancel", "tick", "restart"]
        )
        if line == "restart":
            old = office
            office = reopened()
            office.clock = old.clock
            office.posts = old.posts
            old.close()
        if line in ("tick", "restart"):
            office.clock.advance(minutes=dice.choice([1, 4, 16]))
            office.tick()
        else:
            office.ask(line, me)
        with office.database() as (db, ladder):
            now = {id_: games.find(db, ladder, id_) for id_ in range(1, games.next_id(db))}
        calls, queued, playing = (
            [g for g in now.values() if g.state == state]
            for state in ("gathering", "queued", "playing")
        )

        # Nobody is seated twice.
        for seated in (calls, playing, *([game] for game in queued)):
            players = [player for game in seated for player in game.players]
            assert len(players) == len(set(players))
        # Nobody is dropped, but by themselves, by another player, or by the clock.
        if line not in ("tick", "restart", "game cancel", "won 10-4"):
            was, still = (
                {p.key for g in state.values() if g.is_open(office.clock()) for p in g.players}
                for state in (before, now)
            )
            assert was - still <= {"leave": {me}, f"leave <@{other}>": {other}}.get(line, set())
        # No table is idle, and nobody is overtaken, unless they are at another table.
        busy = {player for game in playing for player in game.players}
        ready = [game for game in queued if not busy & {*game.players}]
        assert len(playing) <= tables
        if ready:
            assert len(playing) == tables
        fresh = [g for g in playing if g.id not in before or before[g.id].state != "playing"]
        assert all(game.queued_at <= behind.queued_at for game in fresh for behind in ready)
        # One ping for one turn, when it begins.
        pings = [post.pings for post in office.new if "the table is yours" in post.text]
        # A rematch that gets a table at once is the exception: its players are standing there.
        to_ping = [game for game in fresh if line != "rematch" or game.id in before]
        if line == "rematch" and office.clock() - last_played.get(me, NOON) > timedelta(minutes=5):
            to_ping = fresh
        for game in now.values():
            if game.state == "scored" and before[game.id].state != "scored":
                played_at = before[game.id].played_at(office.clock())
                for player in game.players:
                    last_played[player.key] = max(played_at, last_played.get(player.key, NOON))
        expected = [{p.key for p in game.players} for game in to_ping]
        assert sorted(map(sorted, pings)) == sorted(map(sorted, expected))
        assert not told & {(game.id, game.table_at) for game in fresh}
        told |= {(game.id, game.table_at) for game in fresh}
        before = now
        ever_waited = ever_waited + bool(queued)
    office.close()
    assert len(told) > 10
    assert ever_waited > 5


def test_nine_people_play_a_lunch_break_across_a_restart(idle_bot, slack):
    p = [slack.add_user(f"UP{n}", f"p{n}")["id"] for n in range(9)]
    bot = idle_bot
    played = []
    bot.start()

    def shown(words):
        return slack.wait_until(lambda: [s for s in slack.shown if words in s.text])[-1]

    def won(a, b, goals, when=None):
        played.append((when or bot.clock(), [p[n] for n in a], [p[n] for n in b], 10, goals))
        bot.clock.advance(seconds=30)

    slack.mention("anyone up for a game?", p[0])
    slack.type(f"/foos play with <@{p[2]}>", p[1])
    slack.mention("I'm in", p[3])
    first = shown("p1 & p2 vs p0 & p3\nPlaying")
    slack.type(f"/foos play <@{p[4]}> <@{p[5]}> vs <@{p[6]}> <@{p[7]}>", p[4])
    second = shown("p4 & p5 vs p6 & p7\nNext")
    slack.type("/foos play", p[8])
    slack.mention("is the table free?", p[8])
    assert (
        "Next · p4 & p5 vs p6 & p7\nWho's in? 2v2 · 3 seats left" in shown("p0 & p3\nNext ·").text
    )

    bot.clock.advance(minutes=8)
    slack.click(first, "p1 & p2 won: 10-6", p[0])
    won([1, 2], [0, 3], 6)
    slack.type(f"/foos leave <@{p[7]}>", p[6])
    assert shown("you take the seat of p7").pings == {p[8]}
    bot.restart()

    for n in (0, 7, 3):
        slack.type("/foos play", p[n])
    slack.wait_until(lambda: slack.updated(first, "#1").buttons["Winners stay"]["type"] == "button")
    slack.click(first, "Winners stay", p[1])
    third = shown("p1 & p2 vs p0 & p7\nNext")
    bot.clock.advance(minutes=15)  # the second four forget their score
    assert shown("⏰").thread == second.ts
    slack.updated(third, "Playing")
    bot.clock.advance(minutes=5)
    slack.type(f"/match <@{p[1]}> <@{p[0]}> vs <@{p[2]}> <@{p[7]}> 10-8", p[1])
    won([1, 0], [2, 7], 8)
    slack.updated(third, "p1 & p0 won 10-8 against p2 & p7")
    slack.type("/match lost 2-10", p[4])
    won([6, 8], [4, 5], 2, at("2026-07-15 15:08:01"))
    slack.updated(second, "played 15 Jul 15:08")

    slack.type("/foos today", p[1])
    assert shown("By wins").text.splitlines()[1].startswith("1. p1 · won 2 of 2")
    bot.stop()
    turns = [s.pings for s in slack.shown if "the table is yours" in s.text]
    assert turns == [set(p[:4]), set(p[4:8]), {p[n] for n in (1, 2, 0, 7)}]
    assert [match["score"] for match in bot.log()] == [[10, 6], [2, 10], [10, 8]]
    assert bot.ratings() == pytest.approx(model.replay(played, model.default_rule, OFFICE_ZONE)[0])


def test_a_tap_does_not_wait_behind_200_lapsed_games(office, idle_bot, slack):
    for n in range(200):
        office.ask(f"play guest:a{n} vs guest:b{n}")
    idle_bot.clock.advance(days=1)
    idle_bot.start()
    slack.wait_until(lambda: slack.calls["chat.update"] == 30)
    slack.type("/foos play 1v1", "UAAA")
    slack.type("/foos play 1v1", "UBBB")
    slack.wait_until(lambda: any("alpha vs bravo\nPlaying" in shown.text for shown in slack.shown))
    slack.wait_until(lambda: any(shown.pings == {"UAAA", "UBBB"} for shown in slack.shown))
    assert slack.calls["chat.update"] <= 31


def test_the_queue_moves_up_and_pings_at_the_table_only(office):
    first, second, third = (office.ask(f"play {a} vs {b}") for a, b in ((A, B), (C, D), (E, M)))
    assert [status(game) for game in (second, third)] == ["Next", "3rd in line"]
    assert pinged(office) == []
    for asked in ("queue", "next", "er bordet ledigt?", "who's next?", "home"):
        assert office.ask(asked).text.startswith(
            "Playing since 15:00 · alpha vs bravo\nNext · charlie"
        )
    office.press(third, "echo won: 10-1", "UEEE")  # the queue is advice
    assert pinged(office) == [{"UCCC", "UDDD"}]
    assert [status(game) for game in (first, second)] == ["No score yet", "Playing since 15:00"]


def test_an_office_that_only_reports_never_sees_the_queue(office):
    office.ask(f"/match {A} vs {B} 10-1")
    assert "table" not in office.ask("home", "UAAA").text


def test_a_rematch_pings_only_if_it_had_to_wait(office):
    rematch = office.press(office.ask(f"/match {A} vs {B} 10-1"), "Rematch", "UAAA")
    assert status(rematch) == "Playing since 15:00"
    assert pinged(office) == []
    other = office.ask(f"play {C} vs {D}")
    office.press(rematch, "alpha won: 10-2", "UAAA")
    assert status(office.press(rematch, "Rematch", "UAAA")) == "Next"
    office.press(other, "Cancel", "UCCC")
    assert pinged(office) == [{"UDDD"}, {"UAAA", "UBBB"}]


def test_winners_stay_against_those_who_have_waited_longest(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    assert card.buttons["Winners stay"]["type"] == "overflow"
    for user in ("UEEE", "UMMM", "UCCC"):
        call = office.ask("play", user)
    assert card.buttons["Winners stay"]["type"] == "button"
    assert "alpha & bravo vs echo & mike" in office.press(card, "Winners stay", "UAAA").text
    assert "3 seats left\ncharlie" in call.text


def test_winners_stay_in_the_message_of_the_call_that_they_empty(office):
    card = office.ask(f"/match {A} vs {B} 10-7")
    call = office.ask("play 1v1", "UEEE")
    assert office.press(card, "Winners stay", "UBBB") is call
    assert "alpha vs echo" in call.text
    assert pinged(office) == [{"UAAA", "UEEE"}]


def test_a_game_that_is_left_becomes_a_call_and_the_next_moves_up(office):
    game = gather(office)
    office.ask(f"play {E} vs {M}")
    seen = type(game)("message", game.payload, game.channel)
    assert "Only its players" in office.ask(f"leave {A}", "UEEE").text
    assert office.ask(f"leave {A}", "UBBB") is game
    assert "1 seat left" in game.text
    assert pinged(office) == [{"UCCC", "UDDD"}, {"UAAA"}, {"UEEE", "UMMM"}]
    office.press(game, "I'm in", "UADMIN")
    assert status(game) == "Next"
    assert "has changed" in office.press(seen, first_pick(seen, "10-7"), "UBBB").text


@pytest.mark.parametrize(
    ("sides", "user", "settles"),
    [
        (f"{A} {C} vs {B} {D}", "UAAA", True),
        (f"{A} {B} vs {C} {E}", "UDDD", False),
        (f"{A} {B} vs {C}", "UAAA", False),
        (f"{A} {C} vs {B} {D}", "UEEE", True),
        (f"{A} {B} vs {E} {M}", "UAAA", False),
    ],
)
def test_who_really_played_settles_the_game_at_the_table(office, sides, user, settles):
    game = gather(office)
    assert (office.ask(f"/match {sides} 10-4", user) is game) == settles


def test_a_late_score_is_dated_to_its_turn_until_three_hours_have_passed(office):
    office.tick("2026-07-15 22:00")
    first = office.ask(f"play {A} vs {B}")
    second = office.ask(f"play {A} vs {C}")
    office.tick("2026-07-15 22:16")
    office.tick("2026-07-15 22:32")
    assert office.tick("2026-07-16 01:14") == []
    question = office.ask("/match won 10-4", "UAAA")
    assert office.press(question, "22:16 against charlie", "UAAA") is second
    office.press(first, "bravo won: 10-1", "UBBB")
    assert "played 15 Jul 22:00" in first.text
    assert "played 15 Jul 22:16" in second.text


def test_partners_stay_together_and_either_can_leave(office):
    call = office.ask(f"play with {D}", "UAAA")
    assert "alpha & delta" in call.text
    assert pinged(office) == [{"UDDD"}]
    office.press(call, "Leave", "UDDD")
    office.ask(f"play med {C}", "UBBB")
    office.ask("play", "UEEE")
    assert "bravo & charlie vs alpha & echo" in call.text
    assert "Shuffle" not in call.buttons


@pytest.mark.parametrize("how", ["Decline", "decline", "no", "leave"])
def test_a_challenge_can_be_declined(office, how):
    call = office.ask(f"challenge {B}", "UAAA")
    assert "1v1" in call.text
    if how.istitle():
        office.press(office.new[1], how, "UBBB")
    else:
        office.ask(how, "UBBB")
    assert pinged(office) == [{"UAAA"}]
    assert "bravo" not in call.text


@pytest.mark.parametrize(
    ("words", "time"),
    [
        ("in 10 min", "15:10"),
        ("om 5 min", "15:05"),
        ("16", "16:00"),
        ("4", "16:00"),
        ("1v1 in 1h", "16:00"),
    ],
)
def test_a_call_for_later(office, words, time):
    assert f"at {time} ·" in office.ask(f"play {words}").text


def test_today_is_the_days_table_but_a_report_may_open_with_it(office):
    office.seed(("UBBB", "UCCC", 10, 0, "2026-07-14 23:59"))
    office.ask(f"/match today {A} vs {D} 10-9 10-9 9-10")
    assert office.ask("today").text == office.ask("board today").text
    assert office.ask("i dag").text.startswith(office.ask("today").text)
    assert [row.rpartition(" · ")[0] for row in office.ask("today").text.splitlines()[1:3]] == [
        "1. alpha · won 2 of 3",
        "2. delta · won 1 of 3",
    ]


def test_teams_takes_sixteen(office):
    guests = [f"guest:g{n}" for n in range(17)]
    assert "and g15" in office.ask("teams " + " ".join(guests[:16])).text
    assert "3 to 16" in office.ask("teams " + " ".join(guests)).text


def test_a_card_drops_the_next_game_once_a_player_has_played_again(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    office.ask(f"/match {E} vs {M} 10-7")
    assert "Rotate" in card.buttons
    office.ask(f"/match {E} vs {D} 10-7")
    assert list(card.buttons) == ["Why?", "Edit", "Undo"]
    office.ask("undo")
    assert "Rotate" in card.buttons


def test_menu_labels_fit_and_differ(office):
    for id_, name in zip(
        FOUR, ("Alexandra Berg", "Maximilian Lund", "Bo Holm", "Cy Dahl"), strict=True
    ):
        office.add_user(id_, name)
    game = office.ask(f"play {A} {B} vs {C} {D}")
    assert {label.partition(":")[0] for label in game.buttons if "won:" in label} == {
        "Alexandra … & co won",
        "Bo Holm & co won",
    }


def test_format_2s_open_game_and_call_carry_on(tmp_path):
    shutil.copy(DATA / "version-2.db", tmp_path / "old.db")
    with closing(sqlite3.connect(tmp_path / "old.db")) as db, db:  # as Winners stay left a call
        db.execute("""UPDATE games SET keeps_pair = 1, seats = 4,
            seated = (SELECT json_group_array(id) FROM people
            WHERE key IN ('UCCC', 'UDDD')) WHERE state = 'call'""")
    with closing(Office(tmp_path / "old.db")) as office:
        assert (
            "alpha vs bravo\nWho's in? 2v2 · 2 seats left\ncharlie & delta"
            in office.ask("queue").text
        )
        office.tick("2026-07-15 15:20")
        office.tick("2026-07-15 23:00")
        office.ask("/match won 10-9", "UAAA")
        assert "Played 15 Jul 14:5" in office.ask("why", "UAAA").text


def test_the_console_can_do_it_all():
    lines = "play @a vs @b", "challenge @c", "as @c decline", "as @a leave @b", "queue"
    shown = foosking(input="\n".join(lines)).stdout
    assert "@newcomer: you take the seat of b. The table is yours." in shown
    assert " · a vs newcomer" in shown


def test_a_short_result_asks_between_a_forgotten_game_and_one_in_line(office):
    office.ask(f"play {A} vs {B}")
    office.tick("2026-07-15 17:00")
    office.ask(f"play {C} vs {D}")
    office.ask(f"play {A} vs {E}")
    assert "Which game was that?" in office.ask("/match won 10-4", "UAAA").text


def test_a_bare_leave_asks_about_a_game_that_has_had_its_turn(office):
    game = gather(office)
    office.tick("2026-07-15 15:30")
    question = office.ask("I'm out", "UAAA")
    assert status(game) == "No score yet"
    assert office.press(question, "I did not play", "UAAA") is game


def test_leave_answers_an_invitation_before_it_touches_a_game_that_was_played(office):
    game = gather(office)
    office.tick("2026-07-15 15:30")
    office.ask(f"challenge {A}", "UEEE")
    office.ask("leave", "UAAA")
    assert pinged(office) == [{"UEEE"}]
    assert status(game) == "No score yet"


def test_a_no_show_leaves_their_call_and_not_a_game_that_was_played(office):
    game = gather(office)
    office.tick("2026-07-15 15:30")
    call = office.ask("play", "UAAA")
    office.ask("join", "UEEE")
    office.ask(f"leave {A}", "UADMIN")
    assert "alpha" not in call.text
    assert status(game) == "No score yet"


def test_a_stand_in_is_not_taken_from_another_table(office):
    office.ask("ladder tables 2", "UADMIN")
    office.ask(f"play {A} vs {B}")
    game = office.ask(f"play {C} vs {D}")
    office.ask("play 1v1", "UAAA")
    office.ask("leave", "UDDD")
    assert status(game) == "Next"


def test_a_guest_who_is_left_stays_in_line(office):
    card = office.ask(f"/match {A} {B} vs {C} {D} 10-5")
    call = office.ask("play", "UEEE")
    office.ask("play guest:Sam")
    office.press(card, "Winners stay", "UAAA")
    assert "3 seats left\nSam" in call.text


def test_a_timed_call_and_the_open_one_become_one_game(office):
    for user, line in zip(FOUR, ["play 15:10"] * 2 + ["play"] * 2, strict=True):
        later = office.ask(line, user)
    office.tick("2026-07-15 15:11")
    assert pinged(office) == [set(FOUR)]
    assert later.buttons == {}


def test_those_who_get_a_game_wait_in_no_call(office):
    office.ask(f"play {E} vs {M}")
    call = office.ask("play", "UAAA")
    office.ask(f"play {A} vs {B}")
    assert call.buttons == {}
    assert "in already" in office.ask("I'm in", "UAAA").text


def test_im_in_does_not_take_someone_elses_challenge(office):
    challenge = office.ask(f"challenge {B}", "UAAA")
    assert office.ask("I'm in", "UCCC") is not challenge
    assert office.ask("jeg er med", "UBBB") is challenge


@pytest.mark.parametrize(
    "line", ["leave 0", "leave #0", "start 0", "game join 0", "game cancel 0", "game shuffle 0"]
)
def test_game_0_is_not_ones_own(office, line):
    call = office.ask("play", "UAAA")
    assert "no such game" in office.ask(line, "UAAA").text
    assert "3 seats left\nalpha" in call.text


@pytest.mark.parametrize("line", ["rematch 0", "rotate 0", "stay 0"])
def test_match_0_is_not_ones_last(office, line):
    office.ask(f"/match {A} {B} vs {C} {D} 10-7")
    office.ask(line, "UAAA")
    assert "nobody is waiting" in office.ask("queue").text
