"""Writing files and making folders, with failures in users' words."""

import os
from collections.abc import Iterable
from pathlib import Path

from kb.errors import InputError


def write_bytes(content: bytes | Iterable[bytes], file: str | os.PathLike[str]) -> None:
    """Replace a file whole, so that a failure leaves the old one."""
    path = Path(file)
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # such as /dev/stdout
    partial = path if in_place else path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as target:
            target.writelines([content] if isinstance(content, bytes) else content)
        if not in_place:
            partial.replace(path)
    except OSError as error:
        raise InputError(path, f"cannot be written: {str(error.strerror).lower()}") from error
    finally:
        if not in_place and partial.exists():
            partial.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(folder, f"cannot be made a folder: {str(error.strerror).lower()}") from error
