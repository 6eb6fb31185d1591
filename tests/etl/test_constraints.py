"""GO's taxon constraints, and what they rule out."""

import shutil

import pytest
from toy import answer, go, load_go, load_oma, load_taxonomy

from phylovault import etl
from phylovault.common.errors import InputError
from phylovault.warehouse import Warehouse


def ruled_out(warehouse):
    with warehouse.read() as session:
        return set(
            session.db.sql("select _go_id(term_no), taxon from _ruled_out('2020-01-01')").fetchall()
        )


def test_a_constraint_binds_descendants_and_needs_a_known_clade(warehouse, tmp_path):
    load_go(warehouse)
    load_taxonomy(warehouse, {10: 1, 11: 10, 20: 1, 30: 1}, merged={12: 11})
    taxa = {"TOYAA": 12, "TOYBB": 20, "TOYCC": 30, "TOYDD": 99}
    load_oma(warehouse, [{genome: [1] for genome in taxa}], taxa)
    files = {
        "only_in_taxon.tsv": f"defined_class\ttaxon\n{go(2)}\tNCBITaxon_Union:01\n{go(1)}\tNCBITaxon:77\n",
        "never_in_taxon.csv": f"Defined class;Taxon\r\n{go(4)};NCBITaxon:10\r\n",
        "unions.obo": "[Term]\nid: NCBITaxon_Union:01\nunion_of: NCBITaxon:10\nunion_of: NCBITaxon:20 ! b\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    paths = [tmp_path / name for name in files]
    assert etl.load_constraints(warehouse, paths[:2], date="2026-01-01").rows_filtered == 1
    etl.load_constraints(warehouse, paths, date="2026-01-01", replace=True)
    assert ruled_out(warehouse) == {(go(2), 30), (go(3), 30), (go(4), 12)}
    assert warehouse.check()["ok"].all()
    with pytest.raises(InputError, match="only or never"):
        etl.load_constraints(
            warehouse, shutil.copy(paths[0], tmp_path / "a.tsv"), date="2025-01-01"
        )


def test_every_published_constraint_is_read(empty_file, real_data, tmp_path):
    warehouse = Warehouse(shutil.copy(empty_file, tmp_path / "w.duckdb"))
    unions = real_data / "go/go-taxon-groupings.obo.gz"
    for day, pattern, n in [
        ("2026-06-22", "*_in_taxon*", 1_701),
        ("2026-05-19", "go-computed*", 26_911),
    ]:
        loaded = etl.load_constraints(
            warehouse, [*real_data.glob(f"go/{pattern}"), unions], date=day
        )
        assert (loaded.rows_read, loaded.rows_filtered, loaded.rows_rejected) == (n, 0, 0)
        nucleus = "select relation, taxa::varchar from taxon_constraints where term = 'GO:0005634'"
        assert ("only in", "[2759]") in answer(warehouse, nucleus, as_of=day)
