"""Train a model on a snapshot, score it on profiles that it did not see, and store the run."""

import hashlib
import json
import platform
import time
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
lazy from sklearn.base import BaseEstimator

from ... import models
from ...common.dates import now
from ...common.errors import InputError
from ...common.progress import progress
from ...models.base import Block, Size, Task, TermScorer
from ...models.evaluation.folds import NO_FOLD, folds_of_repeats
from ...models.predicting.predictor import most_to_calibrate
from ...warehouse import Warehouse
from ...warehouse.run_scores import ScoreFile, encode
from ...warehouse.runs import store_run
from ...warehouse.snapshots import read_snapshot
from ...warehouse.snapshots.storage import require_snapshot
from ...warehouse.storage.session import choice
from ..cluster import on_cluster
from ..snapshots import weights_of
from .history import read_history
from .measuring import measure
from .run import MODEL, Run, Trained
from .summary import summarise

DEFAULT_FOLDS = 5  # for a model without out-of-bag scores
BYTES_OF_LIBRARIES = 380e6
BYTES_PER_SCORE = 5  # in a block that is being made or measured
MOST_BLOCKS = 100  # Each block is another pass over the trees.
_LIBRARIES = ("phylovault", "duckdb", "numba", "numpy", "scikit-learn", "scipy")


def train(
    warehouse: Warehouse,
    snapshot: str,
    *,
    model: str | BaseEstimator = "forest",
    trees: int = 500,
    seed: int = 0,
    folds: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Train a model, and store it with every group's scores. No lock is held meanwhile.

    The run's name follows from its data and settings, so training again gives the same run.

    Parameters
    ----------
    model : "forest", "best", or any scikit-learn estimator, which is copied and not stored.
    trees : of a model that is given by its name.
    seed : also for the parts of an estimator that have no `random_state`.
    folds : measure by cross-validation, not out of bag. For an estimator the default is 5.
    scheduler : the address of a Dask cluster, over which folds and trees are spread.
    """
    if trees < 1 or not 0 <= seed < 2**32 or (folds is not None and folds < 2):
        raise InputError("--trees starts at 1, --folds at 2, and --seed runs from 0 to 2³² − 1.")
    if isinstance(model, str):
        model = choice("model", model, tuple(models.MODELS))
    make = partial(models.make_model, model, trees=trees, seed=seed, threads=warehouse.threads)
    try:
        unfitted = make()
    except ValueError as error:
        raise InputError(str(error)) from None
    with warehouse.read() as session:
        require_snapshot(session, snapshot)
        *size, n_unlabelled = session.rows("training/size", snapshot=snapshot)[0]
        cells = _cells_per_block(unfitted, Size(*size), n_unlabelled, warehouse.memory)
        data = read_snapshot(session, snapshot)
    history = read_history(warehouse, snapshot, data, ranking=model == "best")

    started = time.perf_counter()
    folds = folds or (None if unfitted.has_out_of_bag else DEFAULT_FOLDS)
    trained = Trained(
        data, ScoreFile(warehouse.path, len(data.groups), len(data.terms)), history.support
    )
    try:
        fitted = make(term_weights=weights_of(data), edges=data.edges)
        _fit(fitted, trained, folds, seed, cells, scheduler)
    except ValueError as error:  # How models refuse data that is too small for them.
        raise InputError(f"this snapshot cannot be trained so. {error}") from error
    del fitted

    settings = {"model": unfitted.kind, "trees": trees, "seed": seed}
    if not isinstance(model, str):
        own_trees = unfitted.get_params().get("n_estimators")
        settings |= {"trees": own_trees, "estimator": " ".join(repr(model).split())}
    identity = [data.content_hash, settings, folds, history.key]
    if not isinstance(model, str):  # Its text may be cut short, or hide a function.
        identity[1] = [seed, trained.scores.checksum()]
    suffix = hashlib.sha256(json.dumps(identity[: 3 + bool(identity[3])]).encode()).hexdigest()[:6]
    described = ("n_groups", "n_genomes", "n_terms", "content_hash", "simulated")
    info = {"run": f"{snapshot}-{unfitted.kind.lower()}-{suffix}", "snapshot": snapshot}
    info |= settings | {"folds": folds} | {key: data.summary()[key] for key in described}
    software = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    info |= {"software": json.dumps(software), "created_at": now(), "teacher": history.teacher}

    run = Run(warehouse, info, trained)
    tables = measure(run, cells, unfitted.has_out_of_bag)
    info["seconds"] = time.perf_counter() - started
    summaries, arrays = summarise(run, history)
    trained.arrays.update(arrays)
    tables |= summaries | {"runs": pd.DataFrame([info]).drop(columns=["run", "simulated"])}
    stored = {name: pa.table(table) for name, table in tables.items()}
    with progress("Storing the run", None):
        store_run(warehouse, run.name, stored, trained.arrays, trained.scores)
    return run


def _cells_per_block(model: TermScorer, size: Size, n_unlabelled: int, budget: int) -> int:
    """The scores that fit in memory at once. Training that cannot fit is refused."""
    n_rows = size.n_rows + n_unlabelled
    snapshot = n_rows * (size.n_genomes // 4 + 150) + 15 * size.n_labels
    rankings = 70 * size.n_labels
    precision = 55 * min(size.n_rows, most_to_calibrate(size.n_terms)) * size.n_terms
    fixed = BYTES_OF_LIBRARIES + snapshot + max(model.memory_needed(size), rankings)
    needed = fixed + BYTES_PER_SCORE * max(n_rows // MOST_BLOCKS, min(n_rows, 1000)) * size.n_terms
    needed = max(needed, BYTES_OF_LIBRARIES + snapshot + precision)
    if needed > budget:
        raise InputError(
            f"training {model.kind} on {size.n_rows:,} groups × {size.n_genomes:,} genomes × "
            f"{size.n_terms:,} terms needs --memory {ceil(needed / 1e8) / 10}GB, and has "
            f"{budget / 1e9:.1f}GB. Fewer --trees, --threads, groups or terms need less."
        )
    return int((budget - fixed) / BYTES_PER_SCORE)


def _fit(
    model: TermScorer,
    into: Trained,
    n_folds: int | None,
    seed: int,
    cells: int,
    scheduler: str | None,
) -> None:
    data = into.snapshot
    profiles, training = models.Packed(data.profiles, len(data.genomes)), data.training_rows
    if n_folds:
        families = data.groups["family"].to_numpy()[training]
        folds = models.grouped_folds(profiles[training], families, n_folds, seed)
    else:
        folds = folds_of_repeats(data.profiles[training])
    scored = np.arange(len(profiles))
    if not model.has_out_of_bag:
        scored = np.setdiff1d(scored, training)
    extra = n_folds - 1 if n_folds else model.cost_of_repeats * np.mean(folds != NO_FOLD)
    title = "Training on {n_groups:,} groups × {n_genomes:,} genomes × {n_terms:,} terms"
    cluster = partial(on_cluster, scheduler) if scheduler else None
    with progress(title.format(**data.summary()), 1 + extra) as advance:
        task = Task(profiles, data.labels, training, scored, cells, advance, cluster)
        if len(scored):
            _write(model.fit_and_score(task), into.scores, held_out=False)
            into.arrays.update({MODEL + name: array for name, array in model.to_arrays().items()})
        if not n_folds:
            _write(model.score_repeats(task.part(extra), folds), into.scores, held_out=True)
            return
        model, fold_tasks = model.copy(), task.part(extra).folds(folds)
        if cluster:
            shared = [profiles, data.labels]
            tasks = [(model, *shared, each.training, each.scored, cells) for each in fold_tasks]
            for at, encoded in cluster(_score_fold, tasks, shared):
                into.scores.write(fold_tasks[at].scored, encoded, model.has_out_of_bag)
                fold_tasks[at].advance(1)
        else:
            for each in fold_tasks:
                _write(model.copy().fit_and_score(each), into.scores, model.has_out_of_bag)


def _write(blocks: Iterator[Block], file: ScoreFile, held_out: bool) -> None:
    for rows, scores in blocks:
        file.write(rows, encode(scores), held_out)
        del scores  # before the next block is made


def _score_fold(model: TermScorer, *task: Any) -> list[bytes]:
    """What a cluster's worker runs."""
    blocks = model.copy(n_jobs=1).fit_and_score(Task(*task))
    return [row for _, scores in blocks for row in encode(scores)]
