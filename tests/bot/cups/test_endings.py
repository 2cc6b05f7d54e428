"""Cups reach a winner although people come late, leave, and don't play."""

import random

import pytest

from bot.app.registry import COMMANDS
from bot.base.mrkdwn import typed_player
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from tests.bot.cups.test_cups import pick, report, said, start
from tests.harness import A, B, C, D, E, sql


def state(office):
    with office.database() as (db, ladder):
        cup = cups.with_id(db, ladder, 1)
        return cup, cup_queries.standing(db, ladder, cup)


@pytest.mark.parametrize("seed", range(12))
def test_any_step_can_be_undone_and_any_cup_brought_to_an_end(office, seed):
    dice = random.Random(seed)
    format_, size = [("knockout", 5), ("knockout", 11), ("league", 4)][seed % 3]
    for n in range(size):
        office.add_user(f"UP{n:02}", f"p{n}")
    start(office, f"{format_} singles", " ".join(f"guest:g{n}" for n in range(size)))

    def do(line):
        office.clock.advance(minutes=11)
        shown = office.ask(line, "UADMIN")
        return office.ask("yes", "UADMIN") if "Yes, finish it" in shown.buttons else shown

    for step in range(30):
        cup, before = state(office)
        a, b = (typed_player(cup.sides[s][0]) for s in dice.choice(before.due or [(0, 1)]))
        n = dice.randrange(size)
        number = dice.randint(1, 4)
        anyone = dice.choice(cup.players)
        line = dice.choice(
            [f"/match {a} vs {b} 10-{step % 9} cup"] * 4
            + [f"undo {number}", f"restore {number}", f"edit {number} {b} vs {a} 10-3"]
            + [f"link guest:g{n} <@UP{n:02}>", f"unlink guest:g{n}", f"cup add guest:late{step}"]
            + [f"cup withdraw {typed_player(anyone)}", f"cup withdraw {a} {b}", f"cup walkover {a}"]
            + ["cup finish", "cup cancel", "cup reopen"]
        )
        shown = do(line)
        if "Undo" in shown.buttons and "link" not in line and dice.random() < 0.5:
            office.press(shown, "Undo", "UADMIN")
            assert not office.was_refused
            if not line.startswith("/match") or cup.state == "running":
                assert state(office)[0].state == cup.state, line
                assert state(office)[1] == before, line
        cup, standing = state(office)
        assert not {*standing.winners} & {*cup.withdrawn}
        assert cup.state == "cancelled" or cup.winners == standing.winners

    if state(office)[0].state == "cancelled":
        do("cup reopen")
    for _ in range(64):
        cup, standing = state(office)
        if cup.state == "finished":
            break
        do(f"cup walkover {typed_player(cup.sides[standing.due[0][0]][0])}")
        do("cup finish")
    assert cup.state == "finished"
    assert cup.winners


def test_a_league_of_six_with_a_latecomer_a_leaver_and_unplayed_games(idle_bot, slack):
    p = [f"<@{slack.add_user(f'UP{n}', f'p{n}')['id']}>" for n in range(6)]
    idle_bot.start()

    def shown(words):
        return slack.wait_until(lambda: [s for s in slack.shown if words in s.text])[-1]

    cup = slack.ask("/foos cup new Liga league 2027 singles")
    slack.type(f"/foos cup add {' '.join(p[:5])}")
    slack.click(cup, "Start")
    assert shown("Liga 2027 has started").pings == {f"UP{n}" for n in range(5)}
    assert shown("has started").thread is None
    slack.type("/foos cup join", "UP5")
    shown("Ask its organiser, mike")
    slack.type(f"/foos cup add {p[5]}")
    for a, b, goals in (5, 0, 2), (5, 1, 3), (0, 1, 9), (4, 0, 1), (0, 2, 5):
        slack.type(f"/match {p[a]} vs {p[b]} 10-{goals} cup")
    slack.type("/foos cup leave", "UP4")
    idle_bot.restart()
    slack.type("/foos cup end")
    slack.click(shown("Finish Liga 2027 with 6 games unplayed? p5 would win."), "Yes, finish it")
    shown("p5 wins Liga 2027, with 3W 0L")
    assert slack.updated(cup, "won by p5").text.splitlines()[1:7] == [
        "🥇 3W 0L p5", "🥈 2W 2L p0", "🥉 1W 0L p3", "4. 1W 1L p2", "5. 1W 2L p1", "– withdrew p4",
    ]  # fmt: skip
    assert "p3 above p2 on goal difference, +0 to -5" in cup.text
    slack.type(f"/foos edit 1 {p[0]} vs {p[5]} 10-2")
    shown("p0 wins Liga 2027")


def test_a_knockout_of_eleven_with_both_sides_of_one_game_absent(idle_bot, slack):
    p = [f"<@{slack.add_user(f'UP{n:02}', f'p{n}')['id']}>" for n in range(11)]
    idle_bot.start()
    cup = slack.ask("/foos cup new Jul singles", "UADMIN")
    slack.type(f"/foos cup add {' '.join(p)}", "UADMIN")
    slack.click(cup, "Start", "UADMIN")
    for absent in (7, 8):
        slack.type(f"/foos cup withdraw {p[absent]}", "UADMIN")
    idle_bot.restart()
    for a, b in (6, 9), (5, 10), (3, 4), (1, 6), (2, 5), (0, 3), (1, 2), (0, 1):
        slack.type(f"/match {p[a]} vs {p[b]} 10-5 cup")
    assert "void p7 vs p8" in slack.updated(cup, "won by p0").text
    slack.wait_until(lambda: any(s.kind == "file" for s in slack.shown))
    in_channel = [
        s for s in slack.shown[1:] if s.channel == cup.channel and not (s.thread or s.only_for)
    ]
    assert len(in_channel) == 6  # the cup, its start, two withdrawals, the champion, the picture
    slack.wait_until(lambda: any("#8 · 🏆 Jul · final" in s.text for s in slack.shown))


def test_a_latecomer_takes_the_lowest_bye_that_is_free(office):
    cup = start(office, players=f"{A} {B} {C} {D} {E}")
    report(office, f"{B} vs {C} 10-1 cup")
    assert "to play alpha" in office.ask("cup add guest:Late").text
    assert "alpha vs Late ⏳" in cup.text
    assert "has played since" in office.ask("cup add guest:Later").text


def test_removing_a_player_after_the_draw_points_to_withdrawing(office):
    start(office, players=f"{A} {B} guest:Sam")
    assert "cup withdraw @a" in office.ask("cup remove guest:Sam").text


def test_taking_a_walkover_back_is_one_post(office):
    start(office, "league singles")
    office.press(office.ask(f"cup walkover {A} {B}"), "Undo")
    assert [post.text for post in office.new if "walkover back" not in post.text] == []


def test_a_shared_cup_leaves_out_the_sharers_own_games(bot, slack):
    slack.ask("/foos cup new Jul league singles")
    slack.ask(f"/foos cup add {A} {B} {C}")
    slack.type("/foos cup start")
    slack.wait_until(lambda: any("has started" in shown.text for shown in slack.shown))
    slack.type("/foos cup", "UAAA")
    (mine,) = slack.wait_until(lambda: [s for s in slack.shown if "You play bravo" in s.text])
    slack.click(mine, "Share", "UAAA")
    (shared,) = slack.wait_until(lambda: [s for s in slack.shown if "Shared by" in s.text])
    assert "charlie" in shared.text
    assert "You play" not in shared.text


def test_the_question_about_a_cup_game_is_asked_even_if_the_card_must_wait(bot, slack):
    slack.ask("/foos cup new Jul league singles")
    slack.ask(f"/foos cup add {A} {B} {C}")
    slack.type("/foos cup start")
    slack.wait_until(lambda: any("has started" in shown.text for shown in slack.shown))
    slack.fail("chat.postMessage", "not_in_channel")
    slack.type(f"/match {A} vs {B} 10-9")
    slack.wait_until(lambda: any("can't post it" in shown.text for shown in slack.shown))
    assert any("Count #1 for Jul" in shown.buttons for shown in slack.shown)


def test_the_reserve_partners_a_latecomer(office):
    cup = start(office, "league", " ".join(f"guest:g{n}" for n in range(7)))
    office.ask(f"cup add {A}")
    assert "alpha & g6" in cup.text
    assert "Reserve" not in cup.text


def test_only_its_own_players_and_the_organiser_withdraw_a_side(office):
    start(office)
    assert "Only its organiser" in office.ask(f"cup withdraw {A}", "UBBB").text
    withdrawal = office.ask("cup leave", "UAAA")
    assert "Only its organiser" in office.press(withdrawal, "Undo", "UBBB").text
    assert "nobody to win" in office.ask(f"cup withdraw {B} {C} {D}").text
    assert "took a withdrawal back" in office.press(withdrawal, "Undo", "UAAA").text


def test_finishing_a_knockout_says_what_is_left(office):
    start(office)
    assert (
        "3 games to go. Due now: alpha vs delta and bravo vs charlie"
        in office.ask("cup finish").text
    )


def test_a_reminder_goes_once_a_day_to_those_with_games_due(office):
    start(office, players=f"{A} {B} {C}")
    assert office.ask("cup remind").pings == {"UBBB", "UCCC"}
    assert "Once a day" in office.ask("cup remind").text
    office.clock.set("2026-07-16 08:00")
    assert office.ask("cup remind").pings


def test_a_cancelled_cup_is_listed_and_comes_back(office):
    cup = start(office)
    cancellation = office.ask("cup cancel")
    assert "Jul · cancelled" in office.ask("cups").text
    office.press(cancellation, "Undo")
    assert "0 of 3" in cup.text
    assert said(office).count("is due") == 4


def told_it_is_off(office):
    return {id_ for post in office.new if "is off" in post.text for id_ in post.pings}


@pytest.mark.parametrize("kind", ["knockout singles", "league singles"])
@pytest.mark.parametrize("line", ["cup cancel", f"cup withdraw {A}", f"cup walkover {A} {D}"])
def test_those_in_line_hear_that_their_cup_game_is_off(office, kind, line):
    start(office, kind)
    office.ask(f"cup play {A} {D}", "UAAA")
    office.ask(line)
    also_due = {"UBBB", "UCCC"} if (kind, line) == ("knockout singles", "cup cancel") else set()
    assert told_it_is_off(office) == {"UAAA", "UDDD"} | also_due
    assert "your game in Jul is off, after a change by mike." in said(office)


@pytest.mark.parametrize("kind", ["knockout singles", "league singles"])
@pytest.mark.parametrize("result", ["10-4", "10-4 cup", "10-4 6-10 10-2 cup"])
def test_a_cup_game_that_was_played_is_not_called_off(office, kind, result):
    start(office, kind)
    office.ask(f"cup play {A} {D}", "UAAA")
    report(office, f"{A} vs {D} {result}", "UAAA")
    assert len(state(office)[1].results) == 1
    assert told_it_is_off(office) == set()


def test_join_has_a_partner_picker(bot, slack):
    cup = slack.ask("/foos cup new Jul pairs")
    slack.click(cup, "Join with…", "UAAA", picking="UBBB")
    assert slack.next().pings == {"UBBB"}
    assert "alpha & bravo" in slack.updated(cup, "1 pair").text
    assert "Join with…" in slack.ask("/foos cup join", "UCCC").buttons


def test_home_has_my_next_cup_game(office):
    start(office)
    game = office.new[1]
    assert office.press(office.ask("home", "UAAA"), "Play", "UAAA") is game
    assert game.text.startswith("🏆 Jul · semi-final\nalpha vs delta\nPlaying")
    office.press(game, "Not now", "UAAA")
    office.press(game, pick(game), "UAAA")
    assert "🏆 Jul · semi-final" in game.text
    assert "Rotate" not in game.buttons


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("Liga league 2027", "Liga 2027 · a league: partners are drawn"),
        ("Liga 2027", "Liga 2027 · a league"),
        ("Double Trouble", "Double Trouble · a knockout: partners are drawn"),
        ("Summer singles League", "Summer League · a league: one against"),
        ("the league of fun", "the league of fun · a league"),
        ("Swiss Cheese Cup", "Swiss Cheese Cup · a knockout"),
        ("Singles Cup", "Singles Cup · a knockout: one against"),
        ("singles cup", "singles cup · a knockout: one against"),
        ("Pairs Knockout", "Pairs Knockout · a knockout: enter with your partner"),
        ("Double Liga", "Double Liga · a league: enter with your partner"),
        ("Autumn doubles round robin", "Autumn · a league: enter with your partner"),
        ("Autumn double round robin", "the sides meet once"),
        ("Fredag Swiss singles", "a cup is a knockout or a league"),
        ("", "July Cup · a knockout"),
        ("singles league", "July Cup · a league: one against"),
        ("Sommer round robin", "Sommer · a league"),
        (f"Farewell {A}", "Farewell @alpha · a knockout"),
        *(
            (f"Fredag {other}", "a cup is a knockout or a league")
            for other in ("americano", "Swiss", "groups", "double elimination")
        ),
    ],
)
def test_a_new_cups_words(office, typed, heading):
    assert heading in office.ask(f"cup new {typed}").text


def test_an_unknown_verb_lists_the_verbs_and_no_mention_is_raw(office):
    start(office)
    answer = office.ask(f"cup kick {A}").text
    verbs = [name[4:] for name, c in COMMANDS.items() if name.startswith("cup ") and c.examples]
    assert [verb for verb in verbs if verb not in answer] == []
    assert "<@" not in answer + office.ask(f"cup cancel {A}").text + office.ask(f"undo {A}").text


def test_a_bracket_of_thirteen_shows_every_game_to_come(office):
    cup = start(office, players=" ".join(f"guest:g{n}" for n in range(13)))
    assert "G12 winner G10 vs winner G11" in cup.text


def test_no_medal_for_a_side_that_never_played_or_for_lost_points(office):
    start(office)
    office.ask(f"cup walkover {D}")
    report(office, f"{B} vs {C} 10-1 cup")
    report(office, f"{A} vs {B} 10-1 cup")
    assert "final!\n🥈 bravo · 🥉 charlie\n" in said(office)
    assert "🥉" not in office.ask("king").text


def test_a_cup_game_at_the_table_needs_its_own_sides_but_not_the_word(office):
    cup = start(office)
    office.ask("cup play", "UAAA")
    office.ask(f"/match {A} vs {E} 10-3", "UAAA")
    assert "0 of 3" in cup.text
    office.ask(f"/match {A} vs {D} 10-3", "UAAA")
    assert "1 of 3" in cup.text


def test_in_a_cups_thread_nothing_else_is_touched_and_leaving_is_asked_about(office):
    cup = start(office)
    other = office.ask(f"play {A} vs {E}")
    for line in ("game cancel", f"leave {E}", "leave"):
        question = office.ask(line, "UAAA", under=cup)
    assert "Playing" in other.text
    assert "0 of 3" in cup.text
    assert "alpha withdrew" in office.press(question, "Withdraw", "UAAA").text


def test_an_old_undo_takes_nothing_from_others(office):
    start(office, "league singles")
    withdrawal = office.ask("cup leave", "UAAA")
    cancellation = office.ask("cup cancel")
    office.press(cancellation, "Undo")
    assert "Nothing has been played" in office.ask("cup finish").text
    report(office, f"{B} vs {C} 10-1 cup")
    office.press(office.ask("cup finish"), "Yes, finish it")
    assert "taken back already" in office.press(cancellation, "Undo").text
    assert "Only its organiser" in office.press(withdrawal, "Undo", "UAAA").text


def test_a_winner_whose_opponents_all_withdrew_is_in_the_bracket(office):
    cup = start(office, players=f"{A} {B} {C} {D} {E}")
    office.ask(f"cup withdraw {B} {C} {D} {E}")
    assert "Final\nw/o alpha – nobody" in cup.text


def test_walkover_0_is_not_ones_own_withdrawal(office):
    cup = start(office, "league singles")
    office.ask(f"cup withdraw {A}")
    before = cup.text
    office.ask("cup reinstate 0", "UAAA")
    assert "withdrew" in cup.text
    assert cup.text == before
    assert "walkover" in office.ask("cup reinstate 0").text


def test_match_0_counts_for_no_cup(office):
    cup = start(office, "league singles")
    office.seed(("UAAA", "UBBB", 10, 0, "2026-07-15 14:00"))
    office.ask("cup count 0", "UAAA")
    assert "0 of 6" in cup.text


def a_league_with_level_sides_that_never_met(office):
    start(office, "league singles", "guest:freja guest:gus guest:hana guest:ivan guest:jonas")
    for winner, loser, score in (("freja", "gus", 9), ("gus", "ivan", 9), ("jonas", "hana", 0)):
        office.ask(f"/match guest:{winner} vs guest:{loser} 10-{score} cup", "UADMIN")


def test_head_to_head_counts_only_among_sides_that_have_all_met(office):
    a_league_with_level_sides_that_never_met(office)
    office.press(office.ask("cup finish", "UADMIN"), "Yes, finish it", "UADMIN")
    table = office.ask("cup").text
    assert "won by jonas" in table
    assert "jonas above freja on goal difference, +10 to +1" in table


def test_a_league_of_an_earlier_format_keeps_its_winner_until_it_is_reopened(office):
    a_league_with_level_sides_that_never_met(office)
    office.press(office.ask("cup finish", "UADMIN"), "Yes, finish it", "UADMIN")
    sql("UPDATE cups SET partial_tie_break_at = finished_at")  # as the upgrade does
    cup, standing = state(office)
    assert [cup.sides[seed][0].name for seed in standing.winners] == ["freja"]

    office.ask("cup reopen", "UADMIN")
    assert "jonas would win" in office.ask("cup finish", "UADMIN").text


def test_those_whose_game_a_latecomer_calls_off_are_told(office):
    start(office, "knockout singles", f"{A} {B} {C}")
    cup, standing = state(office)
    (one, other), top = [cup.sides[seed][0] for seed in standing.due[0]], cup.sides[0][0]
    office.ask(f"/match {typed_player(one)} vs {typed_player(other)} 10-5 cup", "UADMIN")
    office.ask(f"cup add {D}", "UADMIN")
    told = {post.channel for post in office.new if "is off" in post.text}
    assert told == {f"D{one.key}", f"D{top.key}"}
