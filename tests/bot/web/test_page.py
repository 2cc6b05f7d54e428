"""The page for a screen, over real HTTP."""

import re

from tests import offices
from tests.bot.web.fetching import fetch, words
from tests.harness import A, B, C, D, free_port, link_in


def test_the_page_follows_results_the_table_and_a_cup(bot, slack):
    answer = slack.ask("/foos tv")
    link = link_in(answer)
    assert answer.only_for == "UMMM"
    assert answer.buttons == {}
    assert "No matches yet" in words(link)
    for line, expected in {
        f"/match {A} vs {B} 10-9 2026-06-30": "1 alpha idle −100 916",
        f"/match {C} vs {D} 10-0": "charlie 10 delta 15:00 0",
        f"/foos play {A} vs {B}": "At the table since 15:00 alpha vs bravo",
        f"/foos play {C} vs {D}": "Next charlie vs delta",
        "/foos cup new Jul singles": "charlie +30.0",
        f"/foos cup add {A} {B}": "",
        "/foos cup start": "Jul Final G1 alpha vs bravo",
    }.items():
        slack.type(line)
        slack.wait_until(lambda expected=expected: expected in words(link))
    assert fetch(link)[2].count('aria-label="king"') == 1
    _, tagged, _ = fetch(link)
    repeat_status, _, repeat_body = fetch(link, **{"If-None-Match": tagged["ETag"]})
    assert repeat_status == 304
    assert repeat_body == ""


def test_the_page_shows_bookings_calls_and_spare_tables(bot, slack):
    link = link_in(slack.ask("/foos tv"))
    for line, user, expected in [
        ("play 1v1 at 16:30", "UAAA", "16:30 alpha 1 seat left"),
        ("play 1v1 at 16:30", "UBBB", "alpha · bravo full"),
        ("play", "UCCC", "Join charlie 3 seats left 16:30"),
        ("ladder tables 4", "UADMIN", ""),
        ("play me vs guest:Ann", "UDDD", "delta vs Ann A table is free"),
        ("play me vs guest:Bo", "UEEE", "echo vs Bo A table is free"),
        ("play me vs guest:Cy", "UMMM", "and 1 more game A table is free"),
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
