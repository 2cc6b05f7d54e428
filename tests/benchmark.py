"""The benchmark: `python -m tests.benchmark`. It takes a few minutes, and is not part of CI.

It drives the real bot, as its own process, through the fake Slack. Memory figures need Linux.
"""

import itertools
import json
import os
import platform
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, chdir, closing
from datetime import UTC, datetime
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

PLAYERS, YEARS, ROUNDS, SOAK = 200, 10, 200, 10_000
SIZES = 1_000, 10_000, 100_000
SETTINGS = {"FOOSKING_TIMEZONE": "UTC", "FOOSKING_WEEKLY_AT": "off", "FOOSKING_KING_AT": "off"}
ACKS_AT_ONCE, SCREENS = 200, 50
RECORDS_EVERY = 500  # commands of the soak, as `records` after a match walks the whole log


def floor():
    """The least that any bot must do: ack, make one durable commit, and reply."""
    from slack_bolt import App
    from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler
    from slack_sdk import WebClient

    db = sqlite3.connect("floor.db", check_same_thread=False)
    db.executescript("PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; CREATE TABLE log (text)")
    app = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"]))

    @app.command("/match")
    def record(ack, respond, command):
        ack()
        with db:
            db.execute("INSERT INTO log VALUES (?)", [command["text"]])
        respond("Recorded", replace_original=False)

    SocketModeHandler(app).connect()
    threading.Event().wait()


class Rig:
    """One bot and its own fake Slack, in a folder of their own."""

    def __init__(self, stack, size, players=PLAYERS, **settings):
        from tests.fake_slack import FakeSlack
        from tests.harness import process

        self.slack = stack.enter_context(closing(FakeSlack()))
        self.size, self.dice = size, random.Random(1)
        self.ids = [self.slack.add_user(f"UP{n:04}", f"Player {n}")["id"] for n in range(players)]
        with chdir(stack.enter_context(tempfile.TemporaryDirectory())):
            if size:
                self.import_seconds = self._import_history()
            command = () if size else ("-m", "tests.benchmark", "floor")
            self.child = stack.enter_context(process(self.slack, *command, **SETTINGS, **settings))
        self.slack.rest(1)

    def _import_history(self):
        from rating.match import Player
        from tests.harness import ROOT
        from tests.offices import invented_matches

        players = [Player(id_, f"Player {n}") for n, id_ in enumerate(self.ids)]
        seats = ["side_a_1", "side_a_2", "side_b_1", "side_b_2"]
        lines = [",".join(["date", "score_a", "score_b", *seats, *(f"{s}_id" for s in seats)])]
        for match in invented_matches(players, self.size, datetime.now(UTC), YEARS * 365):
            four = [*(*match.side_a, None)[:2], *(*match.side_b, None)[:2]]
            cells = [getattr(player, field, "") for field in ("name", "key") for player in four]
            when = f"{match.played_at:%Y-%m-%d %H:%M:%S}"
            lines.append(",".join([when, str(match.goals_a), str(match.goals_b), *cells]))
        Path("log.csv").write_text("\n".join(lines))
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "bot", "import", "log.csv", "--yes"],
            env=os.environ | SETTINGS | {"PYTHONPATH": str(ROOT)},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - start

    def line(self, name):
        a, b, c, d = (f"<@{id_}>" for id_ in self.dice.sample(self.ids, 4))
        return {
            "/match": f"/match {a} {b} vs {c} {d} 10-{self.dice.randrange(10)}",
            "why": f"/foos why {self.dice.randint(1, self.size or 1)}",
            "history": f"/foos history {a}",
            "stats": f"/foos stats {a}",
            "h2h": f"/foos h2h {a} {b}",
        }.get(name, f"/foos {name}")

    def milliseconds(self, name, user=None, pause=0.015):
        """From sending a command until its reply has arrived."""
        time.sleep(pause)  # people's commands do not come back to back
        user = user or self.dice.choice(self.ids)
        if name == "Home":
            envelope = self.slack.event({"type": "app_home_opened", "tab": "home", "user": user})
        else:
            envelope = self.slack.type(self.line(name), user)
        reply = self.slack.next()
        assert not re.search("Nothing was|Not recorded|went wrong", reply.text), reply.text
        return (reply.at - envelope.sent) * 1000

    def board_after_a_match(self):
        self.milliseconds("/match")
        return self.milliseconds("board")

    def open_games(self, count):
        for n in range(count):
            self.slack.type(f"/foos play <@{self.ids[n % PLAYERS]}> vs guest:g{n}", "UADMIN")
        self.slack.rest(1)

    def tap(self):
        """Score the game at the table, from the tap to its ack. Another then joins the queue."""
        self.scored = getattr(self, "scored", 0) + 1
        time.sleep(0.015)
        from tests.fake_slack import CHANNEL
        from tests.fake_slack.web_api import Shown

        command = f"game score {self.scored} v0 10-4"
        value = json.dumps({"run": command, "ladder": 1, "at": time.time_ns() // 1000})
        button = {"type": "button", "action_id": "run_0", "text": {"text": "Tap"}, "value": value}
        message = Shown("message", {"blocks": [button]}, CHANNEL, ts=self.slack.new_ts())
        envelope = self.slack.click(message, "Tap", "UADMIN")
        self.slack.type(
            f"/foos play <@{self.dice.choice(self.ids)}> vs guest:n{self.scored}", "UADMIN"
        )
        return (envelope.acked - envelope.sent) * 1000

    def slowest_ack_in_a_burst(self):
        burst = [self.slack.type(self.line("/match"), wait=False) for _ in range(ACKS_AT_ONCE)]
        for _ in burst:
            self.slack.next()
        self.slack.wait_until(lambda: all(envelope.acked for envelope in burst))
        return max(envelope.acked - envelope.sent for envelope in burst)

    def megabytes(self):
        status = Path(f"/proc/{self.child.pid}/status")
        return int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) * 1024 / 10**6


def row(label, *cells):
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def medians_by_turns(*timers):
    """By turns, so that a slow moment of the machine falls on all of them alike."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def taps():
    with ExitStack() as stack:
        one, many = Rig(stack, SIZES[0]), Rig(stack, SIZES[0])
        one.open_games(1)
        many.open_games(200)
        alone, crowded = medians_by_turns(one.tap, many.tap)
        assert not any("Nothing was" in shown.text for shown in one.slack.shown + many.slack.shown)
    row(
        "a tap with 1 and 200 games open: ms, ms, ×",
        f"{alone:.1f}",
        f"{crowded:.1f}",
        f"{crowded / alone:.2f}",
    )


def poll(link, tag=""):
    """The milliseconds that it took, and the page's tag."""
    start, url = time.perf_counter(), urlsplit(link)
    with closing(HTTPConnection(url.netloc)) as connection:
        connection.request("GET", url.path, headers={"If-None-Match": tag})
        answer = connection.getresponse()
        answer.read()
    assert answer.status in (200, 304)
    return (time.perf_counter() - start) * 1000, answer.getheader("ETag")


def screens(link):
    """Each polls every two seconds, as the page does."""
    tags = [""] * SCREENS
    for number in itertools.cycle(range(SCREENS)):
        took, tags[number] = poll(link, tags[number])
        time.sleep(max(0, 2 / SCREENS - took / 1000))


def the_page(stack, bare, without, names):
    from tests.harness import ROOT, free_port, link_in

    rig = Rig(stack, SIZES[-1], FOOSKING_WEB=str(free_port()))
    link = link_in(rig.slack.ask("/foos tv"))
    _, tag = poll(link)
    floor, unchanged = medians_by_turns(
        partial(bare.milliseconds, "/match"), lambda: poll(link, tag)[0]
    )
    row("an unchanged poll: ms, × floor", f"{unchanged:.2f}", f"{unchanged / floor:.2f}")
    command = [sys.executable, "-m", "tests.benchmark", "screens", link]
    with subprocess.Popen(command, cwd=ROOT) as polling:
        try:
            alone, watched = medians_by_turns(
                *(partial(r.milliseconds, "/match") for r in (without, rig))
            )
            row(f"/match with {SCREENS} screens: ms, ×", f"{watched:.1f}", f"{watched / alone:.2f}")
            soak(rig, names, f"with {SCREENS} screens")
            assert polling.poll() is None
        finally:
            polling.kill()


def soak(rig, names, label):
    if sys.platform == "linux":
        memory = [rig.megabytes()]
        names = [name for name in names if name != "records"]
        for count, name in zip(range(1, SOAK + 1), itertools.cycle(names)):
            rig.milliseconds(name, pause=0)
            if count % RECORDS_EVERY == 0:
                rig.milliseconds("records", pause=0)
            if count % (SOAK // 4) == 0:
                memory.append(rig.megabytes())
        row(f"memory over {SOAK:,} commands {label}, MB", *(f"{figure:.1f}" for figure in memory))


def main():
    names = "/match", "board", "king", "history", "why", "stats", "h2h", "records", "Home"
    names += "board last year", "board last week", "stats last year", "rivals"
    print(
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} CPU"
    )
    taps()
    with ExitStack() as stack:
        bare, *rigs = (Rig(stack, size) for size in (0, *SIZES))
        largest = rigs[-1]
        row("median, ms", "floor", *(f"{size:,}" for size in SIZES), "× floor", f"× {SIZES[0]:,}")
        for name in names:
            timers = (partial(rig.milliseconds, name) for rig in rigs)
            medians = medians_by_turns(partial(bare.milliseconds, "/match"), *timers)
            ratios = medians[-1] / medians[0], medians[-1] / medians[1]
            row(name, *(f"{figure:.2f}" for figure in (*medians, *ratios)))

        for rig in rigs[1:]:
            floor, first = medians_by_turns(
                partial(bare.milliseconds, "/match"), rig.board_after_a_match
            )
            label = f"the first board after a match, at {rig.size:,}: ms, × floor"
            row(label, f"{first:.2f}", f"{first / floor:.2f}")

        crowded = Rig(stack, SIZES[-1], 10 * PLAYERS)
        usual, many, undo = medians_by_turns(
            lambda: largest.milliseconds("/match", "UMMM"),
            lambda: crowded.milliseconds("/match"),
            lambda: largest.milliseconds("undo", "UMMM"),
        )
        row(f"/match with {10 * PLAYERS:,} players: ms, ×", f"{many:.1f}", f"{many / usual:.2f}")
        row("undo the latest: ms, × /match", f"{undo:.1f}", f"{undo / usual:.2f}")

        the_page(stack, bare, largest, names)
        soak(largest, names, "without the page")
        row("import, s", *(f"{rig.import_seconds:.2f}" for rig in rigs))
        row(
            "undo the oldest, s",
            *(f"{rig.milliseconds('undo 1', 'UADMIN') / 1000:.2f}" for rig in rigs),
        )
        row("slowest ack in a burst, s", *(f"{rig.slowest_ack_in_a_burst():.2f}" for rig in rigs))
        if sys.platform == "linux":
            row("memory after those, MB", *(f"{rig.megabytes():.1f}" for rig in rigs))


if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or ["main"]
    {"main": main, "floor": floor, "screens": screens}[name](*arguments)
