"""Predictions and truth as the files that CAFA's evaluator reads."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ...warehouse.exports.tables import replacing
from .run import Rows, Run, Scores

_ROOTS = {
    "P": ("GO:0008150", "biological_process"),
    "F": ("GO:0003674", "molecular_function"),
    "C": ("GO:0005575", "cellular_component"),
}
_LOWEST_THRESHOLD = 0.01


def write_cafa(
    folder: Path,
    run: Run,
    rows: Rows,
    truth: np.ndarray,
    scores: Scores,
    bits: np.ndarray,
    *,
    flat: bool,
) -> None:
    """Write `ontology.obo`, `predictions/`, `truth.tsv` and `ia.tsv`.

    A `flat` ontology puts each term under its root, so that an evaluator's own propagation cannot
    bring back the known ancestors that were left out.
    """
    (folder / "predictions").mkdir(parents=True, exist_ok=True)
    # The evaluator splits lines at any white space.
    ids = run.snapshot.groups["group_id"].str.replace(r"\s", "_", regex=True).to_numpy()[rows]
    terms = run.snapshot.terms["term"].to_numpy()
    true, (row, column) = np.nonzero(truth), np.nonzero(scores >= _LOWEST_THRESHOLD)
    tables = {
        "truth.tsv": [ids[true[0]], terms[true[1]]],
        "predictions/phylovault.tsv": [ids[row], terms[column], scores[row, column].astype(float)],
        "ia.tsv": [terms, bits],
    }
    for name, columns in tables.items():
        with replacing(folder / name) as draft:
            table = pd.DataFrame(dict(enumerate(columns)))
            table.to_csv(draft, sep="\t", header=False, index=False)
    with replacing(folder / "ontology.obo") as draft:
        draft.write_text("\n".join(_stanzas(run, flat)), encoding="utf-8")


def _stanzas(run: Run, flat: bool) -> Iterator[str]:
    terms, edges = run.snapshot.terms, run.snapshot.edges
    yield "format-version: 1.2\n" + "remark: simulated data\n" * run.snapshot.simulated
    for root, namespace in _ROOTS.values():
        yield f"[Term]\nid: {root}\nname: {namespace}\nnamespace: {namespace}\n"
    for at, (term, name, aspect) in enumerate(terms[["term", "name", "aspect"]].to_numpy()):
        root, namespace = _ROOTS.get(aspect, _ROOTS["P"])
        above = [] if flat else terms["term"].take(edges[edges[:, 0] == at, 1])
        links = "".join(f"is_a: {parent} ! ancestor\n" for parent in [root, *above])
        yield f"[Term]\nid: {term}\nname: {name}\nnamespace: {namespace}\n{links}"
