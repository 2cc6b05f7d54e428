"""A link or an unlink is a change to the log like any other, and cups follow it."""

import random

import pytest

from bot.base.mrkdwn import typed_player
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.play import store as games
from rating.match import sides_of
from tests.bot.cups.test_cups import pick, report, said, start
from tests.harness import A, B, C, E


def test_an_unlink_gives_a_waiting_game_back_to_the_guest(office):
    cup = start(office, players=f"{A} {B} {C} guest:Sam")
    report(office, f"guest:Sam vs {A} 10-1 cup")
    office.ask(f"link guest:Sam {E}", "UADMIN")
    office.ask("undo 1")
    seats_the_account = office.new[-2]
    office.ask("unlink guest:Sam", "UADMIN")
    game = office.new[-2]
    assert "alpha vs Sam" in game.text
    assert seats_the_account.buttons == {}
    office.press(game, pick(game), "UAAA")
    assert "1 of 3" in cup.text


def test_an_unlink_takes_back_a_title_that_the_guests_match_won(office):
    report(office, f"guest:Sam vs {A} 10-1")
    office.ask(f"link guest:Sam {E}", "UADMIN")
    cup = start(office, players=f"{A} {E}")
    office.ask("cup count 1")
    assert "won by echo" in cup.text
    office.ask("unlink guest:Sam", "UADMIN")
    assert "The title of echo is taken back" in said(office)
    assert "0 of 1" in cup.text
    report(office, f"{A} vs {E} 10-2 cup")
    assert "won by alpha" in cup.text


def test_a_link_makes_an_edited_final_count_again(office):
    cup = start(office, players=f"{A} {B}")
    report(office, f"{A} vs {B} 10-1 cup")
    office.ask(f"edit 1 guest:Sam vs {B} 10-1")
    assert "0 of 1" in cup.text
    office.ask(f"link guest:Sam {A}", "UADMIN")
    assert "won by alpha" in cup.text
    assert "alpha wins Jul" in said(office)


def test_a_title_stays_with_the_account_that_won_it(office):
    cup = start(office, players=f"{A} guest:Sam")
    office.ask(f"link guest:Sam {E}", "UADMIN")
    report(office, f"{E} vs {A} 10-1 cup")
    office.ask("unlink guest:Sam", "UADMIN")
    assert "won by echo" in cup.text
    assert "Sam" not in cup.text
    assert "Cups: Jul" in office.ask(f"stats {E}").text


@pytest.mark.parametrize(("format_", "size"), [("knockout", 3), ("knockout", 7), ("league", 4)])
def test_after_any_step_the_waiting_games_are_those_that_are_due(office, format_, size):
    dice = random.Random(size)
    accounts = [f"UP{n}" for n in range(size)]
    for account in accounts:
        office.add_user(account, account.lower())
    start(office, f"{format_} singles", " ".join(f"guest:g{n}" for n in range(size)))
    taken = set()
    for step in range(120):
        with office.database() as (db, ladder):
            cup = cups.with_id(db, ladder, 1)
            standing = cup_queries.standing(db, ladder, cup)
            waiting = [game.sides for game in games.waiting(db, ladder, office.clock())]
        due = [sides_of(cup.sides[a], cup.sides[b]) for a, b in standing.due]
        assert len(waiting) == len(set(waiting))
        assert set(waiting) == set(due) if format_ == "knockout" else set(waiting) <= set(due)
        assert cup.winners == standing.winners

        a, b = (typed_player(cup.sides[s][0]) for s in dice.choice(standing.due or [(0, 1)]))
        n = dice.randrange(size)
        number = dice.randint(1, 6)
        steps = {
            "result": f"/match {a} vs {b} 10-{step % 9} cup",
            "play": f"cup play {a} {b}",
            "link": f"link guest:g{n} <@UP{n}>",
            "unlink": f"unlink guest:g{n}",
            "swap": f"cup swap {a} guest:new{step}",
            "walkover": f"cup walkover {a} {b}",
            "reinstate": f"cup reinstate {number}",
            "undo": f"undo {number}",
            "restore": f"restore {number}",
            "edit": f"edit {number} {b} vs {a} 10-3",
        }
        kind = "swap" if step == 0 else dice.choice([*steps])
        office.clock.advance(minutes=11)
        office.ask(steps[kind], "UADMIN")
        taken |= set() if office.was_refused else {kind}
    assert taken >= {"result", "link", "unlink", "swap", "walkover", "undo"}
