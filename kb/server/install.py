"""Installs the jars of the manifest into the cache: Neo4j, Graph Data Science and Cytoscape.js."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kb.core import Progress, silent
from kb.download.cache import cache_folder, cached_folder
from kb.errors import ServerError

MANIFEST = Path(__file__).with_name("manifest.tsv")
CONNECTIONS = 6


class Jar(NamedTuple):
    folder: str
    group: str
    name: str
    version: str
    classifier: str
    sha256: str

    @property
    def file(self) -> str:
        return "-".join(filter(None, [self.name, self.version, self.classifier])) + ".jar"

    def address(self, repository: str) -> str:
        return "/".join([repository.rstrip("/"), *self.group.split("."), self.name, self.version, self.file])

    def path(self, installation: Path) -> Path:
        # Names repeat between groups.
        return installation / self.folder / f"{self.group}.{self.file}"


def read_manifest() -> list[Jar]:
    return [Jar(*line.split("\t")) for line in MANIFEST.read_text(encoding="utf-8").splitlines()[1:]]


def install(progress: Progress = silent, jars: Sequence[Jar] | None = None) -> Path:
    """The folder that holds lib/, plugins/ and web/, downloaded on first use."""
    wanted = jars or read_manifest()
    fingerprint = hashlib.sha256("".join(jar.sha256 for jar in wanted).encode()).hexdigest()[:12]
    try:
        return cached_folder(f"neo4j-{fingerprint}", lambda folder: _fetch(wanted, folder, progress), progress)
    except OSError as error:
        raise ServerError(
            f"cannot install Neo4j in {cache_folder()}: {error.strerror}. PPIKB_CACHE can name another folder."
        ) from error


def cytoscape_script(progress: Progress = silent) -> Path:
    """The cached cytoscape.min.js."""
    return install(progress) / "web" / "cytoscape.min.js"


def _fetch(jars: Sequence[Jar], folder: Path, progress: Progress) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    from kb.download.transfer import DownloadError, download, new_session
    from kb.parallel import parallel_map

    repository = os.environ.get("PPIKB_MAVEN_MIRROR") or MAVEN_CENTRAL_URL

    def fetch_one(jar: Jar) -> None:
        jar.path(folder).parent.mkdir(exist_ok=True)
        if download(session, jar.address(repository), jar.path(folder)).sha256 != jar.sha256:
            raise DownloadError(jar.address(repository), "what arrived is not the expected file (wrong SHA-256)")
        if jar.name == "cytoscape":
            _unpack_script(jar, folder)

    try:
        with new_session() as session:
            for done, _ in enumerate(parallel_map(fetch_one, jars, CONNECTIONS), 1):
                progress("Downloading Neo4j (about 150 MB, once)", done / len(jars))
    except DownloadError as error:
        raise ServerError(
            f"Neo4j was not installed: {error}. Try again, or name a Maven mirror in PPIKB_MAVEN_MIRROR."
        ) from error


def _unpack_script(jar: Jar, folder: Path) -> None:
    from zipfile import ZipFile

    with ZipFile(jar.path(folder)) as archive:
        script = archive.read(f"META-INF/resources/webjars/cytoscape/{jar.version}/dist/cytoscape.min.js")
    (folder / "web" / "cytoscape.min.js").write_bytes(script)
