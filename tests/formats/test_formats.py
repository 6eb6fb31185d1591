"""A warehouse of each released format opens, whole, and can still be written."""

import json
from pathlib import Path

import duckdb
import pytest
import toy

from phylovault.studies import predict
from phylovault.warehouse import Warehouse
from phylovault.warehouse.connection import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_released_format_gives_its_frozen_answers(version, tmp_path):
    frozen = Path(__file__).with_name(f"format-{version}.sql")
    with duckdb.connect(tmp_path / "old.duckdb") as db:
        db.execute(frozen.read_text(encoding="utf-8"))
        # The dump holds no views, so it must not claim to have today's.
        db.execute("update store.warehouse set definitions = null")
    answers = json.loads(frozen.with_suffix(".json").read_text(encoding="utf-8"))
    warehouse = Warehouse(tmp_path / "old.duckdb")

    scores = predict(warehouse, "s", all_terms=True).set_index(["group_id", "term"])["score"]
    expected = {(group, term): score for group, term, score in answers.pop("predict")}
    assert scores.to_dict() == pytest.approx(expected)
    with warehouse.read() as session:
        for query, rows in answers.items():
            found = session.db.execute(session.checked(query)).fetchall()
            assert [list(row) for row in found] == rows, query
    assert toy.load_goa(warehouse, [toy.row(1, 3)], "2021-06-01").status == "loaded"
    assert warehouse.check()["ok"].all()
