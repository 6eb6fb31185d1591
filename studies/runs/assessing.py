"""Blocks of a run's groups, with all that its predictor needs to know of them."""

import logging
from typing import Any, NamedTuple

import numpy as np

from ...models.predicting.predictor import Predictor
from ...warehouse import Session
from .run import Rows, Run, Scores
lazy from .history import without_history

log = logging.getLogger("phylovault")

PREDICTOR = "predictor/"  # The prefix of its arrays.


class Groups(NamedTuple):
    """What `Predictor.assess` takes: three arrays of groups × terms, and a flag for each group."""

    scores: Scores
    known: np.ndarray
    support: np.ndarray
    seen: np.ndarray


def predictor_of(run: Run) -> Predictor:
    if arrays := run.arrays(PREDICTOR):
        return Predictor.from_arrays(arrays)
    log.warning("%s is of an earlier version. Train again for quicker, better answers", run.name)
    data = run.snapshot
    with run.warehouse.read() as session:
        history = without_history(session, run.info["snapshot"], data, ranking=False)
    return Predictor.fit(history.terms, data.labels, run, history.past)


def read_groups(run: Run, rows: Rows) -> Groups:
    """For ascending rows of the snapshot, which is not read whole."""
    scores, known = run.scores(rows), read_labels(run, rows)
    if run.trained:
        return Groups(scores, known, run.trained.support[rows].toarray(), run.seen(rows))
    support = np.zeros(scores.shape, np.float32)
    with run.warehouse.read() as session:
        found = _ask(session, "support", rows, run=run.name).fetchnumpy()
    support[np.searchsorted(rows, found["position"]), found["term"]] = found["share"]
    return Groups(scores, known, support, run.seen(rows))


def read_labels(run: Run, rows: Rows) -> np.ndarray:
    if run.trained:
        return run.snapshot.labels[rows].toarray()
    known = np.zeros((len(rows), run.info["n_terms"]), bool)
    with run.warehouse.read() as session:
        found = _ask(session, "known", rows, snapshot=run.info["snapshot"]).fetchnumpy()
    known[np.searchsorted(rows, found["position"]), found["term"]] = True
    return known


def read_profiles(run: Run, rows: Rows) -> np.ndarray:
    """The packed profiles of ascending rows."""
    if run.trained:
        return run.snapshot.profiles[rows]
    with run.warehouse.read() as session:
        found = _ask(session, "profiles", rows, snapshot=run.info["snapshot"]).fetchall()
    return np.frombuffer(b"".join(bits for (bits,) in found), np.uint8).reshape(len(rows), -1)


def _ask(session: Session, statement: str, rows: Rows, **key: str) -> Any:
    session.db.register("asked_rows", {"position": np.ascontiguousarray(rows)})
    return session.run(f"predictions/{statement}", first=int(rows[0]), last=int(rows[-1]), **key)
