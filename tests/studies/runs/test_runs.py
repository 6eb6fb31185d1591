"""Training, predicting, explaining and evaluating, on a small simulated archive."""

import shutil

import numpy as np
import pandas as pd
import pytest
import toy
from Bio.UniProt import GOA
from cafaeval.evaluation import cafa_eval
from sklearn.metrics import average_precision_score

from phylovault import etl
from phylovault.common.errors import InputError, WarehouseError
from phylovault.etl.simulation import simulate_archive
from phylovault.etl.sync import sync
from phylovault.studies import Run, create_snapshot, evaluate, explain, predict, train
from phylovault.studies.runs.trial import make_trial
from phylovault.warehouse import Warehouse


@pytest.fixture(scope="module")
def trained(empty_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    warehouse = Warehouse(shutil.copy(empty_file, folder / "w.duckdb"), threads=1)
    archive = simulate_archive(folder / "archive", size=0.2, years=[2018, 2024])
    sync(warehouse, archive.years, mirror=archive.folder)
    create_snapshot(warehouse, "old", as_of=2018, min_groups=10)
    train(warehouse, "old", trees=60, folds=3)
    train(warehouse, "old", trees=60)
    return warehouse


@pytest.fixture
def warehouse(trained, tmp_path):
    return Warehouse(shutil.copy(trained.path, tmp_path / "copy.duckdb"), threads=1)


@pytest.fixture(scope="module")
def run(trained):
    return Run.read(trained, "old")


def test_stored_scores_are_the_out_of_bag_average_precision(trained, run):
    stored = trained.sql("from term_scores where run = $r order by term", {"r": run.name})
    truth = run.snapshot.Y.toarray()
    expected = average_precision_score(truth, run.held_out_scores, average=None)
    np.testing.assert_allclose(stored["auprc"], expected)
    np.testing.assert_allclose(stored["prevalence"], truth.mean(axis=0))
    assert run.info["mean_auprc"] == pytest.approx(expected.mean())
    assert run.info["mean_auprc"] > 1.3 * run.info["mean_prevalence"]


def test_training_again_gives_the_same_run_whatever_the_threads(cli, run):
    [row] = cli("train", "old", "--trees", 60, "--threads", 2, "--format", "json").rows
    assert row == pytest.approx(run.summary())
    assert len(cli("runs", "--format", "json").rows) == 2


def test_all_groups_are_ranked_and_no_term_scores_above_its_ancestor(trained, run):
    found = predict(trained, run, all_terms=True)
    data = run.snapshot
    assert len(data.training_rows) < len(data.groups) == found["group_id"].nunique()
    assert found["known"].sum() == data.labels.nnz
    scores = found.pivot(index="group_id", columns="term", values="score")
    scores = scores.loc[data.groups["group_id"]].to_numpy()
    assert (scores[:, data.edges[:, 0]] <= scores[:, data.edges[:, 1]]).all()
    np.testing.assert_array_equal(scores, run.scores(np.arange(len(scores))))


def test_a_cut_off_lists_the_most_specific_new_terms_that_meet_it(trained, run):
    new = predict(trained, run, all_terms=True).query("not known")
    cut_off = new["precision"].iloc[200]
    everything = new[new["precision"] >= cut_off]
    above = trained.sql("from term_ancestors", as_of=2018)
    covered = {*everything.merge(above)[["group_id", "ancestor"]].itertuples(index=False)}
    expected = {*everything[["group_id", "term"]].itertuples(index=False)} - covered
    found = predict(trained, run, min_precision=cut_off)
    assert {*found[["group_id", "term"]].itertuples(index=False)} == expected != set()


def test_by_default_every_group_gets_a_new_term_best_first(trained, run):
    found = predict(trained, run)
    assert set(found["group_id"]) == set(run.snapshot.groups["group_id"])
    assert (found["precision"] * found["bits"]).is_monotonic_decreasing
    assert not found["known"].any()
    assert predict(trained, run, top=1)["group_id"].is_unique


def test_new_profiles_are_matched_by_genome_name(trained, run, tmp_path):
    data = run.snapshot
    rows = np.setdiff1d(np.arange(len(data.groups)), data.training_rows)[:5]
    ids = data.groups["group_id"].take(rows).tolist()
    table = pd.DataFrame(data.unpacked(rows), ids, data.genomes["genome"]).iloc[:, ::-1]
    table.assign(EXTRA=1).to_csv(path := tmp_path / "new.csv", index_label="group")
    found, expected = predict(trained, run, profiles=path), predict(trained, run, groups=ids)
    assert found.pop("group_name").isna().all()
    pd.testing.assert_frame_equal(found, expected.drop(columns="group_name"))
    table.iloc[:, 1:].to_csv(path, index_label="group")
    with pytest.raises(InputError, match=f"lacks 1 of .* {table.columns[0]}"):
        predict(trained, run, profiles=path)


def test_predictions_are_written_for_members_as_a_gaf(cli, warehouse, run, tmp_path):
    best = predict(warehouse, run).iloc[0]
    options = ["--group", best["group_id"], "--term", best["name"], "--min-score", 0]
    path = tmp_path / "p.gaf"
    assert cli("predict", "old", *options, "--gaf", path).status == 0
    with path.open() as file:
        rows = list(GOA.gafiterator(file))
    members = warehouse.sql(
        "from group_members where group_id = $g", {"g": best["group_id"]}, as_of=2018
    )
    known = warehouse.sql(
        "select distinct member from member_proteins at (version => 2018) "
        "join protein_terms using (protein) where group_id = $g and term = $t",
        {"g": best["group_id"], "t": best["term"]},
    )
    assert len(rows) == len(members) - len(known) > 0
    assert "taxon:1" not in {taxon for row in rows for taxon in row["Taxon_ID"]}
    assert {row["GO_ID"] for row in rows} == {best["term"]}
    assert etl.load_goa(warehouse, path, date="2025-01-01", line="predicted").rows_kept == len(rows)


def test_an_explanation_shows_the_nearest_labelled_profile(trained, run):
    best = predict(trained, run).iloc[0]
    found = explain(trained, run, best["group_id"], best["term"]).set_index("evidence")
    data = run.snapshot
    [row] = np.flatnonzero(data.groups["group_id"] == best["group_id"])
    own, others = data.unpacked([row]), data.X[data.training_rows != row]
    jaccard = (own & others).sum(axis=1) / (own | others).sum(axis=1)
    assert found.loc["similar group", "value"].max() == pytest.approx(jaccard.max())
    assert found.loc["prediction", "value"] == pytest.approx(best["score"])
    assert {"clade", "genome"} < set(found.index)


@pytest.mark.parametrize("options", [{}, {"against": 2024, "evidence": "paper"}], ids=str)
def test_fmax_and_smin_agree_with_cafaeval_on_the_exported_files(trained, run, tmp_path, options):
    found = evaluate(trained, run, cafa=tmp_path, replicates=20, **options)
    files = [
        str(tmp_path / name) for name in ("ontology.obo", "predictions", "truth.tsv", "ia.tsv")
    ]
    theirs, _ = cafa_eval(*files, no_orphans=True, n_cpu=1)
    ours = found.set_index(["aspect", "metric"])["value"]
    for namespace, table in theirs.groupby("ns"):
        aspect = namespace.split("_")[1][0].upper()
        assert ours[aspect, "fmax"] == pytest.approx(table["f"].max())
        assert ours[aspect, "smin"] == pytest.approx(table["s_w"].min())
    assert theirs.index.get_level_values("ns").nunique() == 3
    assert (found["low"] <= found["value"]).all() and (found["value"] <= found["high"]).all()


def test_folds_store_a_calibration_check_and_runs_compare_in_pairs(trained, run):
    folded = Run.read(trained, trained.sql("from runs where folds = 3")["run"][0])
    assert trained.sql("from run_calibration")["threshold"].tolist() == [0.5, 0.7, 0.9]
    found = evaluate(trained, run, versus=folded, replicates=20).iloc[0]
    assert found["difference"] == pytest.approx(run.info["mean_auprc"] - folded.info["mean_auprc"])


def test_labels_that_training_implied_are_not_new(empty_file, cases, tmp_path):
    warehouse = Warehouse(shutil.copy(empty_file, tmp_path / "w.duckdb"), threads=1)
    case, members = cases / "relabelled-evidence", [901, 902, 903, 904]
    etl.load_go(warehouse, case / "go.obo")
    for year, name, order in ((2024, "t0", members), (2025, "t1", members[::-1])):
        etl.load_goa(warehouse, case / f"{name}.gaf", date=f"{year}-01-01")
        toy.load_oma(warehouse, [{"TOYAA": [n]} for n in order], date=f"{year}-01-01")
    create_snapshot(warehouse, "t0", as_of=2024, min_groups=1)
    run = train(warehouse, "t0", trees=30)
    trial = make_trial(run, 2025)
    positives = trial.rows[trial.truth[:, run.snapshot.terms["term"].tolist().index(toy.go(2))]]
    assert run.snapshot.groups["group_id"].take(positives).tolist() == ["3", "4"]
    with pytest.raises(WarehouseError, match="no annotation release after"):
        make_trial(run, 2024)


def test_a_snapshot_with_runs_is_dropped_only_on_request(cli, run):
    assert "--with-runs" in cli("snapshot", "drop", "old").err
    assert f"Did you mean '{run.name}'" in cli("predict", run.name[:-1]).err
    assert cli("runs", "drop", run.name).status == 0
    assert len(cli("runs", "--format", "json").rows) == 1
    assert cli("snapshot", "drop", "old", "--with-runs").status == 0
    assert cli("sql", "from store.run_arrays", "--format", "json").rows == []
