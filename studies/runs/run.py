"""A trained run in memory: it scores the groups of its snapshot, or new profiles."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ... import models
from ...common.errors import InputError, WarehouseError, suggest
from ...warehouse import Session, Warehouse
from ...warehouse.runs import find_run, read_arrays
from ...warehouse.snapshots import Snapshot, read_snapshot

if TYPE_CHECKING:
    from ...models import PrecisionCalibrator, TermScorer

Scores = NDArray[np.float32]
Rows = NDArray[np.intp]

CELLS_PER_BLOCK = 2**24
MODEL = "model/"  # The prefix of the model's own arrays.
_SUMMARY = (
    *("run", "model", "n_groups", "n_genomes", "n_terms"),
    *("mean_auprc", "pooled_auprc", "mean_prevalence"),
)


@dataclass(frozen=True, eq=False)
class Run:
    """`info` is its row of `runs`. `arrays` hold the model, its calibration and held-out scores."""

    info: dict[str, Any]
    snapshot: Snapshot
    arrays: Mapping[str, np.ndarray]
    threads: int = 1

    @classmethod
    def read(cls, warehouse: Warehouse, run: "str | Self") -> Self:
        if not isinstance(run, str):
            return run
        with warehouse.read() as session:
            info = find_run(session, run)
            snapshot = read_snapshot(session, info["snapshot"])
            arrays = read_arrays(session, info["run"])
        if snapshot.content_hash != info["content_hash"]:
            raise WarehouseError(
                f"snapshot {info['snapshot']} was replaced while {info['run']} was being trained. "
                "Train again."
            )
        return cls(info, snapshot, arrays, warehouse.threads)

    @property
    def name(self) -> str:
        return self.info["run"]

    def summary(self) -> dict[str, Any]:
        return {key: self.info[key] for key in _SUMMARY} | {"simulated": self.snapshot.simulated}

    @property
    def held_out_scores(self) -> Scores:
        """For the training rows: cross-validated if the run has folds, else out of bag."""
        return self.arrays.get("fold_scores", self.arrays["oob_scores"])

    @cached_property
    def model(self) -> "TermScorer":
        own = {k.removeprefix(MODEL): v for k, v in self.arrays.items() if k.startswith(MODEL)}
        X, Y = self.snapshot.X, self.snapshot.Y
        return models.restore_model(self.info["model"], own, X, Y, threads=self.threads)

    @cached_property
    def calibrator(self) -> "PrecisionCalibrator":
        return models.PrecisionCalibrator.from_arrays(self.arrays)

    def scores(self, rows: Rows) -> Scores:
        """Training rows get their out-of-bag scores, other rows the whole model's."""
        training = self.snapshot.training_rows
        places = np.minimum(np.searchsorted(training, rows), len(training) - 1)
        scores = self.arrays["oob_scores"][places]
        if (unlabelled := training[places] != rows).any():
            scores[unlabelled] = self.model.predict_proba(self.snapshot.unpacked(rows[unlabelled]))
        return scores

    def blocks(self, rows: Rows) -> Iterator[Rows]:
        size = CELLS_PER_BLOCK // len(self.snapshot.terms) + 1
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def rows_of(self, group_ids: list[str]) -> Rows:
        return _positions("group", self.snapshot.groups["group_id"].tolist(), group_ids)

    def columns_of(self, terms: list[str]) -> Rows:
        """Terms by id or by name."""
        table = self.snapshot.terms
        ids = dict(zip(table["name"].str.lower(), table["term"], strict=True))
        wanted = [ids.get(term.strip().lower(), term.strip().upper()) for term in terms]
        for term in set(wanted) - set(ids.values()):
            if re.fullmatch(r"GO:\d{7}", term):
                raise InputError(
                    f"the run was not trained on {term}: its snapshot keeps terms that are on at "
                    f"least {self.snapshot.spec.min_groups} groups. See `snapshot_terms`."
                )
        return _positions("term", table["term"].tolist(), wanted)

    def require_release(self, session: Session, source: str) -> str:
        """The date of one of the snapshot's source releases, which must still be as it was."""
        release = self.snapshot.releases[source]
        stored = session.db.execute(
            "select sha256 from release_files where source = ? and date = ?::date",
            [source, release["date"]],
        ).fetchall()
        if not set(release["files"].values()) <= {checksum for (checksum,) in stored}:
            raise WarehouseError(
                f"this needs the {source} release of {release['date']} as snapshot "
                f"{self.info['snapshot']} saw it, but it was dropped or replaced. Load it again."
            )
        return release["date"]


def _positions(kind: str, known: list[str], wanted: list[str]) -> Rows:
    position = {name: at for at, name in enumerate(known)}
    for name in map(str, wanted):
        if name not in position:
            raise InputError(
                f"the run's snapshot has no {kind} {name!r}. {suggest(name, known[:20_000])}"
            )
    return np.unique([position[str(name)] for name in wanted])
