import csv
import io
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest
import toy
from Bio.UniProt import GOA
from goatools.anno.gaf_reader import GafReader
from toy import answer, go, row

from phylovault import etl
from phylovault.studies.runs.training import train
from phylovault.studies.snapshots import create_snapshot
from phylovault.warehouse import Warehouse, exports
from phylovault.warehouse.exports.tables import write_table

ROWS = [
    row(1, 1, with_from="UniProtKB:Z0ZZ02|UniProtKB:Z0ZZ03", extension="part_of(GO:9000004)"),
    row(1, 2, "IEA", qualifier="NOT", with_from="InterPro:IPR000001"),
    row(2, 3, qualifier="NOT|contributes_to", aspect="F", taxon="taxon:9000001|taxon:9000002"),
    row("Z0ZZ03-2", 4, aspect="C", name='a "quoted" name, with ü'),
    row("MGI:1", 4, db="MGI", aspect="C", object_type="gene", symbol="=cmd()"),
]


def loaded_back(path):
    other = Warehouse(path.with_name("other.duckdb"), threads=1)
    etl.load_goa(other, path)
    return other


def test_a_gaf_loads_back_the_same_and_other_tools_read_it(warehouse, cli, tmp_path):
    toy.load_goa(warehouse, ROWS, "2020-03-04")
    toy.load_goa(warehouse, [row(9, 1)], "2021-01-01")
    path = tmp_path / "2020.gaf"
    path.write_text(cli("export", "gaf", "--as-of", 2020).out, encoding="utf-8")

    other = loaded_back(path)
    for relation in ("annotations", "proteins"):
        assert answer(other, f"from {relation}") == answer(
            warehouse, f"from {relation}", as_of=2020
        )
    with path.open(encoding="utf-8") as file:
        records = list(GOA.gafiterator(file))
    assert [(each["Qualifier"], each["Date"]) for each in records] == [
        (["NOT", "involved_in"], "20200304"),
        (["involved_in"], "20120105"),
        (["NOT", "contributes_to"], "20120105"),
        (["located_in"], "20120105"),
        (["located_in"], "20120105"),
    ]
    assert len(GafReader(str(path), prt=None).associations) == len(ROWS)


def test_a_gaf_can_keep_to_an_evidence_set_and_a_clade(world, tmp_path):
    exports.export_gaf(world, tmp_path / "some.gaf.gz", evidence="experimental", clade="Ten")
    columns = "select protein, term, negated, evidence, taxon from annotations"
    expected = answer(world, f"{columns} where evidence = 'IDA' and taxon < 20")
    assert answer(loaded_back(tmp_path / "some.gaf.gz"), columns) == expected


def test_a_relation_is_exported_whole_and_formulas_stay_text(warehouse, cli, tmp_path):
    toy.load_goa(warehouse, ROWS)
    symbols = [
        each["symbol"]
        for each in csv.DictReader(io.StringIO(cli("export", "table", "proteins").out))
    ]
    assert sorted(symbols) == ["'=cmd()", "toy", "toy", "toy"]
    exports.export_table(warehouse, "proteins", tmp_path / "proteins.parquet")
    assert "=cmd()" in pd.read_parquet(tmp_path / "proteins.parquet")["symbol"].tolist()
    assert "Did you mean 'proteins'" in cli("export", "table", "protein").err


def test_arff_arrays_and_methods_describe_the_same_snapshot(warehouse, cli, tmp_path):
    toy.load_go(warehouse)
    groups = [{"AAAAA": [1], "BBBBB": [2]}, {"BBBBB": [3]}, {"AAAAA": [4]}, {"AAAAA": [5]}]
    toy.load_oma(warehouse, groups)
    toy.load_goa(warehouse, [row(1, 2), row(3, 4), row(5, 1)])
    create_snapshot(warehouse, "tiny", min_groups=1, vote="annotated")

    assert cli("export", "arff", "tiny", "-o", tmp_path / "tiny.arff").status == 0
    assert (tmp_path / "tiny.arff").read_text().splitlines()[1:] == [
        "@RELATION tiny",
        "@ATTRIBUTE group key",
        "@ATTRIBUTE AAAAA {0,1}",
        "@ATTRIBUTE BBBBB {0,1}",
        "@ATTRIBUTE class hierarchical root/GO9000001,root/GO9000004,GO9000001/GO9000002",
        "@DATA",
        "1,1,1,GO9000001@GO9000002",
        "2,0,1,GO9000004",
        "4,1,0,GO9000001",
    ]
    assert cli("export", "arrays", "tiny", "-o", tmp_path / "tiny.npz").status == 0
    arrays = {name: array.tolist() for name, array in np.load(tmp_path / "tiny.npz").items()}
    assert arrays["X"] == [[1, 1], [0, 1], [1, 0]]
    assert arrays["Y"] == [[1, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert arrays["terms"] == [go(1), go(2), go(4)]
    assert (arrays["groups"], arrays["unlabelled_groups"]) == (["1", "2", "4"], ["3"])

    run = train(warehouse, "tiny", trees=30, seed=7)
    paragraph = cli("export", "methods").out
    for fact in (
        "GO annotations of 2020-01-01",
        "half of its annotated members",
        "3 groups, 2 genomes and 3 terms",
        "30 trees",
        "seed 7",
        f"{run.info['mean_auprc']:.3f} on average",
    ):
        assert fact in paragraph


@pytest.mark.parametrize("year", [2017, 2021])
def test_a_real_release_loads_back_the_same(ecoli, tmp_path, year):
    exports.export_gaf(ecoli, path := tmp_path / "ecoli.gaf", as_of=year)
    expected = answer(ecoli, "from annotations", as_of=year)
    assert answer(loaded_back(path), "from annotations") == expected
    with path.open(encoding="utf-8") as file:
        assert sum(1 for _ in GOA.gafiterator(file)) == len(expected)
    assert len(GafReader(str(path), prt=None).associations) == len(expected)


def test_a_table_that_runs_out_of_memory_is_written_by_way_of_the_disk(warehouse, tmp_path):
    with warehouse.read() as session:

        def execute(script):
            setting = session.db.sql("select current_setting('debug_force_external')").fetchall()
            if script.startswith("copy") and setting == [(False,)]:
                raise duckdb.OutOfMemoryException("simulated")
            session.db.execute(script)

        db = SimpleNamespace(register=session.db.register, execute=execute)
        rows = session.db.sql("select distinct range % 2 as n from range(9) order by n")
        write_table(db, rows, tmp_path / "out.csv", "csv")
    assert (tmp_path / "out.csv").read_text() == "n\n0\n1\n"
