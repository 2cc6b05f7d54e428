"""Any mix of imports and corrections agrees with the model, moves no number and loses nothing.

To add a step, give `Story` a method and name it in `STEPS`. `expected_ratings` asks the model.
"""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from rating.store import matches
from tests import model
from tests.bot.importing.test_importing_again import NAMES, invented, run_import
from tests.harness import OFFICE_ZONE, A, B, at


class Story:
    """An office, and what it should hold. A version of the sheet is its rows by match number."""

    def __init__(self, office, dice):
        self.office = office
        self.dice = dice
        self.versions = [{}]  # after each import that stands
        self.last_number = 0
        self.edits = {}
        self.undone = set()
        self.links = {}
        self.set_ratings = []
        self.past_ks = []  # each replaces any that starts later
        self.next_day = date(2026, 9, 1)
        self.grow(18)

    @property
    def sheet(self):
        return self.versions[-1]

    def admin(self, line):
        answer = self.office.ask(f"/foos {line}", "UADMIN")
        assert not self.office.was_refused, answer.text

    def send(self, sheet, *flags):
        result = run_import(sorted(sheet.values(), key=lambda row: row.day), "--yes", *flags)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def new_rows(self, count):
        rows = invented(self.dice, count, self.next_day)
        self.next_day = rows[-1].day + timedelta(1)
        first = self.last_number + 1
        self.last_number += count
        # Each has a score of its own, so that only the model needs to know which row is which.
        return {n: replace(row, goals_a=n) for n, row in enumerate(rows, first)}

    def grow(self, count=3):
        self.versions.append(self.sheet | self.new_rows(count))
        self.send(self.sheet)

    def mend(self):
        sheet = dict(self.sheet)
        changed, dropped = self.dice.sample(sorted(sheet), 2)
        row = sheet[changed]
        stranger = self.dice.choice([name for name in NAMES if name not in (row.a, row.b)])
        mends = [{"goals_b": row.goals_b + 10}, {"a": stranger}, {"day": row.day - timedelta(10)}]
        sheet[changed] = replace(row, **self.dice.choice(mends))
        is_on_another_day = sheet[dropped].day not in (row.day, sheet[changed].day)
        if is_on_another_day and dropped not in self.edits.keys() | self.undone:
            del sheet[dropped]
        self.versions.append(sheet | self.new_rows(1))
        self.send(self.sheet, "--replace")

    def import_again(self):
        assert "\n0 new" in self.send(self.sheet)

    def undo_import(self):
        if len(self.versions) > 2:
            self.versions.pop()
            self.admin("undo import")

    def undo_and_restore_import(self):
        undone = self.office.ask("/foos undo import", "UADMIN")
        self.office.press(undone, "Restore", "UADMIN")
        assert not self.office.was_refused

    def a_standing_match(self):
        return self.dice.choice(sorted(self.sheet.keys() - self.undone))

    def undo_match(self):
        number = self.a_standing_match()
        self.admin(f"undo {number}")
        self.undone.add(number)

    def edit(self):
        number = self.a_standing_match()
        if number not in self.edits:
            row = replace(self.sheet[number], goals_a=10, goals_b=self.dice.randrange(9))
            if row != self.sheet[number]:
                self.admin(f'edit {number} guest:"{row.a}" vs guest:"{row.b}" 10-{row.goals_b}')
                self.edits[number] = row

    def link(self):
        name, mention, id_ = self.dice.choice([(NAMES[0], A, "UAAA"), (NAMES[3], B, "UBBB")])
        if name not in self.links and any(name == row.a for row in self.sheet.values()):
            self.admin(f'link guest:"{name}" {mention}')
            self.links[name] = id_

    def a_past_day(self):
        return date(2026, 9, 1) + timedelta(self.dice.randrange(40))

    def set_a_rating(self):
        name, rating, day = self.dice.choice(NAMES), self.dice.randint(800, 1400), self.a_past_day()
        self.admin(f'rating set guest:"{name}" {rating} from {day}')
        self.set_ratings.append((at(f"{day} 00:00"), name, rating))

    def set_a_past_rule(self):
        k, day = self.dice.randint(8, 60), self.a_past_day()
        if self.office.ask(f"rules set k={k} from {day}", "UADMIN").only_for:
            self.admin("yes")
        self.past_ks.append((at(f"{day} 00:00"), k))

    def rule_at(self, name, when):
        in_force = [k for since, k in self.past_ks if name == "k" and since <= when]
        return in_force[-1] if in_force else model.default_rule(name, when)

    def expected_log(self):
        log = {}
        for number in sorted(self.sheet.keys() - self.undone):
            row = self.edits.get(number, self.sheet[number])
            a, b = ([self.links.get(name, f"guest:{name}")] for name in (row.a, row.b))
            log[number] = at(f"{row.day} 12:00"), a, b, row.goals_a, row.goals_b
        return log

    def expected_ratings(self):
        set_ = [
            (when, self.links.get(name, f"guest:{name}"), rating)
            for when, name, rating in self.set_ratings
        ]
        return model.replay(self.expected_log().values(), self.rule_at, OFFICE_ZONE, set_)[0]

    def check(self):
        log = {}
        with self.office.database() as (db, ladder):
            for entry in matches.rated(db, ladder):
                match = entry.match
                a, b = ([p.public_id for p in side] for side in (match.side_a, match.side_b))
                log[entry.number] = match.played_at, a, b, match.goals_a, match.goals_b
        assert log == self.expected_log()
        assert self.office.ratings() == pytest.approx(self.expected_ratings())


STEPS = [
    *(Story.grow, Story.mend, Story.mend, Story.mend, Story.import_again),
    *(Story.undo_import, Story.undo_import, Story.undo_and_restore_import),
    *(Story.undo_match, Story.edit, Story.edit, Story.link),
    *(Story.set_a_rating, Story.set_a_past_rule),
]


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_steps_keeps_every_number_and_correction(office, time_machine, seed):
    time_machine.move_to(at("2026-12-01 15:00"))
    office.clock.set("2026-12-01 16:00")
    dice = random.Random(seed)
    story = Story(office, dice)
    for _ in range(25):
        dice.choice(STEPS)(story)
        story.check()
