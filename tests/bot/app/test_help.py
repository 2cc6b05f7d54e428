import pytest

from bot.app.registry import COMMANDS, TOPICS


def rows(shown):
    return [line for line in shown.text.splitlines() if line.startswith("/")]


def test_help_is_five_things_and_a_screen_for_each_topic(office):
    short, listed = office.ask("help"), []
    assert len(rows(short)) == 5
    assert len(short.buttons) == len(TOPICS)
    for label in short.buttons:
        topic = office.press(short, label)
        assert topic.text.startswith(label)
        assert 4 <= len(rows(topic)) <= 14
        listed += rows(topic)
    assert listed == rows(office.ask("help all"))
    assert all(row.partition(" – ")[2] for row in listed)


@pytest.mark.parametrize("name", [n for n, c in COMMANDS.items() if c.examples and n != "help"])
def test_help_for_a_command_gives_examples(office, name):
    first = rows(office.ask(f"help {name}"))[0]
    assert name.rstrip("s") in first or name == "ladder"


def test_help_for_a_command_includes_those_under_it(office):
    assert "/foos board post" in office.ask("help board").text
    assert "/foos tv reset" in office.ask("help screen").text


def test_help_takes_danish_and_the_slash(office):
    assert office.ask("hjælp fortryd").text == office.ask("help /foos undo").text
    assert "/foos undo 12" in office.ask("help undo").text
