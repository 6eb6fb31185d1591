"""Run a snapshot's queries, and gather what they choose into arrays."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...common.errors import QueryError, WarehouseError, listing
from ...common.progress import progress
from ...queries import identifier
from ..storage.session import Session, user_errors
from ..storage.sources import ANNOTATIONS, LABEL_SOURCES
from .snapshot import Snapshot, parents_of
from .spec import SnapshotSpec

log = logging.getLogger("phylovault")

# The vote runs over so many groups at a time, to keep its hash tables in memory.
GROUPS_PER_VOTE = 2**17
_TERM_NUMBERS = 10**7


class EmptySnapshotError(WarehouseError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"the snapshot is empty: {cause}. {remedy}")


def build_snapshot(session: Session, spec: SnapshotSpec) -> Snapshot:
    """The snapshot that `spec` describes, before any `select`. The session is pinned to `spec`."""
    spec = replace(spec, evidence=session.get("evidence") or spec.evidence)
    in_force = session.releases_in_force()
    _require_sources(in_force, spec)
    _choose_groups(session, spec)
    chosen = session.db.sql("from chosen_groups order by group_no").df()
    n_release = session.db.sql("select count(*) from _groups_at(_pinned_day())").fetchall()[0][0]
    rows = _positions(chosen["group_no"].to_numpy(), n_release)

    if spec.genomes:
        _ask(session, "--genomes", spec.genomes, "genome")
        session.run("snapshot/narrow_genomes")
        _require_rows(session, "clade_genomes", "--genomes names no genome", "genome from genomes")
    term_nos, labels = _labels(session, spec, rows, len(chosen))
    terms = session.frame("snapshot/terms", terms=term_nos)
    terms["n_groups"] = np.bincount(labels.indices, minlength=len(terms)).astype(np.int32)

    genomes = session.frame("snapshot/genomes")
    genome_nos = genomes.pop("genome_no").to_numpy()
    profiles, labelled_groups = _profiles(session, rows, genome_nos, np.diff(labels.indptr) > 0)
    if not genomes["annotations"].any():
        genomes["annotations"] = labelled_groups
    return Snapshot(
        groups=pd.DataFrame(chosen[["group_id", "family"]]),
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
        _ask(session, "--groups", spec.groups, "group_id")
        session.run("snapshot/narrow_groups")
        _require_rows(session, "chosen_groups", "--groups names no group", "group_id from groups")


def _require_rows(session: Session, table: str, cause: str, example: str) -> None:
    if not session.db.sql(f"from {table} limit 1").fetchall():
        raise EmptySnapshotError(cause, f'See what there is with `sql "select {example}"`.')


def _ask(session: Session, option: str, query: str, *columns: str) -> None:
    """Put a user's query into the table `asked`, taking `columns` by name or else by position."""
    try:
        with user_errors("it"):
            session.db.execute("drop table if exists temp.asked")
            result = session.db.sql(session.checked(query))
            names = [name.lower() for name in result.columns]
            if not set(columns) <= set(names) and len(names) != len(columns):
                raise QueryError(f"it gives {listing(names)}, not {' and '.join(columns)}.")
            sources = columns if set(columns) <= set(names) else names
            cells = (
                f"{identifier(a)}::varchar as {b}" for a, b in zip(sources, columns, strict=True)
            )
            session.db.register("answer", result)
            session.db.execute(f"create temp table asked as select {', '.join(cells)} from answer")
    except QueryError as error:
        raise QueryError(f"{option} needs a query for {' and '.join(columns)}: {error}") from None
    if len(columns) == 1 and (unknown := session.rows("snapshot/unknown_names", kind=columns[0])):
        log.warning("%s names unknown ids: %s", option, listing(name for (name,) in unknown))


def _positions(numbers: NDArray[Any], size: int) -> NDArray[np.int32]:
    """Each number's position in `numbers`, or -1."""
    positions = np.full(size, -1, np.int32)
    positions[numbers] = np.arange(len(numbers))
    return positions


def _label_pairs(session: Session, spec: SnapshotSpec, n_release: int) -> Iterator[dict[str, Any]]:
    if spec.labels:
        _ask(session, "--labels", spec.labels, "group_id", "term")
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


def _labels(
    session: Session, spec: SnapshotSpec, rows: NDArray[np.int32], n_rows: int
) -> tuple[list[int], csr_array]:
    """The GO numbers of the snapshot's terms, and which group has which."""
    labels = csr_array((n_rows, _TERM_NUMBERS), dtype=bool)
    for pairs in _label_pairs(session, spec, len(rows)):
        cells = (rows[pairs["group_no"]], pairs["term_no"])
        labels += csr_array((np.ones(len(cells[0]), bool), cells), shape=labels.shape)
    if not labels.nnz:
        raise _why_no_labels(session, spec)
    counts = np.bincount(labels.indices)
    terms = np.flatnonzero(counts)
    if spec.terms:
        _ask(session, "--terms", spec.terms, "term")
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
    terms = terms[counts[terms] >= spec.min_groups]
    return terms.tolist(), csr_array(labels[:, terms]).sorted_indices()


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
        "the vote gave no group a term, as no term is on half of a group's members",
        "If few members are annotated, try --vote annotated."
        if _all_vote(spec)
        else "Try --evidence all.",
    )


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
