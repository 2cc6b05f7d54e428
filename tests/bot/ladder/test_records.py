"""`records`, against a model of its own; and what the weekly post and the boards mark."""

import random
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from datetime import timedelta

import pytest

from rating.highlights import RunningBests
from rating.store import log_scan
from tests import model
from tests.harness import OFFICE_ZONE, A, B, at

NAMES = ["Anna Berg", "Ben Okafor", "Chloé Martin", "David Kim", "Emma Larsen", "Farid Haddad"]
EDGES = ["2026-03-01", "2026-03-29", "2026-03-30", "2026-05-01", "2026-06-01", "2026-07-01"]


def seeded_log(seed):
    dice = random.Random(seed)
    log = []
    for _ in range(70):
        four = dice.sample(NAMES, 4)
        when = at(dice.choice(EDGES)) + timedelta(minutes=dice.choice([-61, -1, 0, 0, 1, 61]))
        goals = dice.choice([(10, 0), (0, 10), (10, 7), (9, 10), (10, 2), (5, 5), (0, 0)])
        log.append((when, four[: dice.randint(1, 2)], four[2 : dice.randint(3, 4)], *goals))
    return log


def rule(name, when):
    if name == "margin" and when < at("2026-06-12"):
        return 1, 1, 1, 1
    return model.default_rule(name, when)


def modelled(log):
    """The start of each line of the reply."""
    log = sorted(log, key=lambda match: match[0])
    peaks, streaks, running, eggs, days, chances = [], [], Counter(), Counter(), Counter(), []
    before = defaultdict(lambda: 1000)
    for index, (when, a, b, goals_a, goals_b) in enumerate(log):
        after, months, _ = model.replay(log[: index + 1], rule, OFFICE_ZONE)
        for own, other, scored, conceded in (a, b, goals_a, goals_b), (b, a, goals_b, goals_a):
            if scored > conceded:
                means = [sum(before[p] for p in side) / len(side) for side in (own, other)]
                chances.append(1 / (1 + 10 ** ((means[1] - means[0]) / 400)))
            for player in own:
                peaks.append((player, model.rounded(after[player], 0)))
                running[player] = running[player] + 1 if scored > conceded else 0
                streaks.append((player, running[player]))
                eggs[player] += scored > conceded == 0
                days[player, when.astimezone(OFFICE_ZONE).date()] += 1
        before.update(after)
    del months["2026-07"]  # it has not ended
    gains = [(p, model.rounded(gain, 1)) for sums in months.values() for p, gain in sums.items()]

    def line(title, figures):
        top = max(figure for _, figure in figures)
        first = min(player for player, figure in figures if figure == top)
        return f"{title.format(top)} · {first}"

    lines = [
        line("Highest rating: {}", peaks),
        line("Longest streak: {} wins", streaks),
        line("Best month: +{}", gains),
        line("Most eggs given: {}", eggs.items()),
        line("Most games in a day: {}", [(p, games) for (p, _), games in days.items()]),
    ]
    if min(chances) < 1 / 3:
        lines.append(f"Their chance was {model.rounded(min(chances) * 100, 0)}%")
    return lines


def assert_agrees(office, log):
    for line in ("records", "records 2026"):
        rows = office.ask(line).text.splitlines()[1:]
        for expected, row in zip(modelled(log), rows, strict=True):
            assert expected in row


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_the_model_through_corrections(office, monkeypatch, seed):
    monkeypatch.setattr(log_scan, "SLICE", 3)  # so that slices end among matches of one instant
    log = seeded_log(seed)
    office.seed(
        *((*match, f"{when.astimezone(OFFICE_ZONE):%Y-%m-%d %H:%M}") for when, *match in log)
    )
    assert_agrees(office, log)
    office.ask("undo " + " ".join(map(str, range(1, 16))), "UADMIN")
    office.ask("confirm", "UADMIN")
    assert_agrees(office, log[15:])
    office.seed(*[(NAMES[:1], NAMES[1:2], 10, 0, "2026-07-15 12:00")] * 12)
    assert_agrees(office, log[15:] + [(at("2026-07-15 12:00"), NAMES[:1], NAMES[1:2], 10, 0)] * 12)


def test_dates_and_ties(office):
    assert "No matches yet" in office.ask("records").text
    office.seed(
        *(([f"w{n}"], [f"l{n}"], 10, 9, "2026-06-30 23:59") for n in range(5)),
        ("w0", "l9", 10, 0, "2026-07-01 00:00"),  # 1016 + 32 × 0.477 × 1.25 × 1.5 = 1044.6
    )
    assert office.ask("records").text.splitlines()[1:] == [
        "🏔️ Highest rating: 1045 · w0, 1 Jul",
        "🔥 Longest streak: 2 wins · w0",
        "📈 Best month: +16.0 · w0, w1 and 3 others",
        "🥚 Most eggs given: 1 · w0",
        "🏃 Most games in a day: 1 · l0, l1 and 9 others",
    ]
    assert office.ask("records all time").text == office.ask("records").text
    assert office.ask("records june").text.splitlines()[:3] == [
        "Records in June 2026",
        "🏔️ Highest rating: 1016 · w0, w1 and 3 others",
        "🔥 Longest streak: 1 win · w0, w1 and 3 others",
    ]
    assert office.ask("records q3").text.splitlines()[1:] == [
        "🏔️ Highest rating: 1045 · w0, 1 Jul",
        "🔥 Longest streak: 1 win · w0",
        "🥚 Most eggs given: 1 · w0",
        "🏃 Most games in a day: 1 · l9 and w0",
    ]
    assert office.ask("records 2025").text == "No matches in 2025."


def test_a_commit_passes_during_the_first_walk_and_is_seen(office, monkeypatch):
    office.seed(*[("UAAA", "UBBB", 10, 0, "2026-03-10 12:00")] * 3)
    add = RunningBests.add

    def add_after_a_correction(self, log):
        monkeypatch.setattr(RunningBests, "add", add)
        with closing(sqlite3.connect(office.settings.database, timeout=0)) as other, other:
            other.execute("UPDATE matches SET goals_b = 1 WHERE number = 1")
            other.execute("UPDATE revision SET value = random()")
        add(self, log)

    monkeypatch.setattr(RunningBests, "add", add_after_a_correction)
    assert "Most eggs given: 2 · alpha" in office.ask("records").text


@pytest.mark.parametrize(
    ("words", "command"),
    [
        *((words, "records") for words in ("streaks", "eggs", "rekorder", "stimer", "æg")),
        ("who has the longest streak?", "records"),
        ("who has given most eggs?", "records"),
        ("what is the highest rating ever?", "records"),
        ("hvem har flest æg?", "records"),
        ("hvem har den længste stime?", "records"),
        ("what is an egg?", "formula"),
        ("hvad er et æg?", "formula"),
        ("who has the highest rating?", "board"),
        ("what's my longest streak?", "stats"),
    ],
)
def test_what_leads_there(office, words, command):
    office.ask("/match beat @alpha 10-0")
    assert office.ask(words).text.startswith(office.ask(command).text)


def test_the_weekly_post_names_number_one_and_today_and_no_slight_upset(office):
    office.seed(
        ("UCCC", "UDDD", 10, 9, "2026-07-08 18:00"),
        ("UAAA", "UBBB", 10, 9, "2026-07-14 12:00"),
        ("UBBB", "UAAA", 10, 0, "2026-07-14 13:00"),  # a chance of 45%
    )
    post = office.ask("week").text
    assert post.splitlines()[1].startswith("1. 1017 🥇 bravo")
    assert "From today: charlie and delta" in post
    assert "upset" not in post


def test_the_long_idle_are_counted_in_one_week_only(office):
    office.seed(
        ("UCCC", "UDDD", 10, 9, "2026-06-15 12:00"), ("UAAA", "UBBB", 10, 9, "2026-07-14 12:00")
    )
    assert "2 others now idle for over 28 days" in office.ask("week").text
    office.clock.advance(days=7)
    assert "over 28 days" not in office.ask("week").text


def test_without_a_penalty_the_long_idle_keep_their_rating_and_are_marked(office):
    office.seed(("UCCC", "UDDD", 10, 9, "2026-03-10 12:00"))
    office.ask(f"/match {A} vs {B} 5-5")
    office.ask("rules set idle-penalty=0", "UADMIN")
    assert "1. 1016 🥇 charlie 🌱 · inactive since March" in office.ask("board").text


def test_the_live_board_has_the_key_to_its_signs(office):
    office.seed(("UAAA", "UBBB", 10, 9, "2026-07-01 12:00"))
    office.ask("board post", "UADMIN")
    assert "💤 idle penalty, taken off · 🌱 provisional" in office.new[0].text
