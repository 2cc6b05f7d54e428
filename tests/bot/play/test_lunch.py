"""One game, one result, and nobody dropped: whatever nine people do over a lunch."""

import os
from collections import Counter
from contextlib import closing

import pytest

from tests.lunch import Lunch
from tests.phones import NAMES, Phones, Result


def recorded(phones):
    def side(ids):
        return tuple(person for person in NAMES if person in ids)

    results = Counter()
    for match in phones.log():
        a, b = match["score"]
        winners, losers = (match["a"], match["b"]) if a > b else (match["b"], match["a"])
        results[Result(side(winners), side(losers), min(a, b))] += 1
    return results


@pytest.mark.parametrize("seed", range(int(os.environ.get("LUNCHES", 6))))
def test_the_log_is_what_was_played_and_nobody_is_dropped(database, seed):
    with closing(Phones(database)) as phones:
        lunch = Lunch(phones, seed).run()
        print(*lunch.story, sep="\n")  # shown if it fails
        assert len(lunch.games) > 5
        reported = (game.result for game in lunch.games if not game.is_forgotten)
        assert recorded(phones) == Counter(reported)
        assert lunch.dropped == []
        assert lunch.needless_questions == []
