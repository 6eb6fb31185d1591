"""Train a model on a snapshot, score it on rows that it did not see, and store the run."""

import hashlib
import json
import logging
import platform
import time
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ... import models
from ...common.dates import now
from ...common.errors import InputError
from ...common.progress import progress
from ...warehouse import Warehouse
from ...warehouse.runs import store_run
from ...warehouse.snapshots import Snapshot, read_snapshot
from ...warehouse.storage.session import choice
from ..snapshots import weights_of
from .prediction import rank_terms
from .run import MODEL, Run, Scores

log = logging.getLogger("phylovault")

TOP_PREDICTIONS = 5_000
CURVE_POINTS = 60
_LIBRARIES = ("phylovault", "duckdb", "numba", "numpy", "scikit-learn", "scipy")
_CALIBRATION = {"threshold": float, "n_predictions": int, "precision": float, "testable": bool}
_PREDICTION_COLUMNS = ["group_id", "term", "score", "precision"]


def train(
    warehouse: Warehouse,
    snapshot: str,
    *,
    model: str = "forest",
    trees: int = 500,
    seed: int = 0,
    folds: int | None = None,
) -> Run:
    """Scores are out of bag, or from `folds`-fold cross-validation. No lock is held meanwhile.

    The run's name follows from its data and settings, so training again gives the same run.
    """
    settings = {"model": choice("model", model, [*models.MODELS]), "trees": trees, "seed": seed}
    if trees < 1 or not 0 <= seed < 2**32 or (folds is not None and folds < 2):
        raise InputError("--trees starts at 1, --folds at 2, and --seed runs from 0 to 2³² − 1.")
    with warehouse.read() as session:
        data = read_snapshot(session, snapshot)
    started, threads = time.perf_counter(), warehouse.threads
    arrays, calibration = _fit(data, settings, folds, threads)
    identity = hashlib.sha256(json.dumps([data.content_hash, settings, folds]).encode())
    info = {
        "run": f"{snapshot}-{settings['model']}-{identity.hexdigest()[:6]}",
        "snapshot": snapshot,
        **settings,
        "folds": folds,
        **{
            key: data.summary()[key] for key in ("n_groups", "n_genomes", "n_terms", "content_hash")
        },
    }
    run = Run(info, data, arrays, threads)
    labels = data.Y.toarray()
    term_scores = _score(run, labels)
    info["seconds"] = time.perf_counter() - started
    info["software"] = json.dumps(
        {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    )
    info["created_at"] = now()
    tables = {
        "runs": pd.DataFrame([info]).drop(columns="run"),
        "term_scores": term_scores,
        "run_curves": _curves(data, labels, run.held_out_scores),
        "run_calibration": pd.DataFrame(calibration, columns=list(_CALIBRATION)).astype(
            _CALIBRATION
        ),
        "top_predictions": rank_terms(run).head(TOP_PREDICTIONS)[_PREDICTION_COLUMNS],
    }
    stored = {name: pa.Table.from_pandas(t, preserve_index=False) for name, t in tables.items()}
    store_run(warehouse, run.name, stored, arrays)
    return run


def _fit(
    data: Snapshot, settings: dict[str, Any], folds: int | None, threads: int
) -> tuple[dict[str, np.ndarray], list[Any]]:
    X, Y, edges = data.X, data.Y, data.edges
    model = models.make_model(
        settings["model"],
        trees=settings["trees"],
        term_weights=weights_of(data),
        edges=edges,
        seed=settings["seed"],
        threads=threads,
    )
    arrays, calibration = {}, []
    task = f"Training on {len(X):,} groups × {X.shape[1]:,} genomes × {len(data.terms):,} terms"
    with progress(task, settings["trees"] * (1 + (folds or 0))) as advance:
        try:
            if folds:
                families = data.groups["family"].to_numpy()[data.training_rows]
                fold_of_row = models.grouped_folds(X, families, folds, settings["seed"])
                held_out = models.cross_validate(model, X, Y, fold_of_row, edges, advance)
                arrays["fold_scores"] = held_out.scores
                calibration = models.realised_precision(Y, held_out.precisions, edges)
            model.fit(X, Y, advance)
        except ValueError as error:  # How the models refuse data that is too small for them.
            raise InputError(f"this snapshot cannot be trained so. {error}") from None
    arrays["oob_scores"] = model.oob_scores_
    arrays |= models.PrecisionCalibrator.fit(Y, model.oob_scores_, edges).to_arrays()
    return arrays | {MODEL + name: array for name, array in model.to_arrays().items()}, calibration


def _score(run: Run, labels: np.ndarray) -> pd.DataFrame:
    """Each term's scores. Their summary goes into `run.info`."""
    scores = run.held_out_scores
    table = pd.DataFrame({"term": run.snapshot.terms["term"], "prevalence": labels.mean(axis=0)})
    run.info["mean_prevalence"] = table["prevalence"].mean()
    for name, interpolated in (("auprc", False), ("auprc_interpolated", True)):
        table[name] = models.auprc(labels, scores, interpolated=interpolated)
        run.info[f"mean_{name}"] = table[name].mean()
        run.info[f"pooled_{name}"] = models.pooled_auprc(labels, scores, interpolated=interpolated)
    run.info["n_unscored"] = unscored = int(np.isnan(scores[:, 0]).sum())
    if unscored:
        log.warning("no tree left out %d groups, so they have no scores; use more trees", unscored)
    return table


def _curves(data: Snapshot, labels: np.ndarray, scores: Scores) -> pd.DataFrame:
    columns = {term: (labels[:, at], scores[:, at]) for at, term in enumerate(data.terms["term"])}
    curves = [
        (term, models.precision_recall_curve(*pair, CURVE_POINTS))
        for term, pair in {None: (labels, scores), **columns}.items()
    ]
    rows = [(term, curve.recall, curve.precision) for term, curve in curves]
    return pd.DataFrame(rows, columns=["term", "recall", "precision"])
