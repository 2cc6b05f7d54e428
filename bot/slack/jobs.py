"""Recurring jobs, on an APScheduler that is proof against a clock that jumps."""

import logging
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from bot.replies.errors import cause
from rating.errors import StoreError

logger = logging.getLogger(__name__)

_LONGEST_SLEEP_SECONDS = 1


class _Every(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval counts out every run that it missed when the clock jumps ahead."""

    def __init__(self, seconds: float) -> None:
        self.interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.interval


class _Jobs(MemoryJobStore):  # type: ignore[misc]
    """When the clock steps back, its own store sleeps until the clock has caught up."""

    def get_due_jobs(self, now: datetime) -> Any:
        for job in self.get_all_jobs():
            if job.next_run_time > now + job.trigger.interval:
                job.next_run_time = now
                self.update_job(job)
        return super().get_due_jobs(now)


class _Scheduler(BackgroundScheduler):  # type: ignore[misc]
    """The step may also come just as it works out how long to sleep."""

    def _process_jobs(self) -> float:
        seconds: float | None = super()._process_jobs()
        return _LONGEST_SLEEP_SECONDS if seconds is None else min(seconds, _LONGEST_SLEEP_SECONDS)


def start(jobs: Iterable[tuple[Callable[[], object], float]]) -> Callable[[], None]:
    """Run each now, and then every so many seconds. Returns the function that stops them."""
    scheduler = _Scheduler(
        timezone=UTC, jobstores={"default": _Jobs()}, job_defaults={"misfire_grace_time": None}
    )
    for job, seconds in jobs:
        scheduler.add_job(_run, _Every(seconds), [job], next_run_time=datetime.now(UTC))
    scheduler.start()
    stop: Callable[[], None] = scheduler.shutdown
    return stop


def _run(job: Callable[[], object]) -> None:
    try:
        job()
    except StoreError as error:
        logger.warning("%s", cause(error))
