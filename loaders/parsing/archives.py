"""What workbooks and compressed files share: a choice of parts, and a limit on unpacking."""

import re
from pathlib import Path, PurePosixPath

from kb.errors import InputError

MEGABYTE = 1 << 20
# Real downloads unpack to at most 40 times their size. Small files are exempt, since they can do no harm.
MAX_EXPANSION, EXPANSION_FROM = 200, 64 * MEGABYTE

_EXPLANATION = re.compile(r"(?i)(?:read[-_ ]?me|licen[cs]e|legends?|notes?|about|info|description)(?:\.\w+)?")


def refuse_expansion(path: Path, unpacked: int, packed: int, advice: str = "unpack it yourself") -> None:
    if unpacked > max(EXPANSION_FROM, MAX_EXPANSION * packed):
        raise InputError(path, f"unpacks to over {MAX_EXPANSION} times its size: {advice}")


def choose_part(path: Path, parts: list[str], wanted: str | None, kind: str) -> str:
    """The only sheet of a workbook or file of an archive, or the one that the user named, even in part."""
    if not parts:
        raise InputError(path, "is empty")
    chosen = [part for part in parts if not _EXPLANATION.fullmatch(PurePosixPath(part).name)] or parts
    if wanted is not None:
        exact = [part for part in parts if part.lower() == wanted.lower()]
        chosen = exact or [part for part in parts if wanted.lower() in part.lower()]
    if len(chosen) == 1:
        return chosen[0]
    listed = ", ".join((chosen or parts)[:12]) + (", ..." if len(chosen or parts) > 12 else "")
    cause = f"holds {len(chosen)} {kind}s" if chosen else f"has no {kind} named {wanted!r}"
    raise InputError(path, f"{cause}: choose one with --sheet ({listed})")
