"""Fetches the public sources' files into the cache. A file enters it only when it is whole."""

import gzip
import hashlib
import json
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import urlsplit

from kb.core import Progress, silent
from kb.download.cache import cache_folder, exclusively
from kb.download.transfer import DownloadError, download, new_session
from kb.errors import KbError

WEEK = 7 * 24 * 3600
MOST_PAGES = 2000  # of 500 entries; wheat, the largest proteome in common use, needs 270


class NotCovered(DownloadError):
    """A site that has nothing on an organism."""


@dataclass(frozen=True)
class Copy:
    """A cached file. `release` is what the site's answer says of it: a release name, else a date, else nothing."""

    path: Path
    sha256: str
    release: str
    checked: float
    validators: dict[str, str]  # request headers with which the site can answer "not modified"


class Downloads:
    """A copy that was checked less than `trust_for` seconds ago is used without asking the site."""

    def __init__(self, trust_for: float = WEEK, progress: Progress = silent) -> None:
        self.trusted_since = time.time() - trust_for
        self.progress = progress
        self._session = new_session()

    def file(self, url: str, name: str = "") -> Copy:
        return self._cached(url, name or Path(urlsplit(url).path).name, self._fetch_file)

    def uniprot_table(self, url: str) -> Copy:
        """All pages of a UniProt search, as one table."""
        return self._cached(url, "uniprot.tsv", self._fetch_pages)

    def forget(self, url: str) -> None:
        (_folder(url) / "copy.json").unlink(missing_ok=True)

    def close(self) -> None:
        self._session.close()

    def _cached(self, url: str, name: str, fetch: Callable[[str, Path, Copy | None], Copy | None]) -> Copy:
        folder = _folder(url)
        target, partial = folder / name, folder / "partial" / name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with exclusively(folder / "lock", self.progress, f"Waiting for another command's download of {name}"):
                old = _recorded(target)
                if old and old.checked > self.trusted_since:
                    return old
                partial.parent.mkdir(exist_ok=True)
                try:
                    new = fetch(_mirrored(url), partial, old)
                    if new:
                        self.forget(url)
                        partial.replace(target)
                finally:
                    shutil.rmtree(partial.parent, ignore_errors=True)
                copy = new or old
                assert copy
                return _record(replace(copy, path=target, checked=time.time()))
        except OSError as error:
            raise KbError(
                f"cannot keep {name} in {folder}: {error.strerror}. PPIKB_CACHE can name another folder."
            ) from error

    def _fetch_file(self, url: str, target: Path, old: Copy | None) -> Copy | None:
        """None if the old copy is current."""

        def report(done: int, total: int | None) -> None:
            self.progress(f"Downloading {target.name}", done / total if total else None)

        received = download(self._session, url, target, old.validators if old else None, report)
        if received.sha256 is None:
            return None
        _check_whole(url, target)
        headers = received.headers
        pairs = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        validators = {ask: headers[answer] for ask, answer in pairs.items() if answer in headers}
        return Copy(target, received.sha256, _date(headers), 0, validators)

    def _fetch_pages(self, url: str, target: Path, old: Copy | None) -> Copy | None:
        """Each page repeats the header row, and names the next page in its Link header."""
        page = target.with_name("page")
        received = download(self._session, url, page)
        release = received.headers.get("X-UniProt-Release", "")
        if old and release and release == old.release:
            return None
        promised = received.headers.get("X-Total-Results", "")
        total, rows = int(promised) if promised.isdecimal() else None, 0
        if total == 0:
            raise NotCovered(url, "UniProt has no entry under this taxon; a microbe is often filed under a strain")
        with target.open("wb") as table:
            for number in range(MOST_PAGES):
                _check_whole(url, page)
                header, *entries = page.read_bytes().splitlines()
                table.writelines(line + b"\n" for line in (entries if number else [header, *entries]))
                rows += len(entries)
                self.progress("Downloading UniProt entries", min(rows / total, 1) if total else None)
                if not received.next_page:
                    break
                if urlsplit(received.next_page).hostname != urlsplit(url).hostname:
                    raise DownloadError(url, "the next page is on another site")
                received = download(self._session, received.next_page, page)
            else:
                raise DownloadError(url, f"there are more than {MOST_PAGES:,} pages")
        if total is not None and rows != total:
            raise DownloadError(url, f"{rows:,} of {total:,} entries arrived")
        with target.open("rb") as table:
            return Copy(target, hashlib.file_digest(table, "sha256").hexdigest(), release, 0, {})


def _mirrored(url: str) -> str:
    """With PPIKB_DATA_MIRROR, https://site/path is fetched from MIRROR/site/path."""
    mirror = os.environ.get("PPIKB_DATA_MIRROR")
    return f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url


def _folder(url: str) -> Path:
    return cache_folder() / "downloads" / hashlib.sha256(_mirrored(url).encode()).hexdigest()[:16]


def _recorded(file: Path) -> Copy | None:
    try:
        copy = Copy(path=file, **json.loads(file.with_name("copy.json").read_bytes()))
        with file.open("rb") as content:
            return copy if hashlib.file_digest(content, "sha256").hexdigest() == copy.sha256 else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _record(copy: Copy) -> Copy:
    facts = {name: value for name, value in asdict(copy).items() if name != "path"}
    copy.path.with_name("copy.json").write_text(json.dumps(facts), encoding="utf-8")
    return copy


def _date(headers: Mapping[str, str]) -> str:
    try:
        return parsedate_to_datetime(headers.get("Last-Modified", "")).date().isoformat()
    except ValueError:
        return ""


def _check_whole(url: str, file: Path) -> None:
    """Sites and proxies send error pages, and archives that stop short, with the status of success."""
    with file.open("rb") as content:
        start = content.read(512).lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start or start.startswith(b"<"):
        raise DownloadError(url, f"the server sent {'a web page' if start else 'nothing'} in place of the data")
    try:
        if start.startswith(b"\x1f\x8b"):
            with gzip.open(file) as archive:
                while archive.read(1 << 22):
                    pass
        elif file.suffix == ".zip":
            zipfile.ZipFile(file).close()
    except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile) as error:
        raise DownloadError(url, "the archive is damaged or cut short") from error
