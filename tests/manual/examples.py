"""Running the code blocks of a page of the manual, as written."""

import re
import shlex
import subprocess
from pathlib import Path

import typer

from kb import Network, Selection
from kb.cli.main import application, with_globals_first

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
# These need the internet or other machines, stop the tests' server, or never end. Tests of their own run them.
ONLY_PARSED = re.compile(r"ppikb .*\b(build|update|dashboard|db (stop|backup|restore))\b|.* --scheduler ")
# These set up or test a machine.
NOT_RUN = ("make", "pip", "python", "docker", "ssh", "dask", "export", "echo", "PPIKB_THREADS=1")


def blocks(page):
    """The language and the text of each."""
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(text):
    return [line for line in text.replace("\\\n", " ").splitlines() if not line.startswith(NOT_RUN)]


def parse(line):
    """Fails on a command, an option or a value that ppikb does not take."""
    command, words = typer.main.get_command(application()), with_globals_first(shlex.split(line, comments=True)[1:])
    words = words[2:] if words[0] in ("--home", "--scheduler") else words
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context("ppikb", words)


def run_examples(page, kb, ppikb, **names):
    """Gives what the commands printed, and the names that the Python left."""
    printed, names = "", {"kb": kb, "Network": Network, "Selection": Selection} | names
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        elif language == "cypher":
            values = {"protein": kb.protein("TP53").id, "min_weight": 0}
            assert len(kb.cypher(text, values)), text
        for line in commands(text) if language == "sh" else ():
            if ONLY_PARSED.match(line):
                parse(line)
            elif line.startswith("ppikb "):
                outcome = ppikb(*shlex.split(line, comments=True)[1:])
                assert outcome.code == 0, f"{line}: {outcome.err}"
                printed += outcome.out
            else:
                subprocess.run(line, shell=True, check=True)
    if names["kb"] is not kb:
        names["kb"].close()
    return printed, names
