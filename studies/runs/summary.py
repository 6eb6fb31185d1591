"""What a run stores besides its scores: its predictor, and its most informative predictions."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ...common.progress import progress
from ...models.evaluation.calibration import PrecisionCalibrator, realised_precision
from ...models.predicting.predictor import Predictor, rows_to_calibrate
from .assessing import PREDICTOR
from .history import History
from .listing import Lister, Wanted
from .run import SEEN, Run

TOP_PREDICTIONS = 5_000
_CALIBRATION = {"threshold": float, "n_predictions": int, "precision": float, "testable": bool}


def summarise(
    run: Run, history: History
) -> tuple[dict[str, pd.DataFrame | pa.Table], dict[str, np.ndarray]]:
    """A new run's tables and arrays. The warehouse is not read, since it may be locked by now."""
    data = run.snapshot
    with progress("Estimating precision", len(data.groups)) as advance:
        predictor = Predictor.fit(
            history.terms, data.labels, run, history.past, history.recent_past
        )
        lister, top = Lister(predictor, history.constraints, Wanted()), None
        for cells in lister.of_run(run, np.arange(len(data.groups)), advance):
            top = pd.concat([top, pd.DataFrame(cells)], ignore_index=True)
            top = top.loc[(top["precision"] * top["bits"]).nlargest(TOP_PREDICTIONS).index]
    assert top is not None
    top["group_id"] = data.groups["group_id"].array[top["position"]]
    top["term"] = data.terms["term"].array[top["term_position"]]
    checks = _check_precision(run, history) if run.info["folds"] else []
    tables = {
        "run_calibration": pd.DataFrame(checks, columns=list(_CALIBRATION)).astype(_CALIBRATION),
        "top_predictions": top[["group_id", "term", "score", "precision", "bits"]].reset_index(
            drop=True
        ),
        "run_support": _support(history),
    }
    arrays = {PREDICTOR + name: array for name, array in predictor.to_arrays().items()}
    return tables, arrays | {SEEN: run.seen(np.arange(len(data.groups)))}


def _check_precision(run: Run, history: History) -> list:
    """Each half of the labelled groups gets its precision from the other half."""
    rows = rows_to_calibrate(run.snapshot.labels)
    labels, scores = run.snapshot.labels[rows].toarray(), run.held_out(rows)
    precisions, even = np.empty_like(scores), np.arange(len(rows)) % 2 == 0
    for half in (even, ~even):
        calibrator = PrecisionCalibrator.fit(labels[~half], scores[~half], history.terms)
        precisions[half] = calibrator(scores[half])
    return realised_precision(labels, precisions, history.terms.edges)


def _support(history: History) -> pa.Table:
    support = history.support
    rows = np.flatnonzero(np.diff(support.indptr))
    offsets = np.append(support.indptr[rows], support.nnz)
    terms, shares = (
        pa.LargeListArray.from_arrays(offsets, a) for a in (support.indices, support.data)
    )
    return pa.table({"position": rows, "terms": terms, "shares": shares})
