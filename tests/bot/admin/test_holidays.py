"""Holidays, closures of the office, and retiring several players."""

import random
from datetime import date, timedelta

import pytest

from bot.base.refusal import Refusal
from bot.parsing.holidays import read_days
from rating.service import queries
from rating.store import ladders
from tests import model
from tests.harness import OFFICE_ZONE, A, B, at


@pytest.fixture
def played(office):
    """Today is Wednesday 15 July 2026."""
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"))
    return office


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("until 14/2", "through 14 February 2027"),
        ("until 2/14", "through 14 February 2027"),
        ("til d. 14.8.2026", "through 14 August 2026"),
        ("friday", "through 17 July 2026"),
        ("from monday to friday", "from 20 July through 24 July 2026"),
        ("from 1/8 until 21/8", "from 1 August through 21 August 2026"),
        ("1/8-21/8", "from 1 August through 21 August 2026"),
        ("fra 1. til og med 14. august", "from 1 August through 14 August 2026"),
        ("1.-14. august", "from 1 August through 14 August 2026"),
        ("from 1 to 14 aug", "from 1 August through 14 August 2026"),
        ("August 1-14", "from 1 August through 14 August 2026"),
        ("fra i morgen til mandag den 3. august", "from 16 July through 3 August 2026"),
        ("from 20 dec until 3rd of january", "from 20 December 2026 through 3 January 2027"),
        ("from 20 dec until 3 jan 2028", "from 20 December 2027 through 3 January 2028"),
        ("from 10 july until 20 july", "warnings through 20 July 2026"),
        ("from 1 feb", "from 1 February 2027 until the next match"),
        ("next week", "from 20 July through 26 July 2026"),
        ("i næste uge", "from 20 July through 26 July 2026"),
        ("this week", "warnings through 19 July 2026"),
        ("for 2 weeks", "warnings through 28 July 2026"),
        ("i to uger", "warnings through 28 July 2026"),
        ("for a week", "warnings through 21 July 2026"),
        ("for a month", "warnings through 14 August 2026"),
        ("from monday for 3 days", "from 20 July through 22 July 2026"),
        ("till monday", "warnings through 20 July 2026"),
        ("until next monday", "warnings through 20 July 2026"),
        ("in august next year", "from 1 August through 31 August 2027"),
        ("in august", "from 1 August through 31 August 2026"),
        ("fra uge 30 til uge 31", "from 20 July through 2 August 2026"),
        ("until next friday", "this week or the next"),
        ("until august", "expect a date"),
        ("in 2 weeks", "expect a date"),
        ("uge 30-31", "expect a date"),
        ("for 999 weeks", "over two years"),
        ("until 3/4", "can't tell the day from the month"),
        ("until 31/2", "has no day 31"),
        ("until 14", "expect a date"),
        ("from 20 aug until 10 aug", "ends before it starts"),
        ("until 2026-07-01", "has passed"),
        ("until 9999-12-31", "not within the next two years"),
    ],
)
def test_dates_as_people_write_them(played, typed, expected):
    assert expected in played.ask(f"away {typed}", "UAAA").text


def test_a_closure_without_a_year_is_the_nearest_or_is_asked_about():
    july = "from 1 july until 31 july"
    assert read_days(july, date(2026, 9, 1), may_be_past=True).first == date(2026, 7, 1)
    assert read_days(july, date(2027, 5, 1), may_be_past=True).first == date(2027, 7, 1)
    with pytest.raises(Refusal, match="Which year"):
        read_days(july, date(2027, 1, 10), may_be_past=True)


def is_away(office, when):
    office.clock.set(when)
    return any("alpha" in row and "🌴" in row for row in office.ask("board").text.splitlines())


def test_a_holiday_with_an_end_outlasts_a_match(played):
    played.ask("away from 17 july until 24 july", "UAAA")
    assert not is_away(played, "2026-07-16 23:59")
    assert is_away(played, "2026-07-17 12:30")
    played.ask(f"/match {A} vs {B} 10-5", "UAAA")
    assert is_away(played, "2026-07-24 23:59")
    assert not is_away(played, "2026-07-25 00:00")


def test_a_holiday_without_an_end_lasts_until_a_match_in_it(played):
    played.ask("away from 17 july", "UAAA")
    played.ask(f"/match {A} vs {B} 10-5", "UAAA")
    assert is_away(played, "2026-07-20 12:00")
    played.ask(f"/match {A} vs {B} 10-6", "UAAA")
    assert not is_away(played, "2026-07-20 12:01")


def test_away_all_and_back_all_leave_the_penalty_and_a_later_holiday(played):
    played.ask("away from 1 aug until 14 aug", "UAAA")
    assert "Not alpha" in played.ask("away all until 24 july", "UADMIN").text
    played.clock.set("2026-07-23 12:00")
    assert "💤-50" in played.ask("board").text
    played.ask("back all", "UADMIN")
    assert is_away(played, "2026-08-02 12:00")


def test_a_closure_is_set_afterwards_explained_and_taken_back(played):
    played.clock.set("2026-08-05 12:30")
    assert "💤-150" in played.ask("board").text
    assert "Only admins" in played.ask("away all from 16 july until 2 aug").text
    assert "expect a date" in played.ask("away all in summer", "UADMIN").text
    assert "last day too" in played.ask("away all from 16 july", "UADMIN").text
    closed = played.ask("away all from 16 july until 2 aug", "UADMIN")
    assert "💤" not in played.ask("board").text
    assert "office was closed" in played.ask("why", "UAAA").text
    assert "from 16 July through 2 August 2026" in played.ask("formula").text
    assert "Play by 8 Aug 12:00" in played.ask("home", "UAAA").text
    assert "Only admins" in played.press(closed, "Undo").text
    reopened = played.press(played.ask("closed"), "Take back", "UADMIN")
    assert "💤-150" in played.ask("board").text
    assert "No closure" in played.press(closed, "Undo", "UADMIN").text
    played.press(reopened, "Undo", "UADMIN")
    assert "clear of the idle" not in played.ask(f"/match {A} vs {B} 10-9", "UAAA").text


def test_closed_days_have_no_weekly_post_then_or_later(played):
    def weekly(when):
        return [post.text for post in played.tick(when) if "The week at" in post.text]

    played.ask("away all from 20 july until 24 aug", "UADMIN")
    assert not weekly("2026-07-20 09:00")
    assert not weekly("2026-08-25 09:00")  # the bot was down on Monday
    assert "-50 for alpha and bravo" in weekly("2026-08-31 09:00")[0]


def test_a_deadline_beyond_a_closure_is_given_as_a_date(played):
    played.ask("away all from 21 july until 9 aug", "UADMIN")
    played.clock.set("2026-07-20 09:00")
    assert "From 10 Aug: alpha and bravo" in played.ask("week").text


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("start", [date(2026, 10, 5), date(2027, 3, 8)])
def test_the_model_agrees_on_every_penalty_across_a_change_of_the_clocks(office, start, seed):
    chance = random.Random(seed)
    office.clock.set(f"{start + timedelta(12)} 00:00")
    last_played = {}
    for pair in ("UAAA", "UBBB"), ("UCCC", "UDDD"), ("UEEE", "UMMM"):
        when = f"{start + timedelta(chance.randrange(12))} {chance.choice(['00', '01', '23'])}:00"
        office.seed((*pair, 10, 9, when))
        last_played |= dict.fromkeys(pair, at(when))
    closures = set()
    for hour in range(24 * 40):
        if hour % 100 == 0:
            first = start + timedelta(chance.randrange(40))
            days = first, first + timedelta(chance.randrange(9))
            if closures and chance.random() < 0.3:
                days = chance.choice(sorted(closures))
            command = "back" if days in closures else "away"
            office.ask(f"{command} all from {days[0]} until {days[1]}", "UADMIN")
            closures ^= {days}
        closed = {a + timedelta(n) for a, b in closures for n in range((b - a).days + 1)}
        office.clock.advance(hours=1)
        now = office.clock.now
        with office._installation.store.reading() as db:
            board = queries.board(db, ladders.every(db)[0], now)
        assert {place.player.key: place.penalty for place in board} == {
            key: model.penalty(last, now, closed, OFFICE_ZONE) for key, last in last_played.items()
        }


def test_link_offers_to_retire_the_guests_without_an_account(office):
    office.seed(
        *(([name], "UAAA", 10, 5, "2026-07-14 12:00") for name in ("Zoë Wu", "Xi", "bravo"))
    )
    offers = office.ask("link", "UADMIN")
    assert "Only admins" in office.press(offers, "Retire").text
    retired = office.press(offers, "Retire", "UADMIN")
    board = office.ask("board").text
    assert "Zoë" not in board
    assert "Xi" not in board
    assert "bravo" in board
    assert "Retire" not in office.ask("link", "UADMIN").buttons
    assert "are back on the board" in office.press(retired, "Undo", "UADMIN").text


def test_nobody_is_retired_if_one_of_several_cannot_be(played):
    assert "Nobody is not on the board" in played.ask(f"retire {A} guest:Nobody", "UADMIN").text
    assert "alpha" in played.ask("board").text


def test_a_closure_names_its_ladder_and_offers_the_others(played):
    played.ask("ladder new London", "UADMIN", "CLONDON")
    post = played.ask("away all from 20 july until 24 july", "UADMIN")
    assert "for the ladder main only" in post.text
    assert "no closed days" in played.ask("closed", channel="CLONDON").text

    there = played.press(post, "London too", "UADMIN")
    assert "only" not in there.text
    assert "20 July" in played.ask("closed", channel="CLONDON").text
    assert "London too" in played.press(post, "Undo", "UADMIN").buttons
