import fcntl
import json
import logging
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from history_world import load_history

from phylovault import etl
from phylovault.cli import main
from phylovault.warehouse import Warehouse

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def real_data():
    if "PHYLOVAULT_DATA" not in os.environ:
        pytest.skip("PHYLOVAULT_DATA does not name the folder of real data")
    return Path(os.environ["PHYLOVAULT_DATA"]).resolve()


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    with Warehouse(path).write(create=True):
        return path


@pytest.fixture
def warehouse(empty_file, tmp_path):
    """An empty warehouse; copying one is quicker than creating it."""
    return Warehouse(shutil.copy(empty_file, tmp_path / "test.duckdb"), threads=1)


@pytest.fixture
def cli(warehouse, capfd, monkeypatch):
    """Runs a command on `warehouse`, and returns its exit status, output and messages."""
    monkeypatch.setenv("PHYLOVAULT_DB", str(warehouse.path))
    log = logging.getLogger("phylovault")
    monkeypatch.setattr(log, "handlers", [])

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        status = stopped.value.code
        return (
            Outcome(1, out, err + status) if isinstance(status, str) else Outcome(status, out, err)
        )

    yield run
    log.setLevel(logging.NOTSET)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(scope="session")
def ecoli(real_data, empty_file, tmp_path_factory):
    """The four real E. coli releases, loaded out of order, with their ontologies and COG."""
    warehouse = Warehouse(shutil.copy(empty_file, tmp_path_factory.mktemp("ecoli") / "w.duckdb"))
    for year in (2020, 2017, 2021, 2019):
        etl.load_goa(warehouse, list(real_data.glob(f"ecoli-gaf/*-{year}-*")))
    for day in ("2019-10-07", "2016-12-06", "2020-12-08", "2019-01-27"):
        etl.load_go(warehouse, real_data / f"go/go-{day}.obo.gz")
    etl.load_oma(warehouse, real_data / "cog-2003", date="2003-09-01")
    return warehouse


@pytest.fixture(scope="session")
def world_of(empty_file, tmp_path_factory):
    """The random history of a seed, built once."""
    built = {}

    def world(seed):
        if seed not in built:
            path = shutil.copy(empty_file, tmp_path_factory.mktemp("history") / "world.duckdb")
            built[seed] = load_history(Warehouse(path, threads=1), seed)
        return built[seed]

    return world


@pytest.fixture
def world(world_of):
    return world_of(0)


@pytest.fixture
def own_world(world, warehouse):
    """A copy that a test may change, and that `cli` runs on."""
    shutil.copy(world.path, warehouse.path)
    return warehouse


@pytest.fixture(scope="session")
def demo_of(tmp_path_factory):
    """The folder of the real or the simulated demo, with its `output.txt`. Workers share it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def demo(simulated=False):
        folder = shared / f"demo-{'simulated' if simulated else 'real'}"
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "output.txt").exists():
                command = [sys.executable, "-m", "phylovault.cli", "demo", folder]
                done = subprocess.run(command + ["--simulated"] * simulated, capture_output=True)
                assert done.returncode == 0, done.stderr
                (folder / "output.txt").write_bytes(done.stdout + done.stderr)
        return folder

    return demo
