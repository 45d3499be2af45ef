"""The wheel must hold what a checkout runs on: packages are listed by hand, and data files by extension."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from kb import starter

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["package-dir"]


def test_the_wheel_holds_every_module_and_data_file(tmp_path):
    expected = set()
    for package, folder in FOLDERS.items():
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", ".*", "*~"))
        files = (file.relative_to(tmp_path / folder) for file in (tmp_path / folder).rglob("*") if file.is_file())
        expected |= {f"{package.replace('.', '/')}/{file.as_posix()}" for file in files}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-P", "-c", build], cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)

    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_starter_set_is_credited():
    credits = (starter.FOLDER / "CREDITS.md").read_text(encoding="utf-8")
    assert all(file.path.name in credits for file in starter.FILES)
