"""Wiring: starting the bot's parts in order, and stopping them so that nothing acked is lost."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger
from slack_bolt import App
from slack_sdk import WebClient

from bot.installation import Installation, open_installation
from bot.settings import SettingError, Settings
from bot.slack import checks
from bot.slack.checks import Workspace
from bot.slack.client import calling_slack, web_client
from bot.slack.crier import Crier
from bot.slack.directory import Roster
from bot.slack.listeners import listen
from bot.slack.outbox import Courier
from bot.slack.presenter import Presenter
from bot.slack.socket import PING_SECONDS, Socket
from bot.slack.worker import Desk
from bot.store import mail
from rating.errors import StoreError
from rating.store import files, ladders

logger = logging.getLogger(__name__)

TICK_SECONDS = 10.0
_MEMORY = timedelta(days=7)  # of requests handled, questions asked and announcements undelivered


class _Every(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval counts out every run that it missed when the clock jumps ahead."""

    def __init__(self, seconds: float) -> None:
        self._interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self._interval


@contextmanager
def serving(
    settings: Settings,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    tick_seconds: float = TICK_SECONDS,
) -> Iterator[None]:
    """The bot runs for as long as this is open."""
    with ExitStack() as stack:
        # Nothing is written until the database and the tokens have passed their checks.
        stack.enter_context(files.sole_use(settings.database))
        client = web_client(settings)
        workspace = _check_slack(client, settings)
        installation = stack.enter_context(open_installation(settings))
        _note_connection(client, installation, clock())

        roster = Roster(client, workspace, installation.store)
        courier = Courier(client, installation.store)
        presenter = Presenter(client, courier)
        desk = Desk(installation, workspace, roster, presenter, clock)
        roster.start()
        courier.start()
        # They stop in reverse: each part outlives those that hand it work.
        for stop in (roster.stop, presenter.stop, courier.stop, desk.stop):
            stack.callback(stop)

        with calling_slack():
            app = _bolt_app(client)
        listen(app, desk, roster, settings, workspace, clock)
        socket = Socket(app, settings.app_token)

        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        for job, seconds in (
            (Crier(client, installation, roster, clock).tick, tick_seconds),
            (roster.save, tick_seconds),
            (socket.replace_if_silent, PING_SECONDS),
            (lambda: _forget_old_mail(installation, clock()), 3600),
        ):
            scheduler.add_job(job, _Every(seconds), next_run_time=datetime.now(UTC))
        scheduler.start()
        stack.callback(scheduler.shutdown)
        stack.callback(socket.stop)
        socket.open()
        yield


def _check_slack(client: WebClient, settings: Settings) -> Workspace:
    workspace = checks.identify(client)
    if fault := checks.scope_fault(workspace):
        if workspace.missing_scopes & checks.ESSENTIAL_SCOPES:
            raise SettingError(fault)
        logger.warning("%s", fault)
    checks.check_app_token(client, settings)
    return workspace


def _note_connection(client: WebClient, installation: Installation, now: datetime) -> None:
    with installation.store.reading() as db:
        every = ladders.every(db)
    for ladder in every:
        if ladder.channel and (fault := checks.channel_fault(client, ladder.channel)):
            logger.warning("%s", fault)
        if ladder.channel and not ladder.connected_at:
            with installation.store.writing() as db:
                ladders.save(db, replace(ladder, connected_at=now))


def _bolt_app(client: WebClient) -> App:
    return App(
        name="foosking",
        client=client,
        logger=logging.getLogger("slack_bolt"),
        request_verification_enabled=False,  # Socket Mode has no signatures
        # The listeners only hand work over, so they run inline rather than queue for five threads.
        process_before_response=True,
    )


def _forget_old_mail(installation: Installation, now: datetime) -> None:
    with suppress(StoreError), installation.store.writing() as db:
        mail.forget_before(db, now - _MEMORY)
