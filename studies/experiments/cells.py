"""A cell: one forest on some genomes and labels, known by a digest of all that it sees."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...warehouse.snapshots import Snapshot
from ..snapshots import weights_of
from ..source import source_digest
lazy from ...models import auprc, make_model

Columns = NDArray[np.intp]

_BITS_AT_ONCE = 2**24
# The code that grows and scores a cell's forest. Any change to it makes the stored cells stale.
SOURCE = (
    "models/*.py",
    "models/forest/*.py",
    "models/evaluation/metrics.py",
    "studies/experiments/cells.py",
)


@dataclass(frozen=True, eq=False)
class Labels:
    """What a forest learns. `rows` are the training rows' places in a matrix of profiles."""

    rows: NDArray[np.intp]
    Y: csr_array
    terms: list[str]
    weights: list[float]

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        terms = snapshot.terms["term"].tolist()
        return cls(snapshot.training_rows, snapshot.Y, terms, weights_of(snapshot))

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty(0, np.intp), csr_array((0, 0), dtype=bool), [], [])

    @cached_property
    def digest(self) -> bytes:
        digest = hashlib.sha256(json.dumps([self.terms, self.weights]).encode())
        digest.update(self.Y.indptr.astype("<i8").data)
        digest.update(self.Y.indices.astype("<i4").data)
        return digest.digest()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labels over packed profiles. Many label sets share one matrix, which is never copied."""

    profiles: NDArray[np.uint8]
    genomes: list[str]
    labels: Labels

    @classmethod
    def of(cls, snapshot: Snapshot, labels: Labels | None = None) -> Self:
        genomes = snapshot.genomes["genome"].tolist()
        return cls(snapshot.profiles, genomes, labels or Labels.of(snapshot))

    @cached_property
    def column_digests(self) -> list[bytes]:
        """One for each genome, over the training rows, so that a cell's key is quick to find."""
        rows, digests = self.labels.rows, []
        width = max(_BITS_AT_ONCE // (8 * len(rows)), 1)
        for first in range(0, self.profiles.shape[1], width):
            bits = np.unpackbits(self.profiles[rows, first : first + width].T, axis=0)
            digests += [hashlib.sha256(row.tobytes()).digest() for row in np.packbits(bits, axis=1)]
        return digests


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: Dataset
    columns: Columns
    trees: int
    seed: int

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256(f"{source_digest(*SOURCE)} {self.trees} {self.seed}".encode())
        digest.update(self.dataset.labels.digest)
        digest.update(b"".join(self.dataset.column_digests[column] for column in self.columns))
        return digest.hexdigest()[:32]

    @property
    def arguments(self) -> tuple[NDArray[np.uint8], Labels, Columns, int, int]:
        """For `score_cell`."""
        return self.dataset.profiles, self.dataset.labels, self.columns, self.trees, self.seed

    @property
    def effort(self) -> float:
        """Roughly in step with the time that it takes."""
        return self.trees * self.dataset.labels.Y.nnz * len(self.columns) ** 0.3


class Scores(NamedTuple):
    auprc: NDArray[np.float64]
    seconds: float


def score_cell(
    profiles: NDArray[np.uint8],
    labels: Labels,
    columns: Columns,
    trees: int,
    seed: int,
    threads: int = 1,
    progress: Callable[[int], None] | None = None,
) -> Scores:
    """Each term's out-of-bag AUPRC. This is all that a cluster's worker runs."""
    started = time.perf_counter()
    X = np.empty((len(labels.rows), len(columns)), np.uint8)
    height = max(_BITS_AT_ONCE // (8 * profiles.shape[1]), 1)
    for first in range(0, len(X), height):
        block = np.unpackbits(profiles[labels.rows[first : first + height]], axis=1)
        X[first : first + height] = block.take(columns, axis=1)
    forest = make_model(
        "forest", trees=trees, term_weights=labels.weights, seed=seed, threads=threads
    )
    areas = auprc(labels.Y, forest.fit(X, labels.Y, progress).oob_scores_)
    return Scores(areas, time.perf_counter() - started)
