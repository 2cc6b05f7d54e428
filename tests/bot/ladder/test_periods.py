"""Periods, against the independent model. Today is Wednesday 15 July 2026."""

import random
import re
from collections import defaultdict
from datetime import date, timedelta

import pytest

from tests import model
from tests.harness import OFFICE_ZONE, A, B, C, D, at

NAMES = {
    "UAAA": "Annelise Vestergaard",
    "UBBB": "Benedikt Oyelaran",
    "UCCC": "Catarina Albuquerque",
    "UDDD": "Dmitri Kowalczyk",
    "UEEE": "Eleni Papadopoulou",
}
PERIODS = {
    "yesterday": ("2026-07-14", "2026-07-14"),
    "2026-07-01": ("2026-07-01", "2026-07-01"),
    "this week": ("2026-07-13", "2026-07-19"),
    "last week": ("2026-07-06", "2026-07-12"),
    "uge 27": ("2026-06-29", "2026-07-05"),
    "december": ("2025-12-01", "2025-12-31"),
    "Last Month": ("2026-06-01", "2026-06-30"),
    "i marts": ("2026-03-01", "2026-03-31"),
    "2026-04": ("2026-04-01", "2026-04-30"),
    "last july": ("2025-07-01", "2025-07-31"),
    "Q3": ("2026-07-01", "2026-09-30"),
    "q4": ("2025-10-01", "2025-12-31"),
    "q1 2026": ("2026-01-01", "2026-03-31"),
    "2. kvartal": ("2026-04-01", "2026-06-30"),
    "1st quarter": ("2026-01-01", "2026-03-31"),
    "1. juli": ("2026-07-01", "2026-07-01"),
    "last quarter": ("2026-04-01", "2026-06-30"),
    "2026": ("2026-01-01", "2026-12-31"),
    "i år": ("2026-01-01", "2026-12-31"),
    "last year": ("2025-01-01", "2025-12-31"),
}


def rule_at(name, when):
    has_no_margin = name == "margin" and when < at("2026-06-12 00:00")
    return (1, 1, 1, 1) if has_no_margin else model.default_rule(name, when)


@pytest.fixture
def log(office):
    """Two matches at each edge of every period, and then some corrections."""
    for id_, name in NAMES.items():
        office.add_user(id_, name)
    dice = random.Random(27)
    days = {date.fromisoformat(day) for edges in PERIODS.values() for day in edges}
    days |= {day + timedelta(step) for day in days for step in (-1, 1)}
    played = []
    for day in sorted(day for day in days if day < date(2026, 7, 15)):
        for clock in ("00:00", "23:59"):
            seats = dice.sample(sorted(NAMES), 4)
            sides = dice.choice(
                [(seats[:2], seats[2:]), (seats[:1], seats[1:2]), (seats[:1], seats[2:])]
            )
            played.append((*sides, *dice.sample([10, dice.randrange(11)], 2), f"{day} {clock}"))
    office.seed(*played)
    office.ask("undo 4 31", "UADMIN")
    edit = office.ask(f"edit 20 {A} vs {B} 10-0 2026-06-30 23:58", "UADMIN")
    assert "edited" in edit.text
    played[19] = (["UAAA"], ["UBBB"], 10, 0, "2026-06-30 23:58")
    del played[30], played[3]
    return sorted((at(when), a, b, *goals) for a, b, *goals, when in played)


def appearances(log, words):
    """For each player, (opponents, lead, change) in each of their matches of the period."""
    first, last = map(date.fromisoformat, PERIODS[words])
    found = defaultdict(list)
    before = {}
    for count, (when, a, b, goals_a, goals_b) in enumerate(log, 1):
        after = model.replay(log[:count], rule_at, OFFICE_ZONE)[0]
        if first <= when.astimezone(OFFICE_ZONE).date() <= last:
            for side, others, lead in ((a, b, goals_a - goals_b), (b, a, goals_b - goals_a)):
                for player in side:
                    found[player].append((others, lead, after[player] - before.get(player, 1000)))
        before = after
    return found


def points(games):
    return f"{model.rounded(sum(change for *_, change in games), 1) + 0:+.1f}"


def balance(games):
    won = sum(lead > 0 for _, lead, _ in games)
    lost = sum(lead < 0 for _, lead, _ in games)
    drawn = len(games) - won - lost
    return f"{won}W {lost}L {drawn}D" if drawn else f"{won}W {lost}L"


def test_each_periods_board_stats_and_rivals_agree_with_the_model(office, log):
    for words in PERIODS:
        expected = appearances(log, words)
        shown = office.ask(f"board {words}").text
        first, last = PERIODS[words]
        if first == last:
            found = re.findall(r"\d\. (.*) · won (\d+) of (\d+) · (\S+)", shown)
            rows = [(gain, name, played, won) for name, won, played, gain in found]
            order = [(int(won), float(gain)) for gain, _, _, won in rows]
        else:
            rows = re.findall(r"([+-]\d+\.\d) (.*) · (\d+) match\w*, (\d+) won", shown)
            order = [float(row[0]) for row in rows]
        assert sorted(rows) == sorted(
            (points(games), NAMES[player], str(len(games)), str(sum(g[1] > 0 for g in games)))
            for player, games in expected.items()
        ), words
        assert order == sorted(order, reverse=True)

        player, games = max(expected.items(), key=lambda item: len(item[1]))
        stats = office.ask(f"stats <@{player}> {words}").text
        assert f"\n{points(games)} · " in stats
        assert f"Record {balance(games)} in" in stats

        rivals = office.ask(f"rivals {words}", player).text
        for rival in {other for others, *_ in games for other in others}:
            against = [game for game in games if rival in game[0]]
            assert f"{NAMES[rival]} · {balance(against)} · {points(against)}" in rivals
            duel = office.ask(f"h2h <@{rival}> {words}", player).text
            assert f"points {points(against)}" in duel


@pytest.mark.parametrize(
    "look_up",
    ["board", "king", "history", "pairs", "year", "h2h", "chart", "chart king", "records"],
)
def test_every_look_up_takes_every_period(office, look_up):
    office.seed(("UMMM UAAA", "UBBB UCCC", 10, 9, "2026-07-14 12:00"))
    for words in ("today", "last week", "december", "last month", "q3", "2026"):
        office.ask(f"{look_up} {words}")
        assert not office.was_refused, words


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("2027", "has not begun yet"),
        ("q4 2026", "has not begun yet"),
        ("tomorrow", "has not begun yet"),
        ("1066", "a year from 1970"),
        ("q5", "can't read that period"),
        ("10", "can't read that period"),
        ("week 60", "can't read that period"),
        ("june july", "can't read that period"),
        ("decmeber", "“decmeber”"),
    ],
)
def test_what_is_no_period_is_refused(office, words, cause):
    assert cause in office.ask(f"board {words}").text


@pytest.mark.parametrize(
    "words", ["king", "race", "who is winning this month?", "what do I need to be king?"]
)
def test_the_race_says_where_the_asker_stands(office, words):
    office.seed(
        ("UAAA", "UBBB", 10, 0, "2026-07-01 12:00"), ("UCCC", "UDDD", 10, 9, "2026-07-02 12:00")
    )
    assert "You are 14.0 ahead of charlie." in office.ask(words, "UAAA").text
    assert "You are 46.0 behind alpha." in office.ask(words, "UDDD").text
    assert "start 30.0 behind alpha." in office.ask(words, "UEEE").text
    assert "17 days left" in office.ask(words).text


def test_a_month_that_is_over_has_no_days_left_and_no_advice(office):
    office.seed(("UAAA", "UBBB", 10, 0, "2026-06-30 12:00"))
    assert not re.search("left|You ", office.ask("king june", "UBBB").text)


@pytest.mark.parametrize("words", ["rivals", "h2h", "who do I beat?", "hvem slår jeg?"])
def test_rivals_are_those_met_most(office, words):
    office.ask(f"/match me {A} vs {B} {C} 10-9")
    office.ask(f"/match me vs {C} {D} 5-5 draw")
    assert office.ask(words).text.splitlines()[1].startswith("charlie · 1W 0L 1D")


def test_the_year_is_reviewed_even_after_an_empty_december(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"))
    office.tick()
    (review,) = office.tick("2027-01-01 09:00")
    assert review.thread is None
    assert "alpha won the year with +16.0" in review.text


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("board q3", 10),
        ("board q3 all", 18),
        ("board alle juli", 18),
        ("king all", 18),
        ("board top 3 2026", 3),
        ("board yesterday", 18),
        ("board yesterday top 4", 4),
        ("board", 18),
        ("board top 10", 10),
        ("board top 50", 18),
        ("board all time", 18),
    ],
)
def test_a_board_is_as_long_as_was_asked(office, line, rows):
    office.seed(*(([f"guest{n}"], [f"guest{n}b"], 10, n, "2026-07-14 12:00") for n in range(9)))
    assert len(re.findall(r"guest\d", office.ask(line).text.split("You have")[0])) == rows


def test_a_day_has_one_board_whatever_it_is_called(office):
    office.ask(f"/match {A} vs {B} 10-9 10-9 0-10")
    table = office.ask("today").text
    assert table.splitlines()[1].startswith("1. alpha · won 2 of 3 · -")
    assert office.ask("board 2026-07-15").text == table
