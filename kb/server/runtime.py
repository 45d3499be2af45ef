"""The Java command lines and settings with which Neo4j and its admin tool run in one folder."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psutil

from kb.core import Progress
from kb.errors import ServerError
from kb.server.install import install
from kb.server.java import find_java

MIB = 1 << 20
# Set for other programs, as on clusters; a second garbage collector or a small heap in them would stop Neo4j.
FOREIGN_OPTIONS = ("_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
JVM_OPTIONS = [
    "-XX:+UseParallelGC",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-Dfile.encoding=UTF-8",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dlog4j2.disable.jmx=true",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]
# Ten times the default thresholds of the optimising compiler. On few cores it otherwise competes with the work, over
# code that runs only during start-up; hot code is still optimised.
LATE_OPTIMISATION = [
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
]


def heap_megabytes() -> int:
    """PPIKB_HEAP, else a sixth of the machine's memory, from 1 to 8 GB. It is a ceiling, reached only at need."""
    setting = os.environ.get("PPIKB_HEAP", "").strip()
    if not setting:
        return min(max(psutil.virtual_memory().total // MIB // 6, 1024), 8192)
    size = re.fullmatch(r"(\d{1,7}) ?([mg])b?", setting.lower())
    megabytes = int(size[1]) * (1024 if size[2] == "g" else 1) if size else 0
    if megabytes < 512:
        raise ServerError(f"PPIKB_HEAP must be a size from 512m up, such as 8g, not {setting!r}")
    return megabytes


@dataclass(frozen=True)
class Runtime:
    folder: Path
    java: Path
    installation: Path

    @classmethod
    def prepare(cls, folder: Path, progress: Progress) -> "Runtime":
        """Install what is missing."""
        return cls(folder, find_java(progress), install(progress))

    def configure(self, port: int) -> None:
        page_cache = min(max(psutil.virtual_memory().total // MIB // 16, 256), 4096)
        settings = Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8")
        settings += f"\nserver.bolt.listen_address=127.0.0.1:{port}\nserver.bolt.advertised_address=127.0.0.1:{port}\n"
        settings += f"server.memory.pagecache.size={page_cache}m\n"
        for name in ("conf", "logs"):
            (self.folder / name).mkdir(exist_ok=True)
        (self.folder / "conf" / "neo4j.conf").write_text(settings, encoding="utf-8")
        # A link, not a setting: Neo4j garbles a non-ASCII path in its settings file.
        plugins = self.folder / "plugins"
        plugins.unlink(missing_ok=True)
        plugins.symlink_to(self.installation / "plugins")

    def launch(self, mark: str, console: Path) -> subprocess.Popen[bytes]:
        """Start the server in a session of its own, so that it outlives this command and its Ctrl-C."""
        heap = heap_megabytes()
        # Unbounded, the young generation would soon fill a third of the heap with garbage.
        memory = [f"-Xms{min(heap, 1024)}m", f"-Xmx{heap}m", f"-Xmn{min(heap // 3, 340)}m"]
        memory.append("-XX:MetaspaceSize=256m")  # else loading the classes sets off full collections
        entry = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.folder}", "--config-dir=conf"]
        options = [*JVM_OPTIONS, *LATE_OPTIMISATION, *memory, mark]
        with console.open("wb") as output:
            return subprocess.Popen(
                [self.java, *options, "-cp", self._class_path("lib", "plugins"), *entry],
                cwd=self.folder,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def admin(self, *arguments: str) -> None:
        """Run neo4j-admin. The server must be stopped."""
        entry = ["-XX:TieredStopAtLevel=1", "-cp", self._class_path("lib"), "org.neo4j.cli.AdminTool"]
        result = subprocess.run(
            [self.java, *JVM_OPTIONS, *entry, *arguments],
            cwd=self.folder,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode:
            lines = result.stdout.strip().splitlines()
            cause = next((line for line in lines if line.startswith("Failed to")), " ".join(lines[-3:]))
            raise ServerError(f"neo4j-admin: {cause}")

    def _class_path(self, *folders: str) -> str:
        return os.pathsep.join(str(self.installation / folder / "*") for folder in folders)

    def _environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in FOREIGN_OPTIONS}
        # Java cannot open a non-ASCII path in the C locale.
        return {**inherited, "LC_ALL": "C.UTF-8", "NEO4J_HOME": str(self.folder), "NEO4J_CONF": f"{self.folder}/conf"}
