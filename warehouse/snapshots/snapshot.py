"""A snapshot in memory."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .spec import SnapshotSpec

_ROWS_UNPACKED_AT_ONCE = 2**15


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """Rows follow `groups`, profile bits follow `genomes`, and label columns follow `terms`."""

    groups: pd.DataFrame  # group_id, family, name
    genomes: pd.DataFrame  # genome, taxon, name, first_released, tree_tip, annotations
    terms: pd.DataFrame  # term, name, aspect, n_groups
    profiles: NDArray[np.uint8]  # packed as by np.packbits
    labels: csr_array
    parents: dict[str, list[str]]  # of the terms and all their ancestors
    spec: SnapshotSpec
    releases: dict[str, dict[str, Any]]  # by source: date, stands_in, files
    profile: str
    simulated: bool
    n_rare_terms: int = 0  # that --min-groups left out; known only when it is built

    def __repr__(self) -> str:
        dates = ", ".join(f"{source} {each['date']}" for source, each in self.releases.items())
        return (
            f"<Snapshot{' of simulated data' * self.simulated}: "
            f"{len(self.training_rows):,} labelled groups of {len(self.groups):,}, "
            f"{len(self.genomes):,} genomes, {len(self.terms):,} terms; {dates}>"
        )

    @cached_property
    def training_rows(self) -> NDArray[np.intp]:
        """The groups that have at least one of the terms."""
        return np.flatnonzero(np.diff(self.labels.indptr))

    @property
    def X(self) -> NDArray[np.uint8]:
        """The training rows' profiles, as 0 and 1."""
        return self.unpacked(self.training_rows)

    @property
    def Y(self) -> csr_array:
        """The training rows' labels."""
        return csr_array(self.labels[self.training_rows])

    def unpacked(self, rows: NDArray[np.intp] | slice) -> NDArray[np.uint8]:
        return np.unpackbits(self.profiles[rows], axis=1, count=len(self.genomes))

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        """Each pair of a term's column and an ancestor's."""
        above: dict[str, set[str]] = {}
        for term in TopologicalSorter(self.parents).static_order():
            parents = self.parents.get(term, [])
            above[term] = set(parents).union(*(above[parent] for parent in parents))
        column = {term: at for at, term in enumerate(self.terms["term"])}
        pairs = [
            (at, column[ancestor])
            for term, at in column.items()
            for ancestor in above.get(term, set()) & column.keys()
        ]
        return np.array(sorted(pairs), np.int64).reshape(-1, 2)

    @cached_property
    def content_hash(self) -> str:
        """Covers all that training sees, and nothing that only describes it."""
        described = [
            self.groups["group_id"].tolist(),
            self.groups["family"].fillna("").tolist(),
            self.genomes["genome"].tolist(),
            self.terms["term"].tolist(),
            sorted(self.parents.items()),
        ]
        digest = hashlib.sha256(json.dumps(described).encode())
        digest.update(np.ascontiguousarray(self.profiles).data)
        digest.update(self.labels.indptr.astype("<i8").data)
        digest.update(self.labels.indices.astype("<i4").data)
        return digest.hexdigest()

    def summary(self) -> dict[str, Any]:
        return {
            "n_groups": len(self.training_rows),
            "n_genomes": len(self.genomes),
            "n_terms": len(self.terms),
            "n_unlabelled": len(self.groups) - len(self.training_rows),
            "profile": self.profile,
            "simulated": self.simulated,
            "content_hash": self.content_hash,
        }

    def with_genomes(self, columns: Sequence[int] | NDArray[np.intp]) -> Self:
        """The same rows and labels, with profiles over some of the genomes."""
        kept = np.unique(columns)
        blocks = [
            np.packbits(self.unpacked(slice(at, at + _ROWS_UNPACKED_AT_ONCE))[:, kept], axis=1)
            for at in range(0, len(self.groups), _ROWS_UNPACKED_AT_ONCE)
        ]
        genomes = self.genomes.iloc[kept].reset_index(drop=True)
        return replace(self, genomes=genomes, profiles=np.concatenate(blocks))


def parents_of(edges: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    for term, parent in edges:
        parents.setdefault(term, []).append(parent)
    return parents
