"""Work on a real Dask cluster of two worker processes, on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from pandas.testing import assert_frame_equal

from kb.complexes.cohesion import cohesion
from kb.complexes.eemc import eemc
from kb.core.network import Network
from kb.errors import KbError, ServerError
from kb.function.evaluation import cross_validate
from kb.function.methods import METHODS
from kb.parallel import cluster, distribute
from kb.sequence.search import search
from kb.structure.tmscore import compare_each
from tests.complexes.graphs import planted, random_network
from tests.functions.worlds import world
from tests.sequences import families
from tests.structures.shapes import chain, fold, relative

distributed = pytest.importorskip("distributed", reason="Dask is not installed: pip install 'ppikb[cluster]'")


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # else its health page takes port 8787
        memory_limit=0,
    )


@pytest.fixture(scope="module")
def dask():
    with local_cluster(2) as started, distributed.Client(started, set_as_default=False) as client:
        yield client


@contextmanager
def running(dask, work):
    """On the cluster, which must then have finished some tasks of that name."""
    with distributed.get_task_stream(dask) as stream, cluster(dask.scheduler.address):
        yield
    assert any(task["key"].startswith(work) and task["status"] == "OK" for task in stream.data)


def test_eemc_is_identical(dask):
    network = random_network(1, size=300, weighted=True)
    with running(dask, "mcl_labels"):
        found = eemc(network, seed=2, generations=6)
    local = eemc(network, seed=2, generations=6)
    assert len(local) > 1
    assert (found.members, found.fitted, found.fitness) == (local.members, local.fitted, local.fitness)
    assert_frame_equal(found.curve, local.curve, check_exact=True)


def test_cohesion_is_identical(dask):
    network = random_network(2, size=5000)
    with running(dask, "grow_block"):
        found = cohesion(network)
    local = cohesion(network)
    assert len(local) > 1
    assert (found.members, list(found.scores)) == (local.members, list(local.scores))


def test_homologues_are_identical(dask):
    sequences = [families.relative(families.protein(number % 20), number, 0.2) for number in range(60)]
    with running(dask, "aligned"):
        found = search(sequences)
    assert len(found) == 60
    assert_frame_equal(found, search(sequences), check_exact=True)


@pytest.mark.parametrize("method", ["ensemble", "gap"])
def test_cross_validation_is_identical(dask, method):
    made = world()
    labels = made.labels(evidence := made.evidence())
    with running(dask, "test_fold"):
        found = cross_validate(METHODS[method], evidence, labels, folds=2, seed=3)
    local = cross_validate(METHODS[method], evidence, labels, folds=2, seed=3)
    for table in ("summary", "curves", "calibration"):
        assert_frame_equal(getattr(found, table), getattr(local, table), check_exact=True)


def test_each_worker_gets_the_shared_inputs_once(dask):
    dask.amm.stop()  # or Dask may tidy a spare copy away between the calls
    with cluster(dask.scheduler.address):
        draw = distribute(next, iter(range(1000)))  # each copy of the iterator starts from 0
        drawn = [*draw([None] * 50), *draw([None] * 50)]
    assert drawn.count(0) == 2


def test_an_error_on_a_worker_keeps_its_message(dask):
    with cluster(dask.scheduler.address), pytest.raises(KbError, match="inflation must be from"):
        eemc(random_network(1), inflation=99)


def test_the_option_goes_before_or_after_the_command(dask, kb, write, ppikb):
    rows, _ = planted()
    kb.load(write("net.tsv", "".join(f"{a}\t{b}\t{weight}\n" for a, b, weight in rows)), taxon="human")
    address = dask.scheduler.address
    with distributed.get_task_stream(dask) as stream:
        assert ppikb("--scheduler", address, "complexes", "--method", "cohesion").code == 0
        assert ppikb("complexes", "--method", "eemc", f"--scheduler={address}").code == 0
    assert {"grow_block", "mcl_labels"} <= {task["key"].partition("-")[0] for task in stream.data}
    network = Network.from_edges(*zip(*((f"9606.{a}", f"9606.{b}", weight) for a, b, weight in rows), strict=True))
    stored = {run.method: set(kb.complexes.sets(run)) for run in kb.complexes.runs()}
    assert stored == {"cohesion": set(cohesion(network)), "eemc": set(eemc(network))}


def test_a_workers_address_is_refused(dask):
    with pytest.raises(ServerError, match="that is a worker"), cluster(min(dask.nthreads())):
        pass


def test_another_version_is_refused(dask, monkeypatch):
    monkeypatch.setattr("kb.parallel.dask.version", lambda name: "99.0")
    with pytest.raises(ServerError, match=r"install ppikb 99\.0 there"), cluster(dask.scheduler.address):
        pass


def test_structure_pairs_are_identical_though_a_worker_is_killed(dask):
    chains = [chain(f"c{number}", relative(fold(number % 4), number)) for number in range(60)]
    victim = min(dask.run(os.getpid).values())

    class DieAtWork(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **details):
            if finish == "executing" and str(key).startswith("against_earlier") and os.getpid() == victim:
                os.kill(victim, signal.SIGKILL)

    dask.register_plugin(DieAtWork())
    with running(dask, "against_earlier"):
        found = list(compare_each(chains))
    assert found == list(compare_each(chains))
    assert sum(map(len, found)) >= 4 * 105
    assert victim not in dask.run(os.getpid, on_error="ignore").values()


def test_a_scheduler_without_workers_is_named():
    with (
        local_cluster(0) as empty,
        pytest.raises(ServerError, match="has no workers"),
        cluster(empty.scheduler_address, timeout=2),
    ):
        pass


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_named(listening):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if listening:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ServerError, match=f"cannot reach a Dask scheduler at {address}"), cluster(address, 0.3):
            pass


@pytest.mark.parametrize("address", ["", "127.0.0.1"])
def test_an_address_needs_a_port(ppikb, address):
    outcome = ppikb("complexes", "--scheduler", address)
    assert (outcome.code, outcome.err.count("tcp://HOST:8786")) == (2, 1)


def test_a_command_that_cannot_connect_ends_with_one_line():
    code = "from kb.cli.main import main; main(['runs', '--scheduler', 'unknown://127.0.0.1:0'])"
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert ended.stderr.startswith("error: cannot reach a Dask scheduler")


def test_the_option_needs_a_value(ppikb):
    assert ppikb("complexes", "--scheduler").err == "error: --scheduler needs a value\n"


def test_without_dask_the_extra_is_named(ppikb, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = ppikb("complexes", "--scheduler", "")
    assert (outcome.code, outcome.err.count("ppikb[cluster]")) == (2, 1)


def test_local_work_does_not_import_dask():
    code = "import sys, kb.cli.main, kb.parallel as p; list(p.distribute(pow, 2)([3])); sys.exit('dask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
