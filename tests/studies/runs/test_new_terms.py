"""New terms for labelled groups are learnt from the past, and from nothing later."""

import shutil

import numpy as np
import pandas as pd
import pytest
import toy

from phylovault.studies import create_snapshot, evaluate, predict, train
from phylovault.warehouse import Warehouse

TERMS = range(1, 13)
N_GROUPS = 400


def annotations(until):
    """Simulated: every four years, a tenth of the weak rows is confirmed by experiment.

    As in real releases, every other weak row goes once it is confirmed, and electronic rows bear
    the date of the release.
    """
    random, rows = np.random.default_rng(0), []
    for protein in range(1, N_GROUPS + 1):
        old, electronic, *weak = random.permutation(TERMS)[:4].tolist()
        rows.append(toy.row(protein, old, date="20050101"))
        rows.append(toy.row(protein, electronic, "IEA", date=f"{until}0101"))
        for term in weak:
            if (year := 2010 + 4 * random.geometric(0.1)) <= until:
                rows.append(toy.row(protein, term, date=f"{year}0101"))
            if year > until or protein % 2:
                rows.append(toy.row(protein, term, "ISS", date="20050101"))
    return rows


def loaded(path, years):
    warehouse = Warehouse(path, threads=1)
    toy.load_go(warehouse, {term: [toy.ROOT] for term in TERMS})
    present = np.random.default_rng(1).random((N_GROUPS, 12)) < 0.5
    toy.load_oma(
        warehouse,
        [
            {"TOYAA": [protein]} | {f"TOYB{chr(65 + at)}": [None] for at in np.flatnonzero(row)}
            for protein, row in enumerate(present, 1)
        ],
    )
    for year in years:
        toy.load_goa(warehouse, annotations(year), date=f"{year}-01-01")
    create_snapshot(warehouse, "s", as_of=2016, vote="annotated")
    return warehouse


@pytest.mark.parametrize(
    ("years", "teacher"),
    [
        ([2012, 2016], "the release of 2012-01-01"),
        ([2016], "the annotations dated up to 2012-01-01"),
    ],
    ids=["releases", "row dates"],
)
def test_new_terms_hold_later_and_the_run_is_the_same_once_later_data_is_loaded(
    empty_file, tmp_path, years, teacher
):
    warehouse = loaded(shutil.copy(empty_file, tmp_path / "w.duckdb"), years)
    later = Warehouse(shutil.copy(warehouse.path, tmp_path / "later.duckdb"), threads=1)
    toy.load_goa(later, annotations(2020), date="2020-01-01")
    toy.load_go(later, {1: [toy.ROOT]} | {term: [1] for term in TERMS[1:]}, date="2019-01-01")
    create_snapshot(later, "s", as_of=2016, vote="annotated", replace=True)
    run, again = (train(each, "s", model="best", trees=30) for each in (warehouse, later))
    assert (run.name, run.info["teacher"]) == (again.name, teacher)
    found = predict(warehouse, run.name, all_terms=True)
    pd.testing.assert_frame_equal(found, predict(later, run.name, all_terms=True), check_exact=True)

    listed = predict(later, run.name)
    truth = later.sql("select group_id, term from group_terms", vote="annotated", go_as_of=2016)
    assert listed["precision"].mean() == pytest.approx(
        len(listed.merge(truth)) / len(listed), abs=0.15
    )
    # The profiles are noise, so only the weak rows can tell what comes next.
    area = evaluate(later, run, against=2020, replicates=1).iloc[0]
    assert area["value"] > 2 * area["baseline"]


@pytest.mark.slow
def test_best_foresees_what_e_coli_gained_better_than_prevalence(ecoli, tmp_path):
    warehouse = Warehouse(shutil.copy(ecoli.path, tmp_path / "w.duckdb"))
    create_snapshot(warehouse, "s", as_of=2017)
    run = train(warehouse, "s", model="best", trees=100)
    found = evaluate(warehouse, run, against=2021, replicates=1).query("aspect == 'all'")
    values = found.set_index("metric")["value"]
    assert values["mean_auprc"] > 0.17 and values["fmax"] > 0.32
    assert (found["value"] > found["baseline"]).tolist() == [True, True, True, False]  # Smin
