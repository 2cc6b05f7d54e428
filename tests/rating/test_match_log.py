"""After any run of changes, what is stored equals an independent replay from scratch."""

import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from rating.calendar import from_micros
from rating.errors import Refused
from rating.match import Match, Player, guest
from rating.service import (
    ladder_admin,
    links,
    match_log,
    player_queries,
    queries,
    replay,
    rules,
    set_ratings,
)
from rating.store import matches, people, ratings, rule_changes
from rating.store.files import open_store
from tests import model
from tests.harness import OFFICE_ZONE, at, empty_database

ACCOUNTS = ["UAAA", "UBBB", "UCCC", "UDDD"]
GUESTS = ["guest:x", "guest:y", "guest:z"]
ADMIN = Player("UADMIN", "boss")
LONG_AGO = at("1950-01-01 00:00")

lineups = st.tuples(st.permutations(ACCOUNTS + GUESTS), st.integers(1, 2), st.integers(1, 2)).map(
    lambda drawn: (drawn[0][: drawn[1]], drawn[0][-drawn[2] :])
)
scores = st.tuples(st.integers(0, 10), st.integers(0, 10))
# Few and round, so that matches often share an instant or sit on a month's edge.
hours_ago = st.sampled_from([0, 0, 1, 24, 24 * 9, 24 * 20, 24 * 45])
picks = st.integers(0, 100)


def player(key):
    return guest(key.removeprefix("guest:")) if key in GUESTS else Player(key, key)


class Ladder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        path = Path(self.folder.name) / "ladder.db"
        path.write_bytes(empty_database())
        self.store = open_store(path)
        with self.store.writing() as db:
            self.pool = ladder_admin.create(db, "main", OFFICE_ZONE)
        self.now = at("2026-06-10 00:00")
        self.log, self.undone, self.links = [], set(), {}
        self.moved = {}  # by guest: the places in the log of the matches that their link moved
        self.batches, self.undone_batches = [], set()  # of set ratings
        self.rules = {
            name: [(LONG_AGO, model.default_rule(name, None))]
            for name in ["start", "k", "solo", "egg"]
        }
        self.rules["margin"] = [
            (LONG_AGO, (1,) * 4),
            (at("2026-06-12 00:00"), (1.2, 1.3, 1.4, 1.5)),
        ]

    def teardown(self):
        self.store.close()
        self.folder.cleanup()

    def resolved(self, match):
        when, a, b, *goals = match
        return when, list(map(self.meant_by, a)), list(map(self.meant_by, b)), *goals

    def meant_by(self, name):
        return self.meant_by(self.links[name]) if name in self.links else name

    def swap(self, places, old, new):
        """Returns the places where it could be done."""
        done = []
        for place in places:
            when, a, b, *goals = self.log[place]
            if old in a + b and new not in a + b:
                sides = ([new if p == old else p for p in side] for side in (a, b))
                self.log[place] = when, *sides, *goals
                done.append(place)
        return done

    def is_possible(self, match):
        _, a, b, *_ = self.resolved(match)
        return len(set(a + b)) == len(a + b)

    def standing(self):
        return [
            self.resolved(match) for index, match in enumerate(self.log) if index not in self.undone
        ]

    def attempt(self, allowed, operation):
        """The product must refuse exactly what the model would."""
        if allowed:
            with self.store.writing() as db:
                operation(db)
        else:
            with pytest.raises(Refused), self.store.writing() as db:
                operation(db)
        return allowed

    def as_match(self, db, row):
        when, a, b, *goals = row
        match = Match(tuple(map(player, a)), tuple(map(player, b)), *goals, when)
        return match_log.as_known(db, self.pool, match)

    def stored_ratings(self):
        with self.store.reading() as db:
            return sorted(ratings.records(db, self.pool), key=lambda record: record.player.key)

    @rule(days=st.sampled_from([0, 1, 7, 21]))
    def time_passes(self, days):
        self.now += timedelta(days)

    @rule(games=st.lists(st.tuples(lineups, scores, hours_ago), min_size=1, max_size=3))
    def record(self, games):
        rows = [(self.now - timedelta(hours=ago), *sides, *score) for sides, score, ago in games]

        def record(db):
            match_log.record(
                db, self.pool, [self.as_match(db, row) for row in rows], ADMIN, self.now
            )

        if self.attempt(all(map(self.is_possible, rows)), record):
            self.log += map(self.resolved, rows)

    @precondition(lambda self: self.log)
    @rule(pick=picks)
    def undo(self, pick):
        index = pick % len(self.log)
        allowed = index not in self.undone
        self.attempt(
            allowed, lambda db: match_log.undo(db, self.pool, [index + 1], ADMIN, self.now)
        )
        self.undone.add(index)

    @precondition(lambda self: self.undone)
    @rule(pick=picks)
    def restore(self, pick):
        index = sorted(self.undone)[pick % len(self.undone)]
        allowed = self.is_possible(self.log[index])
        if self.attempt(
            allowed, lambda db: match_log.restore(db, self.pool, [index + 1], ADMIN, self.now)
        ):
            self.undone.remove(index)
            self.log[index] = self.resolved(self.log[index])

    @precondition(lambda self: self.log)
    @rule(pick=picks, sides=lineups, score=scores, ago=st.none() | hours_ago)
    def edit(self, pick, sides, score, ago):
        index = pick % len(self.log)
        when = self.log[index][0] if ago is None else self.now - timedelta(hours=ago)
        row = when, *sides, *score

        def meaning(match):
            when, a, b, goals_a, goals_b = self.resolved(match)
            return when, sorted([(sorted(a), goals_a), (sorted(b), goals_b)])

        def edit(db):
            match_log.edit(db, self.pool, index + 1, self.as_match(db, row), ADMIN, self.now)

        differs = meaning(row) != meaning(self.log[index])
        if self.attempt(index not in self.undone and differs and self.is_possible(row), edit):
            self.log[index] = self.resolved(row)

    @rule(
        name=st.sampled_from(GUESTS), other=st.sampled_from(ACCOUNTS + GUESTS), undo=st.booleans()
    )
    def link(self, name, other, undo):
        target = self.meant_by(other)
        if (
            name in self.links
            or target == name
            or not (
                any(name in a + b for _, a, b, *_ in self.log)
                or any(name == named for batch in self.batches for _, named, _ in batch)
            )
        ):
            return
        met = any({name, target} <= {*a, *b} for _, a, b, *_ in self.standing())
        before, pair = self.stored_ratings(), (player(name), player(other))
        self.now += timedelta.resolution
        if self.attempt(not met, lambda db: links.link(db, self.pool, [pair], ADMIN, self.now)):
            self.links[name] = target
            self.moved[name] = self.swap(range(len(self.log)), name, target)
            if undo:
                self.unlink(name)
                assert self.stored_ratings() == before

    @precondition(lambda self: self.links)
    @rule(name=st.sampled_from(GUESTS))
    def unlink(self, name):
        if name in self.links:
            self.attempt(
                True, lambda db: links.unlink(db, self.pool, [player(name)], ADMIN, self.now)
            )
            returned, onward = self.swap(self.moved[name], self.meant_by(name), name), name
            while (onward := self.links[onward]) in self.links:
                self.moved[onward] = [
                    place for place in self.moved[onward] if place not in returned
                ]
            del self.links[name]

    @rule(
        change=st.sampled_from(
            [
                ("k", 16),
                ("k", 48),
                ("start", 1200),
                ("egg", 2),
                ("solo", 1),
                ("margin", (1.1, 1.2, 1.3, 2)),
            ]
        ),
        hours=st.sampled_from([-24 * 90, -24 * 30, -24, 0, 1, 24 * 7]),
        undo=st.booleans(),
    )
    def change_a_rule(self, change, hours, undo):
        name, value = change
        since = self.now + timedelta(hours=hours)
        changes = [(name, value if name == "margin" else (value,))]
        with self.store.writing() as db:
            values = rules.dated(db, self.pool, changes, since, self.now)
            rerating = rules.put(db, self.pool, values, self.now)
            if rerating and undo:
                before = rule_changes.find(db, self.pool, rerating.id).before
                rules.put(db, self.pool, before, self.now)
            else:
                self.rules[name] = model.with_rule(self.rules[name], since, value)

    @rule(
        wanted=st.dictionaries(
            st.sampled_from(ACCOUNTS + GUESTS), st.sampled_from([100, 1000, 1240.5]), min_size=1
        ),
        ago=hours_ago,
    )
    def set_some_ratings(self, wanted, ago):
        since = self.now - timedelta(hours=ago)
        with self.store.writing() as db:
            by_player = {player(name): rating for name, rating in wanted.items()}
            set_ratings.enter(db, self.pool, by_player, since, ADMIN, self.now)
        self.batches.append([(since, self.meant_by(name), wanted[name]) for name in wanted])

    @precondition(lambda self: self.batches)
    @rule(pick=picks)
    def undo_or_restore_set_ratings(self, pick):
        index = pick % len(self.batches)
        self.undone_batches ^= {index}
        with self.store.writing() as db:
            set_ratings.set_undone(db, self.pool, index + 1, index in self.undone_batches, self.now)

    @rule()
    def a_rebuild_changes_nothing(self):
        with self.store.writing() as db:
            stored = ratings.checksum(db, self.pool)
            replay.rebuild(db, self.pool)
            assert ratings.checksum(db, self.pool) == stored

    @invariant()
    def equals_a_replay(self):
        def rule_at(name, when):
            return [value for since, value in self.rules[name] if since <= when][-1]

        given = [
            (since, self.meant_by(name), rating)
            for index, batch in enumerate(self.batches)
            for since, name, rating in batch
            if index not in self.undone_batches
        ]
        expected, months, last_played = model.replay(self.standing(), rule_at, OFFICE_ZONE, given)
        then = self.now - timedelta(days=9)
        played, set_ = ([row for row in rows if row[0] < then] for rows in (self.standing(), given))
        ratings_then, _, idle_then = model.replay(played, rule_at, OFFICE_ZONE, set_)
        with self.store.reading() as db:
            board = queries.board(db, self.pool, self.now)
            kings = queries.kings(db, self.pool, self.now + timedelta(62))
            stored = list(matches.rated(db, self.pool))
            keys = people.keys(db)
            earlier = {keys[n]: was for n, was in ratings.ratings_at(db, self.pool, then).items()}
        assert {s.player.key: s.record.rating for s in board} == pytest.approx(expected, abs=1e-8)
        assert {s.player.key: s.rank for s in board} == model.ranks(expected, last_played, self.now)
        assert {key: rating for key, (rating, _) in earlier.items()} == pytest.approx(
            ratings_then, abs=1e-8
        )
        assert {key: from_micros(at) for key, (_, at) in earlier.items()} == idle_then
        crowns = {str(month): {gain.player.key for gain in crown} for month, crown in kings.items()}
        assert crowns == model.kings(months)
        for standing in board:
            who = standing.player
            theirs = [entry for entry in stored if who in entry.match.players]
            assert standing.record.matches == len(theirs)
            assert standing.provisional == (len(theirs) in (1, 2, 3, 4))
            steps = [(since, rating, None) for since, name, rating in given if name == who.key]
            steps += [(entry.match.played_at, None, entry.change_for(who)) for entry in theirs]
            steps.sort(key=lambda step: step[0])
            curve = [steps[0][1] or rule_at("start", steps[0][0])]
            after_matches = []
            for _, rating, change in steps:
                curve.append(rating or curve[-1] + change)
                after_matches += [] if rating else curve[-1:]
            assert curve[-1] == pytest.approx(expected[who.key], abs=1e-8)
            with self.store.reading() as db:
                career = player_queries.career(db, self.pool, who, self.now)
                charted = player_queries.rating_curve(db, self.pool, who)
            assert [rating for _, rating in charted] == pytest.approx(curve)
            assert (career and career.peak) == pytest.approx(max(after_matches, default=None))


TestLadder = Ladder.TestCase
TestLadder.settings = settings(max_examples=30, stateful_step_count=30)
