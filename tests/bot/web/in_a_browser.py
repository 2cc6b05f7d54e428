"""Run only when named, as it needs Chromium: see docs/code.md."""

import os
import shutil

import pytest
from selenium import webdriver

from tests import offices
from tests.harness import A, B, C, free_port, link_in

FLAGS = """headless disable-gpu disable-quic no-first-run
    disable-background-networking disable-component-update disable-sync"""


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


def open_page(bot, slack, browser):
    bot.configure(web=("127.0.0.1", free_port()))
    bot.start()
    browser.get(link_in(slack.ask("/foos tv")))


def test_a_result_arrives_and_the_page_rides_out_a_restart(idle_bot, slack, browser):
    def shows(selector, words):
        script = "return document.querySelector(arguments[0])?.innerText"
        slack.wait_until(lambda: words in (browser.execute_script(script, selector) or ""))

    open_page(idle_bot, slack, browser)
    browser.execute_script("document.querySelector('#table').wasKept = true")
    slack.ask(f"/match {A} vs {B} 10-7")
    shows("#results .new", "alpha")
    assert [log for log in browser.get_log("browser") if log["level"] == "SEVERE"] == []
    idle_bot.stop()
    shows("#trouble:not([hidden])", "No contact with the bot since")
    idle_bot.start()
    slack.ask(f"/match {C} vs {B} 10-7")
    shows("#results .new", "charlie")
    assert not browser.find_element("id", "trouble").is_displayed()
    assert browser.execute_script("return document.querySelector('#table').wasKept")
    slack.ask("/foos tv reset", "UADMIN")
    shows("#trouble:not([hidden])", "replaced")


def test_a_crowded_office_fits_each_screen(idle_bot, slack, browser):
    players = offices.crowded(slack)
    offices.fill(idle_bot, offices.invented_matches(players, 1500, idle_bot.clock(), days=60))
    open_page(idle_bot, slack, browser)
    for width, height in (1920, 1080), (1280, 720), (390, 844):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        page = browser.execute_script(
            "e = document.documentElement; return [e.scrollWidth, e.scrollHeight]"
        )
        assert page[0] == width
        assert page[1] == height or width < height
