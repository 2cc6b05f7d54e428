"""A strict stand-in for Slack, on loopback. What Slack would reject is a violation here."""

from tests.fake_slack.workspace import APP_TOKEN, BOT, BOT_TOKEN, CHANNEL, FakeSlack

__all__ = ["APP_TOKEN", "BOT", "BOT_TOKEN", "CHANNEL", "FakeSlack"]
