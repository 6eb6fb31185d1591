"""A snapshot for other learners: CLUS's ARFF, or NumPy arrays."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy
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
    small = {
        "groups": groups[data.training_rows],
        "genomes": np.array(data.genomes["genome"].tolist(), str),
        "terms": np.array(data.terms["term"].tolist(), str),
        "edges": data.edges,
        "unlabelled_groups": groups[unlabelled],
        "content_hash": np.array(data.content_hash),
        "simulated": np.array(data.simulated),
    }
    large = {
        "X": (data.training_rows, data.unpacked),
        "Y": (data.training_rows, lambda rows: data.labels[rows].toarray().view(np.uint8)),
        "X_unlabelled": (unlabelled, data.unpacked),
    }
    with replacing(Path(path)) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for name, array in small.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array)
        for name, (rows, read) in large.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                _save_in_blocks(file, rows, read)


def _save_in_blocks(
    file: IO[bytes], rows: np.ndarray, read: Callable[[np.ndarray], np.ndarray]
) -> None:
    """Write what `np.save(file, read(rows))` would, without holding it all."""
    header = npy.header_data_from_array_1_0(empty := read(rows[:0]))
    npy.write_array_header_1_0(file, header | {"shape": (len(rows), empty.shape[1])})
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        file.write(read(rows[first : first + _ROWS_AT_ONCE]).tobytes())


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
