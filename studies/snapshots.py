"""Create a snapshot: run its queries, apply any selection of genomes, and store it."""

from pathlib import Path
from typing import Any

from ..common.errors import InputError
from ..warehouse import Warehouse
from ..warehouse.snapshots import Snapshot, SnapshotSpec, build_snapshot, store_snapshot


def create_snapshot(
    warehouse: Warehouse,
    name: str,
    *,
    file: Path | str | None = None,
    distances: Path | str | None = None,
    replace: bool = False,
    **options: Any,
) -> Snapshot:
    """`options` are the fields of `SnapshotSpec`; they override those of the TOML `file`.

    `distances` is a matrix or a Newick tree for `select="diverse"`; the default is gene content.
    """
    spec = SnapshotSpec.from_toml(file, **options) if file else SnapshotSpec(**options)
    if distances and not spec.n_genomes:
        raise InputError("--distances needs --n-genomes, the number of genomes to keep.")
    with warehouse.read(spec, sealed=True) as session:
        snapshot = build_snapshot(session, spec)
    if spec.n_genomes:
        from .selection import select_genomes

        snapshot = select_genomes(snapshot, distances)
    store_snapshot(warehouse, name, snapshot, replace=replace)
    return snapshot


def weights_of(snapshot: Snapshot) -> list[float]:
    """The forest's weight for each of the snapshot's terms."""
    from ..models import term_weights

    weights = term_weights(snapshot.parents)
    return [weights.get(term, 1.0) for term in snapshot.terms["term"]]
