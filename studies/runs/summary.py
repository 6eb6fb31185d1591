"""What a run stores besides its scores: their calibration, and its surest predictions."""

import numpy as np
import pandas as pd

from ... import models
from ...warehouse import Warehouse
from ...warehouse.snapshots import Snapshot
from .prediction import rank_terms
from .run import Run

TOP_PREDICTIONS = 5_000
_CALIBRATION = {"threshold": float, "n_predictions": int, "precision": float, "testable": bool}


def history_key(warehouse: Warehouse, snapshot: Snapshot) -> str:
    """What a run learns from besides its snapshot, as a part of its name."""
    return ""


def summarise(
    warehouse: Warehouse, run: Run
) -> tuple[dict[str, pd.DataFrame], dict[str, np.ndarray]]:
    data, checks = run.snapshot, []
    rows = data.training_rows[:: data.labels.shape[1] * len(data.training_rows) // 2**24 + 1]
    labels = data.labels[rows]
    calibrator = models.PrecisionCalibrator.fit(labels, run.scores(rows), data.edges)
    vars(run)["calibrator"] = calibrator
    if run.info["folds"]:
        checks = models.realised_precision(labels, calibrator(run.held_out(rows)), data.edges)
    top = rank_terms(run).head(TOP_PREDICTIONS)
    return {
        "run_calibration": pd.DataFrame(checks, columns=list(_CALIBRATION)).astype(_CALIBRATION),
        "top_predictions": top[["group_id", "term", "score", "precision"]],
    }, calibrator.to_arrays()
