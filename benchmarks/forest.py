"""The forest, its predictions and AUPRC beside scikit-learn's."""

import warnings
from collections.abc import Callable
from functools import partial
from math import ceil, sqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import average_precision_score

from phylovault.models import HierarchicalForest, auprc, make_model, random_genomes
from phylovault.studies.snapshots import weights_of
from phylovault.warehouse import Warehouse
from phylovault.warehouse.snapshots import Snapshot, read_snapshot

from .measure import median, timed

# scikit-learn is timed on as many trees as it grows in about this long: 500 would not fit memory.
PEER_SECONDS = 12
THREADS = Warehouse().threads


class Data(NamedTuple):
    X: np.ndarray
    Y: np.ndarray
    weights: np.ndarray


class Timing(NamedTuple):
    work: str
    ours: float
    peer: float


def simulate(n_groups: int, n_genomes: int, n_terms: int, seed: int = 0) -> Data:
    """Simulated groups in modules that share clades and terms, about as sparse as eggNOG's."""
    random = np.random.default_rng(seed)
    lineages, weights = np.eye(n_terms, dtype=bool), np.full(n_terms, 0.75)
    for term in range(10, n_terms):
        parents = random.integers(term // 2, size=2)
        lineages[term] |= lineages[parents].any(axis=0)
        weights[term] = 0.75 * weights[parents].mean()
    n_modules, n_clades = n_groups // 30, max(n_genomes // 12, 8)
    clade = random.integers(n_clades, size=n_genomes)
    breadth = np.maximum(random.beta(0.5, 3, (n_modules, 1)), 2 / n_clades)
    homes = random.random((n_modules, n_clades)) < breadth
    module = random.integers(n_modules, size=n_groups)
    X = np.empty((n_groups, n_genomes), bool)
    for genome in range(n_genomes):
        X[:, genome] = random.random(n_groups) < np.where(homes[module, clade[genome]], 0.7, 0.005)
    shared, own = random.integers(n_terms, size=n_modules), random.integers(n_terms, size=n_groups)
    return Data(X, lineages[shared[module]] | lineages[own], weights)


def seconds(work: Callable[[], Any]) -> float:
    return timed(work).seconds


def time_forest(data: Data, trees: int) -> list[Timing]:
    """Seconds per tree to fit and to predict, and seconds for all terms' AUPRC.

    Ours includes out-of-bag scores and the peer does not. Compiling is not timed.
    """
    X, Y, weights = data
    ours = HierarchicalForest(1, term_weights=weights, random_state=0, n_jobs=THREADS)
    auprc(Y, ours.fit(X, Y).predict(X))
    ours.set_params(n_estimators=trees)
    tried = ceil(sqrt(X.shape[1]))
    peer = RandomForestRegressor(THREADS, max_features=tried, min_samples_leaf=2, n_jobs=THREADS)
    profiles, targets = X.astype(np.float32), Y * np.sqrt(weights)

    peer_fit = seconds(lambda: peer.fit(profiles, targets))
    if (rounds := min(int(PEER_SECONDS / peer_fit), trees // THREADS)) > 1:
        peer.set_params(n_estimators=rounds * THREADS)
        peer_fit = seconds(lambda: peer.fit(profiles, targets))
    peer_trees = len(peer.estimators_)
    peer_predict = median(partial(timed, peer.predict, profiles)).seconds

    our_fit = seconds(lambda: ours.fit(X, Y))
    our_predict = median(partial(timed, ours.predict, X)).seconds
    warnings.filterwarnings("ignore", "No positive class")  # A simulated term may have no group.
    scores = np.nan_to_num(ours.oob_scores_)
    return [
        Timing("fit, per tree", our_fit / trees, peer_fit / peer_trees),
        Timing("predict, per tree", our_predict / trees, peer_predict / peer_trees),
        Timing(
            "per-term AUPRC",
            seconds(lambda: auprc(Y, scores)),
            seconds(lambda: average_precision_score(Y, scores, average=None)),
        ),
    ]


def snapshot_of(db: Path, name: str | None = None) -> Snapshot:
    with Warehouse(db).read() as session:
        return read_snapshot(session, name or db.stem)


def on_snapshot(db: Path, n_genomes: int | None = None) -> list[Timing]:
    snapshot = snapshot_of(db)
    if n_genomes:
        snapshot = snapshot.with_genomes(random_genomes(len(snapshot.genomes), n_genomes, seed=0))
    return time_forest(Data(snapshot.X, snapshot.Y.toarray(), np.array(weights_of(snapshot))), 500)


def on_simulated(n_groups: int) -> list[Timing]:
    return time_forest(simulate(n_groups, 1_078, 1_093), 200)


def fit_best(n_groups: int) -> None:
    """On simulated groups with eggNOG's numbers of genomes and terms."""
    X, Y, weights = simulate(n_groups, 2_071, 530)
    make_model("best", term_weights=weights, seed=0, threads=THREADS).fit(X, Y)


def fit_alone(db: Path) -> float:
    """The seconds of the fit, without reading its data or loading its kernels."""
    snapshot = snapshot_of(db)
    forest = HierarchicalForest(1, term_weights=weights_of(snapshot), n_jobs=THREADS)
    X, Y = snapshot.X, snapshot.Y
    forest.fit(X, Y).set_params(n_estimators=500)
    return seconds(lambda: forest.fit(X, Y))


def write_repeated(files: Path, copies: int, folder: Path) -> None:
    """Copies of eggNOG's families in every seventh genome, with 1% of the cells flipped."""
    folder.mkdir()
    profiles = pd.read_csv(files / "profiles.tsv.gz", sep="\t", index_col=0).iloc[:, ::7]
    terms = pd.read_csv(files / "group-terms.tsv.gz", sep="\t", index_col=0)
    random = np.random.default_rng(0)
    for copy in range(copies):
        noisy = profiles ^ (random.random(profiles.shape) < 0.01)
        for name, table in {"profiles": noisy.astype(np.uint8), "terms": terms}.items():
            table = table.add_suffix(f"_{copy}", axis=0)
            table.to_csv(folder / f"{name}.csv", mode="a", header=not copy)
