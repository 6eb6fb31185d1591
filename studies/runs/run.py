"""A trained run. Its snapshot, scores and model are each read when they are first needed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ... import models
from ...common.errors import InputError, WarehouseError
from ...models.predicting.new_terms import Sparse
from ...warehouse import Warehouse
from ...warehouse.run_scores import ScoreFile, read_scores
from ...warehouse.runs import find_run, read_arrays
lazy from ...models import TermScorer
lazy from ...warehouse.snapshots import Snapshot, read_snapshot

Scores = NDArray[np.float32]
Rows = NDArray[np.intp]
type _Snapshot = Snapshot  # As a field's type, the class itself would be imported at once.

CELLS_PER_BLOCK = 2**22
MODEL = "model/"  # The prefix of the model's own arrays.
SEEN = "seen"  # Stored, so that one group's prediction need not read all profiles.
_SUMMARY = (
    *("run", "model", "n_groups", "n_genomes", "n_terms"),
    *("mean_auprc", "pooled_auprc", "paper_auprc", "mean_prevalence", "simulated"),
)


@dataclass(frozen=True, eq=False)
class Trained:
    """What a new run holds itself, so that it works before it is stored, or if it has to wait."""

    snapshot: _Snapshot
    scores: ScoreFile
    support: Sparse  # See `History`.
    arrays: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """`info` is its row of `runs`. Rows and columns of scores follow its `snapshot`."""

    warehouse: Warehouse
    info: dict[str, Any]
    trained: Trained | None = None

    @classmethod
    def read(cls, warehouse: Warehouse, run: str | Self) -> Self:
        """A run by its name; or the newest of a snapshot, or of all for `latest`."""
        if not isinstance(run, str):
            return run if run.warehouse.path == warehouse.path else cls.read(warehouse, run.name)
        with warehouse.read() as session:
            info = find_run(session, run)
            found = session.rows("training/snapshot", snapshot=info["snapshot"])
        if not found or found[0][0] != info["content_hash"]:
            raise _replaced(info)
        return cls(warehouse, info | {"simulated": found[0][1]})

    @property
    def name(self) -> str:
        return self.info["run"]

    @property
    def threads(self) -> int:
        return self.warehouse.threads

    def summary(self) -> dict[str, Any]:
        return {key: self.info[key] for key in _SUMMARY}

    def __repr__(self) -> str:
        return (
            "<Run {run}: {model} on {n_groups:,} {kind}groups × {n_genomes:,} genomes × "
            "{n_terms:,} terms, mean AUPRC {area:.3f} (guessing: {mean_prevalence:.3f})>"
        ).format(
            **self.info,
            kind="simulated " * self.info["simulated"],
            area=self.info["mean_auprc"] or np.nan,
        )

    @cached_property
    def snapshot(self) -> Snapshot:
        if self.trained:
            return self.trained.snapshot
        with self.warehouse.read() as session:
            snapshot = read_snapshot(session, self.info["snapshot"])
        if snapshot.content_hash != self.info["content_hash"]:
            raise _replaced(self.info)
        return snapshot

    def arrays(self, prefix: str = "") -> dict[str, np.ndarray]:
        """The stored arrays whose names start so, by the rest of their names."""
        if self.trained:
            found = {k: v for k, v in self.trained.arrays.items() if k.startswith(prefix)}
        else:
            with self.warehouse.read() as session:
                found = read_arrays(session, self.name, prefix)
        return {name.removeprefix(prefix): array for name, array in found.items()}

    @cached_property
    def model(self) -> TermScorer:
        if not (own := self.arrays(MODEL)):
            raise InputError(
                f"{self.name} has the scores of a {self.info['model']}, but not the estimator, "
                "since nothing is pickled. Load new groups, and train on a snapshot with them."
            )
        data = self.snapshot
        X = models.Packed(data.profiles[data.training_rows], len(data.genomes))
        return models.restore_model(self.info["model"], own, X, data.Y, threads=self.threads)

    def scores(self, rows: Rows) -> Scores:
        """A labelled group's scores are made without its labels; others' by the whole model."""
        return self._read(rows, held_out=False)

    def held_out(self, rows: Rows) -> Scores:
        """Labelled groups' scores from a model that saw no group with the same profile."""
        return self._read(rows, held_out=True)

    @property
    def held_out_scores(self) -> Scores:
        """`held_out` for all the training rows at once."""
        return self.held_out(self.snapshot.training_rows)

    def seen(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether another labelled group has exactly the same profile."""
        return self._seen[rows]

    def blocks(self, rows: Rows) -> Iterator[Rows]:
        size = CELLS_PER_BLOCK // self.info["n_terms"] + 1
        return (rows[start : start + size] for start in range(0, len(rows), size))

    @cached_property
    def _seen(self) -> NDArray[np.bool_]:
        if stored := self.arrays(SEEN):
            return stored[""]
        profile = models.distinct_rows(self.snapshot.profiles)[1]
        labelled = np.diff(self.snapshot.labels.indptr) > 0
        return np.bincount(profile, labelled)[profile] > labelled

    def _read(self, rows: Rows, held_out: bool) -> Scores:
        rows = np.asarray(rows, np.intp)
        if self.trained:
            return self.trained.scores.read(rows, held_out)
        with self.warehouse.read() as session:
            scores = read_scores(session, self.name, rows, self.info["n_terms"], held_out)
        return self._of_format_1(rows, held_out) if scores is None else scores

    def _of_format_1(self, rows: Rows, held_out: bool) -> Scores:
        """Such a run stored the scores of its training rows as arrays, and no others."""
        training, data = self.snapshot.training_rows, self.snapshot
        places = np.minimum(np.searchsorted(training, rows), len(training) - 1)
        scores = self._dense_scores[held_out][places]
        if (unlabelled := training[places] != rows).any():
            scores[unlabelled] = self.model.predict_proba(data.unpacked(rows[unlabelled]))
        return scores

    @cached_property
    def _dense_scores(self) -> tuple[Scores, Scores]:
        if not (out_of_bag := self.arrays("oob_")):
            raise WarehouseError(f"run {self.name} was dropped. Train again.")
        return out_of_bag["scores"], (self.arrays("fold_") or out_of_bag)["scores"]


def _replaced(info: dict[str, Any]) -> WarehouseError:
    return WarehouseError(
        f"snapshot {info['snapshot']} was replaced while {info['run']} was being trained. "
        "Train again."
    )
