"""Writing files and making folders, with failures in users' words."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from kb.errors import InputError, KbError

File = str | os.PathLike[str]
Content = bytes | Iterable[bytes]
Formats = Mapping[str, Callable[[], Content]]  # how to make a file, by its extension


def format_of(file: File, offered: Collection[str], otherwise: str | None = None) -> str:
    """
    >>> format_of("net.GraphML", ["graphml"]), format_of("net.dat", ["csv", "tsv"], "tsv")
    ('graphml', 'tsv')
    """
    if (extension := Path(file).suffix.lower().removeprefix(".")) in offered:
        return extension
    if otherwise is None:
        raise KbError(f"{file}: the extension says what to write, and must be one of .{', .'.join(offered)}")
    return otherwise


def save(formats: Formats, file: File, otherwise: str | None = None) -> None:
    """In the format of the file's extension. One that is not offered gets the format `otherwise`, or is refused."""
    write_bytes(formats[format_of(file, formats, otherwise)](), file)


def write_bytes(content: Content, file: File) -> None:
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
