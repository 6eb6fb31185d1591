"""Compare the two models in one grouped cross-validation, and check their calibration.

python -m benchmarks.accuracy WAREHOUSE SNAPSHOT [--folds 5] [--trees 500] [--threads N]
"""

import argparse
from pathlib import Path
from typing import Any

from phylovault import models
from phylovault.studies.snapshots import weights_of

from .forest import snapshot_of


def report_accuracy(
    X: Any,
    Y: Any,
    edges: Any,
    weights: Any,
    aspects: Any = None,
    *,
    n_folds: int = 5,
    trees: int = 500,
    threads: int = 1,
    seed: int = 0,
) -> None:
    folds = models.grouped_folds(X, None, n_folds, seed)
    print(f"{X.shape[0]:,} groups × {X.shape[1]:,} genomes × {Y.shape[1]:,} terms, {n_folds} folds")
    scores = {}
    for kind in "forest", "best":
        model = models.make_model(
            kind, trees=trees, term_weights=weights, edges=edges, seed=seed, threads=threads
        )
        scores[kind], precisions = models.cross_validate(model, X, Y, folds, edges)
        for check in models.realised_precision(Y, precisions, edges):
            verdict = f"{check.precision:.3f} correct" if check.testable else "untestable"
            count = f"{check.n_predictions:,} predictions"
            print(f"{kind:7}at precision {check.threshold}: {count}, {verdict}", flush=True)

    for fold in range(n_folds):
        held_out = folds == fold
        forest, best = (models.mean_auprc(Y[held_out], own[held_out]) for own in scores.values())
        print(f"fold {fold}: forest {forest:.4f}, best {best:.4f}, {best / forest - 1:+.1%}")

    accretion = models.information_accretion(Y, edges, aspects)
    baseline = models.bootstrap_metrics(Y, models.prevalence_scores(Y), accretion, replicates=1)
    print(f"{'all terms':14}{'baseline':>9}{'forest':>9}{'best':>9}{'change':>8}  95% interval")
    for name, gap in models.compare_scores(Y, scores["best"], scores["forest"], accretion).items():
        values = f"{baseline[name].value:9.4f}{gap.second:9.4f}{gap.first:9.4f}"
        interval = f"{gap.low / gap.second:+.1%} to {gap.high / gap.second:+.1%}"
        print(f"{name:14}{values}{gap.value / gap.second:+8.1%}  {interval}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("snapshot")
    parser.add_argument("--folds", type=int, default=5, dest="n_folds")
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--threads", type=int, default=1)
    options = vars(parser.parse_args())
    data = snapshot_of(options.pop("warehouse"), options.pop("snapshot"))
    X, Y, aspects = data.X, data.Y.toarray(), data.terms["aspect"].to_numpy()
    report_accuracy(X, Y, data.edges, weights_of(data), aspects, **options)


if __name__ == "__main__":
    main()
