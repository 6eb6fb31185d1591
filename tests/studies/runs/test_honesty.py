"""Scores and precisions claim no more than the data hold."""

import shutil

import numpy as np
import pytest
import toy
from run_data import load_groups

from phylovault.studies import create_snapshot, predict, train
from phylovault.warehouse import Warehouse
from phylovault.warehouse.exports import methods

TERMS = range(1, 21)


@pytest.fixture(scope="module")
def noise(empty_file, tmp_path_factory):
    """Random labels, each row three times over. Then 300 new rows and 100 repeats, unlabelled."""
    warehouse = Warehouse(shutil.copy(empty_file, tmp_path_factory.mktemp("noise") / "w.duckdb"))
    random = np.random.default_rng(0)
    rows = np.r_[np.repeat(np.arange(300), 3), 300:600, :100]
    X, Y = (random.random((600, 40)) < 0.5)[rows], (random.random((600, 20)) < 0.15)[rows]
    toy.load_go(warehouse, {term: [toy.ROOT] for term in TERMS})
    load_groups(warehouse, X, Y[:900], TERMS)
    create_snapshot(warehouse, "noise")
    return warehouse, Y


@pytest.mark.parametrize("model", ["forest", "best"])
def test_noise_with_repeated_rows_scores_as_guessing_and_promises_nothing(noise, model):
    warehouse, Y = noise
    run = train(warehouse, "noise", model=model, trees=40)
    assert run.info["mean_auprc"] < run.info["mean_prevalence"] + 0.04
    assert run.info["paper_auprc"] > 0.6
    assert f"was {run.info['mean_auprc']:.3f} on average" in methods(warehouse, run.name)

    for rows, least, most in (range(900, 1200), 0.1, 0.25), (range(1200, 1300), 0.9, 1):
        found = predict(warehouse, run.name, groups=[f"g{row}" for row in rows])
        right = Y[found["group_id"].str[1:].astype(int), found["term"].str[-2:].astype(int) - 1]
        assert least < found["precision"].mean() < most
        assert found["precision"].mean() == pytest.approx(right.mean(), abs=0.07)
