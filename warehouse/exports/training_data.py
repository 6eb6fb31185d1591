"""A snapshot for other learners: CLUS's ARFF, or NumPy arrays."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from xopen import xopen

from ..snapshots import Snapshot, read_snapshot
from ..storage.file import WarehouseFile
from .tables import replacing

_ROWS_AT_ONCE = 2**12


def export_arrays(warehouse: WarehouseFile, snapshot: str, path: str | Path) -> None:
    """Write an `.npz` file that `numpy.load` reads without pickle.

    `X` and `Y` are the training rows, named by `groups`, with the columns `genomes` and `terms`.
    `edges` pairs a term's column with an ancestor's. `X_unlabelled` holds the other groups.
    """
    data = _read(warehouse, snapshot)
    groups = np.array(data.groups["group_id"].tolist(), str)
    unlabelled = np.setdiff1d(np.arange(len(groups)), data.training_rows)
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            X=data.X,
            Y=data.Y.toarray().astype(np.uint8),
            groups=groups[data.training_rows],
            genomes=np.array(data.genomes["genome"].tolist(), str),
            terms=np.array(data.terms["term"].tolist(), str),
            edges=data.edges,
            X_unlabelled=data.unpacked(unlabelled),
            unlabelled_groups=groups[unlabelled],
            content_hash=data.content_hash,
            simulated=data.simulated,
        )


def export_arff(warehouse: WarehouseFile, snapshot: str, path: str | Path) -> None:
    """Write the training rows for CLUS-HMC, with the terms as a DAG under one root."""
    data = _read(warehouse, snapshot)
    with replacing(Path(path)) as draft, xopen(draft, "wt", threads=0, encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in _arff_lines(snapshot, data))


def _read(warehouse: WarehouseFile, snapshot: str) -> Snapshot:
    with warehouse.read() as session:
        return read_snapshot(session, snapshot)


def _arff_lines(name: str, data: Snapshot) -> Iterator[str]:
    terms = data.terms["term"].tolist()
    parents = {term: data.parents.get(term, []) for term in [*terms, *data.parents]}

    def node(term: str) -> str:
        return term.replace(":", "") if term in parents else "root"

    edges = {
        f"{above}/{node(term)}"
        for term, its_parents in parents.items()
        for above in list(map(node, its_parents)) or ["root"]
    }
    yield f"% Snapshot {data.content_hash}" + ", of simulated data" * data.simulated
    yield f"@RELATION {_words([name])[0]}"
    yield "@ATTRIBUTE group key"
    for genome in _words(data.genomes["genome"], taken=["group", "class"]):
        yield f"@ATTRIBUTE {genome} {{0,1}}"
    yield f"@ATTRIBUTE class hierarchical {','.join(sorted(edges, key=_roots_first))}"
    yield "@DATA"
    groups, classes = _words(data.groups["group_id"]), np.array(list(map(node, terms)))
    starts, columns = data.labels.indptr, data.labels.indices
    for first in range(0, len(data.training_rows), _ROWS_AT_ONCE):
        rows = data.training_rows[first : first + _ROWS_AT_ONCE]
        cells = np.full((len(rows), 2 * len(data.genomes)), ord(","), np.uint8)
        cells[:, ::2] = data.unpacked(rows) + ord("0")
        for row, profile in zip(rows, cells, strict=True):
            labels = "@".join(classes[columns[starts[row] : starts[row + 1]]])
            yield f"{groups[row]},{profile.tobytes().decode()}{labels}"


def _roots_first(edge: str) -> tuple[bool, str]:
    return not edge.startswith("root/"), edge


def _words(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Distinct names that need no quotes, since ARFF's readers differ on those."""
    words, used = [], set(taken)
    for name in names:
        word = re.sub(r"[^\w.:-]", "_", name, flags=re.ASCII)
        while word in used:
            word += "_"
        used.add(word)
        words.append(word)
    return words
