"""How long the bot waits for things, in seconds. Tests pass shorter times."""

from dataclasses import dataclass

from rating.store.database import LOCK_WAIT_SECONDS


@dataclass(frozen=True)
class Timing:
    ack: float = 1.5  # for a change's commit; Slack allows 3, the network included
    answer: float = 15  # for Slack to answer a call
    download: float = 30  # for the whole of a file
    reading: float = 60  # for a file's process
    member: float = 8  # for Slack to describe the people in a change
    glance: float = 1  # for Slack to describe those in a look-up, whose form must open within 3
    member_list: float = 2  # for the member list, when the bot starts
    silence: float = 0.4  # before someone who waits for a file is told that it is coming
    lock: float = LOCK_WAIT_SECONDS
    ping: float = 5  # of silence before each; the fourth such silence ends a connection
    steady: float = 2  # for a connection to last, before it counts as contact with Slack
    blip: float = 30  # without contact, before the page says that Slack is lost
    counted: float = 12 * 3600  # for Slack to stop counting a connection that was cut
    tick: float = 10  # between looks at the calendar
    poll: float = 0.5  # between looks for retries, and for what a console has queued
    head_start: float = 0.1  # for a post before the next sets off, so that they arrive in order
    update: float = 1  # between two updates of one message
    ambiguity: float = 15 * 60  # before a post's last try, unless Slack takes another message first
    stop: float = 10  # until the last call may start; with `answer`, a stop takes under 30
    first_retry: float = 0.25
    longest_retry: float = 30

    def backoff(self, failures: int, retry_after: float = 0) -> float:
        """The one retry policy: as long as Slack asks, or else twice as long each time."""
        return retry_after or min(self.first_retry * 2.0 ** min(failures, 20), self.longest_retry)
