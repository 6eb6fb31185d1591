"""A study's grid, before any forest is grown."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import models
from ...common.errors import InputError, WarehouseError, listing
from ...warehouse import Warehouse
from ...warehouse.snapshots import Snapshot, SnapshotSpec, build_snapshot, read_snapshot
from ..selection import diversity_order
from .cells import Cell, Columns, Dataset
from .options import StudyOptions

log = logging.getLogger("phylovault")


class UnsupportedStudyError(WarehouseError):
    """The warehouse's data cannot answer a study's question."""


class Setting(NamedTuple):
    """What tells the points of a grid apart."""

    arm: str
    selection: str
    n_strains: int | None = None
    fraction: float | None = None
    genome_year: int | None = None
    annotation_year: int | None = None
    repeat: int = 0


class Point(NamedTuple):
    setting: Setting
    genomes: list[str]
    cell: Cell | None  # None if no term can be trained


class Finding(NamedTuple):
    finding: str
    arm: str | None
    value: float
    sentence: str
    genomes: list[str] | None = None


class Scored(NamedTuple):
    """A grid's results on its first term set."""

    summary: pd.DataFrame  # one row per setting
    forests: pd.DataFrame  # one row per point


@dataclass
class Subject:
    """What the studies of one command share: the snapshot, and the order of its genomes."""

    warehouse: Warehouse
    name: str | None  # of a stored snapshot; without one, it is built from the latest releases
    options: StudyOptions

    @cached_property
    def snapshot(self) -> Snapshot:
        if self.name is None:
            spec = SnapshotSpec(**self.options.labelling)
            log.info("Building a snapshot from the latest releases")
            with self.warehouse.read(spec, sealed=True) as session:
                return build_snapshot(session, spec)
        with self.warehouse.read() as session:
            return read_snapshot(session, self.name)

    @cached_property
    def dataset(self) -> Dataset:
        return Dataset.of(self.snapshot)

    @cached_property
    def order(self) -> Columns:
        return diversity_order(self.snapshot, self.options.distances)

    def sizes(self, default: Iterable[int]) -> list[int]:
        """The genome counts to try, all below the full count."""
        full = len(self.snapshot.genomes)
        if too_many := [size for size in self.options.sizes if size > full]:
            if len(too_many) == len(self.options.sizes):
                raise InputError(f"--sizes must be below the snapshot's {full} genomes.")
            log.warning("there are only %d genomes, so no %s", full, listing(too_many))
        return sorted({size for size in self.options.sizes or default if size < full})


class Plan:
    """The points of a grid, the term sets to score them on, and how to draw conclusions."""

    def __init__(
        self,
        subject: Subject,
        conclude: Callable[[Scored], Iterable[Finding]],
        snapshot: Snapshot | None = None,
    ) -> None:
        self.subject, self.options, self.conclude = subject, subject.options, conclude
        self.snapshot = snapshot or subject.snapshot
        self.points: list[Point] = []
        self.term_sets: dict[str, list[str]] = {"snapshot": self.snapshot.terms["term"].tolist()}

    def add(self, dataset: Dataset, columns: Columns | None, setting: Setting) -> None:
        """One forest, on all the genomes if `columns` is None."""
        columns = np.arange(len(dataset.genomes)) if columns is None else columns
        cell = Cell(dataset, columns, self.options.trees, self.options.seed + setting.repeat)
        genomes = [dataset.genomes[column] for column in columns]
        self.points.append(Point(setting, genomes, cell if dataset.labels.terms else None))

    def add_choices(
        self, dataset: Dataset, size: int, arm: str, fraction: float | None = None
    ) -> None:
        """The most diverse genomes, and the repeats of a random choice of as many."""
        order = self.subject.order
        self.add(dataset, np.sort(order[:size]), Setting(arm, "diverse", fraction=fraction))
        for repeat in range(self.options.repeats):
            columns = models.random_genomes(len(order), size, self.options.seed + repeat)
            self.add(dataset, columns, Setting(arm, "random", fraction=fraction, repeat=repeat))

    def add_curves(
        self, dataset: Dataset, sizes: list[int], arm: str, fraction: float | None = None
    ) -> None:
        for size in sizes:
            self.add_choices(dataset, size, arm, fraction)
        self.add(dataset, None, Setting(arm, "all", fraction=fraction))

    def always_trainable(self) -> list[str]:
        datasets = {point.cell and point.cell.dataset for point in self.points}
        trained = [set(dataset.labels.terms if dataset else ()) for dataset in datasets]
        return sorted(set.intersection(*trained))
