"""How accurate the models are on real data, and whether their stated precision holds.

python -m benchmarks.accuracy [PART...] [--sets NAME...]
"""

import argparse
import logging
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from phylovault import models, studies
from phylovault.studies.snapshots import weights_of

from .accuracy_data import SETS, Labelled, open_set
from .inputs import Inputs

MODELS = ("forest", "best")
FOLDS = 5
LEAST_ROWS = 100  # in a band of precision
Rows = Iterator[dict[str, object]]


def profiles(data: Labelled, peer_terms: int) -> Rows:
    """Profiles alone, in 5 folds. The peer is gradient boosting, on a sample of the terms"""
    snapshot = data.snapshot("all")
    X, Y = snapshot.X, snapshot.Y.toarray()
    folds = models.grouped_folds(X, None, FOLDS)
    given = {"term_weights": weights_of(snapshot), "edges": snapshot.edges}
    settings = {"seed": 0, "threads": data.warehouse.threads}
    forest, best = (
        models.cross_validated_scores(models.make_model(kind, **given, **settings), X, Y, folds)
        for kind in MODELS
    )
    bits = models.information_accretion(Y, snapshot.edges, snapshot.terms["aspect"].to_numpy())
    guessed = models.bootstrap_metrics(Y, models.prevalence_scores(Y), bits, replicates=1)
    size = {"size": f"{len(X):,} × {X.shape[1]:,} × {Y.shape[1]:,}"}
    for metric, gap in models.compare_scores(Y, best, forest, bits).items():
        yield size | {
            "metric": metric,
            "prevalence": guessed[metric].value,
            "forest": gap.second,
            "best": gap.first,
            "change": f"{gap.value / gap.second:+.1%} "
            f"({gap.low / gap.second:+.1%} to {gap.high / gap.second:+.1%})",
        }
    if peer_terms:
        terms = np.random.default_rng(0).permutation(Y.shape[1])[:peer_terms]
        peer = HistGradientBoostingClassifier(
            learning_rate=0.05, max_leaf_nodes=8, max_features=0.2, l2_regularization=5
        )
        peer = models.make_model(peer.set_params(early_stopping=False), seed=0)
        boosted = models.cross_validated_scores(peer, X, Y[:, terms], folds)
        scores = {"forest": forest[:, terms], "best": best[:, terms], "boosting": boosted}
        areas = {name: models.mean_auprc(Y[:, terms], own) for name, own in scores.items()}
        yield size | {"metric": f"mean_auprc, {len(terms)} terms"} | areas


def hidden(data: Labelled) -> Rows:
    """Stated against observed precision, for a fifth of the groups whose labels were hidden"""
    kept = "select group_id, term from group_terms where md5_number(group_id) % 5 > 0"
    data.snapshot("hidden", labels=kept)
    truth = data.labels()
    for model in MODELS:
        run = studies.train(data.warehouse, "hidden", model=model)
        for cut in (None, 0.5):
            found = studies.predict(data.warehouse, run, unlabelled=True, min_precision=cut)
            # Of the others, some never had a label, and so have no truth.
            found = found[found["group_id"].isin(truth["group_id"])]
            yield {"model": model, "cut-off": cut or "default"} | bands(found, truth)


def later(data: Labelled) -> Rows:
    """New terms of labelled groups against the last release; the baseline is in brackets"""
    for year in data.years[:-1]:
        snapshot = data.snapshot(name := f"y{year}", as_of=year)
        truth = data.labels(go_as_of=snapshot.releases["go"]["date"])
        labelled = snapshot.groups["group_id"].take(snapshot.training_rows)
        for model in MODELS:
            run = studies.train(data.warehouse, name, model=model)
            found = studies.evaluate(data.warehouse, run, against=data.years[-1], replicates=1)
            metrics = {
                row["metric"]: f"{row['value']:.3f} ({row['baseline']:.3f})"
                for row in found[found["aspect"] == "all"].to_dict("records")
            }
            new = studies.predict(data.warehouse, run, groups=labelled.tolist())
            yield {"from": year, "model": model} | metrics | bands(new, truth)


def bands(predictions: pd.DataFrame, truth: pd.DataFrame) -> dict[str, object]:
    """Rows are banded by tenths of their stated precision."""
    rows = predictions.merge(truth.assign(right=1.0), how="left").fillna({"right": 0})
    found = rows.groupby((rows["precision"] * 10).astype(int).clip(upper=9)).agg(
        stated=("precision", "mean"), observed=("right", "mean"), n=("right", "size")
    )
    found = found[found["n"] >= LEAST_ROWS]
    return {
        "widest gap": (found["stated"] - found["observed"]).abs().max(),
        "stated: observed (rows)": ", ".join(
            f"{stated:.2f}: {observed:.2f} ({n:,})"
            for stated, observed, n in found.to_records(False)
        ),
    }


def main() -> None:
    parts = {part.__name__: part for part in (profiles, hidden, later)}
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--peer-terms", type=int, default=20, help="terms for gradient boosting")
    parser.add_argument("--data", default=os.environ.get("PHYLOVAULT_DATA"), help="the real data")
    parser.add_argument("--work", default="build/benchmarks", help="keeps the warehouses")
    options = parser.parse_args()
    if not options.data or set(options.parts) - parts.keys():
        parser.error("name known parts, and the real data by --data or $PHYLOVAULT_DATA")
    inputs = Inputs(Path(options.data).resolve(), Path(options.work).resolve(), 1)
    inputs.work.mkdir(parents=True, exist_ok=True)
    logging.getLogger("phylovault").setLevel(logging.ERROR)
    for part in map(parts.__getitem__, options.parts or parts):
        for name in options.sets:
            data = open_set(inputs, name)
            if part is later or not data.simulated_profiles:
                rows = [*(part(data, options.peer_terms) if part is profiles else part(data))]
                table = pd.DataFrame(rows).round(3).to_string(index=False, na_rep="")
                print(f"\n{name}. {part.__doc__}\n{table}\n" * bool(rows), end="", flush=True)


if __name__ == "__main__":
    main()
