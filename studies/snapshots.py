"""Create a snapshot: run its queries, apply any selection of genomes, and store it."""

import logging
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ..common.dates import When
from ..common.errors import InputError
from ..warehouse import Warehouse
from ..warehouse.snapshots import Snapshot, SnapshotSpec, build_snapshot, store_snapshot
from ..warehouse.snapshots.spec import FEWEST_GROUPS, read_options
lazy from ..models import term_weights
lazy from .selection import select_genomes

log = logging.getLogger("phylovault")


def create_snapshot(
    warehouse: Warehouse,
    name: str,
    *,
    file: Path | str | None = None,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str | None = None,
    vote: str | None = None,
    profile: str | None = None,
    line: str | Sequence[str] | None = None,
    min_groups: int | None = None,
    clade: int | str | None = None,
    genomes: str | None = None,
    groups: str | None = None,
    terms: str | None = None,
    labels: str | None = None,
    n_genomes: int | None = None,
    select: str | None = None,
    distances: Path | str | None = None,
    seed: int | None = None,
    replace: bool = False,
) -> Snapshot:
    """Freeze the profiles and labels that the options choose, and store them under a name.

    Args:
        warehouse: Where to read them, and to store the snapshot.
        name: The snapshot's name.
        file: A TOML file of these options. Those given here override it.
        as_of, go_as_of, groups_as_of, evidence, profile, line: As in `Pin`.
        vote: The vote rule. By default `members`, or `annotated` where few genomes are annotated.
        min_groups: Keep the terms on this many groups; 50 by default.
        clade: Keep this taxon's genomes, and the groups that have a member there.
        genomes, groups, terms: Queries for the ids to keep.
        labels: A query for group_id and term, in place of the vote.
        n_genomes: Keep this many genomes.
        select: How to choose them: `diverse`, the default, or `random`.
        distances: A matrix or a Newick tree for `diverse`. The default is gene content.
        seed: For a random choice; 0 by default.
        replace: Whether a snapshot of this name may be replaced.
    """
    given = {key: value for key, value in locals().items() if value is not None}
    options = read_options(file) if file else {}
    options |= {
        field.name: given[field.name] for field in fields(SnapshotSpec) if field.name in given
    }
    spec = SnapshotSpec(**options)
    if distances and not spec.n_genomes:
        raise InputError("--distances needs --n-genomes, the number of genomes to keep.")
    with warehouse.read(spec, sealed=True) as session:
        snapshot = build_snapshot(session, spec, chooses_vote="vote" not in options)
    if spec.n_genomes:
        snapshot = select_genomes(snapshot, distances)
    store_snapshot(warehouse, name, snapshot, replace=replace)
    if snapshot.n_rare_terms and "min_groups" not in options:
        log.info(
            "%s more terms are on %d to %d groups. `--min-groups %d` keeps them.",
            *(f"{snapshot.n_rare_terms:,}", FEWEST_GROUPS, spec.min_groups - 1, FEWEST_GROUPS),
        )
    return snapshot


def weights_of(snapshot: Snapshot) -> list[float]:
    """The forest's weight for each of the snapshot's terms."""
    weights = term_weights(snapshot.parents)
    return [weights.get(term, 1.0) for term in snapshot.terms["term"]]
