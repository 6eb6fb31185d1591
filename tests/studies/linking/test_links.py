"""`links` from the warehouse to its table and picture."""

import shutil

import numpy as np
import pandas as pd
import pytest
from evolved import evolve, newick, random_tree
from scipy.stats import false_discovery_control
from sklearn.metrics import average_precision_score

from phylovault import etl, studies
from phylovault.common.errors import InputError
from phylovault.studies.linking import budget
from phylovault.warehouse import Warehouse

COLUMNS = ["group_id", "group_name", "partner", "partner_name", "score", "p_value", "q_value"]
NAMES = {"g0": "motA", "g1": "motB", "g2": "fliG", "g3": "$x^{", "core": "rpoB"}
GENOMES = [f"Genus{'abc'[at % 3]}_sp{at}" for at in range(90)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Simulated families, of which the first four evolve together. The tree lacks ten genomes."""
    folder, rng = tmp_path_factory.mktemp("links"), np.random.default_rng(0)
    parents, lengths, tips = random_tree(len(GENOMES), rng)
    module = evolve(parents, lengths, tips, 1, rng, prevalences=[0.5], rates=(15, 15))
    X = np.vstack([module ^ (rng.random((4, 90)) < 0.03), evolve(parents, lengths, tips, 300, rng)])
    profiles = pd.DataFrame(X.astype(int), [f"g{at}" for at in range(len(X))], GENOMES)
    profiles.loc["core"] = 1
    profiles.to_csv(folder / "profiles.csv", index_label="group")
    labels = dict(zip(tips, GENOMES[:80] + [f"other{at}" for at in range(10)], strict=True))
    (folder / "tree.nwk").write_text(newick(parents, labels))
    pd.Series(NAMES, name="name").to_csv(folder / "names.csv", index_label="group")
    (folder / "go.obo").write_text(
        "[Term]\nid: GO:0008150\nname: biological_process\nnamespace: biological_process\n\n"
        "[Term]\nid: GO:0048870\nname: cell motility\nnamespace: biological_process\nis_a: GO:0008150\n"
    )
    (folder / "terms.csv").write_text("group,term\ng0,GO:0048870\ng1,GO:0048870\n")
    return folder


@pytest.fixture(scope="module")
def loaded(files, empty_file):
    warehouse = Warehouse(shutil.copy(empty_file, files / "w.duckdb"), threads=1)
    etl.load_groups(
        warehouse,
        files / "profiles.csv",
        date="2020-01-01",
        names=files / "names.csv",
        tree=files / "tree.nwk",
    )
    etl.load_go(warehouse, files / "go.obo", date="2020-01-01")
    etl.load_group_terms(warehouse, files / "terms.csv", date="2020-01-01")
    return warehouse


@pytest.fixture
def links(loaded, cli):
    return lambda *arguments: cli("links", *arguments, "--db", loaded.path)


def test_a_genes_partners_come_first_and_are_alone_significant(loaded, links):
    found = studies.links(loaded, "motA")
    assert list(found) == COLUMNS
    assert len(found) == 20
    assert found["score"].is_monotonic_decreasing
    assert (
        {*found["partner"][:3]}
        == {*found["partner"][found["q_value"] < 0.05]}
        == {"g1", "g2", "g3"}
    )
    outcome = links("motA", "--format", "json")
    pd.testing.assert_frame_equal(pd.DataFrame(outcome.rows), found)
    assert "the loaded species tree, with 10 more genomes placed" in outcome.err


def test_profiles_alone_are_enough(files, warehouse, cli):
    etl.load_groups(warehouse, files / "profiles.csv", date="2020-01-01")
    outcome = cli("links", "g0", "--top", 3, "--format", "json")
    assert {row["partner"] for row in outcome.rows} == {"g1", "g2", "g3"}
    assert "derived from the profiles" in outcome.err


def test_a_terms_groups_find_the_rest_of_their_module_once(loaded):
    found = studies.links(loaded, term="cell motility")
    assert {*found["partner"][:2]} == {"g2", "g3"}
    assert found["partner"].is_unique
    assert {*found["group_id"]} <= {"g0", "g1"}
    pd.testing.assert_frame_equal(found, studies.links(loaded, ["motB", "g0", "motA"]))


def test_all_gives_each_group_that_varies_what_its_query_would(loaded):
    found = studies.links(loaded, all=True, top=4)
    assert "core" not in {*found["group_id"], *found["partner"]}
    assert {*found.groupby("group_id").size()} == {4}
    own = found[found["group_id"] == "g7"].reset_index(drop=True)
    pd.testing.assert_frame_equal(
        own[COLUMNS[:-1]], studies.links(loaded, "g7", top=4)[COLUMNS[:-1]]
    )


def test_a_list_gives_every_pair_in_it_once(links, tmp_path):
    (tmp_path / "list.csv").write_text("Gene;Group\nx;g0\nx;motB\nx;g9\nx;core\nx;nothing\nx;g0\n")
    outcome = links("--all", "--among", tmp_path / "list.csv", "-o", tmp_path / "edges.tsv")
    assert "left out: nothing" in outcome.err
    edges = pd.read_csv(tmp_path / "edges.tsv", sep="\t").set_index(["group_id", "partner"])
    assert len({*map(frozenset, edges.index)}) == len(edges) == 6
    assert edges.loc[("core", "g0"), ["score", "p_value"]].tolist() == [0, 1]
    np.testing.assert_allclose(edges["q_value"], false_discovery_control(edges["p_value"]))


@pytest.mark.parametrize("options", [{"top": 5}, {"among": [f"g{at}" for at in range(150)]}])
def test_no_answer_depends_on_how_the_work_is_divided(loaded, options, monkeypatch):
    expected = studies.links(loaded, all=True, **options)
    monkeypatch.setattr(budget, "MOST_ROWS_PER_TASK", 37)
    divided = studies.links(Warehouse(loaded.path, threads=3, memory="300MB"), all=True, **options)
    pd.testing.assert_frame_equal(divided, expected, check_exact=True)


def test_a_cluster_gives_the_same_answer(loaded):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, processes=False, **options) as cluster:
        found = studies.links(loaded, all=True, scheduler=cluster.scheduler_address)
    pd.testing.assert_frame_equal(found, studies.links(loaded, all=True), check_exact=True)


def test_what_cannot_fit_is_refused_with_the_amount(loaded, monkeypatch):
    monkeypatch.setattr(budget, "PROGRAM_BYTES", 250 * 10**6)
    with pytest.raises(InputError, match="need about 260MB"):
        studies.links(Warehouse(loaded.path, memory="200MB"), "motA")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "name some groups"),
        (("motA", "--all"), "or else ask for --all"),
        (("motA", "--top", 0), "at least 1"),
        (("--among", "list.txt"), "Add --all"),
        (("--all", "--plot", "a.png"), "Name groups"),
        (("motA", "--scheduler", "tcp://127.0.0.1:1"), "is for --all"),
        (("mota1",), "Did you mean 'motA'"),
        (("rpoB",), "never gained or lost"),
    ],
)
def test_a_question_that_has_no_answer_says_why(links, arguments, message):
    outcome = links(*arguments)
    assert outcome.status == 1
    assert message in outcome.err


def test_clades_hold_every_genome_once(loaded, files):
    found = studies.clade_presence(loaded, ["motA", "g9"], most=12)
    totals = found.groupby("group_id").agg({"clade": "nunique", "genomes": "sum", "present": "sum"})
    counts = pd.read_csv(files / "profiles.csv", index_col=0).sum(axis=1)
    assert totals.to_numpy().tolist() == [[12, 90, counts["g0"]], [12, 90, counts["g9"]]]


def test_the_picture_names_the_query_and_its_partners(links, tmp_path):
    assert links("motA", "--top", 3, "--plot", tmp_path / "motA.svg").status == 0
    text = (tmp_path / "motA.svg").read_text()
    assert all(words in text for words in ("evolve with motA", "fliG  g2", "$x^{  g3", "Genusa"))


def test_real_families_of_a_pathway_rank_high(real_data, warehouse):
    data = real_data / "eggnog-2013"
    etl.load_groups(
        warehouse,
        data / "profiles.tsv.gz",
        date="2014-01-01",
        genomes=data / "genomes.tsv",
        names=data / "cog-24.def.tab.gz",
        tree=data / "species-tree.nwk.gz",
    )
    pathways = pd.read_csv(data / "benchmark-groups.tsv", sep="\t", index_col="group")["pathway"]
    pairs = studies.links(warehouse, all=True, among=data / "benchmark-groups.tsv")
    is_right = pairs["group_id"].map(pathways) == pairs["partner"].map(pathways)
    assert (len(pairs), is_right.sum()) == (287_661, 5_729)
    assert average_precision_score(is_right, pairs["score"]) > 0.27
