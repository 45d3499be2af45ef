"""Rules of the design that import-linter cannot see."""

import ast
import re
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions
from pathlib import Path

import typer

from kb.cli.main import TASKS, application

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def nodes(kind, *folders):
    for folder in folders or PROJECT["tool"]["setuptools"]["package-dir"].values():
        for file in (ROOT / folder).rglob("*.py"):
            yield from (
                node for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))) if isinstance(node, kind)
            )


def test_no_two_public_classes_share_a_name():
    names = Counter(node.name for node in nodes(ast.ClassDef) if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []


def test_commands_and_pages_do_not_reach_for_the_store():
    assert "store" not in {node.attr for node in nodes(ast.Attribute, "kb/cli", "dashboard")}


def test_what_is_imported_is_declared_and_nothing_else():
    def normal(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    modules = {alias.name for node in nodes(ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes(ast.ImportFrom)}
    outside = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - {"kb"}
    owners = packages_distributions()
    imported = {normal(owner) for name in outside for owner in owners.get(name, [name])}
    project, extras = PROJECT["project"], PROJECT["project"]["optional-dependencies"]
    # The driver imports its compiled parts itself.
    assert imported | {"neo4j-rust-ext"} == {
        normal(line) for line in project["dependencies"] + extras["cluster"] + extras["trajectories"]
    }


def test_the_help_is_in_words_and_grouped_by_task(ppikb):
    root = typer.main.get_command(application())
    assert {command.rich_help_panel for command in root.commands.values()} == set(TASKS)
    assert all(task in ppikb("--help").out for task in TASKS)
    below = [[name, inner] for name, command in root.commands.items() for inner in getattr(command, "commands", ())]
    for words in ([], *([name] for name in root.commands), *below):
        assert not re.search(r"<(bool|str|int|float|path|list)", ppikb(*words, "--help").out), words
