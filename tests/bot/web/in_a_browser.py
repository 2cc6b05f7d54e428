"""Run only when named, as it needs Chromium: see docs/code.md."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver

from bot.cups import queries, store
from tests import offices
from tests.harness import A, B, C, free_port, link_in

FLAGS = """headless disable-gpu disable-quic no-first-run
    disable-background-networking disable-component-update disable-sync"""
FAULTS = (Path(__file__).parent / "faults.js").read_text(encoding="utf-8")
SCREENS = (1920, 1080), (1280, 720), (960, 540), (3840, 2160), (1280, 1024), (1080, 1920)
PHONE = 390, 844
SMALLEST_NAME = 1 / 56  # of a screen's shorter side, which is 19 px on a full-HD TV


@pytest.fixture
def browser():
    driver = shutil.which("chromedriver")
    assert driver, "Install Chromium and its chromedriver."
    options = webdriver.ChromeOptions()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Screen:
    """A browser with the page open, and the office that it shows."""

    def __init__(self, bot, slack, browser):
        self.bot = bot
        self.slack = slack
        self.browser = browser

    def enrol(self, count):
        players = offices.with_full_names(self.slack, count)
        if players:
            matches = offices.invented_matches(players, 8 * count, self.bot.clock(), days=40)
            offices.fill(self.bot, matches)
        return [f"<@{player.key}>" for player in players]

    def open(self):
        self.bot.configure(web=("127.0.0.1", free_port()))
        self.bot.start()
        self.resize(1920, 1080)
        self.browser.get(link_in(self.slack.ask("/foos tv")))

    def type(self, line):
        self.slack.type(line, "UADMIN")

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def words(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(one => one.textContent)"
        return " ".join(" ".join(self.run(script, selector)).split())

    def wait_for(self, selector, words):
        self.slack.wait_until(lambda: words in self.words(selector))

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def measure(self, scene):
        script = f"beginTurn(document.getElementById(arguments[0])); var found =\n{FAULTS}"
        return self.run(f"{script}; return found", scene)

    def check_every_view(self):
        scenes = self.run("return all('.scene').map(scene => scene.id)")
        for width, height in SCREENS:
            self.resize(width, height)
            for scene in scenes:
                found = self.measure(scene)
                view = f"{scene} at {width}×{height}"
                assert found["faults"] == [], view
                assert (found["width"], found["height"]) == (width, height), view
                smallest = SMALLEST_NAME * min(width, height)
                assert [size for size in found["nameSizes"] if size < smallest] == [], view
        self.resize(*PHONE)
        found = self.measure(scenes[0])
        assert found["faults"] == []
        assert found["width"] == PHONE[0]
        assert self.run("return all('.scene').every(scene => scene.offsetHeight > 0)")
        self.resize(1920, 1080)

    def start_cup(self, words, sides):
        self.type(f"/foos cup new {words}")
        for side in sides:
            self.type(f"/foos cup add {side}")
        self.wait_for(".sign_up h2", f"{len(sides)} p")
        self.check_every_view()
        self.type("/foos cup start")
        self.slack.wait_until(lambda: not self.words(".sign_up"))

    def play_due_games(self, most=None):
        """Of any two sides, the one that was enrolled first wins."""
        with self.bot.database() as (db, ladder):
            [cup] = store.in_state(db, ladder, "running")
            due = queries.standing(db, ladder, cup).due[:most]
            played = db["matches"].count
        for seeds in due:
            sides = sorted(" ".join(f"<@{p.key}>" for p in cup.sides[seed]) for seed in seeds)
            self.bot.clock.advance(minutes=5)
            self.type(f"/match {sides[0]} vs {sides[1]} 10-7 cup")
        last = f'[data-result="{played + len(due)}"]'
        self.slack.wait_until(lambda: self.words(last))


@pytest.fixture
def screen(idle_bot, slack, browser):
    return Screen(idle_bot, slack, browser)


def pairs(players):
    return [f"{one} {other}" for one, other in zip(players[::2], players[1::2], strict=True)]


def test_a_result_arrives_and_the_page_rides_out_a_restart(screen):
    screen.open()
    screen.run("window.wasKept = true")
    screen.type(f"/match {A} vs {B} 10-7")
    screen.wait_for(".results.on .new", "alpha")
    assert [log for log in screen.browser.get_log("browser") if log["level"] == "SEVERE"] == []
    screen.bot.stop()
    screen.wait_for("#alert:not([hidden])", "No contact with the bot since Wed 15:00.")
    screen.check_every_view()
    screen.bot.start()
    screen.type(f"/match {C} vs {B} 10-7")
    screen.wait_for(".results.on .new", "charlie")
    assert not screen.browser.find_element("id", "alert").is_displayed()
    assert screen.run("return window.wasKept")
    screen.type("/foos tv reset")
    screen.wait_for("#alert:not([hidden])", "replaced")
    assert screen.words("main") == ""


@pytest.mark.parametrize("count", [0, 5, 200])
def test_every_view_fits_each_screen(screen, count):
    players = screen.enrol(count)
    screen.open()
    screen.check_every_view()
    for start in range(0, min(count - 3, 20), 4):
        a, b, c, d = players[start : start + 4]
        screen.type(f"/foos play {a} {b} vs {c} {d}")
    screen.slack.type("/foos play")
    screen.wait_for("#table", "and 2 more" if count == 200 else "3 seats left")
    screen.check_every_view()


def test_the_measure_finds_cut_and_overlapping_text(screen):
    screen.enrol(5)
    screen.open()
    screen.wait_for("#board", "Michael")
    faults = screen.run(f"all('#board .who')[0].style.margin = '0 0 0 -3em'; return ({FAULTS})")
    assert {fault.partition(":")[0] for fault in faults["faults"]} == {"cut", "overlap"}


def test_subjects_take_turns_and_a_long_one_shows_a_page_each_time(screen):
    screen.enrol(50)
    screen.open()
    script = "return Array.from({length: 7}, () => (nextTurn(), current.id))"
    assert screen.run(script) == [
        *("race-1", "places-1", "results-1"),
        *("race-1", "places-2", "results-1"),
        "race-1",
    ]


def test_a_knockout_of_13_pairs_is_followed_to_its_champions(screen):
    players = screen.enrol(44)
    screen.open()
    screen.start_cup("Summer Cup knockout pairs", pairs(players[:26]))
    for players_drawn in (26, 16, 16, 16):
        names = screen.run("return all('.bracket .name').map(name => name.textContent)")
        assert len(set(names)) == players_drawn
        screen.check_every_view()
        screen.play_due_games()
    screen.wait_for(".honour.on", "Champions of Summer Cup Michael Vestergaard & Michael Okonkwo")
    screen.check_every_view()


def test_a_league_of_12_pairs_is_followed_to_its_champions(screen):
    players = screen.enrol(44)
    screen.open()
    screen.start_cup("Autumn League league pairs", pairs(players[:24]))
    for most in (30, 36):
        assert screen.run("return all('.league li').length") == 12
        screen.check_every_view()
        screen.play_due_games(most)
    screen.wait_for(".honour.on", "Michael Vestergaard & Michael Okonkwo with 11W 0L")
    screen.check_every_view()


@pytest.mark.parametrize(("words", "count"), [("knockout", 16), ("knockout", 64), ("league", 16)])
def test_the_largest_cups_fit(screen, words, count):
    players = screen.enrol(140)
    screen.open()
    screen.start_cup(f"Open {words} pairs", pairs(players[: 2 * count]))
    screen.check_every_view()
