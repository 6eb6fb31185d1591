"""`demo`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import given, text_option
from .output import Output
lazy from ..demo import real
lazy from ..demo.folder import REPORT
lazy from ..demo.simulated import run_demo as run_simulated
lazy from ..warehouse import Warehouse


def demo(
    folder: Annotated[Path, Argument(help="Where its files go.")] = Path("phylovault-demo"),
    db: Annotated[Path | None, text_option("FILE", "Default: phylovault.duckdb there.")] = None,
    simulated: Annotated[
        bool, Option("--simulated", help="Use a simulated archive of many genomes and years.")
    ] = False,
    size: Annotated[float | None, text_option("X", "Scale that archive. Default: 1.")] = None,
    seed: Annotated[int | None, text_option("N", "Seed that archive. Default: 0.")] = None,
) -> None:
    """Load real E. coli data that come with phylovault, train, predict and write a report.

    Example: phylovault demo
    """
    warehouse = Warehouse(db or folder / "phylovault.duckdb")
    simulation = given(size=size, seed=seed)
    if simulated or simulation:
        for title, table in run_simulated(warehouse, folder, **simulation):
            print(f"\n{title}\n", flush=True)
            Output().write(table)
    else:
        for line in real.run_demo(warehouse, folder):
            print(line, flush=True)
    print(f"\nOpen {folder / REPORT}, or ask more:")
    question = "schema" if simulated or simulation else "why motA flagellum"
    print(f"  phylovault {question} --db {shlex.quote(os.path.relpath(warehouse.path))}")
