"""Predictions and truth as the files that CAFA's evaluator reads."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...models.predicting.terms import Relatives, Terms
from ...warehouse.exports.tables import replacing
from .run import Run, Scores
from .trial import Trial

_ROOTS = {
    "P": ("GO:0008150", "biological_process"),
    "F": ("GO:0003674", "molecular_function"),
    "C": ("GO:0005575", "cellular_component"),
}
_LOWEST_THRESHOLD = 0.01


def write_cafa(folder: Path, run: Run, terms: Terms, trial: Trial, scores: Scores) -> None:
    """Write `ontology.obo`, `predictions/`, `truth.tsv` and `ia.tsv`."""
    (folder / "predictions").mkdir(parents=True, exist_ok=True)
    with run.warehouse.read() as session:
        snapshot = run.info["snapshot"]
        groups = session.rows("runs/group_names", snapshot=snapshot, rows=trial.rows.tolist())
        names = session.rows("predictions/terms", snapshot=snapshot)
    ids = [term for term, _ in names]

    def lines(values: np.ndarray, ending: str) -> Iterator[str]:
        for (_, group, _), row in zip(groups, values, strict=True):
            group = "_".join(group.split())  # The evaluator splits lines at any white space.
            for at in np.flatnonzero(row >= _LOWEST_THRESHOLD):
                yield f"{group}\t{ids[at]}{ending.format(float(row[at]))}\n"

    # With later labels, an evaluator's own propagation must not bring back the known ancestors.
    ancestors = terms.ancestors if trial.left_out is None else {}
    files = {
        "truth.tsv": lines(trial.truth, ""),
        "predictions/phylovault.tsv": lines(scores, "\t{}"),
        "ia.tsv": map("{}\t{}\n".format, ids, terms.accretion.tolist(), strict=True),
        "ontology.obo": _stanzas(names, terms.aspects, ancestors, run.info["simulated"]),
    }
    for name, text in files.items():
        with replacing(folder / name) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(text)


def _stanzas(
    names: list[tuple[str, str]], aspects: np.ndarray, ancestors: Relatives, simulated: bool
) -> Iterator[str]:
    yield "format-version: 1.2\n" + "remark: simulated data\n" * simulated
    for root, namespace in _ROOTS.values():
        yield f"\n[Term]\nid: {root}\nname: {namespace}\nnamespace: {namespace}\n"
    for at, (term, name) in enumerate(names):
        root, namespace = _ROOTS.get(aspects[at], _ROOTS["P"])
        yield f"\n[Term]\nid: {term}\nname: {name}\nnamespace: {namespace}\n"
        for parent in [root, *(names[above][0] for above in ancestors.get(at, ()))]:
            yield f"is_a: {parent} ! ancestor\n"
