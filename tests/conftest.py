import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from bot.base.settings import SETTINGS
from tests.fake_slack import FakeSlack
from tests.harness import Bot, empty_database
from tests.offline import Office

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's settings, and none can reach the real Slack."""
    for name in [*SETTINGS, *(name for name in os.environ if name.lower().endswith("_proxy"))]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOOSKING_TIMEZONE", "Europe/Copenhagen")
    monkeypatch.setenv("SLACK_API_URL", "http://slack.invalid/api/")


@pytest.fixture
def database(tmp_path):
    (tmp_path / "foosking.db").write_bytes(empty_database())
    return tmp_path / "foosking.db"


@pytest.fixture
def office(database):
    """The commands and their wording, without Slack."""
    with closing(Office(database)) as office:
        yield office


@pytest.fixture
def slack(isolated, monkeypatch):
    fake = FakeSlack()
    monkeypatch.setenv("SLACK_API_URL", fake.api_url)
    yield fake
    fake.close()
    assert fake.violations == []


@pytest.fixture
def idle_bot(slack, database):
    """Not started yet, so that a test can arrange things first."""
    bot = Bot(slack, database)
    yield bot
    bot.stop()


@pytest.fixture
def bot(idle_bot):
    idle_bot.start()
    return idle_bot
