"""Finds a Java that Neo4j supports, or installs one into the cache."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from kb.core import Progress, silent
from kb.download.cache import cache_folder, cached_folder
from kb.errors import ServerError

SUPPORTED = (17, 21)
PACKAGE = "openjdk 21.*"
FOLDER = "openjdk-21"


def find_java(progress: Progress = silent) -> Path:
    """The machine's Java (JAVA_HOME, then PATH) if it is 17 or 21, else conda-forge's."""
    java_home = os.environ.get("JAVA_HOME")
    for candidate in (java_home and shutil.which("java", path=Path(java_home, "bin")), shutil.which("java")):
        if candidate and major_version(Path(candidate)) in SUPPORTED:
            return Path(candidate).resolve()
    try:
        prefix = cached_folder(FOLDER, lambda folder: _install_openjdk(folder, progress), progress)
    except Exception as error:  # rattler's exceptions share no base class
        raise ServerError(
            f"Neo4j needs Java 17 or 21. None was found, and installing one failed: {error}. "
            "Try again, install Java yourself, or name a mirror of conda-forge in PPIKB_CONDA_MIRROR."
        ) from error
    return prefix / "lib/jvm/bin/java"


def major_version(java: Path) -> int | None:
    try:
        answer = subprocess.run([java, "-Xmx32m", "-version"], capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    version = re.search(rb'version "(\d+)', answer.stderr)
    return int(version[1]) if version else None


def _install_openjdk(prefix: Path, progress: Progress) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    downloads = prefix / "downloads"

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [os.environ.get("PPIKB_CONDA_MIRROR") or "conda-forge"],
            [PACKAGE],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            prefix,
            cache_dir=downloads / "packages",
            alternative_target_prefix=cache_folder() / FOLDER,
            show_progress=False,
        )

    progress("Downloading Java for Neo4j (about 240 MB, once)", None)
    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
        thread.submit(asyncio.run, solve_and_install()).result()
    shutil.rmtree(downloads)
