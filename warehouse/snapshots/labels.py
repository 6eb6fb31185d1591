"""A snapshot's labels: from the vote or a user's query, and why there are none."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...common.progress import progress
from ...queries.labelling import VOTE_RULES
from ..storage.session import Session
from ..storage.sources import ANNOTATIONS
from .asking import EmptySnapshotError, ask
from .spec import FEWEST_GROUPS, SnapshotSpec

log = logging.getLogger("phylovault")

# The vote runs over so many groups at a time, to keep its hash tables in memory.
GROUPS_PER_VOTE = 2**17
_TERM_NUMBERS = 10**7


def _label_pairs(session: Session, spec: SnapshotSpec, n_release: int) -> Iterator[dict[str, Any]]:
    if spec.labels:
        ask(session, "--labels", spec.labels, "group_id", "term")
        no_group, no_term = session.rows("snapshot/unusable_labels")[0]
        if no_group or no_term:
            log.warning("of --labels, %d name no group and %d no live term", no_group, no_term)
        yield session.run("snapshot/asked_labels").fetchnumpy()
        return
    with progress("Labelling groups", n_release) as advance:
        session.run("snapshot/vote_in_ranges")
        session.run("warehouse/joins_as_written")
        for low in range(0, n_release, GROUPS_PER_VOTE):
            session.set(low=low, high=low + GROUPS_PER_VOTE - 1)
            yield session.run("snapshot/voted_labels").fetchnumpy()
            advance(GROUPS_PER_VOTE)
        session.run("snapshot/vote_as_usual")


def all_labels(session: Session, spec: SnapshotSpec, rows: NDArray[np.int32]) -> csr_array:
    """The chosen groups by GO number. `rows` gives each group of the release its row, or -1."""
    labels = csr_array((rows.max() + 1, _TERM_NUMBERS), dtype=bool)
    for pairs in _label_pairs(session, spec, len(rows)):
        cells = (rows[pairs["group_no"]], pairs["term_no"])
        labels += csr_array((np.ones(len(cells[0]), bool), cells), shape=labels.shape)
    return labels


def with_fitting_vote(
    session: Session, spec: SnapshotSpec, rows: NDArray[np.int32], labels: csr_array
) -> tuple[SnapshotSpec, csr_array]:
    """Where most genomes have no annotation, their members would outvote all that is known."""
    annotated, n_genomes = session.rows("snapshot/annotated_genomes")[0]
    if not 0 < 2 * annotated <= n_genomes:
        return spec, labels
    other = replace(spec, vote="annotated")
    session.pin(other)
    found = all_labels(session, other, rows)
    if found.nnz <= 2 * labels.nnz:
        session.pin(spec)
        return spec, labels
    message = "%d of the %d genomes with members have annotations, so the vote is `annotated`"
    log.warning(message, annotated, n_genomes)
    return other, found


def chosen_terms(session: Session, spec: SnapshotSpec, labels: csr_array) -> tuple[list[int], int]:
    """The GO numbers of the snapshot's terms, and how many more a lower floor would keep."""
    if not labels.nnz:
        raise _why_no_labels(session, spec)
    counts = np.bincount(labels.indices)
    terms = np.flatnonzero(counts)
    if spec.terms:
        ask(session, "--terms", spec.terms, "term")
        terms = np.intersect1d(terms, session.run("snapshot/asked_terms").fetchnumpy()["term_no"])
        if not len(terms):
            raise EmptySnapshotError(
                "--terms names no term that a group has", "Compare it with `group_terms`."
            )
    if (most := counts[terms].max()) < spec.min_groups:
        raise EmptySnapshotError(
            f"no term is on {spec.min_groups} groups (--min-groups); the commonest is on {most}",
            "Lower --min-groups" + (", or try --vote annotated." if _all_vote(spec) else "."),
        )
    is_kept = counts[terms] >= spec.min_groups
    return terms[is_kept].tolist(), int((counts[terms[~is_kept]] >= FEWEST_GROUPS).sum())


def _all_vote(spec: SnapshotSpec) -> bool:
    return not spec.labels and spec.vote.lower() == "members"


def _why_no_labels(session: Session, spec: SnapshotSpec) -> EmptySnapshotError:
    if spec.labels:
        return EmptySnapshotError(
            "--labels gives no chosen group a live term",
            "Run its query with `sql`. If it reads group_terms, it may need --vote annotated.",
        )
    if ANNOTATIONS not in session.releases_in_force():
        return EmptySnapshotError(
            "the group terms give no chosen group a live term",
            "Compare their ids with `groups`, and see `unresolved_terms`.",
        )
    has_evidence, has_terms, has_voters = session.rows("snapshot/funnel")[0]
    if not has_evidence:
        return EmptySnapshotError(
            f"no annotation is in the evidence set {spec.evidence}", "Try --evidence all."
        )
    if not has_terms:
        return EmptySnapshotError(
            "no selected annotation is positive for a live term", "See `unresolved_terms`."
        )
    if not has_voters:
        return EmptySnapshotError(
            "no member of the chosen groups is an annotated protein",
            "Compare `member_proteins` with `proteins`; `load groups` takes an --accessions table.",
        )
    return EmptySnapshotError(
        f"the vote gave no group a term that is on {VOTE_RULES[spec.vote.lower()].description}",
        "If few members are annotated, try --vote annotated."
        if _all_vote(spec)
        else "Try --evidence all.",
    )
