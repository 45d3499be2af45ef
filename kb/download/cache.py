"""The cache of downloads, which all of a user's knowledge bases share."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.core import Progress


def cache_folder() -> Path:
    """PPIKB_CACHE, else the user's cache directory."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("PPIKB_CACHE") or user_cache_path("ppikb")).expanduser().resolve()


@contextmanager
def exclusively(lock_file: Path, progress: Progress, waiting: str) -> Iterator[None]:
    """Hold a lock that the system releases if this process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress(waiting, None)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def cached_folder(name: str, fill: Callable[[Path], None], progress: Progress) -> Path:
    """A folder of the cache that is either whole or absent: it is filled under another name, then renamed."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with exclusively(folder.with_name(f"{name}.lock"), progress, "Waiting for another command's download"):
        if not folder.is_dir():
            partial = folder.with_name(f"{name}.partial")
            shutil.rmtree(partial, ignore_errors=True)  # left by a killed command
            partial.mkdir()
            try:
                fill(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
