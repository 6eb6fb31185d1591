"""Public data, against values from an independent implementation and from CLUS."""

import pandas as pd
import pytest
from toy import answer

from phylovault import etl
from phylovault.studies import create_snapshot, evaluate, train
from phylovault.warehouse import Warehouse

# Rows read; proteins and rows of protein_terms; groups, rows and trainable terms of group_terms
# when the annotated members vote; its rows when all do.
ECOLI = {
    2020: (59_645, 3_862, 144_905, 2_019, 89_876, 308, 26),
    2017: (23_506, 3_398, 108_982, 1_902, 71_113, 243, 0),
    2021: (58_978, 3_867, 142_673, 2_022, 88_286, 298, 35),
    2019: (26_178, 3_347, 103_591, 1_902, 68_830, 250, 0),
}
SAMPLES = {
    "gaf1.0_goa_2004_excerpt.gaf.gz": 18,
    "gaf2.0_goa_yeast_2011_biopython.gaf.gz": 300,
    "gaf2.2_mgi_src_2024-01-27.gaf.gz": 279_328,
    "ecoli_ecocyc_2018-03-10commit_17col.gaf.gz": 28_164,
    "paeruginosa_pseudocap_2011-05-20.gaf.gz": 6_908,
}


@pytest.mark.parametrize("year", ECOLI)
def test_each_e_coli_release_gives_the_expected_counts_and_trains(ecoli, year):
    def counts(query, **pin):
        return answer(ecoli, query, as_of=year, **pin).pop()

    made = create_snapshot(ecoli, f"y{year}", as_of=year, vote="annotated")
    assert ECOLI[year] == (
        counts(f"select rows_read from releases where source = 'goa' and year(date) = {year}"),
        *counts("select count(distinct protein), count(*) from protein_terms"),
        *counts("select count(distinct group_id), count(*) from group_terms", vote="annotated"),
        len(made.terms),
        counts("select count(*) from group_terms"),
    )
    run = train(ecoli, f"y{year}", trees=50)
    assert run.info["mean_auprc"] > 2 * run.info["mean_prevalence"]
    if year == 2017:
        later = evaluate(ecoli, run, against=2021, replicates=10).iloc[0]
        assert later["low"] > later["baseline"]


def test_the_release_without_iea_rows_gets_a_notice_and_all_is_sound(ecoli):
    [(year, message)] = answer(ecoli, "select year(date), message from notices where kind = 'loss'")
    assert year == 2019
    assert message == "has no IEA rows, against 3,712 in the release of 2017-05-24"
    assert ecoli.check()["ok"].all()


@pytest.mark.slow
def test_the_forest_is_as_accurate_as_clus_on_eggnog(real_data, warehouse):
    folder, day = real_data / "eggnog-2013", "2014-01-01"
    etl.load_go(warehouse, real_data / "go/go-2013-12-20.obo.gz")
    etl.load_groups(warehouse, folder / "profiles.tsv.gz", genomes=folder / "genomes.tsv", date=day)
    etl.load_group_terms(warehouse, folder / "group-terms.tsv.gz", date=day)
    made = create_snapshot(warehouse, "eggnog")
    assert (*made.X.shape, len(made.terms)) == (15_304, 2_071, 530)
    assert set(made.terms["term"]) == set(pd.read_table(folder / "clus-auprc.tsv")["term"])
    info = train(Warehouse(warehouse.path), "eggnog").info
    assert info["mean_auprc_interpolated"] == pytest.approx(0.172, abs=0.004)
    assert info["pooled_auprc_interpolated"] == pytest.approx(0.334, abs=0.004)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_dialect_of_gaf_loads(real_data, warehouse, name):
    loaded = etl.load_goa(warehouse, real_data / "samples" / name, date="2020-01-01")
    assert loaded.rows_read == SAMPLES[name]
    assert answer(warehouse, "select count(*) from annotations") == {loaded.rows_kept}


def test_a_gpad_protein_that_the_gpi_lacks_gets_no_taxon(real_data, warehouse):
    assert etl.load_goa(warehouse, sorted(real_data.glob("samples/gp[ai]1.1*"))).rows_rejected == 0
    assert answer(warehouse, "select distinct taxon from annotations") == {None}


def test_an_ontology_without_a_dated_version_is_dated_by_its_header(real_data, warehouse):
    assert str(etl.load_go(warehouse, real_data / "go/go-2012-01-04.obo.gz").date) == "2012-01-04"
