"""Asking for the page over real HTTP."""

import html
import re
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit


def fetch(link, method="GET", **headers):
    url = urlsplit(link)
    with closing(HTTPConnection(url.netloc, timeout=5)) as connection:
        connection.request(method, url.path, headers=headers)
        answer = connection.getresponse()
        return answer.status, dict(answer.getheaders()) | {"Date": ""}, answer.read().decode()


def words(link):
    return words_in(fetch(link)[2].partition("<main>")[2].partition("</main>")[0])


def words_in(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
