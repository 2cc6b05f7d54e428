"""Ways to run the real bot: inside the test with a clock to set, or as its own process."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from click.testing import CliRunner

from bot.app.installation import open_installation
from bot.base.settings import Settings
from bot.cli import main
from bot.slack.app import serving
from bot.slack.timing import Timing
from rating.match import Match, Player, guest
from rating.service import match_log
from rating.store import matches, ratings
from rating.store.files import open_store
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
OFFICE_ZONE = ZoneInfo("Europe/Copenhagen")
QUICK = Timing(
    silence=60,
    tick=0.03,
    poll=0.03,
    update=0.05,
    first_retry=0.02,
    longest_retry=0.3,
    member_list=9,
)
A, B, C, D, E, M = (f"<@U{letter * 3}>" for letter in "ABCDEM")


def at(text, zone=OFFICE_ZONE):
    return datetime.fromisoformat(text).replace(tzinfo=zone).astimezone(UTC)


@cache
def empty_database():
    """As bytes to copy, which is many times quicker than running the migrations for each test."""
    with tempfile.TemporaryDirectory() as folder:
        open_store(Path(folder, "empty.db")).close()
        return Path(folder, "empty.db").read_bytes()


class Clock:
    """It moves only when it is told to, or by a microsecond when it is read."""

    def __init__(self):
        self.set("2026-07-15 15:00")  # a Wednesday

    def __call__(self):
        self._reads += 1
        return self.now + timedelta(microseconds=self._reads)

    def set(self, text):
        self.now, self._reads = at(text), 0

    def advance(self, **span):
        self.now += timedelta(**span)


class Installed:
    """A database to arrange and to inspect."""

    def __init__(self, database, **settings):
        self.clock = Clock()
        self.settings = Settings(BOT_TOKEN, APP_TOKEN, CHANNEL, OFFICE_ZONE, database, **settings)

    def configure(self, **settings):
        self.settings = replace(self.settings, **settings)

    @contextmanager
    def database(self):
        with open_installation(self.settings) as installation:
            main_ladder = installation.ladder()
            with installation.store.writing() as db:
                yield db, main_ladder

    def seed(self, *matches):
        """Each is (side A, side B, goals, goals, office time), with ids or guests' names."""

        def side(names):
            return tuple(
                Player(name, self.name_of(name))
                if re.fullmatch("U[A-Z0-9]+", name)
                else guest(name)
                for name in (names.split() if isinstance(names, str) else names)
            )

        with self.database() as (db, main_ladder):
            for a, b, goals_a, goals_b, when in matches:
                match = Match(side(a), side(b), goals_a, goals_b, at(when))
                match_log.record(db, main_ladder, [match], Player("UMMM", "mike"), self.clock())

    def log(self):
        with self.database() as (db, main_ladder):
            return [
                {
                    "a": [player.public_id for player in entry.match.side_a],
                    "b": [player.public_id for player in entry.match.side_b],
                    "score": [entry.match.goals_a, entry.match.goals_b],
                }
                for entry in matches.rated(db, main_ladder)
            ]

    def ratings(self):
        with self.database() as (db, main_ladder):
            return {r.player.public_id: r.rating for r in ratings.records(db, main_ladder)}


class Bot(Installed):
    def __init__(self, slack, database):
        super().__init__(database, api_url=slack.api_url)
        self.slack, self.timing = slack, QUICK
        self._running = ExitStack()
        self._welcomed = False

    def name_of(self, id_):
        return self.slack.users[id_]["profile"]["display_name"]

    def set_timing(self, **seconds):
        self.timing = replace(self.timing, **seconds)

    def start(self, welcome=True):
        self.slack.now = lambda: self.clock().timestamp()
        hellos = self.slack.socket.hellos
        self._running.enter_context(serving(self.settings, self.timing, self.clock))
        self.slack.wait_until(lambda: self.slack.socket.hellos > hellos)
        if welcome and not self._welcomed:
            assert "I keep the ladder" in self.slack.next().text
            self._welcomed = True

    def stop(self):
        self._running.close()

    def restart(self):
        self.stop()
        self.start()


def slack_environment(slack):
    return {
        "SLACK_BOT_TOKEN": BOT_TOKEN,
        "SLACK_APP_TOKEN": APP_TOKEN,
        "SLACK_API_URL": slack.api_url,
        "FOOSKING_CHANNEL": CHANNEL,
    }


def free_port():
    """From below the range that the system hands out, and apart for each test process."""
    for port in range(10_000 + os.getpid() % 2000 * 10, 32_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no free port")


def link_in(shown):
    return re.search(r"<(http[^>]+)>", shown.markup)[1]


def foosking(*arguments, input=None, **environment):
    """Run the CLI inside this process."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, input, environment, catch_exceptions=False)


def sql(statement, path="foosking.db"):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def board_json(*arguments, **environment):
    return json.loads(foosking("board", "--json", *arguments, **environment).stdout)


@contextmanager
def process(slack, *command, connects=True, **environment):
    """`foosking run` as its own process, in the current folder, logging to `bot.log`."""
    hellos = slack.socket.hellos
    environment = os.environ | slack_environment(slack) | {"PYTHONPATH": str(ROOT)} | environment
    with Path("bot.log").open("a") as log:
        arguments = [sys.executable, *(command or ["-m", "bot", "run"])]
        child = subprocess.Popen(arguments, env=environment, stdout=log, stderr=log)
    try:
        if connects:
            slack.wait_until(lambda: slack.socket.hellos > hellos)
        yield child
    finally:
        child.kill()
        child.wait()
