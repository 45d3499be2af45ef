"""Run a checker, such as mypy or lint-imports, on the package as it is installed.

They do not follow setuptools' package-dir, so they are shown a tree of links in which the mapped folders are in place.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> int:
    settings = ROOT / "pyproject.toml"
    folders = tomllib.loads(settings.read_text(encoding="utf-8"))["tool"]["setuptools"]["package-dir"]
    with tempfile.TemporaryDirectory() as tree:
        Path(tree, settings.name).symlink_to(settings)
        for package, folder in sorted(folders.items()):
            shutil.copytree(
                ROOT / folder,
                Path(tree, *package.split(".")),
                copy_function=os.symlink,
                ignore=shutil.ignore_patterns("__pycache__"),
            )
        return subprocess.run([Path(sys.executable).with_name(sys.argv[1]), *sys.argv[2:]], cwd=tree).returncode


if __name__ == "__main__":
    sys.exit(main())
