"""The manual, the manifest and `.env.example` describe the product as it is."""

import json
import re
import shlex
from pathlib import Path

import click
import pytest
import time_machine

from bot.app.registry import COMMANDS
from bot.base.settings import SETTINGS
from bot.cli import main
from bot.slack import manifest
from rating.rulebook import RULE_KINDS
from tests.fake_slack.web_api import MANIFEST, SCOPE_OF_METHOD, Shown
from tests.harness import ROOT, board_json, foosking

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())
GUIDES = ["playing.md", "owning.md"]
LISTED_COMMANDS = {name for name, command in COMMANDS.items() if command.examples}


def doc(name):
    return PAGES[ROOT / "docs" / name]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def rows(name, heading):
    """The cells of each row of a page's tables whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", doc(name), re.MULTILINE)
    return [line[2:-2].split(" | ") for table in tables for line in table.splitlines()]


def first_column(name, heading):
    return [term for row in rows(name, heading) for term in quoted(row[0])]


def commands_named(usage):
    """Its leading words name a command, and `a b\\|c` names two. What follows is arguments."""
    found = re.match(r"/foos (\w+)(?: ([a-z\\|]+)(?: |$))?|/(match)", usage)
    first, seconds, match = found.groups()
    if not seconds or seconds in ("me", "all", "with"):
        return {first or match}
    return {f"{first} {second}" for second in seconds.split("\\|")}


def test_the_tables_of_slack_commands_have_every_one_and_no_other():
    usages = [term for row in rows("commands.md", "type") for term in quoted(" ".join(row))]
    named = [commands_named(usage) for usage in usages if usage.startswith("/")]
    assert set().union(*named) == LISTED_COMMANDS


def test_the_table_of_cli_commands_has_every_one_and_no_other():
    assert {usage.split()[1] for usage in first_column("terminal.md", "run")} == set(main.commands)


def test_the_table_of_flags_gives_each_command_its_own():
    documented = {
        (command, flag)
        for flags, commands, _ in rows("terminal.md", "flag")
        for flag in quoted(flags)
        for command in quoted(commands)
    }
    assert documented == {
        (name, flag)
        for name, command in main.commands.items()
        for parameter in command.params
        if isinstance(parameter, click.Option)
        for flag in parameter.opts
    }


def test_the_table_of_variables_and_the_example_have_every_one_and_no_other():
    assert first_column("settings.md", "variable") == list(SETTINGS)
    example = (ROOT / ".env.example").read_text("utf-8")
    assert re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE) == list(SETTINGS)


def test_the_table_of_a_ladders_settings_has_every_one_and_no_other():
    documented = {f"settings {name}" for name in first_column("settings.md", "setting")}
    assert documented == {name for name in LISTED_COMMANDS if name.startswith("settings ")}


def test_the_table_of_rules_has_every_one_and_no_other():
    assert set(first_column("rules.md", "rule")) == set(RULE_KINDS)


def test_the_json_and_csv_fields_are_the_documented_ones(office):
    office.ask("/match @alpha vs @bravo 10-7")
    (example,) = json.loads(re.search(r"```json\n(.*)", doc("terminal.md"))[1])
    assert list(board_json()[0]) == list(example)

    foosking("export", "matches.csv")
    header = Path("matches.csv").read_text("utf-8-sig").splitlines()[0]
    assert header.split(",") == first_column("history.md", "columns")


def examples(guide):
    """Each line that is typed: its prompt, its words, and the output that the guide shows."""
    for block in re.findall(r"^```\n(.*?)^```", doc(guide), re.MULTILINE | re.DOTALL):
        before, *parts = re.split(r"^(\$|\w+>) (.*)\n", block, flags=re.MULTILINE)
        assert not before
        yield from zip(parts[::3], parts[1::3], parts[2::3], strict=True)


def without_buttons(message):
    blocks = [
        {key: value for key, value in block.items() if key != "accessory"}
        for block in message.payload["blocks"]
        if block["type"] != "actions"
    ]
    return Shown("message", {"blocks": blocks}, message.channel, None).text


def replay(office, guide):
    """Each example's words, the output that the guide shows, and the real output."""
    for name in ("Anna Berg", "Ben Okafor", "Carl Jensen", "Dora Nagy"):
        first = name.split()[0]
        is_admin = first == "Anna" and guide == "owning.md"
        office.add_user(f"U{first.upper()}", name, first.lower(), is_admin=is_admin)

    for prompt, words, shown in examples(guide):
        if words.startswith("cat "):
            Path(words.removeprefix("cat ")).write_text(shown, "utf-8")
        elif prompt == "$":
            with time_machine.travel(office.clock()):
                result = foosking(*shlex.split(words)[1:])
            assert result.exit_code == 0, result.output
            yield words, shown, result.stdout
        else:
            answer = office.ask(words, user=f"U{prompt.removesuffix('>').upper()}")
            assert not office.was_refused, answer.text
            yield words, shown, without_buttons(answer)


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guides_examples_give_the_output_that_it_shows(office, guide):
    """A line of `…` stands for lines that are left out."""
    with_output = [example for example in replay(office, guide) if example[1]]
    assert len(with_output) > 5
    for words, shown, real in with_output:
        pattern = re.escape(shown).replace(re.escape("…\n"), r"(?:.*\n)+")
        assert re.fullmatch(pattern, real.rstrip() + "\n"), f"{words}\n{real}"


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
