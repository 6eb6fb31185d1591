"""Time the forest, its predictions and AUPRC beside scikit-learn's, in one run.

    python benchmarks/forest.py [DATA.npz ...] [--threads N]

Each file holds the arrays X, Y and weights. Simulated data is timed as well.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import ceil, sqrt
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import average_precision_score

from phylovault.models import HierarchicalForest, auprc, random_genomes

# scikit-learn is timed on as many trees as it grows in about this long: 500 would not fit memory.
PEER_SECONDS = 3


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


def seconds(work: Callable[[], Any], clock: Callable[[], float]) -> float:
    started = clock()
    work()
    return clock() - started


def time_forest(
    data: Data, trees: int = 500, threads: int = 1, clock: Callable[[], float] = time.perf_counter
) -> list[Timing]:
    """Seconds per tree to fit and to predict, and seconds for all terms' AUPRC.

    Ours includes out-of-bag scores and the peer does not. Compiling is not timed.
    """
    X, Y, weights = data
    ours = HierarchicalForest(1, term_weights=weights, random_state=0, n_jobs=threads)
    auprc(Y, ours.fit(X, Y).predict(X))
    ours.set_params(n_estimators=trees)
    tried = ceil(sqrt(X.shape[1]))
    peer = RandomForestRegressor(threads, max_features=tried, min_samples_leaf=2, n_jobs=threads)
    profiles, targets = X.astype(np.float32), Y * np.sqrt(weights)

    peer_fit = seconds(lambda: peer.fit(profiles, targets), clock)
    if (rounds := min(int(PEER_SECONDS / peer_fit), trees // threads)) > 1:
        peer.set_params(n_estimators=rounds * threads)
        peer_fit = seconds(lambda: peer.fit(profiles, targets), clock)
    peer_trees = len(peer.estimators_)
    peer_predict = seconds(lambda: peer.predict(profiles), clock)

    our_fit = seconds(lambda: ours.fit(X, Y), clock)
    our_predict = seconds(lambda: ours.predict(X), clock)
    scores = np.nan_to_num(ours.oob_scores_)
    return [
        Timing("fit, per tree", our_fit / trees, peer_fit / peer_trees),
        Timing("predict, per tree", our_predict / trees, peer_predict / peer_trees),
        Timing(
            "per-term AUPRC",
            seconds(lambda: auprc(Y, scores), clock),
            seconds(lambda: average_precision_score(Y, scores, average=None), clock),
        ),
    ]


def peak_memory(data: Data, trees: int = 500, threads: int = 1) -> int:
    """Peak bytes of a new process that receives the data and fits the forest."""
    # A fork server, since a process forked from this one would start with this one's peak.
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_fit_and_measure, data, trees, threads).result()


def _fit_and_measure(data: Data, trees: int, threads: int) -> int:
    HierarchicalForest(trees, term_weights=data.weights, n_jobs=threads).fit(data.X, data.Y)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter

    inputs = {}
    for file in options.files:
        inputs[file.stem] = data = Data(*(np.load(file)[name] for name in Data._fields))
        peak = peak_memory(data, options.trees, options.threads)
        print(f"{file.stem}: peak memory {peak / 1e9:.2f} GB", flush=True)
        for size in (25, 100) if data.X.shape[1] > 100 else ():
            genomes = random_genomes(data.X.shape[1], size, seed=0)
            inputs[f"{file.stem}, {size} genomes"] = data._replace(X=data.X[:, genomes])
    inputs["simulated, small"] = simulate(2_000, 66, 300)
    inputs["simulated, large"] = simulate(60_000, 1_078, 1_093)
    for name, data in inputs.items():
        print(f"{name}: {len(data.X):,} × {data.X.shape[1]:,} × {data.Y.shape[1]:,}")
        for work, ours, peer in time_forest(data, options.trees, options.threads, clock):
            times = f"{ours * 1e3:9.2f} ms, scikit-learn {peer * 1e3:9.2f} ms"
            print(f"  {work:18}{times}, {peer / ours:6.1f}×", flush=True)


if __name__ == "__main__":
    main()
