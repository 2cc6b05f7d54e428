"""Asking for the page over real HTTP."""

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
    body = fetch(link)[2].partition("<main>")[2].partition("</main>")[0]
    return " ".join(re.sub("<[^>]*>", " ", body).split())
