import csv
import random
from itertools import combinations

import pytest

from bot.cups import cup as cups
from bot.cups import standing as cup_standing
from rating.match import Player
from tests.harness import DATA, at

BRACKETS = list(csv.DictReader((DATA / "brackets.tsv").read_text().splitlines(), delimiter="\t"))
NOW = at("2026-07-15 15:00")


def results(*games):
    return [cup_standing.Result(number, *game, NOW, number) for number, game in enumerate(games, 1)]


def cup_of(format_, sides, **facts):
    drawn = tuple((Player(f"U{seed}", ""),) for seed in range(sides))
    return cups.Cup("", format_, "singles", drawn[0][0], NOW, sides=drawn, **facts)


@pytest.mark.parametrize("case", BRACKETS, ids=lambda case: case["entries"])
def test_standard_seeding(case):
    pairs = cup_standing.first_round(int(case["entries"]))
    assert (
        " ".join(f"{a + 1}-{b + 1 if b else 'bye'}" for a, b in pairs)
        == case["first_round_by_seed"]
    )


@pytest.mark.parametrize(
    ("format_", "sides"),
    [("knockout", n) for n in range(2, 65)] + [("league", n) for n in range(3, 17)],
)
def test_every_size_plays_out(format_, sides):
    dice = random.Random(sides)
    games = []
    while due := (
        standing := cup_standing.standing_from(cup_of(format_, sides), results(*games))
    ).due:
        assert not standing.winners
        games += [
            (a, b, *dice.sample([10, dice.randrange(10)], 2))
            for a, b in dice.sample(due, (len(due) + 1) // 2)
        ]
    if format_ == "knockout":
        placed = [seed for f in standing.rounds[0] for seed in (f.a, f.b) if seed is not None]
        losers = [b if goals_a > goals_b else a for a, b, goals_a, goals_b in games]
        assert len(games) == sides - 1
        assert sorted([*losers, *standing.winners]) == list(range(sides))
    else:
        placed = [row.seed for row in standing.table]
        assert sorted(game[:2] for game in games) == list(combinations(range(sides), 2))
    assert sorted(placed) == list(range(sides))


@pytest.mark.parametrize(
    ("games", "ranks"),
    [
        # 0 and 1 have two wins, and 1 won their game, for all 0's goals. So too for 2 and 3.
        (
            [
                (1, 0, 10, 9),
                (0, 2, 10, 0),
                (0, 3, 10, 0),
                (1, 2, 10, 9),
                (3, 1, 10, 0),
                (2, 3, 10, 9),
            ],
            [2, 1, 3, 4],
        ),
        ([(0, 1, 10, 9), (1, 2, 10, 0), (2, 0, 10, 5)], [2, 1, 3]),  # a circle: goal difference
        ([(0, 1, 5, 5), (0, 2, 10, 8), (1, 2, 12, 10)], [2, 1, 3]),  # goals scored
        ([(0, 1, 5, 5), (0, 2, 10, 8), (1, 2, 10, 8)], [1, 1, 3]),
    ],
)
def test_a_leagues_tie_breaks(games, ranks):
    standing = cup_standing.standing_from(cup_of("league", len(ranks)), results(*games))
    assert [row.rank for row in sorted(standing.table, key=lambda row: row.seed)] == ranks
    assert sorted(standing.winners) == [seed for seed, rank in enumerate(ranks) if rank == 1]


def test_a_draw_settles_nothing_in_a_knockout():
    assert cup_standing.standing_from(cup_of("knockout", 2), results((0, 1, 5, 5))).due == [(0, 1)]
    assert cup_standing.standing_from(
        cup_of("knockout", 2), results((0, 1, 5, 5), (1, 0, 10, 5))
    ).winners == (1,)


@pytest.mark.parametrize("count", range(4, 130, 5))
def test_drawn_pairs_have_a_stronger_and_a_weaker_half(count):
    dice = random.Random(count)
    ratings = {Player(f"U{n}", ""): dice.uniform(800, 1200) for n in range(count)}
    sides = cups.seeded_sides([(player,) for player in ratings], "drawn", ratings, dice)
    assert sorted(p.key for side in sides for p in side) == sorted(
        f"U{n}" for n in range(count // 2 * 2)
    )
    assert min(ratings[a] for a, _ in sides) > max(ratings[b] for _, b in sides)
    means = [ratings[a] + ratings[b] for a, b in sides]
    assert means == sorted(means, reverse=True)


@pytest.mark.parametrize(
    ("games", "withdrawn", "due", "winners"),
    [
        ([], (3,), [(1, 2)], ()),
        ([], (3, 0), [(1, 2)], ()),
        ([(1, 2, 10, 1)], (3, 0), [], (1,)),  # void, so the final has one side
        ([(3, 0, 10, 1)], (3,), [(1, 2)], ()),
        ([(3, 0, 10, 1), (1, 2, 10, 1)], (3,), [], (1,)),  # 0 stays beaten
    ],
)
def test_withdrawals_from_a_knockout(games, withdrawn, due, winners):
    standing = cup_standing.standing_from(
        cup_of("knockout", 4, withdrawn=withdrawn), results(*games)
    )
    assert standing.due == due
    assert standing.winners == winners


def test_a_side_that_went_through_and_played_on_before_it_withdrew_keeps_that_game():
    games = results((3, 4, 10, 1), (0, 3, 10, 1), (1, 6, 10, 1), (2, 5, 10, 1), (1, 2, 10, 1))
    assert cup_standing.standing_from(cup_of("knockout", 8, withdrawn=(7, 0)), games).winners == (
        1,
    )


def test_a_latecomer_moves_nobody_elses_first_game():
    assert cup_standing.first_round(5) == [(0, None), (3, 4), (1, None), (2, None)]
    assert cup_standing.first_round(7, (2, 1)) == [(0, None), (3, 4), (1, 6), (2, 5)]


def test_a_league_with_withdrawals_and_a_finish():
    cup = cup_of("league", 5, withdrawn=(0, 4), finished_at=NOW)
    standing = cup_standing.standing_from(cup, results((0, 1, 10, 0), (0, 2, 10, 9), (2, 1, 10, 5)))
    # 3 has two walkovers, and 2 has one and a better goal difference. 0 against 4 is void.
    records = [(line.seed, line.won, line.lost) for line in standing.table]
    assert records == [(2, 2, 1), (3, 2, 0), (1, 1, 2), (0, 2, 1), (4, 0, 3)]
    assert standing.due == []
    assert standing.winners == (2,)
