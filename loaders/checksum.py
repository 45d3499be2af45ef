"""What tells one file from another."""

import hashlib
from pathlib import Path

from kb.errors import InputError


def checksum(path: Path) -> str:
    """A file's SHA-256; a folder's is taken over the names and checksums of its files."""
    try:
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            listing = "".join(f"{checksum(file)} {file.relative_to(path).as_posix()}\n" for file in files)
            return hashlib.sha256(listing.encode(errors="replace")).hexdigest()
        if path.exists() and not path.is_file():
            raise InputError(path, "is a pipe or a device; save its content to a file and load that")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, str(error.strerror).lower()) from error
