"""Choose some of a snapshot's genomes: the most diverse, a random set, or a list in a file."""

import logging
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..common.errors import InputError, listing
from ..etl.genome_sets import read_distances, read_names
from ..etl.tables import plain
from ..warehouse.snapshots import Snapshot
from ..warehouse.storage.session import choice
lazy from ..models import gene_content_distances, random_genomes, removal_order

log = logging.getLogger("phylovault")

SELECTIONS = ("diverse", "random")


def select_genomes(snapshot: Snapshot, distances: Path | str | None = None) -> Snapshot:
    """The snapshot with the genomes that its spec's `select`, `n_genomes` and `seed` ask for."""
    spec, full = snapshot.spec, len(snapshot.genomes)
    how, size = choice("selection", spec.select or "diverse", SELECTIONS), spec.n_genomes or full
    if size > full:
        raise InputError(f"--n-genomes is {size}, but there are only {full} to choose from.")
    if how == "diverse":
        return snapshot.with_genomes(diversity_order(snapshot, distances)[:size])
    if distances:
        raise InputError("--distances has no effect on --select random. Leave one of them out.")
    return snapshot.with_genomes(random_genomes(full, size, spec.seed))


def diversity_order(snapshot: Snapshot, distances: Path | str | None = None) -> NDArray[np.intp]:
    """The genomes' columns, ordered so that the first n are the paper's most diverse n.

    Genomes that `distances` lacks come last, in the order that their gene content gives.
    """
    names = snapshot.genomes["genome"].tolist()
    annotations = snapshot.genomes["annotations"].to_numpy()

    def ordered(columns: NDArray[np.intp], between: NDArray[np.float64]) -> NDArray[np.intp]:
        return columns[removal_order(between, annotations[columns])[::-1]]

    if distances is None:
        return ordered(np.arange(len(names)), gene_content_distances(snapshot.X))
    matrix = read_distances(distances, names, _aliases(snapshot))
    is_absent = np.isnan(matrix.diagonal())
    found, absent = np.flatnonzero(~is_absent), np.flatnonzero(is_absent)
    order = ordered(found, matrix[np.ix_(found, found)])
    if not len(absent):
        return order
    log.warning(
        "%s lacks %d of the %d genomes, so a diverse set takes those last: %s",
        *(distances, len(absent), len(names), listing(names[column] for column in absent)),
    )
    return np.concatenate([order, ordered(absent, gene_content_distances(snapshot.X[:, absent]))])


def listed_columns(snapshot: Snapshot, path: Path | str) -> NDArray[np.intp]:
    """The genomes that a file lists, by code, or else by tree tip, name or taxon id."""
    codes = {genome: [column] for column, genome in enumerate(snapshot.genomes["genome"])}
    others = defaultdict(list)
    for column, (genome, aliases) in enumerate(_aliases(snapshot).items()):
        for alias in {plain(name) for name in (genome, *aliases)} - {""}:
            others[alias].append(column)
    found = {name: codes.get(name) or others.get(plain(name), []) for name in read_names(path)}
    if not any(found.values()):
        raise InputError(
            f"the names in {path} join nothing: it has {listing(found, 3)}, and the snapshot's "
            f"genomes are {listing(codes, 3)}. Use their codes, names or taxon ids."
        )
    if absent := [name for name, columns in found.items() if not columns]:
        log.warning("%s: the snapshot lacks these, which are left out: %s", path, listing(absent))
    if shared := [name for name, columns in found.items() if len(columns) > 1]:
        log.warning("%s: each of these names several genomes, all taken: %s", path, listing(shared))
    return np.unique([column for columns in found.values() for column in columns])


def _aliases(snapshot: Snapshot) -> dict[str, list[str]]:
    genomes = snapshot.genomes.astype({"taxon": "Int64"})
    return {
        row["genome"]: [
            str(row[key]) for key in ("tree_tip", "name", "taxon") if pd.notna(row[key])
        ]
        for row in genomes.to_dict("records")
    }
