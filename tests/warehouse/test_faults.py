"""Locks, foreign files, damage, a full disk and killed processes."""

import gzip
import os
import shutil
import subprocess
import sys

import duckdb
import pytest
from toy import answer, go, load_go, load_goa, load_oma, protein, row, write_gaf

from phylovault.common.errors import LockedError, WarehouseError
from phylovault.studies import create_snapshot, predict, train
from phylovault.studies.runs import training
from phylovault.warehouse import Warehouse
from phylovault.warehouse.storage import connection

COMMAND = [sys.executable, "-m", "phylovault.cli"]
HOLDER = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


@pytest.fixture
def loaded(warehouse, monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_TO_WAIT_FOR_LOCK", 0)
    load_go(warehouse)
    load_oma(warehouse, [{"TOYAA" if n % 2 else "TOYBB": [n]} for n in range(12)])
    load_goa(warehouse, [row(n, 3 + n % 2) for n in range(10)], "2020-01-01")
    load_goa(warehouse, [row(n, 3 + n % 2) for n in range(1, 11)], "2021-01-01")
    create_snapshot(warehouse, "s", min_groups=1)
    return warehouse


def hold(warehouse):
    """Another process opens the file, as a notebook would."""
    command = [sys.executable, "-c", HOLDER, warehouse.path]
    holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    return holder


def test_a_reader_of_long_output_keeps_no_lock(loaded):
    command = [*COMMAND, "--db", loaded.path, "sql", "from range(100_000)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as paged:
        paged.stdout.readline()
        assert load_goa(loaded, [row(1, 3)], "2022-01-01").status == "loaded"
        assert len(paged.stdout.readlines()) == 100_001


def test_questions_in_a_hold_do_not_affect_each_other(loaded):
    questions = [
        lambda: loaded.why(1, go(3), as_of=2020),
        lambda: loaded.term_groups(go(4), evidence="protein > 'A'", vote="annotated"),
        lambda: loaded.coverage("aspect"),
        lambda: loaded.sql("from group_terms order by all"),
    ]
    with loaded.hold():
        held = [ask() for ask in questions * 2]
        with pytest.raises(LockedError, match="End the `hold` block"):
            load_goa(loaded, [row(1, 3)], "2022-01-01")
    assert all(ask().equals(found) for ask, found in zip(questions * 2, held, strict=True))
    assert load_goa(loaded, [row(1, 3)], "2022-01-01").status == "loaded"


def test_a_lock_names_its_holder(loaded, cli):
    with hold(loaded) as holder:
        status, _, message = cli("releases")
    assert status == 1
    assert f"PID {holder.pid}" in message
    with duckdb.connect(loaded.path), pytest.raises(LockedError, match="this process"):
        loaded.sql("from releases")


def test_training_holds_no_lock_and_its_result_outlives_one(loaded, monkeypatch):
    fit, holders = training._fit, []

    def fit_while_another_takes_the_file(*arguments):
        holders.append(hold(loaded))
        return fit(*arguments)

    monkeypatch.setattr(training, "_fit", fit_while_another_takes_the_file)
    run = train(loaded, "s", trees=30)
    assert list(loaded.path.parent.glob("*.pending-*"))
    holders[0].communicate()
    assert predict(loaded, run.name).equals(predict(loaded, run))
    assert not list(loaded.path.parent.glob("*.duckdb.*"))


def test_a_foreign_or_newer_file_is_refused_untouched(warehouse, tmp_path):
    (text := tmp_path / "notes.txt").write_text("precious")
    with duckdb.connect(other := tmp_path / "other.duckdb") as db:
        db.execute("create table mine as select 1")
    with duckdb.connect(warehouse.path) as db:
        db.execute("update store.warehouse set format = format + 1")
    files = {text: "cannot be opened", other: "not a phylovault", warehouse.path: "Upgrade"}
    for path, message in files.items():
        before = path.read_bytes()
        with pytest.raises(WarehouseError, match=message):
            load_goa(Warehouse(path), [row(1, 1)])
        assert path.read_bytes() == before


def test_reading_creates_no_warehouse(tmp_path):
    with pytest.raises(WarehouseError, match="there is no warehouse"):
        Warehouse(tmp_path / "typo.duckdb").sql("from releases")
    assert not list(tmp_path.iterdir())


def test_views_from_another_version_are_brought_up_to_date(loaded):
    with duckdb.connect(loaded.path) as db:
        db.execute("drop view terms; update store.warehouse set definitions = 'older'")
    assert len(loaded.sql("from terms")) == 5


DAMAGE = {
    "update store.annotations set valid_to = valid_from": "intervals of annotations",
    "update store.annotations set valid_to = valid_to - 1": "intervals of annotations",
    "insert into store.proteins select * replace ('x' as symbol) from store.proteins": "intervals of proteins",
    "delete from store.annotations where rowid = 3": "row accounting",
    "update store.releases set rows_read = rows_read + 1": "row accounting",
    "delete from store.supports": "references",
    "delete from store.presence where group_no = 1": "references",
    "delete from store.releases where source = 'groups'": "releases of members",
    "update store.snapshot_groups set labels = [0] where position = 1": "hash of snapshot s",
    "update store.snapshot_groups set profile = '' where position = 1": "hash of snapshot s",
    "delete from store.snapshot_genomes": "hash of snapshot s",
}


def test_check_finds_planted_damage(loaded, cli, tmp_path):
    assert cli("check").status == 0
    sound = shutil.copy(loaded.path, tmp_path / "sound")
    for statement, audit in DAMAGE.items():
        shutil.copy(sound, loaded.path)
        with duckdb.connect(loaded.path) as db:
            db.execute(statement)
        assert audit in loaded.check().query("not ok")["check"].tolist(), statement
    assert cli("check").status == 1


@pytest.mark.parametrize("least_mapped", [0, 2**60], ids=["mapped", "read"])
def test_changed_bytes_are_named_as_damage(loaded, cli, monkeypatch, least_mapped):
    monkeypatch.setattr(connection, "LEAST_BYTES_MAPPED", least_mapped)
    assert len(loaded.timeline(protein(3))) == 1
    with loaded.read() as session:
        blocks = "select max(block_id) from pragma_storage_info('store.annotations')"
        [(block,)] = session.db.execute(blocks).fetchall()
    with loaded.path.open("r+b") as file:
        file.seek(3 * 4096 + block * 2**18 + 100)
        file.write(b"damage")
    for command in (["timeline", protein(3)], ["check"]):
        assert "is damaged. Restore a backup" in cli(*command).err


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize("room", [100_000, 2_500_000], ids=["while staging", "while committing"])
def test_a_load_that_runs_out_of_disk_changes_nothing(loaded, tmp_path, room):
    import resource

    rows = [row(n, 1, with_from=os.urandom(200).hex()) for n in range(20_000)]
    load = [*COMMAND, "load", "goa", write_gaf(tmp_path / "big.gaf", rows), "--date", "2022-01-01"]
    load += ["--db", loaded.path]
    before = answer(loaded, "from annotation_history")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = subprocess.run(load, preexec_fn=fill_disk, capture_output=True, text=True)
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    assert "disk" in failed.stderr
    assert answer(loaded, "from annotation_history") == before
    assert not list(tmp_path.glob("*.scratch*"))
    assert subprocess.run(load, capture_output=True).returncode == 0
    assert loaded.check()["ok"].all()


def test_defaults_follow_a_slurm_jobs_limits(warehouse):
    query = "select current_setting('threads'), current_setting('memory_limit')"
    job = os.environ | {"SLURM_CPUS_PER_TASK": "1", "SLURM_MEM_PER_NODE": "1000"}
    command = [*COMMAND, "sql", query, "--db", warehouse.path, "--format", "csv"]
    printed = subprocess.run(command, env=job, capture_output=True, text=True).stdout
    threads, memory = printed.splitlines()[1].removesuffix(" MiB").split(",")
    assert threads == "1"
    assert 550 < float(memory) < 610


@pytest.mark.skipif(sys.platform != "linux", reason="caps the data segment")
@pytest.mark.parametrize(
    ("source", "start"),
    [("goa", row(1, 1)), ("go", "[Term]"), ("groups", "group\tA\tB\nG1\t1\t0"), ("accessions", "")],
)
def test_a_line_of_gigabytes_is_refused_under_a_cap_on_memory(warehouse, tmp_path, source, start):
    import resource

    path = tmp_path / "endless.gz"
    path.write_bytes(gzip.compress(f"{start}\n".encode()) + gzip.compress(b"x" * 2**24) * 512)
    failed = subprocess.run(
        [*COMMAND, "load", source, path, "--date", "2020-01-01", "--db", warehouse.path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2),
        capture_output=True,
        text=True,
    )
    assert failed.returncode == 1
    assert "than the limit of" in failed.stderr
