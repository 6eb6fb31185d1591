"""The main job, end to end, on a simulated archive."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ..common.errors import PhylovaultError
from ..etl.simulation import simulate_archive
from ..etl.sync import sync
from ..reports import write_report
from ..studies import create_snapshot, predict, train
from ..warehouse import Warehouse
from .folder import REPORT, SNAPSHOT, make_room


def run_demo(
    warehouse: Warehouse, folder: Path, *, size: float = 1.0, seed: int = 0
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yields each step's title and table as it is done, and writes a report in `folder`."""
    make_room(warehouse, simulated=True)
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
