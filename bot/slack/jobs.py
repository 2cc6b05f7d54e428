"""Recurring jobs, on an APScheduler that is proof against a clock that jumps."""

import logging
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from bot.replies.errors import cause
from rating.errors import StoreError

logger = logging.getLogger(__name__)

_CLOCK_CHECK_SECONDS = 0.5


class _Every(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval counts out every run that it missed when the clock jumps ahead."""

    def __init__(self, seconds: float) -> None:
        self.interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.interval


def start(jobs: Iterable[tuple[Callable[[], object], float]]) -> Callable[[], None]:
    """Run each job now, and then every so many seconds. Return the function that stops them."""
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for job, seconds in jobs:
        scheduler.add_job(_run, _Every(seconds), [job], next_run_time=datetime.now(UTC))
    scheduler.start()
    stopping = threading.Event()
    watcher = threading.Thread(
        target=_watch_clock, args=(scheduler, stopping), name="clock", daemon=True
    )
    watcher.start()

    def stop() -> None:
        stopping.set()
        watcher.join()
        scheduler.shutdown()

    return stop


def _watch_clock(scheduler: BackgroundScheduler, stopping: threading.Event) -> None:
    """When the clock steps back, APScheduler by itself sleeps until the clock has caught up."""
    while not stopping.wait(_CLOCK_CHECK_SECONDS):
        for job in scheduler.get_jobs():
            due_at = job.next_run_time  # before the clock is read, as the job may run meanwhile
            now = datetime.now(UTC)
            if due_at > now + job.trigger.interval:
                job.modify(next_run_time=now)
        scheduler.wakeup()  # its sleep may have been worked out from a time that was then put right


def _run(job: Callable[[], object]) -> None:
    try:
        job()
    except StoreError as error:
        logger.warning("%s", cause(error))
