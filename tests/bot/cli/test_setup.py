import io
import stat
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from bot.base import settings
from bot.slack.app import serving
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, CHANNEL
from tests.harness import QUICK, A, B, foosking, slack_environment, sql

FIRST_SCOPES = {"channels:history", "chat:write"}
FIRST_TOKEN = "xoxb-first-secret"
ANSWERS = f"{BOT_TOKEN}\n{APP_TOKEN}\n{CHANNEL}\n"


class Terminal(io.RawIOBase):
    """Takes a line only when it is asked for, so that a generator can act in between."""

    def __init__(self, lines):
        self._lines = iter(lines)

    def isatty(self):
        return True

    def readable(self):
        return True

    def readinto(self, buffer):
        line = next(self._lines, None) if len(buffer) else None
        typed = b"" if line is None else f"{line}\n".encode()
        buffer[: len(typed)] = typed
        return len(typed)


@pytest.fixture
def every_scope(slack):
    """Leaves the app as Create and Install does, and gives what a reinstall would grant."""
    scopes, slack.scopes = slack.scopes, set(FIRST_SCOPES)
    slack.channels[CHANNEL]["is_member"] = False
    return scopes


def admins():
    return sql("SELECT key FROM admins JOIN people ON id = player_id")


def test_setup(slack):
    Path(".env").write_text("# mine\nFOOSKING_COMMAND=/table\nSLACK_BOT_TOKEN=\n")
    answers = [
        APP_TOKEN,
        BOT_TOKEN,
        APP_TOKEN,
        f"https://x.slack.com/archives/{CHANNEL}",
    ]
    wrong = foosking("setup", input="\n".join(answers).replace(BOT_TOKEN, "xoxb-wrong") + "\n")
    assert wrong.exit_code == 2
    assert "Nothing was written" in wrong.stderr
    assert "xoxb" not in Path(".env").read_text()

    result = foosking("setup", input="\n".join(answers) + "\n")
    link = next(word for word in result.stdout.split() if word.startswith("https://api.slack.com"))
    manifest = yaml.safe_load(parse_qs(urlsplit(link).query)["manifest_yaml"][0])
    assert [c["command"] for c in manifest["features"]["slash_commands"]] == ["/match", "/table"]
    assert yaml.safe_load(Path("foosking-manifest.yml").read_text()) == manifest
    assert str(Path("foosking-manifest.yml").absolute()) in result.stdout
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert Path(".env").read_text().startswith("# mine\n")
    assert foosking("doctor").exit_code == 0
    assert "secret" not in foosking("setup", input="\n" * 4).output


def test_from_two_scopes_and_no_invitation_to_a_card(slack, every_scope):
    def person():
        yield from ANSWERS.split()
        yield ""  # too soon
        slack.scopes = every_scope
        yield ""
        slack.channels[CHANNEL]["is_member"] = True
        yield ""
        yield "alpha"
        yield ""

    said = foosking("setup", input=Terminal(person())).stdout
    assert said.count("Reinstall to Workspace") == 2
    assert said.count("I am not in the channel") == 1
    assert "Still to do" not in said
    assert said.endswith("All is ready: start the bot with `foosking`.\n")
    assert admins() == [("UAAA",)]

    probes = slack.socket.hellos
    with serving(settings.load(for_slack=True), QUICK):
        slack.wait_until(lambda: slack.socket.hellos > probes)
        assert "I keep the ladder" in slack.next().text
        card = slack.ask(f"/match {A} vs {B} 10-7")
    assert (card.channel, card.only_for) == (CHANNEL, None)
    assert "10-7" in card.text


def test_a_new_token_and_another_channel_are_taken(slack, every_scope, monkeypatch):
    def person():
        with monkeypatch.context() as before_reinstalling:
            before_reinstalling.setattr("tests.fake_slack.web_api.BOT_TOKEN", FIRST_TOKEN)
            yield from (FIRST_TOKEN, APP_TOKEN, CHANNEL)
        slack.scopes = every_scope
        yield from ("", APP_TOKEN, "xoxb-wrong")
        assert FIRST_TOKEN in Path(".env").read_text()
        yield from (f" '{BOT_TOKEN}' ", "#london", "https://x.slack.com/archives/CLONDON")

    said = foosking("setup", input=Terminal(person())).output
    assert said.count("Slack refused SLACK_BOT_TOKEN") == 2
    assert "secret" not in said
    assert "All is ready" in said
    assert sorted(Path(".env").read_text().split()) == [
        "FOOSKING_CHANNEL=CLONDON",
        f"SLACK_APP_TOKEN={APP_TOKEN}",
        f"SLACK_BOT_TOKEN={BOT_TOKEN}",
    ]


@pytest.mark.parametrize("more", [[], [""], ["skip"], ["Skip", "skip", "alpha", "n"]])
def test_what_is_left_for_later_is_said_and_the_tokens_are_kept(every_scope, more):
    result = foosking("setup", input=Terminal(ANSWERS.split() + more))
    scopes, channel, last = result.stdout.splitlines()[-3:]
    assert result.exit_code == 0
    assert "Reinstall to Workspace" in scopes
    assert "/invite @Foosking" in channel
    assert last == "Then start the bot with `foosking`."
    assert settings.load(for_slack=True).bot_token == BOT_TOKEN


def test_a_pipe_is_not_waited_for_so_its_answers_keep_their_order(slack):
    slack.scopes.remove("files:write")
    slack.channels[CHANNEL]["is_member"] = False
    said = foosking("setup", input=ANSWERS + "alpha\ny\n").stdout
    assert said.count("Still to do") == 2
    assert admins() == [("UAAA",)]
    assert settings.load().web == ("0.0.0.0", 8080)


@pytest.mark.parametrize("lines", [0, 1, 2])
def test_input_that_ends_before_the_channel_saves_nothing(slack, lines):
    piped = "".join(ANSWERS.splitlines(keepends=True)[:lines])
    assert foosking("setup", input=piped).exit_code == 1
    assert not Path(".env").exists()


@pytest.mark.parametrize("more", ["", "\n", "\n\n", "\nno\n", "\nperhaps\n"])
def test_the_page_is_off_unless_it_is_wanted(slack, more):
    assert foosking("setup", input=ANSWERS + more).exit_code == 0
    assert settings.load().web is None


def test_a_page_that_is_set_up_is_left_alone(slack):
    Path(".env").write_text("FOOSKING_WEB=9000\n")
    foosking("setup", input=ANSWERS + "\ny\n")
    assert settings.load().web == ("127.0.0.1", 9000)


def test_an_old_token_in_the_environment_is_pointed_out(slack):
    said = foosking("setup", input=ANSWERS, SLACK_BOT_TOKEN=FIRST_TOKEN).stdout
    assert "Still to do: Unset SLACK_BOT_TOKEN" in said


def test_another_workspaces_database_gets_no_admin(bot, slack):
    bot.stop()
    slack.team = {"team": "Elsewhere", "team_id": "TELSE"}
    said = foosking("setup", input=ANSWERS + "UAAA\n").stdout
    assert "move-workspace" in said.partition("Still to do")[2]
    assert admins() == []


def test_run_and_doctor_give_the_remedy_that_setup_does(slack, every_scope):
    said = foosking("setup", input=ANSWERS).stdout
    remedy = said.split("Still to do: ")[1]
    assert "Reinstall to Workspace" in remedy
    assert foosking("run", **slack_environment(slack)).stderr == remedy
    doctor = foosking("doctor").stdout
    assert remedy in doctor
    assert "/invite @Foosking" in doctor
