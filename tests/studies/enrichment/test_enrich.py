"""Enrichment in an invented organism, whose terms come and go for one reason each."""

import shutil

import numpy as np
import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from toy import ROOT, go, protein, row

from phylovault import etl
from phylovault.common.errors import PhylovaultError
from phylovault.studies import enrich
from phylovault.studies.enrichment.statistics import Counts, log_p, q_values
from phylovault.warehouse import Warehouse

GENES = [f"gen{n}" for n in range(8)]
OLD_GO = toy.CHAIN | {term: [ROOT] for term in (5, 6, 7, 8, 9, 10)}
NEW_GO = {term: above for term, above in OLD_GO.items() if term != 10} | {7: [8], 11: [ROOT]}
OLD = {3: range(6), 4: range(60), 6: range(5), 7: range(1, 7), 9: range(20, 30), 10: range(2, 8)}
# Term 5 comes with a paper, 6 spreads in the background, 8 gains a child, and 10 becomes 11.
NEW = OLD | {5: range(3, 8), 6: [*range(5), *range(10, 45)]}


def rows(terms, first=0, taxon=83333):
    return [
        row(
            first + n,
            term,
            symbol="twin" if n in (50, 51) else f"gen{n}" if n < 4 or not first else f"other{n}",
            synonyms=f"b{first + n:04}",
            reference=f"PMID:{term}",
            taxon=f"taxon:{taxon}",
        )
        for term, genes in terms.items()
        for n in genes
    ]


@pytest.fixture(scope="module")
def vault(empty_file, tmp_path_factory):
    path = shutil.copy(empty_file, tmp_path_factory.mktemp("enrich") / "w.duckdb")
    vault = Warehouse(path, threads=1)
    toy.load_go(vault, OLD_GO)
    toy.load_go(vault, NEW_GO, {11: [f"alt_id: {go(10)}"]}, date="2019-01-01")
    unselected = [row(70, 9, "ISS", symbol="bare", taxon="taxon:511145")]
    toy.load_goa(vault, rows(OLD, taxon=511145) + unselected, "2015-01-01")
    toy.load_goa(vault, rows(NEW) + unselected, "2020-01-01")
    toy.load_goa(vault, rows({3: range(40)}, 100, 4932), "2017-01-01")
    toy.load_oma(vault, [{"TOYAA": [n]} for n in range(60)])
    return vault


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.integers(0, 20_000), st.floats(0, 1), st.floats(0, 1))
def test_p_is_scipys(n_listed, n_others, share, other_share):
    counts = Counts(round(share * n_listed), n_listed, round(other_share * n_others), n_others)
    expected = stats.hypergeom.sf(counts.listed - 1, n_listed + n_others, counts.total, n_listed)
    assert np.exp(log_p(counts)) == pytest.approx(expected, rel=1e-8, abs=1e-300)


def test_q_is_scipys():
    p = np.random.default_rng(0).random(200).round(2) ** 3
    np.testing.assert_allclose(q_values(list(p)), stats.false_discovery_control(p))


def test_every_term_of_the_lists_own_organism_is_tested(vault):
    table = enrich(vault, GENES, all=True).set_index("term")
    labels = vault.sql("from protein_terms", line="ecoli")
    listed = labels["protein"].isin([protein(n) for n in range(8)]).groupby(labels["term"])
    assert table["background_count"].to_dict() == listed.size().to_dict()
    assert table["study_count"].to_dict() == listed.sum().to_dict()
    assert set(zip(table["study_size"], table["background_size"], strict=True)) == {(8, 60)}
    p = stats.hypergeom.sf(table["study_count"] - 1, 60, table["background_count"], 8)
    np.testing.assert_allclose(
        table[["p_value", "q_value"]].T, [p, stats.false_discovery_control(p)]
    )
    assert table.loc[go(3), "fold"] == 7.5


def test_a_term_folds_into_the_most_specific_one_with_its_genes(vault):
    assert set(enrich(vault, GENES)["term"]) == {go(3), go(5), go(7), go(11)}
    into = enrich(vault, GENES, all=True).set_index("term")["folded_into"].dropna()
    assert into.to_dict() == {go(1): go(3), go(2): go(3), go(8): go(7)}


def test_any_id_names_a_gene_once_and_the_rest_are_listed(vault, caplog):
    same = ["GEN0", "b0001", protein(2), f"UniProtKB:{protein(3)}", *GENES[3:]]
    table = enrich(vault, [*same, "twin", "other9", "bare", "1-Oct"])
    assert table.drop(columns="genes").equals(enrich(vault, GENES).drop(columns="genes"))
    left_out = ("unknown", "ambiguous", "other_organism", "unannotated")
    assert [table.attrs[why] for why in left_out] == [["1-Oct"], ["twin"], ["other9"], ["bare"]]
    assert f"twin ({protein(50)}, {protein(51)})" in caplog.text and "spreadsheet" in caplog.text


def test_a_list_that_fits_two_organisms_needs_one_named(vault):
    with pytest.raises(PhylovaultError, match=r"yeast \(4 ids\), ecoli \(4 ids\)"):
        enrich(vault, GENES[:4])
    assert enrich(vault, GENES[:4], organism=559292, all=True)["background_size"][0] == 40


def test_a_background_limits_the_list_and_the_counts(vault):
    table = enrich(vault, GENES, background=[f"b{n:04}" for n in range(1, 25)], all=True)
    [rare] = table[table["term"] == go(9)].itertuples()
    assert (rare.study_size, rare.background_size, rare.background_count) == (7, 24, 5)
    assert table.attrs["not_in_background"] == ["gen0"]


def test_groups_are_tested_against_the_labelled_groups(vault):
    table = enrich(vault, [str(n) for n in range(1, 9)])
    assert table.drop(columns="genes").equals(enrich(vault, GENES).drop(columns="genes"))
    changes = enrich(vault, GENES, level="groups", against=2015).set_index("term")
    assert changes.loc[go(5), "papers_gained"] == "PMID:5 (5)"


def test_a_history_has_each_of_the_organisms_releases_and_follows_a_changed_id(vault):
    table = enrich(vault, GENES, history=True)
    assert set(table["release"].dt.year) == {2015, 2020}
    stability = {go(3): 1, go(7): 1, go(11): 1, go(5): 0.5, go(6): 0.5}
    assert table.groupby("term")["stability"].first().to_dict() == stability
    then = enrich(vault, GENES, as_of=2015).set_index("term")["q_value"]
    assert table.set_index("term").loc[go(11), "q_value"].iloc[0] == then[go(10)]


def test_each_change_has_its_cause_and_its_parts_add_up(vault):
    table = enrich(vault, GENES, against=2015, all=True).set_index("term")
    moved = table[table["change"].isin(["came", "went"])]
    assert (moved["change"] + " " + moved["cause"]).to_dict() == {
        go(5): "came listed genes",
        go(6): "went background",
        go(8): "came ontology",
        go(10): "went ontology",
        go(11): "came ontology",
    }
    whole = np.log10(table["p_value_before"] / table["p_value_after"])
    parts = table[["from_list", "from_background", "from_ontology"]].sum(axis="columns")
    np.testing.assert_allclose([parts, table["score_change"]], [whole, whole], atol=1e-12)
    assert table.loc[go(5), "genes_gained"] == ", ".join(GENES[3:])
    assert table.loc[go(5), "papers_gained"] == "PMID:5 (5)"
    assert table.loc[go(6), "background_papers"] == "PMID:6 (35)"
    assert table.loc[go(8), "genes_by_ontology"] == ", ".join(GENES[1:7])


def test_a_genome_without_a_taxon_is_its_own_background(warehouse, tmp_path):
    toy.load_go(warehouse)
    for genome, size in (("alpha", 30), ("beta", 50)):
        lines = [f"g{n}\t{go(3 if n < 5 else 4)}\n" for n in range(size)]
        (tmp_path / f"{genome}.tsv").write_text("protein\tterms\n" + "".join(lines))
    etl.load_annotations(warehouse, sorted(tmp_path.glob("*.tsv")), date="2020-01-01")
    [found] = enrich(warehouse, "g0 g1 g2 g3", organism="beta").itertuples()
    assert (found.term, found.background_size) == (go(3), 50)


def test_the_command_explains_itself_and_draws(vault, cli, tmp_path):
    (genes := tmp_path / "genes.csv").write_text("\n".join(["Gene", *GENES]))
    command = ["enrich", genes, "--db", vault.path]
    assert "8 listed proteins against the 60 annotated ones of ecoli" in cli(*command).err
    assert "went from 0 to 35: PMID:6 (35)" in cli(*command, "--against", 2015).out
    assert "q 2015-01-01" in cli(*command, "--history", "--plot", tmp_path / "h.svg").out
    assert "toy 5" in (tmp_path / "h.svg").read_text()
    assert cli(*command, "--max-q", 1e-30, "--format", "json").rows == []


@pytest.mark.parametrize(
    ("genes", "options", "message"),
    [
        (["nothing"], {}, "ids like"),
        (["bare"], {}, "wider --evidence"),
        (GENES, {"against": 2001}, "as early as 2001"),
        (GENES, {"background": ["b0030"]}, "must contain the list"),
        (GENES, {"organism": "mouse"}, "They fit ecoli"),
    ],
)
def test_a_mistake_is_named(vault, genes, options, message):
    with pytest.raises(PhylovaultError, match=message):
        enrich(vault, genes, **options)


def test_real_results_equal_goatools(ecoli, real_data, tmp_path):
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    labels = ecoli.sql("from protein_terms")
    terms = labels.groupby("protein")["term"].agg(set).to_dict()
    genes = ecoli.sql("select protein from proteins where symbol like 'fl%' or symbol like 'che%'")
    genes = [gene for gene in genes["protein"] if gene in terms]
    stanzas = [f"[Term]\nid: {term}\nname: x\nnamespace: x\n\n" for term in labels["term"].unique()]
    (tmp_path / "flat.obo").write_text("format-version: 1.2\n\n" + "".join(stanzas))
    options = {"propagate_counts": False, "methods": ["fdr_bh"], "alternative": "greater"}
    study = GOEnrichmentStudy(terms, terms, GODag(str(tmp_path / "flat.obo")), **options)
    expected = {each.GO: (each.p_uncorrected, each.p_fdr_bh) for each in study.run_study(genes)}
    table = enrich(ecoli, genes, all=True)
    assert len(table) == len(expected)
    np.testing.assert_allclose(
        table[["p_value", "q_value"]], [*map(expected.get, table["term"])], rtol=1e-8
    )
