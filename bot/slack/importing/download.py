"""Fetching a file that somebody sent, without showing the token to anyone but Slack."""

import re
import time
from http.client import HTTPException, HTTPResponse
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from bot.base.refusal import Refusal
from bot.slack.client import Client, proxy_for, tls
from bot.slack.errors import SlackError

MOST_BYTES = 10 * 2**20

_SLACK_HOST = re.compile(r"(?:[a-z0-9-]+\.)*slack(?:-gov)?\.com(?::443)?")
_REDIRECTS = 301, 302, 303, 307, 308
_MOST_REDIRECTS = 5
_CHUNK_BYTES = 2**16

_NO_SCOPE = (
    "I may not read files yet. Add the scope files:read under the Slack app's OAuth & "
    "Permissions, reinstall the app, and send the file again."
)
_TOO_BIG = "The file is over 10 MB. Split it, or have whoever hosts me run “foosking import”."
_ELSEWHERE = "That file is kept outside Slack. Download it as CSV or Excel, and send me that."
_GONE = "Slack no longer has that file. Send it again."
_CUT_OFF = (
    "The file did not come through from Slack. Please try again. If it never does, a proxy or "
    "firewall may be blocking files.slack.com."
)


def may_get_token(url: str, api_url: str) -> bool:
    address = urlsplit(url)
    api = urlsplit(api_url)
    if (address.scheme, address.netloc) == (api.scheme, api.netloc):
        return True
    return address.scheme == "https" and bool(_SLACK_HOST.fullmatch(address.netloc.lower()))


def is_media(mimetype: str | None) -> bool:
    return (mimetype or "").startswith(("image/", "video/", "audio/"))


def fetch(client: Client, file_id: str) -> tuple[str, bytes]:
    """The file's name and contents, or a refusal."""
    try:
        # An event may carry only a stub, and a button only the id.
        file = client.retrying(lambda: client.files_info(file=file_id))["file"]
    except SlackError as error:
        causes = {"missing_scope": _NO_SCOPE, "file_not_found": _GONE, "file_deleted": _GONE}
        otherwise = f"I couldn't get the file. {error.remedy}"
        raise Refusal(causes.get(error.code, otherwise)) from error
    if file.get("is_external"):
        raise Refusal(_ELSEWHERE)
    if is_media(file.get("mimetype")):
        raise Refusal("I can't read pictures or recordings. Send the sheet as CSV or Excel.")
    if file.get("size", 0) > MOST_BYTES:
        raise Refusal(_TOO_BIG)
    if not (url := file.get("url_private_download")):  # as when a free workspace hides it
        raise Refusal(_GONE)
    try:
        content = _download(client, url, is_a_page=file.get("mimetype") == "text/html")
    except (OSError, HTTPException, ValueError) as error:
        raise Refusal(_CUT_OFF) from error
    return file.get("name") or "a sheet", content


def _download(client: Client, url: str, *, is_a_page: bool) -> bytes:
    deadline = time.monotonic() + client.timing.download
    for _ in range(_MOST_REDIRECTS):
        if not may_get_token(url, client.base_url):
            raise Refusal(_ELSEWHERE)
        with _get(client, url) as response:
            if response.status in _REDIRECTS:
                url = urljoin(url, response.headers.get("Location", ""))
                continue
            if response.status == 404:
                raise Refusal(_GONE)
            if response.status != 200:
                raise Refusal(_CUT_OFF)
            if response.headers.get_content_type() == "text/html" and not is_a_page:
                raise Refusal(_NO_SCOPE)  # it is the sign-in page
            return _body(response, deadline)
    raise Refusal(_CUT_OFF)


def _get(client: Client, url: str) -> HTTPResponse:
    """Make one request. The usual opener would follow a redirect to any host, with the token."""
    proxy = proxy_for(url)
    opener = OpenerDirector()
    opener.add_handler(ProxyHandler({"http": proxy, "https": proxy} if proxy else {}))
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler(context=tls()))
    request = Request(url, headers={"Authorization": f"Bearer {client.token}"})
    response: HTTPResponse = opener.open(request, timeout=client.timing.answer)
    return response


def _body(response: HTTPResponse, deadline: float) -> bytes:
    content = bytearray()
    while chunk := response.read1(_CHUNK_BYTES):
        content += chunk
        if len(content) > MOST_BYTES:
            raise Refusal(_TOO_BIG)
        if time.monotonic() > deadline:
            raise Refusal(_CUT_OFF)
    if response.length:  # what was promised and never came: half a sheet must not be imported
        raise Refusal(_CUT_OFF)
    return bytes(content)
