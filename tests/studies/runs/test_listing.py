"""What `predict` lists, and what `train` takes, on simulated groups with three aspects."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import toy
from run_data import load_groups
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from toy import go

from phylovault import etl, models
from phylovault.common.errors import InputError
from phylovault.studies import Run, create_snapshot, explain, predict, train
from phylovault.studies.runs import training
from phylovault.warehouse import Warehouse

PARENT, CHILD, BARRED, RARE, FUNCTION = 1, 2, 3, 9, 8
TERMS = range(1, 10)
N_LABELLED = 400


@pytest.fixture(scope="module")
def trained(empty_file, tmp_path_factory):
    """Each term has a profile of its own. The first 10 genomes are of taxon 10, the rest of 20."""
    folder = tmp_path_factory.mktemp("listing")
    warehouse = Warehouse(shutil.copy(empty_file, folder / "w.duckdb"), threads=1)
    parents = {term: [toy.ROOT] for term in TERMS} | {CHILD: [PARENT], FUNCTION: [3674], 3674: []}
    obo = toy.write_obo(folder / "go.obo", parents, {BARRED: ["subset: gocheck_do_not_annotate"]})
    text = obo.read_text()
    for term in (FUNCTION, 3674):
        start = f"toy {term}\nnamespace: "
        text = text.replace(f"{start}biological_process", f"{start}molecular_function")
    obo.write_text(text)
    etl.load_go(warehouse, obo, date="2000-01-01")
    toy.load_taxonomy(warehouse, {10: 1, 20: 1})
    random = np.random.default_rng(0)
    kind = np.where(np.arange(500) % 80 == 0, RARE - 1, random.integers(RARE - 1, size=500))
    X = (random.random((len(TERMS), 30)) < 0.4)[kind] ^ (random.random((500, 30)) < 0.1)
    X[::2, :10] &= kind[::2, None] != CHILD - 1
    load_groups(warehouse, X, np.eye(len(TERMS))[kind[:N_LABELLED]], TERMS, [10] * 10 + [20] * 20)
    create_snapshot(warehouse, "s", min_groups=5)
    train(warehouse, "s", model="best", trees=30)
    return warehouse


@pytest.fixture
def warehouse(trained, tmp_path):
    return Warehouse(shutil.copy(trained.path, tmp_path / "copy.duckdb"), threads=1)


@pytest.fixture(scope="module")
def everything(trained):
    return predict(trained, "s", all_terms=True)


def rows_of(predictions):
    return predictions["group_id"].str[1:].astype(int)


def test_bits_are_a_terms_information_beyond_the_known_ancestor(everything):
    known = everything[everything["known"]]
    holders = {term: set(known["group_id"][known["term"] == go(term)]) for term in TERMS}
    child = everything[everything["term"] == go(CHILD)].set_index("group_id")["bits"]
    n_process = N_LABELLED - len(holders[FUNCTION])
    for group, n_given in [("g499", n_process), (min(holders[1] - holders[2]), len(holders[1]))]:
        assert child[group] == pytest.approx(np.log2((n_given + 1) / (len(holders[2]) + 1)), 1e-5)
    assert (known["bits"] == 0).all()


def test_a_term_that_is_not_for_annotation_is_never_listed(trained, everything):
    assert set(everything["term"]) == {go(term) for term in TERMS if term != BARRED}
    assert go(BARRED) not in {*predict(trained, "s")["term"], *predict(trained, "s", top=9)["term"]}
    with pytest.raises(InputError, match="not for annotation"):
        predict(trained, "s", terms=go(BARRED))


def test_a_term_is_ruled_out_only_where_none_of_a_groups_genomes_can_have_it(warehouse, tmp_path):
    before = predict(warehouse, "s", terms=go(CHILD))
    (path := tmp_path / "only_in_taxon.tsv").write_text(
        f"term\ttaxon\n{go(PARENT)}\tNCBITaxon:10\n"
    )
    etl.load_constraints(warehouse, path, date="2026-01-01")
    data = Run.read(warehouse, "s").snapshot
    in_taxon = data.genomes["taxon"].to_numpy() == 10
    possible = data.unpacked(np.arange(500))[:, in_taxon].any(axis=1)
    allowed = set(data.groups["group_id"][possible])
    assert set(predict(warehouse, "s", terms=go(CHILD))["group_id"]) == allowed
    by_default = predict(warehouse, "s")
    assert set(by_default["group_id"][by_default["term"].isin([go(PARENT), go(CHILD)])]) <= allowed
    denied = min(set(before["group_id"][~before["known"]]) - allowed)
    assert "ruled out" in explain(warehouse, "s", denied, go(CHILD))["detail"][0]


def test_with_terms_top_counts_the_groups_of_each_term(trained, everything):
    found = predict(trained, "s", terms=[go(CHILD), "toy 4"], top=7)
    for term in go(CHILD), go(4):
        own, expected = (each[each["term"] == term] for each in (found, everything))
        assert own["group_id"].tolist() == expected["group_id"][:7].tolist()
        assert own["rank"].tolist() == [*range(1, 8)]


def test_filters_keep_an_aspect_the_unlabelled_or_a_genomes_groups(trained):
    assert set(predict(trained, "s", aspect="function")["term"]) == {go(FUNCTION)}
    assert set(rows_of(predict(trained, "s", unlabelled=True))) == set(range(N_LABELLED, 500))
    present = trained.sql("select group_id from profiles where genome = 's17'")["group_id"]
    assert set(predict(trained, "s", genome="S17")["group_id"]) == set(present)
    with pytest.raises(InputError, match=r"no genome 's177'\. Did you mean 's17'"):
        predict(trained, "s", genome="s177")


def test_a_term_on_five_groups_is_learnt_and_shown_as_uncertain(cli, warehouse):
    done = cli("predict", "s", "--term", go(RARE), "--unlabelled", "--top", 2, "--format", "json")
    assert {row["group_id"] for row in done.rows} == {"g400", "g480"}
    assert {row["term_groups"] for row in done.rows} == {5}
    assert "on 5 labelled groups" in done.err and "95% interval" in done.err
    width = warehouse.sql("select term, auprc_high - auprc_low as width from term_scores")
    assert width["term"][width["width"].idxmax()] == go(RARE)


def test_asking_for_a_term_below_the_floor_names_the_option(warehouse):
    create_snapshot(warehouse, "common", min_groups=20)
    with pytest.raises(InputError, match="--min-groups"):
        predict(warehouse, train(warehouse, "common", trees=10), terms=go(RARE))


@pytest.mark.parametrize(
    "estimator",
    [Ridge(), make_pipeline(StandardScaler(), LinearDiscriminantAnalysis())],
    ids=["all", "each"],
)
def test_any_estimator_is_scored_in_folds_and_its_predictions_are_stored(warehouse, estimator):
    run = Run.read(warehouse, train(warehouse, "s", model=estimator).name)
    data = run.snapshot
    model = models.make_model(estimator, edges=data.edges)
    folds = models.grouped_folds(data.X, None, 5)
    expected = models.cross_validated_scores(model, data.X, data.Y, folds)
    assert run.info["mean_auprc"] == pytest.approx(
        average_precision_score(data.Y.toarray(), expected)
    )
    assert run.info["mean_auprc"] > 0.7
    assert predict(warehouse, run, unlabelled=True)["precision"].median() > 0.5
    assert not hasattr(estimator, "n_features_in_")
    with pytest.raises(InputError, match="nothing is pickled"):
        _ = run.model


def test_what_is_no_estimator_is_refused(warehouse):
    with pytest.raises(InputError, match=r"such as Ridge\(\)"):
        train(warehouse, "s", model=Ridge)


def test_one_groups_prediction_imports_no_slow_library(trained):
    group = trained.sql("select min(group_id) from groups").iloc[0, 0]
    command = [sys.executable, "-X", "importtime", "-m", "phylovault.cli", "--db", trained.path]
    done = subprocess.run([*command, "predict", "s", "--group", group], capture_output=True)
    assert done.returncode == 0 and group.encode() in done.stdout
    assert not {b"pandas", b"scipy", b"numba", b"sklearn"} & set(done.stderr.split())


def test_runs_and_snapshots_read_as_one_line(trained):
    run = Run.read(trained, "s")
    assert repr(run).startswith(f"<Run {run.name}: best on 400 groups × 30 genomes × 9 terms")
    assert len(repr(run)) < 150 and len(repr(run.snapshot)) < 150


def test_what_cannot_fit_is_refused_with_an_amount_that_is_then_accepted(cli):
    refused = cli("train", "s", "--trees", 10, "--memory", "300MB")
    assert refused.status == 1 and "Training on" not in refused.err
    amount = refused.err.split("needs --memory ")[1].split(",")[0]
    assert cli("train", "s", "--trees", 10, "--memory", amount).status == 0


@pytest.mark.parametrize("how", ["blocks", "cluster"])
def test_small_blocks_and_a_cluster_give_the_same_run(
    trained, warehouse, tmp_path, monkeypatch, how
):
    def trained_in(warehouse, **options):
        run = train(warehouse, "s", trees=25, folds=2, **options)
        tables = warehouse.sql("from term_scores where run = $r order by term", {"r": run.name})
        return tables, predict(warehouse, run.name, all_terms=True)

    expected = trained_in(Warehouse(shutil.copy(trained.path, tmp_path / "other.duckdb")))
    if how == "blocks":
        monkeypatch.setattr(training, "_cells_per_block", lambda *_: 70 * len(TERMS))
        found = trained_in(warehouse)
    else:
        options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
        distributed = pytest.importorskip("distributed")
        with distributed.LocalCluster(n_workers=2, processes=False, **options) as cluster:
            found = trained_in(warehouse, scheduler=cluster.scheduler_address)
    for ours, theirs in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
