"""A warehouse of each released format opens, whole, and can still be written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import toy

from phylovault.studies import predict
from phylovault.warehouse import Warehouse
from phylovault.warehouse.exports import export_gaf
from phylovault.warehouse.storage import connection
from phylovault.warehouse.storage.formats import FORMAT

FROZEN = sorted(Path(__file__).parent.glob("format-*.sql"))


def test_every_format_is_frozen():
    assert {path.stem.split("-")[1] for path in FROZEN} == {str(n + 1) for n in range(FORMAT)}


@pytest.fixture(params=FROZEN, ids=lambda path: path.stem)
def released(request, tmp_path):
    frozen = request.param
    with duckdb.connect(tmp_path / "old.duckdb") as db:
        db.execute(frozen.read_text(encoding="utf-8"))
        # The dump holds no views, so it must not claim to have today's.
        db.execute("update store.warehouse set definitions = null")
    answers = json.loads(frozen.with_suffix(".json").read_text(encoding="utf-8"))
    return Warehouse(tmp_path / "old.duckdb"), answers


def test_a_released_format_gives_its_frozen_answers(released):
    warehouse, answers = released
    assert_answers(warehouse, answers)
    assert toy.load_goa(warehouse, [toy.row(1, 3)], "2021-06-01").status == "loaded"
    assert warehouse.check()["ok"].all()


@pytest.mark.parametrize("released", [FROZEN[1], *toy.slow(FROZEN[0])], indirect=True)
def test_a_released_format_is_read_where_it_cannot_be_written(released, monkeypatch):
    warehouse, answers = released
    monkeypatch.setattr(connection, "SECONDS_TO_WAIT_FOR_LOCK", 0)
    before = warehouse.path.read_bytes()
    with duckdb.connect(warehouse.path, read_only=True):
        assert_answers(warehouse, answers)
        assert warehouse.coverage()["proteins"].tolist() == [14, 10, 15]
        assert warehouse.check()["ok"].all()
    assert warehouse.path.read_bytes() == before


def assert_answers(warehouse, answers):
    runs = answers.pop("predict")
    for run, rows in runs.items() if isinstance(runs, dict) else [("s", runs)]:
        scores = predict(warehouse, run, all_terms=True).set_index(["group_id", "term"])["score"]
        assert scores.to_dict() == pytest.approx({(group, term): s for group, term, s in rows})
    with warehouse.read() as session:
        for query, rows in answers.items():
            found = session.db.execute(session.checked(query)).fetchall()
            assert [list(row) for row in found] == rows, query


@pytest.fixture
def first_format(tmp_path):
    """Format 1, in which 2021 respelt a relation and one IEA source was stored wrongly."""
    with duckdb.connect(path := tmp_path / "first.duckdb") as db:
        db.execute(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
        db.execute("""
            update store.supports set iea_source = 'unknown' where evidence = 'IEA';
            update store.annotation_counts set value = 'unknown' where dimension = 'iea_source';
            set variable plain = (select min(support_no) from store.supports where evidence = 'IDA' and not negated);
            set variable upstream = (select count(*) from store.supports);
            insert into store.supports
            select * replace (getvariable('upstream') as support_no, 'acts_upstream_of_or_within' as relation)
            from store.supports where support_no = getvariable('plain');
            create temp table cut as from store.annotations
            where support_no = getvariable('plain') and valid_from = '2020-01-01' and valid_to is null;
            update store.annotations set valid_to = '2022-01-01' where (protein_key, term_no, support_no) in (select (protein_key, term_no, support_no) from cut);
            insert into store.annotations
            select * replace (getvariable('upstream') as support_no, '2022-01-01' as valid_from) from cut;
        """)
    return Warehouse(path)


def frozen_history():
    answers = json.loads(Path(__file__).with_name("format-1.json").read_text(encoding="utf-8"))
    return {q: rows for q, rows in answers.items() if re.search("annotation_(history|counts)", q)}


def test_migrating_mends_stored_relations_and_iea_sources(first_format, caplog, tmp_path):
    with caplog.at_level("INFO", "phylovault"), first_format.read() as session:
        for query, rows in frozen_history().items():
            assert [list(row) for row in session.db.execute(query).fetchall()] == rows
    assert "Upgrading the warehouse from format 1" in caplog.text
    assert first_format.check()["ok"].all()
    for year, n in [(2021, 0), (2022, 3)]:
        export_gaf(first_format, tmp_path / "out.gaf", as_of=year)
        assert (tmp_path / "out.gaf").read_text().count("acts_upstream") == n


@pytest.mark.skipif(os.name != "posix", reason="kills a process, and limits the size of files")
@pytest.mark.parametrize(
    "fault",
    [
        "formats._stamp = lambda db: os.kill(os.getpid(), 9)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))",
    ],
    ids=["killed", "full disk"],
)
def test_a_migration_that_cannot_finish_leaves_the_old_format_whole(first_format, fault):
    program = f"""
import os, resource, sys
from phylovault.warehouse import Warehouse
from phylovault.warehouse.storage import formats
{fault}
with Warehouse(sys.argv[1]).read() as session:
    print(session.lines())
"""
    ended = subprocess.run(
        [sys.executable, "-c", program, first_format.path], capture_output=True, text=True
    )
    assert ended.returncode == -9 or ended.stdout == "['group-terms', 'main']\n", ended.stderr
    with duckdb.connect(first_format.path, read_only=True) as db:
        assert db.sql("select format from store.warehouse").fetchall() == [(1,)]
        assert "line_no" not in db.table("store.annotations").columns
    assert first_format.check()["ok"].all()
