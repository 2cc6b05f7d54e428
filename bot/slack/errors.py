"""Every way that a call to Slack fails, as one `SlackError`."""

import re
import ssl
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any, Literal
from urllib.error import URLError

from slack_sdk.errors import SlackApiError, SlackRequestError

Kind = Literal[
    "refused",  # Slack said no, and it takes a person to mend that
    "busy",  # Slack said not now
    "unreachable",  # the call never got there
    "unanswered",  # the call may have been carried out
]

TOKEN_CODES = (
    "invalid_auth",
    "not_authed",
    "token_revoked",
    "token_expired",
    "account_inactive",
    "not_allowed_token_type",
)
FILE_HOST = "file host"  # a file's bytes go to a host of their own, which a proxy may block
CHANNEL_CODES = "not_in_channel", "channel_not_found", "is_archived"
THREAD_CODES = (
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
    "thread_not_found",
)
_BUSY_CODES = (
    "service_unavailable",
    "request_timeout",
    "update_failed",
    "external_channel_migrating",
)
# Slack says that part of the call may have succeeded, and a gateway does not know.
_MAYBE_CARRIED_OUT = "internal_error", "fatal_error", 502, 504
_REMEDIES = {
    "not_in_channel": "Invite me there with /invite @Foosking.",
    "channel_not_found": "Invite me there with /invite @Foosking, and check FOOSKING_CHANNEL.",
    "is_archived": "That channel is archived: unarchive it.",
    "missing_scope": "The Slack app lacks a scope: `foosking doctor` names it.",
    **dict.fromkeys(TOKEN_CODES, "Slack no longer accepts my token: run `foosking setup` again."),
    "certificate": "If a proxy of yours signs it, name its root certificate in SSL_CERT_FILE. If "
    "it is there already, ask IT to let Slack through uninspected, or to reissue the certificate: "
    "Python checks more strictly from 3.13.",
    "not Slack": "Something other than Slack answered, such as a proxy's web page: check "
    "HTTPS_PROXY and SLACK_API_URL.",
}
_CERTIFICATE_ON_A_MAC = (
    "Python from python.org trusts none until you open “Install Certificates.command”, in its "
    "folder under Applications."
)


class SlackError(Exception):
    def __init__(self, kind: Kind, code: str, retry_after: float = 0, remedy: str = "") -> None:
        super().__init__(code)
        self.kind = kind
        self.code = code
        self.retry_after = retry_after
        self.remedy = remedy or _usual_remedy(kind, code)


def _usual_remedy(kind: Kind, code: str) -> str:
    if code == "certificate" and sys.platform == "darwin":
        return f"{_CERTIFICATE_ON_A_MAC} {_REMEDIES[code]}"
    if code in _REMEDIES:
        return _REMEDIES[code]
    if kind == "refused":
        return f"Slack answered {code}."
    return f"I can't reach Slack ({code})."


def header(headers: Mapping[str, Any], wanted: str) -> Any:
    """Look up a header by its lower-case name. The SDK keeps whatever case was sent."""
    return {name.lower(): value for name, value in headers.items()}.get(wanted)


def from_response(status: int, code: str, headers: Mapping[str, Any]) -> SlackError:
    if status == 429 or code in ("ratelimited", "rate_limited"):
        wait = str(header(headers, "retry-after"))
        return SlackError("busy", "ratelimited", int(wait) if wait.isdecimal() else 1)
    if code in _MAYBE_CARRIED_OUT:
        return SlackError("unanswered", code)
    if status >= 500:
        return SlackError(
            "unanswered" if status in _MAYBE_CARRIED_OUT else "busy", f"HTTP {status}"
        )
    if not re.fullmatch(r"\w+", code):
        return SlackError("unreachable", "not Slack")
    return SlackError("busy" if code in _BUSY_CODES else "refused", code)


def from_connection(reason: object) -> SlackError:
    if not isinstance(reason, ssl.SSLCertVerificationError):
        return SlackError("unreachable", str(reason))
    why = getattr(reason, "verify_message", reason)  # in OpenSSL's own words
    failure = SlackError("unreachable", "certificate")
    failure.remedy = f"I don't trust the certificate at Slack's address ({why}). {failure.remedy}"
    return failure


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        response = error.response
        code = response.data.get("error") if isinstance(response.data, dict) else None
        raise from_response(response.status_code, str(code or ""), response.headers) from error
    except URLError as error:  # urllib raises this only until the request is sent
        raise from_connection(error.reason) from error
    except SlackRequestError as error:
        raise from_connection(error) from error
    except (UnicodeError, LookupError) as error:  # a page that the SDK could not even decode
        raise SlackError("unreachable", "not Slack") from error
    except (OSError, HTTPException) as error:
        raise SlackError("unanswered", type(error).__name__) from error
