"""The log, on standard error, with secrets taken out whichever library wrote them."""

import logging
import re

_SECRET = re.compile(
    r"(xox[a-z]-|xapp-|[?&]ticket=|/tv/|hooks\.slack\.com/)[\w./%-]{4,}", re.IGNORECASE
)


def redact(text: str) -> str:
    return _SECRET.sub(r"\1[hidden]", text)


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    # Bolt remarks on finding the same token in the environment as in its client.
    logging.getLogger("slack_bolt").addFilter(
        lambda record: "`token` will be" not in str(record.msg)
    )
    # These log each failure that they also raise, and that we then explain.
    for library in ("slack_sdk", "websocket"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # It warns of every tick that it skips while a slow one is still running.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
