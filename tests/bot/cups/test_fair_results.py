"""What counts for a cup, who may say so, and what follows when that changes."""

import pytest

from tests.bot.cups.test_cups import report, said, start
from tests.harness import A, B, C, D, E


def posted(office, words):
    return next(post for post in office.new if words in post.text)


def test_a_final_of_three_follows_a_correction_of_any_game(office):
    cup = start(office, players=f"{A} {B}")
    report(office, f"{A} vs {B} 10-9 0-10 10-8 cup")
    assert "alpha wins Jul, 2-1 in the final" in said(office)
    assert "2-1 alpha – bravo" in cup.text
    assert len(office.log()) == 3
    office.ask("undo 3")
    assert "level now, so their game is due again" in said(office)
    assert "0 of 1" in cup.text
    office.ask("restore 3")
    assert "won by alpha" in cup.text
    office.ask(f"edit 1 {B} vs {A} 10-9")
    assert "2-1 bravo – alpha" in cup.text


def test_counting_one_game_of_a_series_counts_them_all(office):
    cup = start(office, players=f"{A} {B}")
    report(office, f"{A} vs {B} 10-9 0-10 8-10")
    counted = office.ask("cup count 1", "UAAA")
    assert "matches #1, #2 and #3" in counted.text
    assert "won by bravo" in cup.text
    taken_out = office.press(counted, "Undo", "UAAA")
    assert "0 of 1" in cup.text
    assert len(office.log()) == 3
    assert "does not count" in office.press(counted, "Undo", "UAAA").text
    office.press(taken_out, "Undo", "UAAA")
    assert "won by bravo" in cup.text


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("cup new Summer best of 3", "cup new Summer"),
        ("cup new Summer (Best of three) singles", "cup new Summer singles"),
        ("play bo3", "play"),
        ("play 1v1 bedst af tre", "play 1v1"),
        (f"play {A} vs {B} best of 3", "play @alpha vs @bravo"),
    ],
)
def test_best_of_three_is_explained(office, line, advice):
    answer = office.ask(line).text
    assert "report them together" in answer
    assert f"Try /foos {advice}" in answer.splitlines()


def test_a_name_may_open_with_best_of(office):
    assert "🏆 Best of 2026" in office.ask("cup new Best of 2026").text


def test_a_match_from_before_the_draw_is_for_the_organiser_to_count(office):
    report(office, f"{A} vs {B} 10-1", "UAAA")
    office.clock.advance(days=20)
    cup = start(office, players=f"{A} {B}")
    assert "before the draw" in office.ask("cup count 1", "UAAA").text
    assert "before the draw" in report(office, f"{A} vs {B} 10-2 yesterday cup", "UAAA").text
    assert "the cup's organiser" in office.ask("cup count 1", "UEEE").text
    office.ask("cup count 1")
    assert "won by alpha" in cup.text
    assert "Only its reporter" in office.ask("undo 1").text


def test_the_organiser_corrects_their_own_cups_matches_only(office):
    cup = start(office, players=f"{A} {B}")
    report(office, f"{A} vs {B} 10-1 cup", "UAAA")
    report(office, f"{A} vs {C} 10-1", "UAAA")
    assert "Only its reporter" in office.ask("undo 2").text
    assert "Only its reporter" in office.ask("undo 1", "UEEE").text
    office.ask("undo 1")
    office.ask("restore 1")
    office.ask(f"edit 1 {B} vs {A} 10-1")
    assert "won by bravo" in cup.text


def test_a_league_won_on_walkovers_has_its_gold(office):
    cup = start(office, "league singles", f"{A} {B} {C}")
    report(office, f"{B} vs {C} 10-1 cup")
    office.ask(f"cup walkover {B} {A}")
    office.ask(f"cup walkover {C} {A}")
    assert "won by alpha" in cup.text
    assert "🥇 2W 0L alpha" in cup.text


def test_the_champions_post_and_the_cards_follow_corrections(office):
    start(office, players=f"{A} {B} {C}")
    report(office, f"{B} vs {C} 10-1 cup")
    final = report(office, f"{A} vs {B} 10-3 cup")
    champion = posted(office, "alpha wins Jul")
    office.ask(f"edit 2 {A} vs {B} 10-8")
    assert "10-8 in the final" in champion.text
    office.ask("undo 1")
    assert champion.text == "🏆 Jul: the title announced here was taken back."
    assert "🏆" not in final.text
    office.ask("restore 1")
    assert "🏆 Jul · final" in final.text
    assert "alpha wins Jul" in said(office)
    assert "taken back" in champion.text


def test_a_stale_yes_to_finish_asks_again(office):
    cup = start(office, "league singles")
    report(office, f"{A} vs {B} 10-9 cup")
    question = office.ask("cup finish")
    report(office, f"{C} vs {D} 10-0 cup")
    again = office.press(question, "Yes, finish it")
    assert "charlie would win" in again.text
    assert "2 of 6 played" in cup.text
    office.press(again, "Yes, finish it")
    assert "won by charlie" in cup.text


def test_a_substitute_for_someone_who_withdrew_is_in(office):
    cup = start(office)
    office.ask("cup leave", "UDDD")
    assert "is back in" in office.ask(f"cup swap {D} {E}").text
    assert "alpha vs echo ⏳" in cup.text


def test_leaving_after_the_draw_asks_before_it_puts_a_partner_out(office):
    cup = office.ask("cup new Jul pairs")
    office.ask(f"cup add {A} {B}")
    office.ask(f"cup add {C} {D}")
    office.ask("cup start")
    question = office.ask("cup leave", "UAAA")
    assert "That puts bravo out too" in question.text
    assert "0 of 1" in cup.text
    office.press(question, "Withdraw", "UAAA")
    assert "won by charlie & delta" in cup.text


@pytest.mark.parametrize("line", ["help cups", "cups"])
@pytest.mark.parametrize("kind", ["league", "singles", "pairs"])
def test_the_kinds_of_cup_are_shown(office, line, kind):
    assert kind in office.ask(line).text


@pytest.mark.parametrize("command", ["rematch", "rotate", "stay"])
def test_an_undone_match_seats_nobody_twice_after_a_link(office, command):
    report(office, f"{A} guest:Sam vs {B} {C} 10-1")
    report(office, f"guest:Sam vs {D} 10-1")
    office.ask("undo 1")
    office.ask(f"link guest:Sam {A}", "UADMIN")
    assert "has alpha twice" in office.ask(f"{command} 1", "UAAA").text


def test_a_cancelled_cup_is_not_reopened_with_someone_twice(office):
    cup = start(office, players=f"{A} {B} {C} guest:Sam")
    report(office, f"{B} vs {C} 10-1 cup")
    office.ask("cup cancel")
    office.ask(f"link guest:Sam {B}", "UADMIN")
    assert "would have bravo twice" in office.ask("cup reopen").text
    office.ask("unlink guest:Sam", "UADMIN")
    office.ask("cup reopen")
    assert "alpha vs Sam ⏳" in cup.text
