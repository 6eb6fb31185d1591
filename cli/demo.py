"""`demo`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import text_option
from .output import Output


def demo(
    folder: Annotated[Path, Argument(help="Where its files go.")] = Path("phylovault-demo"),
    db: Annotated[Path | None, text_option("FILE", "Default: phylovault.duckdb there.")] = None,
    size: Annotated[float, Option(help="Scales the simulated archive.")] = 1.0,
    seed: Annotated[int, Option(metavar="N", help="Seeds the simulation.")] = 0,
) -> None:
    """Simulate an archive, load it, show coverage, train, predict and write a report.

    Example: phylovault demo
    """
    from ..demo.simulated import REPORT, run_demo
    from ..warehouse import Warehouse

    warehouse = Warehouse(db or folder / "phylovault.duckdb")
    for title, table in run_demo(warehouse, folder, size=size, seed=seed):
        print(f"\n{title}\n", flush=True)
        Output().write(table)
    print(f"\nOpen {folder / REPORT}, or try:")
    print(f"  phylovault schema --db {os.path.relpath(warehouse.path)}")
