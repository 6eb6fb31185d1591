"""Run a snapshot's queries, and gather what they choose into arrays."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...common.errors import listing
from ..storage.session import Session
from ..storage.sources import LABEL_SOURCES
from .asking import EmptySnapshotError, ask
from .labels import all_labels, chosen_terms, with_fitting_vote
from .snapshot import Snapshot, parents_of
from .spec import SnapshotSpec

log = logging.getLogger("phylovault")


def build_snapshot(session: Session, spec: SnapshotSpec, *, chooses_vote: bool = False) -> Snapshot:
    """The snapshot that `spec` describes, before any `select`. The session is pinned to `spec`.

    With `chooses_vote`, the vote rule changes if the annotations call for it.
    """
    spec = replace(spec, evidence=session.get("evidence") or spec.evidence)
    in_force = session.releases_in_force()
    _require_sources(in_force, spec)
    if not spec.labels:
        session.check_terms()
    _choose_groups(session, spec)
    chosen = session.frame("snapshot/groups")
    n_release = session.db.sql("select count(*) from _groups_at(_pinned_day())").fetchall()[0][0]
    rows = _positions(chosen["group_no"].to_numpy(), n_release)

    if spec.genomes:
        ask(session, "--genomes", spec.genomes, "genome")
        session.run("snapshot/narrow_genomes")
        _require_rows(session, "clade_genomes", "--genomes names no genome", "genome from genomes")
    labels = all_labels(session, spec, rows)
    if chooses_vote and not spec.labels:
        spec, labels = with_fitting_vote(session, spec, rows, labels)
    term_nos, n_rare_terms = chosen_terms(session, spec, labels)
    labels = csr_array(labels[:, term_nos]).sorted_indices()
    terms = session.frame("snapshot/terms", terms=term_nos)
    terms["n_groups"] = np.bincount(labels.indices, minlength=len(terms)).astype(np.int32)

    genomes = session.frame("snapshot/genomes")
    genome_nos = genomes.pop("genome_no").to_numpy()
    profiles, labelled_groups = _profiles(session, rows, genome_nos, np.diff(labels.indptr) > 0)
    if not genomes["annotations"].any():
        genomes["annotations"] = labelled_groups
    return Snapshot(
        groups=pd.DataFrame(chosen[["group_id", "family", "name"]]),
        genomes=genomes,
        terms=terms,
        profiles=profiles,
        labels=labels,
        parents=parents_of(session.rows("snapshot/edges", terms=term_nos)),
        spec=spec,
        releases={
            source: {"date": day, "stands_in": stands_in, "files": files, "lines": lines}
            for source, day, stands_in, files, lines in session.rows("snapshot/sources")
        },
        profile=(spec.profile or in_force["groups"]["profile"]).lower(),
        simulated=any(release["simulated"] for release in in_force.values()),
        n_rare_terms=n_rare_terms,
    )


def _require_sources(in_force: dict[str, Any], spec: SnapshotSpec) -> None:
    if "groups" not in in_force:
        raise EmptySnapshotError("no groups are loaded", "Run `load oma` or `load groups`.")
    if "go" not in in_force:
        raise EmptySnapshotError("no ontology is loaded", "Run `load go`.")
    if not spec.labels and not in_force.keys() & set(LABEL_SOURCES):
        raise EmptySnapshotError(
            "no annotations or group terms are in force"
            + (f" as of {spec.as_of}" if spec.as_of else ""),
            "See `releases` and try a later --as-of, or run `load goa` or `load group-terms`.",
        )


def _choose_groups(session: Session, spec: SnapshotSpec) -> None:
    clade = None if spec.clade is None else session.taxon(spec.clade)
    session.set(clade=clade)
    if clade and (unplaced := session.rows("snapshot/unplaced_genomes")):
        names = listing((name for (name,) in unplaced), 10)
        log.warning("the taxonomy cannot place these genomes, so --clade drops them: %s", names)
    session.run("snapshot/clade_genomes")
    _require_rows(session, "clade_genomes", f"--clade {spec.clade} has no genome", "* from genomes")
    session.run("snapshot/clade_groups")
    _require_rows(
        session, "chosen_groups", "no group has a member in the genomes", "* from profiles"
    )
    if spec.groups:
        ask(session, "--groups", spec.groups, "group_id")
        session.run("snapshot/narrow_groups")
        _require_rows(session, "chosen_groups", "--groups names no group", "group_id from groups")


def _require_rows(session: Session, table: str, cause: str, example: str) -> None:
    if not session.db.sql(f"from {table} limit 1").fetchall():
        raise EmptySnapshotError(cause, f'See what there is with `sql "select {example}"`.')


def _positions(numbers: NDArray[Any], size: int) -> NDArray[np.int32]:
    """Each number's position in `numbers`, or -1."""
    positions = np.full(size, -1, np.int32)
    positions[numbers] = np.arange(len(numbers))
    return positions


def _profiles(
    session: Session, rows: NDArray[np.int32], genome_nos: NDArray[Any], labelled: NDArray[np.bool_]
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The packed profiles, and in how many labelled groups each genome is."""
    n_release = session.db.sql("select count(*) from _genomes_at(_pinned_day())").fetchall()[0][0]
    columns = _positions(genome_nos, n_release)
    width = (len(genome_nos) + 7) // 8
    packed = np.zeros((len(labelled), width), np.uint8)
    labelled_groups = np.zeros(len(genome_nos), np.int64)
    for batch in session.relation("snapshot/presence").to_arrow_reader(2**20):
        row, column = rows[batch["group_no"].to_numpy()], columns[batch["genome_no"].to_numpy()]
        kept = (row >= 0) & (column >= 0)
        row, column = row[kept].astype(np.int64), column[kept]
        # Each presence comes once, so adding its bit sets it.
        np.add.at(
            packed.ravel(), row * width + (column >> 3), (128 >> (column & 7)).astype(np.uint8)
        )
        labelled_groups += np.bincount(column[labelled[row]], minlength=len(genome_nos))
    return packed, labelled_groups
