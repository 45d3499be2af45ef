"""HTTP downloads with retries, for Neo4j's jars and for the public data sources."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from time import sleep
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from kb.errors import KbError
from kb.version import __version__

ATTEMPTS = 4
FIRST_PAUSE = 0.5  # seconds; doubled after each failure
LONGEST_PAUSE = 120
TIMEOUTS = (15, 120)  # seconds to connect, and of silence
PASSING_FAULTS = {408, 429, 500, 502, 503, 504}

# Called with the bytes received so far and, if the server says, their total.
ByteProgress = Callable[[int, int | None], None]


class DownloadError(KbError):
    """A file that could not be fetched. `status` is the HTTP status, if there was an answer."""

    def __init__(self, url: str, cause: str, status: int | None = None) -> None:
        super().__init__(f"cannot download {without_password(url)}: {cause}")
        self.status = status


@dataclass(frozen=True)
class Received:
    """What came with a file. `sha256` is None when the server answered "not modified" and nothing was written."""

    sha256: str | None
    headers: Mapping[str, str]
    next_page: str | None


def without_password(url: str) -> str:
    """
    >>> without_password("https://me:secret@mirror.example/a.jar")
    'https://mirror.example/a.jar'
    """
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def new_session() -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = f"ppikb/{__version__}"
    return session


def download(
    session: requests.Session,
    url: str,
    target: Path,
    headers: Mapping[str, str] | None = None,
    progress: ByteProgress | None = None,
) -> Received:
    """Write the answer to `target`, which is the caller's to rename or discard. Passing faults are retried."""
    for attempt in range(1, ATTEMPTS + 1):
        pause, status = FIRST_PAUSE * 2 ** (attempt - 1), None
        try:
            with session.get(url, headers=headers, stream=True, timeout=TIMEOUTS) as response:
                status = response.status_code
                if status == HTTPStatus.NOT_MODIFIED and headers:
                    return Received(None, response.headers, None)
                if status == HTTPStatus.OK:
                    return _save(response, target, progress)
                cause = f"the server answered {status} {response.reason}"
                if status not in PASSING_FAULTS:
                    raise DownloadError(url, cause, status)
                pause = max(pause, _requested_pause(response))
                if pause > LONGEST_PAUSE:
                    raise DownloadError(url, f"{cause} and asks to wait {pause:.0f} seconds", status)
        except requests.exceptions.SSLError as error:
            raise DownloadError(url, "no trusted connection (behind a proxy, set REQUESTS_CA_BUNDLE)") from error
        except (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError):
            cause = "the transfer was cut short" if status else "no answer from the server; check the connection"
        except requests.RequestException as error:
            raise DownloadError(url, f"the address or its answer is not valid ({type(error).__name__})") from error
        if attempt < ATTEMPTS:
            sleep(pause)
    raise DownloadError(url, f"{cause} (tried {ATTEMPTS} times)", status)


def _requested_pause(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _save(response: requests.Response, target: Path, progress: ByteProgress | None) -> Received:
    length = response.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    digest = hashlib.sha256()
    with target.open("wb") as file:
        for chunk in response.iter_content(1 << 18):
            file.write(chunk)
            digest.update(chunk)
            if progress:
                progress(response.raw.tell(), total)
    return Received(digest.hexdigest(), response.headers, response.links.get("next", {}).get("url"))
