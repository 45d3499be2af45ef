"""Killing a command, or its server, at a random moment of a change. The tests do a few; the benchmark does many."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from tests.graph_checks import snapshot

# Says when it starts to write, so that no kill is spent on imports. A batch of 0 leaves the writer as it is.
COMMAND = """
import sys
from kb.cli.main import main
from kb.store import writer

if batch := int(sys.argv[1]):
    writer.MAX_SINGLE_TRANSACTION, writer.BATCH = 0, batch

def announced(*change, apply=writer.apply_change):
    print("writing", flush=True)
    apply(*change)
    print("written", flush=True)

writer.apply_change = announced
main(sys.argv[2:])
"""
OVERSHOOT = 1.3  # of the time that writing takes, so that some kills come around the commit and after it


# Small batches, and death just before the transaction of the given number.
DOOMED = """
import os, signal, sys
from kb.cli.main import main
from kb.store import writer

writer.MAX_SINGLE_TRANSACTION, writer.BATCH, transactions, run_steps = 0, 5, [], writer.run_steps

def run_or_die(lease, steps):
    transactions.append(steps)
    closing = steps[-1].query == writer.statement("meta.commit")
    if sys.argv[1] in (str(len(transactions)), "last" * closing):
        os.kill(os.getpid(), signal.SIGKILL)
    run_steps(lease, steps)

writer.run_steps = run_or_die
main(sys.argv[2:])
"""


def die_during(kb, moment, *arguments):
    command = [sys.executable, "-c", DOOMED, str(moment), "--home", kb.home, *arguments]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL


def everything(kb):
    """The public graph, and the sources that it is made from."""
    graph, read = snapshot(kb), kb.store.database.read
    tables = read("MATCH (t:KbTable) RETURN t.source, t.name, t.position ORDER BY t.source, t.name, t.position")
    return graph, tables, list(kb.store.catalog().entries)


@dataclass
class Target:
    """A command that changes a knowledge base, and how to get the state before it back."""

    kb: object
    arguments: list
    undo: Callable[[], object]
    victim: str  # "client" or "server"
    batch: int = 0

    def __post_init__(self):
        self.before = everything(self.kb)
        with self._start() as command:
            start = time.monotonic()
            assert command.stdout.readline() == "written\n"
            self.seconds = time.monotonic() - start
            assert command.wait() == 0
        self.after = everything(self.kb)
        assert self.after != self.before
        self.undo()

    def kill(self, random):
        """Kill the victim, and say how that leaves things: "before", "after" or "damaged"."""
        server = self.kb.server.pid
        with self._start() as command:
            time.sleep(delay := random.uniform(0, OVERSHOOT * self.seconds))
            os.kill(command.pid if self.victim == "client" else server, signal.SIGKILL)
            errors = command.communicate()[1]
        assert "Traceback" not in errors, errors
        while self.victim == "server" and self.kb.server.pid == server:
            time.sleep(0.01)
        with self.kb.store.writing():  # a commit that was sent just before the kill may still be under way
            pass
        found = everything(self.kb)
        # A server writes faster as it warms up, so the estimate follows the outcomes.
        self.seconds = min(self.seconds, delay) if found == self.after else 1.15 * self.seconds
        if found == self.after:
            self.undo()
            return "after"
        return "before" if found == self.before and command.returncode else "damaged"

    def _start(self):
        self.kb.store.database.write("MATCH (m:Meta) SET m.runs = 100")  # so that each try names its run alike
        arguments = [sys.executable, "-c", COMMAND, self.batch, "--home", self.kb.home, *self.arguments]
        command = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert command.stdout.readline() == "writing\n", command.communicate()[1]
        return command
