"""Warning of a fault that every request meets, without filling the log."""

import logging
import math
import time

logger = logging.getLogger(__name__)

_QUIET_SECONDS = 600


class ThrottledWarning:
    """The warning is logged at once, and then not again for ten minutes."""

    def __init__(self, message: str) -> None:
        self._message = message
        self._quiet_until = -math.inf

    def give(self, cause: object) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            logger.warning("%s %s", self._message, cause)
