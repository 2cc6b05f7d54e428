import csv
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rating
from bot.replies.text import points
from rating.match import Player
from rating.rounding import whole
from rating.rulebook import Rulebook, house_rules
from rating.rules import idle_penalty, rate
from rating.standings import Record, leaders, rank
from tests.harness import DATA, OFFICE_ZONE, at

RULEBOOK = Rulebook(house_rules(OFFICE_ZONE))
NOW = at("2026-07-01 12:00")
RULES = RULEBOOK.at(NOW)
CASES = list(csv.DictReader((DATA / "ratings.tsv").read_text().splitlines(), delimiter="\t"))

ratings = st.floats(0, 3000)
sides = st.lists(ratings, min_size=1, max_size=2)
goals = st.integers(0, 99)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_worked_values(case):
    a, b = ([float(r) for r in case[side].split()] for side in ("ratings_a", "ratings_b"))
    breakdown = rate(RULEBOOK.at(at(case["played"])), a, b, *map(int, case["score"].split("-")))
    assert breakdown.change_a == pytest.approx(float(case["change_each_a"]), abs=5e-5)
    assert breakdown.change_b == pytest.approx(float(case["change_each_b"]), abs=5e-5)


def test_the_public_interface():
    assert rating.__all__ == ["expected_score", "rating_change"]
    assert rating.expected_score(own=1000, opponent=1400) == pytest.approx(1 / 11)
    assert rating.expected_score(0, 10**9) == pytest.approx(0)
    assert rating.rating_change(expected=0.25, actual=1, k=32) == 24


@given(st.lists(st.tuples(ratings, ratings), min_size=1, max_size=2), goals, goals)
def test_even_sides_are_zero_sum(pairs, goals_a, goals_b):
    breakdown = rate(RULES, *zip(*pairs, strict=True), goals_a, goals_b)
    assert breakdown.change_a + breakdown.change_b == 0


@given(sides, sides, goals, goals)
def test_swapping_sides_mirrors_the_result(a, b, goals_a, goals_b):
    one, other = rate(RULES, a, b, goals_a, goals_b), rate(RULES, b, a, goals_b, goals_a)
    assert one.change_a == pytest.approx(other.change_b, abs=1e-9)
    assert one.change_b == pytest.approx(other.change_a, abs=1e-9)


@given(sides, sides, goals, st.integers(1, 50))
def test_a_winner_never_loses_points(a, b, conceded, lead):
    breakdown = rate(RULES, a, b, conceded + lead, conceded)
    assert breakdown.change_a >= 0
    assert breakdown.change_b <= 0


@pytest.mark.parametrize(
    ("days", "seconds", "penalty"),
    [(0, 0, 0), (7, 0, 0), (7, 1, 50), (14, -1, 50), (14, 0, 100), (21, 0, 150), (700, 0, 5000)],
)
def test_idle_penalty(days, seconds, penalty):
    assert idle_penalty(RULES, timedelta(days, seconds)) == penalty


def record(number, rating, idle_days=0, active=True):
    player = Player(f"U{number}", f"p{number}")
    return Record(player, active, rating, 1, 0, 0, NOW - timedelta(idle_days))


crowds = st.lists(st.tuples(st.floats(990, 1110), st.integers(0, 20), st.booleans()), max_size=8)


@given(crowds)
def test_the_penalty_never_changes_a_real_rating(crowd):
    records = [record(number, *row) for number, row in enumerate(crowd)]
    board = rank(records, RULES, NOW)
    real = {f"U{number}": row[0] for number, row in enumerate(crowd) if row[2]}
    assert {standing.player.key: standing.record.rating for standing in board} == real
    assert [s.shown for s in board] == sorted((s.shown for s in board), reverse=True)


@given(crowds)
def test_the_quick_way_to_the_leaders_agrees_with_the_board(crowd):
    records = [record(number, *row) for number, row in enumerate(crowd)]
    first = [standing.player for standing in rank(records, RULES, NOW) if standing.rank == 1]
    assert leaders(sorted(records, key=lambda r: -r.rating), RULES, NOW) == first


def test_ratings_that_round_alike_share_a_rank():
    records = [record(1, 1100), record(2, 1000.4), record(3, 1049.5, 8), record(4, 999.4)]
    assert [standing.rank for standing in rank(records, RULES, NOW)] == [1, 2, 2, 4]


def test_halves_round_away_from_zero():
    assert [whole(value) for value in (0.5, 1.5, 2.5, -0.5, -2.5, 2.49)] == [1, 2, 3, -1, -3, 2]
    shown = [points(change) for change in (7.35, 1.15, -0.25, -0.04, -0.0)]
    assert shown == ["+7.4", "+1.2", "-0.3", "+0.0", "+0.0"]
