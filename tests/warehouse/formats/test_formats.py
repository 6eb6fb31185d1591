"""A warehouse of each released format opens, whole, and can still be written."""

import json
from pathlib import Path

import duckdb
import pytest
import toy

from phylovault.studies import predict
from phylovault.warehouse import Warehouse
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
