"""Wiring: starting the bot's parts in order, and stopping them so that nothing acked is lost."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from slack_bolt import App

from bot.alerts import Alert, Alerts, post_given_up
from bot.app import schedule
from bot.app.clock import report_matches_ahead
from bot.app.installation import Installation, connect, open_installation
from bot.backups import folder as backups
from bot.backups.keeper import BackupKeeper
from bot.base.settings import SettingError, Settings
from bot.replies.text import escape
from bot.slack import checks, home_workspace, jobs, office_zone
from bot.slack.checks import Workspace
from bot.slack.client import Client
from bot.slack.contact import Contact
from bot.slack.directory import SlackDirectory
from bot.slack.listeners import listen
from bot.slack.sending.notices import Notices
from bot.slack.sending.outbox import Outbox
from bot.slack.socket import Socket
from bot.slack.timing import Timing
from bot.slack.worker import Worker
from rating.store import ladders
from rating.store.lock import DatabaseLock

logger = logging.getLogger(__name__)

_HOUR = 3600
_PAGE = "page"


@contextmanager
def serving(
    settings: Settings, timing: Timing, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
) -> Iterator[None]:
    """The bot runs for as long as this is open."""
    with ExitStack() as stack:
        # Nothing is written until the database and the tokens have passed their checks.
        lock = stack.enter_context(closing(DatabaseLock(settings.database)))
        backups.check_is_not_lost(settings.database)
        client = Client(settings, timing)
        workspace = _check_slack(client, settings)
        home_workspace.check(client, workspace, settings.database)
        installation = stack.enter_context(open_installation(settings))
        if installation.is_new:
            logger.warning("%s", installation.creation_notice)
        home_workspace.remember(installation, workspace)
        contact = Contact(timing, clock)
        alerts = Alerts(installation.store)
        if settings.web:
            from bot.web import server  # imported only when needed, as it costs memory

            try:
                stack.enter_context(server.serving(installation, clock, contact.lost_at))
                alerts.end(_PAGE)
            except SettingError as error:
                installation = _without_the_page(installation, alerts, error)
        _note_connection(client, workspace, installation, clock())

        # Given a client id and secret, Bolt turns to OAuth and ignores the token. It has no switch.
        os.environ.pop("SLACK_CLIENT_ID", None)
        app = App(
            name="foosking",
            client=client,
            logger=logging.getLogger("slack_bolt"),
            request_verification_enabled=False,  # Socket Mode has no signatures
            process_before_response=True,  # the listeners only hand work over, so they run inline
        )
        directory = SlackDirectory(client, workspace, installation.store)
        notices = Notices(client, installation, directory, alerts, clock)
        outbox = Outbox(client, installation, alerts, clock)
        worker = Worker(installation, client, workspace, directory, outbox, clock)
        socket = Socket(app, client, settings.app_token, contact, notices.count_connections)
        listen(app, worker, directory, settings, workspace, clock)

        def tick() -> None:
            # Someone may have left while the bot was down, and must not be warned.
            directory.has_loaded.wait(timing.member)
            directory.save()
            schedule.tick(installation, clock())
            outbox.wake()

        def forget_old() -> None:
            for channel in schedule.forget_old(installation, clock()):
                logger.warning("A post for %s is given up, after 7 days.", channel)
                alerts.report(post_given_up(channel, "It had waited for 7 days."))

        keeper = BackupKeeper(installation.store, installation.ladder().zone, alerts)
        stack.callback(notices.send)
        stack.callback(lambda: keeper.catch_up(clock()))
        outbox.start()
        stop_jobs = jobs.start(
            [
                (directory.load_if_due, timing.poll),
                (outbox.wake, timing.poll),
                (lock.renew, timing.poll),
                (lambda: keeper.rescue_if_gone(clock()), timing.poll),
                (tick, timing.tick),
                (lambda: report_matches_ahead(installation, alerts, clock()), timing.tick),
                (lambda: keeper.keep_up(clock()), timing.tick),
                (notices.send, timing.tick),
                (forget_old, _HOUR),
            ]
        )
        # Each part outlives those that hand it work.
        stops_in_order = [
            client.wind_down,
            socket.stop,
            worker.finish,
            outbox.stop,
            worker.stop,
            directory.stop,
            stop_jobs,
        ]
        for stop in reversed(stops_in_order):
            stack.callback(stop)
        directory.has_loaded.wait(timing.member_list)  # so that the first plain @name is known
        socket.start()
        yield


def _without_the_page(
    installation: Installation, alerts: Alerts, error: SettingError
) -> Installation:
    """Turn the page off, so that no secret link leads to whatever holds its port."""
    advice = f"{error} Whoever hosts me should free it or choose another, and restart me."
    logger.warning("I am running without the page for a screen. %s", advice)
    alerts.report(Alert(_PAGE, f"*The page for a screen is off.* {escape(advice)}"))
    return replace(installation, settings=replace(installation.settings, web=None))


def _check_slack(client: Client, settings: Settings) -> Workspace:
    workspace = checks.identify(client)
    if fault := checks.scope_fault(workspace):
        if checks.ESSENTIAL_SCOPES.intersection(workspace.missing_scopes or ()):
            raise SettingError(fault)
        logger.warning("%s", fault)
    checks.check_app_token(client, settings)
    return workspace


def _note_connection(
    client: Client, workspace: Workspace, installation: Installation, now: datetime
) -> None:
    with installation.store.reading() as db:
        every = ladders.every(db)
    for ladder in every:
        if not ladder.channel:
            continue
        if fault := checks.channel_fault(client, ladder.channel):
            logger.warning("%s", fault)
        if not ladder.connected_at:
            has_a_zone = ladder.is_zone_chosen or installation.settings.zone is not None
            zone = (
                None if has_a_zone else office_zone.most_common(client, workspace, ladder.channel)
            )
            with installation.store.writing() as db:
                connect(db, ladder, zone, now)
