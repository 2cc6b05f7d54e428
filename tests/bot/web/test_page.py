"""The page for a screen, over real HTTP."""

import base64
import hashlib
import re
import shutil
import subprocess
import sys

from tests import offices
from tests.bot.web.fetching import fetch, words
from tests.harness import ROOT, A, B, C, D, free_port, link_in


def test_the_page_follows_results_the_table_and_a_cup(bot, slack):
    answer = slack.ask("/foos tv")
    link = link_in(answer)
    assert answer.only_for == "UMMM"
    assert answer.buttons == {}
    assert "No matches yet" in words(link)
    for line, expected in {
        f"/match {A} vs {B} 10-9 2026-06-30": "1 alpha idle −100 916",
        f"/match {C} vs {D} 10-0": "charlie 10–0 15:00 delta",
        f"/foos play {A} vs {B}": "At the table since 15:00 alpha vs bravo",
        f"/foos play {C} vs {D}": "Next charlie vs delta",
        "/foos cup new Jul singles": "Jul A knockout Who's in?",
        f"/foos cup add {A} {B}": "2 players in Who's in? alpha bravo",
        "/foos cup start": "Jul Final final alpha bravo",
    }.items():
        slack.type(line)
        slack.wait_until(lambda expected=expected: expected in words(link))
    assert fetch(link)[2].count('aria-label="king"') == 1
    _, tagged, _ = fetch(link)
    repeat_status, _, repeat_body = fetch(link, **{"If-None-Match": tagged["Etag"]})
    assert repeat_status == 304
    assert repeat_body == ""


def test_the_page_shows_bookings_calls_and_spare_tables(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    for line, user, expected in [
        ("play 1v1 at 16:30", "UAAA", "16:30 1v1 · 1 seat left alpha"),
        ("play 1v1 at 16:30", "UBBB", "16:30 1v1 · full alpha · bravo"),
        ("play", "UCCC", "Join 2v2 · 3 seats left charlie 16:30"),
        ("ladder tables 4", "UADMIN", ""),
        ("play me vs guest:Ann", "UDDD", "delta vs Ann A table is free"),
        ("play me vs guest:Bo", "UEEE", "echo vs Bo A table is free"),
        ("play me vs guest:Cy", "UMMM", "mike vs Cy A table is free"),
    ]:
        slack.type(f"/foos {line}", user)
        slack.wait_until(lambda expected=expected: expected in words(link))


def test_names_stay_text_under_a_strict_policy(idle_bot, slack):
    players = offices.crowded(slack)
    offices.fill(idle_bot, offices.invented_matches(players[:8], 50, idle_bot.clock(), days=9))
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start()
    _, headers, body = fetch(link_in(slack.ask("/foos tv")))
    assert "&lt;!channel&gt;" in body
    assert "<!channel" not in body
    assert re.fullmatch(r"default-src 'none'; (?!.*unsafe).*", headers["Content-Security-Policy"])
    assert headers["Referrer-Policy"] == "no-referrer"


def test_signage_may_frame_the_page(bot, slack):
    _, headers, _ = fetch(link_in(slack.ask("/foos tv")))
    assert "frame-ancestors" not in headers["Content-Security-Policy"]
    assert "X-Frame-Options" not in headers


def test_the_policy_fits_a_checkout_with_crlf_line_ends(tmp_path):
    checkout = tmp_path / "checkout"
    for package in ("bot", "rating"):
        shutil.copytree(ROOT / package, checkout / package)
    hashes = []
    for name in ("page.css", "page.js"):
        path = checkout / "bot" / "web" / "templates" / name
        source = path.read_text(encoding="utf-8").rstrip("\n")
        path.write_text(source, encoding="utf-8", newline="\r\n")
        hashes.append(base64.b64encode(hashlib.sha256(source.encode()).digest()).decode())
    command = [sys.executable, "-c", "from bot.web import page; print(page.POLICY)"]
    policy = subprocess.check_output(command, cwd=checkout, text=True)
    assert re.findall("'sha256-(.*?)'", policy) == hashes


def test_style_and_script_use_nothing_that_came_after_chromium_53():
    def code(name):
        source = (ROOT / "bot" / "web" / "templates" / name).read_text(encoding="utf-8")
        return re.sub(r"/\*(?s:.*?)\*/|// .*", "", source)

    late_style = r"grid|gap:|inset|\b(?:min|max|clamp|is|has)\(|system-ui"
    late_script = r"async|await|AbortController|replaceWith|replaceChildren|\?\.|\?\?|=>|\.\.\.|`"
    assert re.findall(late_style, code("page.css")) == []
    assert re.findall(late_script, code("page.js")) == []
