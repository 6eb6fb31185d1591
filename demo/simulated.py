"""The main job, end to end, on a simulated archive."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ..common.errors import InputError, PhylovaultError
from ..etl.simulation import simulate_archive
from ..etl.sync import sync
from ..studies.runs.prediction import predict
from ..studies.runs.training import train
from ..studies.snapshots import create_snapshot
from ..warehouse import Warehouse

SNAPSHOT = "demo"
REPORT = "report.html"


def run_demo(
    warehouse: Warehouse, folder: Path, *, size: float = 1.0, seed: int = 0
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yields each step's title and table as it is done, and writes a report in `folder`."""
    from ..reports import write_report

    if (
        warehouse.exists
        and not warehouse.sql("from releases where source = 'goa' and not simulated").empty
    ):
        raise InputError(f"{warehouse.path} holds real data. Give the demo a folder of its own.")
    archive = simulate_archive(folder / "simulated-archive", seed=seed, size=size)
    synced = sync(warehouse, archive.years, mirror=archive.folder)
    if not synced.complete:
        raise PhylovaultError("\n".join(synced.problems))
    yield "Coverage by year (simulated data)", warehouse.coverage()

    create_snapshot(warehouse, SNAPSHOT, min_groups=max(round(50 * min(size, 1)), 2))
    run = train(warehouse, SNAPSHOT)
    yield "A forest on the latest releases (simulated data)", pd.DataFrame([run.summary()])
    yield "Its best new predictions (simulated data)", predict(warehouse, run).head(10)
    write_report(warehouse, folder / REPORT)
