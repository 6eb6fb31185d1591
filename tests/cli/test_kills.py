"""Commands that are killed or interrupted at seeded moments.

PHYLOVAULT_KILLS sets the number of moments for each command; 20 makes 100 in all.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from toy import answer, slow

from phylovault.etl.simulation import simulate_archive
from phylovault.etl.sync import sync
from phylovault.studies import create_snapshot
from phylovault.warehouse import Warehouse

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

MOMENTS = int(os.environ.get("PHYLOVAULT_KILLS", 1))
COMMAND = [sys.executable, "-m", "phylovault.cli"]
RELATIONS = ("releases", "annotation_history", "proteins", "terms", "profiles", "study_cells")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return simulate_archive(tmp_path_factory.mktemp("archive"), size=0.2, years=[2018, 2021, 2024])


@pytest.fixture(scope="module")
def base(archive, empty_file, tmp_path_factory):
    warehouse = Warehouse(shutil.copy(empty_file, tmp_path_factory.mktemp("base") / "w.duckdb"))
    sync(warehouse, [2018, 2024], mirror=archive.folder)
    create_snapshot(warehouse, "s", min_groups=10)
    return warehouse


def state(warehouse):
    digest = (
        "select count(*), sum(hash(r)) from (select columns(lambda c: c <> 'seconds') from {}) r"
    )
    return [answer(warehouse, digest.format(relation)) for relation in RELATIONS]


def start(warehouse, arguments):
    """Returns once the command has said that it is at work: a kill during imports proves little."""
    command = [*COMMAND, "--db", warehouse.path, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    process.stderr.readline()
    return process


@pytest.mark.parametrize("name", ["load", "replace", "drop", *slow("sync", "study")])
def test_a_killed_command_leaves_a_sound_warehouse_and_completes_next_time(
    base, archive, tmp_path, name
):
    last = archive.goa_date(2024)
    arguments = {
        "load": ["load", "goa", archive.goa(2021)],
        "replace": ["load", "goa", archive.goa(2021), "--date", last, "--replace", "--line=goa"],
        "drop": ["releases", "drop", "goa", archive.goa_date(2018)],
        "sync": ["sync", "--years", 2021, "--mirror", archive.folder],
        "study": ["study", "genomes", "s", "--trees=20", "--repeats=2", "--figures", tmp_path],
    }[name]
    is_one_step = name not in ("sync", "study")
    warehouse = Warehouse(shutil.copy(base.path, tmp_path / "w.duckdb"))
    before = state(warehouse)
    with start(warehouse, arguments) as process:
        started = time.monotonic()
        process.communicate()
    seconds, after = time.monotonic() - started, state(warehouse)
    assert process.returncode == 0 and after != before

    chance, kills = random.Random(name), 0
    while kills < MOMENTS:
        for path in tmp_path.glob("w.duckdb*"):
            path.unlink()
        shutil.copy(base.path, warehouse.path)
        with start(warehouse, arguments) as process:
            time.sleep(moment := chance.uniform(0, seconds))
            process.kill()
        if process.returncode != -signal.SIGKILL:
            seconds = moment  # It had finished, so this moment does not count.
            continue
        kills += 1
        found = state(warehouse)
        assert warehouse.check()["ok"].all()
        assert found in (before, after) or not is_one_step
        assert not list(tmp_path.glob("w.duckdb.scratch*"))
        if (name, found) != ("drop", after):
            with start(warehouse, arguments) as process:
                assert process.communicate() and process.returncode == 0
        assert state(warehouse) == after
        assert {path.name for path in tmp_path.glob("w.duckdb*")} <= {"w.duckdb", "w.duckdb.wal"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["train", "s", "--trees", 10**6],
        ["sql", "select sum(hash(range)) from range(1000000000000)", "--as-of", 1990],
    ],
    ids=["train", "sql"],
)
def test_ctrl_c_ends_a_command_without_a_traceback(base, arguments):
    with start(base, arguments) as process:
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        try:
            messages = process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert b"Traceback" not in messages
