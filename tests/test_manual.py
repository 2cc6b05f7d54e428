"""The manual, the manifest and `.env.example` describe the product as it is."""

import re

import pytest

from bot.app.registry import COMMANDS
from bot.base.settings import SETTINGS
from bot.cli import main
from bot.slack import manifest
from rating.rulebook import RULE_KINDS
from tests.fake_slack.web_api import MANIFEST, SCOPE_OF_METHOD
from tests.harness import ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def test_every_slack_command_is_in_the_manual():
    """As a whole name, opening a cell of a table: a passing mention is not enough."""
    cells = " ".join(re.findall(r"\| (`/foos .*?) \|(?= |$)", MANUAL, re.MULTILINE))
    documented = {
        f"{first} {second}" if f"{first} {second}" in COMMANDS else first
        for first, second in re.findall(r"`/foos (\w+) ?(\w*)", cells)
    }
    assert documented == {name for name, command in COMMANDS.items() if command.examples} - {
        "match"
    }


def test_every_cli_command_and_flag_is_in_the_manual():
    for name, command in main.commands.items():
        assert re.search(rf"foosking {name}\b", MANUAL)
        flags = [parameter.opts[0] for parameter in command.params]
        assert {flag for flag in flags if flag.startswith("--")} <= set(
            re.findall(r"--[\w-]+", MANUAL)
        )


def test_every_rule_and_setting_is_explained():
    assert [name for name in RULE_KINDS if f"| `{name}` |" not in MANUAL] == []
    example = (ROOT / ".env.example").read_text("utf-8")
    assert re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE) == list(SETTINGS)


def test_the_manifest_asks_for_exactly_the_scopes_in_use():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("bot/slack/**/*.py"))
    called = {
        scope
        for method, scope in SCOPE_OF_METHOD.items()
        if scope
        and re.sub("files_.*External", "files_upload_v2", method.replace(".", "_")) in source
    }
    # What arrives unasked needs scopes too, and a private channel needs its own to be checked.
    needed = called | {"commands", "app_mentions:read", "im:history", "groups:read"}
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == needed
    assert MANIFEST["oauth_config"]["scopes"]["bot_optional"] == ["files:read"]
    assert manifest.scopes() == needed - {"files:read"}
    assert [scope for scope in needed if f"`{scope}`" not in MANUAL] == []

    events = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    listened_for = set(re.findall(r'app\.event\("(\w+)"', source))
    assert {event.removesuffix(".im") for event in events} == listened_for


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    links = [
        page.parent / target for target in re.findall(r'(?:\]\(|src=")([\w./-]+)', PAGES[page])
    ]
    paths = [ROOT / path for path in re.findall(r"`((?:bot|rating|tests)/[\w./-]*)`", PAGES[page])]
    assert [path for path in links + paths if not path.exists()] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_anchors_lead_to_a_heading(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        assert anchor in anchors_of(target)


def test_the_readmes_table_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert {ROOT / name for name in listed} == set(ROOT.glob("docs/*.md"))


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text("utf-8")
