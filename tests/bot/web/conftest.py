"""A bot that serves its page."""

import pytest

from tests.harness import free_port


@pytest.fixture
def bot(idle_bot):
    idle_bot.configure(web=("127.0.0.1", free_port()))
    idle_bot.start()
    return idle_bot
