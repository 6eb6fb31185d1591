"""Resuming, locks and the cluster."""

import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from toy import answer

from phylovault.studies import cluster as dask_cluster
from phylovault.studies import source
from phylovault.studies.experiments import StudyOptions, cells, computing, run_study
from phylovault.studies.experiments.options import StudyKeywords
from phylovault.warehouse import Warehouse
from phylovault.warehouse.storage import connection

GRID = {"trees": 100, "repeats": 7, "sizes": [3, 6, 9]}
N_CELLS = 3 * 8 + 1
READER = (
    "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); "
    "print(flush=True); sys.stdin.read()"
)


def scores_in(warehouse):
    return answer(warehouse, "select position, term, auprc from study_scores")


@pytest.fixture(scope="module")
def undisturbed(world_file, tmp_path_factory):
    path = shutil.copy(world_file, tmp_path_factory.mktemp("undisturbed") / "w.duckdb")
    assert run_study(Warehouse(path, threads=1), "genomes", **GRID).n_computed == N_CELLS
    return scores_in(Warehouse(path))


def before_cell(monkeypatch, number, action):
    rows, calls = computing._rows, iter(range(1000))

    def rows_after_action(*arguments):
        if next(calls) == number:
            action()
        return rows(*arguments)

    monkeypatch.setattr(computing, "_rows", rows_after_action)


def test_ctrl_c_keeps_the_finished_cells_and_the_study_resumes(world, undisturbed, monkeypatch):
    before_cell(monkeypatch, 10, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        run_study(world, "genomes", **GRID)
    assert not answer(world, "select study from studies")
    assert run_study(world, "genomes", **GRID).n_computed == N_CELLS - 10
    assert run_study(world, "genomes", **GRID).n_computed == 0
    assert scores_in(world) == undisturbed
    assert run_study(world, "genomes", trees=3, repeats=1, sizes=[3]).n_computed == 3


def test_cells_are_stale_once_the_forests_code_changes(world, tmp_path, monkeypatch):
    assert all(list(source.ROOT.glob(pattern)) for pattern in cells.SOURCE)
    for folder in ("models", "studies"):
        shutil.copytree(source.ROOT / folder, tmp_path / folder, ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(source, "ROOT", tmp_path)
    monkeypatch.setattr(cells, "source_digest", source.source_digest.__wrapped__)

    def computed_after_changing(file):
        (tmp_path / file).write_text("changed")
        return run_study(world, "genomes", trees=3, repeats=1, sizes=[3]).n_computed

    files = ["studies/style.py", "models/ensemble/__init__.py", "models/forest/growing.py"]
    assert [computed_after_changing(file) for file in files] == [3, 0, 3]


def test_a_type_checker_sees_every_option():
    assert StudyKeywords.__annotations__ == StudyOptions.__annotations__


def study_until_killed(path):
    patch = pytest.MonkeyPatch()
    patch.setattr(computing, "SECONDS_BETWEEN_SAVES", 0)
    before_cell(patch, 10, lambda: os.kill(os.getpid(), signal.SIGKILL))
    run_study(Warehouse(path, threads=1), "genomes", **GRID)


def test_a_killed_study_resumes(world, undisturbed):
    victim = multiprocessing.get_context("spawn").Process(
        target=study_until_killed, args=[world.path]
    )
    victim.start()
    victim.join()
    assert victim.exitcode == -signal.SIGKILL
    assert N_CELLS - 10 <= run_study(world, "genomes", **GRID).n_computed < N_CELLS
    assert scores_in(world) == undisturbed
    assert not list(world.path.parent.glob("*.duckdb.*"))


def test_a_study_holds_no_lock_and_loses_nothing_to_one(world, undisturbed, monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_TO_WAIT_FOR_LOCK", 0)
    with ExitStack() as stack:

        def open_a_notebook():
            with world.write():  # which fails if the study still holds the file
                pass
            command = [sys.executable, "-c", READER, world.path]
            reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            stack.enter_context(reader).stdout.readline()

        before_cell(monkeypatch, 0, open_a_notebook)
        assert len(run_study(world, "genomes", **GRID).summary) == 7
        assert run_study(world, "genomes", **GRID).n_computed == 0
        assert not scores_in(world)
    assert scores_in(world) == undisturbed


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler, and its two worker processes."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *local, *options]
            process = stack.enter_context(subprocess.Popen([*command, "--scheduler-file", file]))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        own = ["--no-nanny", "--nthreads", "1", "--local-directory", tmp_path / "scratch"]
        workers = {name: start("worker", *own, "--name", name) for name in ("one", "two")}
        deadline = time.monotonic() + 120
        while not file.exists() or not file.read_text().rstrip().endswith("}"):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(
    world, undisturbed, cluster, monkeypatch
):
    client, workers = cluster
    submit, sent, killed = type(client).submit, [], []

    def record(self, function, *arguments, **options):
        sent.append(function)
        return submit(self, function, *arguments, **options)

    def kill_the_busiest_worker():
        address, cells = max(client.processing().items(), key=lambda each: len(each[1]))
        workers[client.scheduler_info()["workers"][address]["name"]].kill()
        killed.extend(cells)

    monkeypatch.setattr(type(client), "submit", record)
    before_cell(monkeypatch, 0, kill_the_busiest_worker)
    run_study(world, "genomes", scheduler=client.scheduler.address, **GRID)
    assert killed, "the worker had no cells left"
    assert scores_in(world) == undisturbed
    assert (sent.count(dask_cluster._hold), sent.count(dask_cluster._work)) == (2, N_CELLS)


def test_an_address_without_a_scheduler_is_named(world, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(dask_cluster, "SECONDS_TO_REACH_SCHEDULER", 0.2)
    with socket.socket() as silent, pytest.raises(dask_cluster.ClusterError, match="no Dask sched"):
        silent.bind(("127.0.0.1", 0))
        run_study(world, "genomes", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}", **GRID)
